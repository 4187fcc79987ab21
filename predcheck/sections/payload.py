"""Arrays as the strict JSON that the browser script reads."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from predcheck.figures.chart import Bars, Values
from predcheck.sections.blocks import Term
from predcheck.sections.view import View


def json_numbers(values: Values, decimals: int | None = None) -> list[float | None]:
    """None stands for undefined. Rounding, to well past what is shown, keeps the message small."""
    array = np.asarray(values, dtype=float)
    numbers = (array if decimals is None else array.round(decimals)).astype(object)
    numbers[~np.isfinite(array)] = None
    return numbers.tolist()


def term_payload(term: Term) -> dict[str, str]:
    return {"text": str(term), "tip": term.tip}


def bars_payload(layers: Sequence[Bars]) -> list[dict[str, Any]]:
    return [
        {"name": bars.name, "edges": json_numbers(bars.edges), "heights": json_numbers(bars.heights, 6)}
        for bars in layers
    ]


def origin_payload(view: View) -> dict[str, Any]:
    """`target` comes back with each choice, so that it changes the model and trait that were on screen."""
    return {"target": [view.focus.model, view.focus.trait], "colour": view.look.colour}
