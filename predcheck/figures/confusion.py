"""Observed against predicted classes, as a heat map."""

from collections.abc import Sequence

from metrics import Floats
from predcheck.figures.chart import Axis, Chart, Look, Matrix

MOST_WRITTEN = 12
"""With more classes, the cells are too small for their counts."""
_MOST_NAMED = 20


def confusion_chart(table: Floats, names: Sequence[str], predicted: str, look: Look) -> Chart:
    """The first class is at the top left, as in the table."""
    size = len(names)
    ticks = tuple(enumerate(names)) if size <= _MOST_NAMED else ()
    return Chart(
        Axis(predicted, (-0.5, size - 0.5), ticks=ticks),
        Axis("Observed class", (size - 0.5, -0.5), ticks=ticks),
        [Matrix("Individuals", names, table, look, is_written=size <= MOST_WRITTEN)],
        height=min(200 + 40 * size, 700),
    )
