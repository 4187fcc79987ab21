"""Many rows as few marks. With `min_per_mark` above 1, every mark stands for at least that many individuals."""

from collections.abc import Callable

import numpy as np

from metrics import Design, Floats, Ints, merge_small, rows_of_groups
from metrics.binary import round_grid
from predcheck.figures.chart import Density, Layer, Look, Points

Namer = Callable[[Ints], list[str]]

MOST_POINTS = 2000
_CELLS = 60
_SPARSE = 3
_MOST_SPARSE_POINTS = 500


def bin_edges(values: Floats, bins: int = 40) -> Floats:
    """Round edges that cover the values."""
    low, high = float(values.min()), float(values.max())
    inner = round_grid(low, high, bins)
    step = inner[1] - inner[0] if len(inner) > 1 else max(abs(low), 1e-3) / bins
    below = [inner[0] - step] if low < inner[0] else []
    above = [inner[-1] + step] if high > inner[-1] or len(inner) == 1 else []
    return np.concatenate((below, inner, above))


def _bin_of(values: Floats, edges: Floats) -> Ints:
    # The nudge keeps a value that lies on an edge in the bin above it, whatever the rounding.
    position = (values - edges[0]) * ((len(edges) - 1) / (edges[-1] - edges[0])) + 1e-9
    return np.clip(position, 0, len(edges) - 2).astype(np.intp)


def histogram(
    values: Floats, design: Design, edges: Floats, min_per_mark: int, share: Floats | float = 1.0
) -> tuple[Floats, Floats]:
    """Edges, and the share of the weight per original bin. `share` is how much of each row belongs here."""
    position, weight = _bin_of(values, edges), design.weight * share
    totals = np.bincount(position, weight, len(edges) - 1) / (weight.sum() or 1)
    if min_per_mark == 1:
        return edges, totals
    people = np.bincount(position, design.count * (weight > 0), len(edges) - 1)
    if people.sum() < min_per_mark:
        return edges[:1], totals[:0]
    group = merge_small(people, min_per_mark)
    starts = np.flatnonzero(np.diff(group, prepend=-1))
    return np.append(edges[starts], edges[-1]), np.bincount(group, totals) / np.bincount(group)


def sorted_groups(values: Floats, count: Floats, groups: int, min_per_mark: int) -> list[Ints]:
    """Rows in rising order of value, in at most `groups` runs of `min_per_mark` individuals or more."""
    if count.sum() < min_per_mark:
        return []
    order = np.argsort(values)
    run = merge_small(count[order], max(min_per_mark, np.ceil(count.sum() / groups)))
    return [order[rows] for rows in rows_of_groups(run, int(run[-1]) + 1)]


def group_means(x: Floats, y: Floats, design: Design, min_per_mark: int) -> tuple[Floats, Floats]:
    """Means of neighbours in the plane: strips along x, each cut along y."""
    side = int(np.clip(np.sqrt(design.n / min_per_mark), 1, 40))
    cells = [
        strip[rows]
        for strip in sorted_groups(x, design.count, side, min_per_mark)
        for rows in sorted_groups(y[strip], design.count[strip], 2 * side, min_per_mark)
    ]
    means = [[np.average(values[rows], weights=design.count[rows]) for rows in cells] for values in (x, y)]
    return np.array(means[0]), np.array(means[1])


def representatives(x: Floats, y: Floats, most: int = MOST_POINTS) -> Ints:
    """One row from each occupied cell of a grid, as fine a one as leaves at most `most`. No outlier is lost."""
    rows, side = np.arange(len(x)), 400
    while len(rows) > most:
        column, row = (
            _bin_of(v[rows], np.linspace(v.min(), v.max() + 1e-300 + 1e-9 * abs(v.max()), side + 1)) for v in (x, y)
        )
        member = np.full(side * side, -1)
        member[row * side + column] = rows
        rows, side = member[member >= 0], int(side * 0.8)
    return rows


def _bulk_edges(values: Floats) -> Floats:
    """Edges over all but the most extreme values, so that one outlier cannot squeeze the rest into a cell."""
    low, high = np.quantile(values[:: max(1, len(values) // 50_000)], [0.001, 0.999])
    margin = (high - low) / 4 or np.inf
    return np.linspace(max(low - margin, values.min()), min(high + margin, values.max()), _CELLS + 1)


def cloud(
    name: str, x: Floats, y: Floats, design: Design, look: Look, namer: Namer | None, min_per_mark: int
) -> list[Layer]:
    """A point for each row; for many rows their density, with points where they are sparse."""
    if min_per_mark > 1:
        return [
            Points(
                f"Means of {min_per_mark} or more", *group_means(x, y, design, min_per_mark), look, size=6, opacity=0.6
            )
        ]
    layers: list[Layer] = []
    if len(x) > MOST_POINTS and np.ptp(x) and np.ptp(y):
        x_edges, y_edges = _bulk_edges(x), _bulk_edges(y)
        inside = (x >= x_edges[0]) & (x <= x_edges[-1]) & (y >= y_edges[0]) & (y <= y_edges[-1])
        cell = _bin_of(y, y_edges) * _CELLS + _bin_of(x, x_edges)
        counts = np.bincount(cell, design.count * inside, _CELLS**2).astype(float)
        counts[counts < _SPARSE] = 0
        layers.append(Density(name, x_edges, y_edges, counts.reshape(_CELLS, _CELLS), look))
        rows: Ints = np.flatnonzero(~inside | (counts[cell] == 0))
        rows = rows[representatives(x[rows], y[rows], _MOST_SPARSE_POINTS)]
    else:
        rows = representatives(x, y)
    size, opacity = (7, 0.7) if len(x) <= 300 else (5, 0.45)
    labels = namer(rows) if namer else None
    return [*layers, Points(name, x[rows], y[rows], look, labels=labels, size=size, opacity=opacity, in_legend=False)]
