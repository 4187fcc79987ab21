"""Loess with span 0.75, degree 2 and tricube weights, as a linear map from outcomes to the curve.

SciPy has none, and R's direct fit takes quadratic time. Here many distinct values are first merged into narrow bins.
"""

import numpy as np

from metrics.arrays import Floats, Ints, from_the_bottom, share

_SPAN = 0.75
_BINS = 256
_GRID = 80


def _thin(values: Floats, weight: Floats, steps: int) -> Ints:
    """Positions among ascending values, at even steps both of weight and of value; all of them if there are few."""
    if len(values) <= 2 * steps:
        return np.arange(len(values))
    running, shares = np.cumsum(weight), np.linspace(0, 1, steps)
    # The nudge keeps a step that lands exactly on a running total on one side of it, however the sum was rounded.
    by_weight = np.searchsorted(running, shares * running[-1] * (1 - 1e-9))
    by_value = np.searchsorted(values, values[0] + shares * (values[-1] - values[0]))
    return np.unique(np.minimum(np.concatenate((by_weight, by_value)), len(values) - 1))


class Loess:
    """Built from ascending distinct values, their positive weights, and the number of individuals `n`."""

    def __init__(self, values: Floats, weight: Floats, n: float) -> None:
        self._starts = _thin(values, weight, _BINS)
        self._sizes = np.diff(self._starts, append=len(values))
        bin_weight = np.add.reduceat(weight, self._starts)
        centre = np.where(self._sizes > 1, np.add.reduceat(weight * values, self._starts) / bin_weight, 0)
        centre[self._sizes == 1] = values[self._starts[self._sizes == 1]]
        self.grid = centre[_thin(centre, bin_weight, _GRID)]

        self._centre, self._weight = centre, bin_weight
        self._reach = _reach(centre, bin_weight, self.grid, max(np.floor(n * _SPAN + 1e-5), 1) / n)

    def _map(self, points: slice) -> Floats:
        """From the bins to these points of the grid. It is not kept, being larger than a small sample's rows."""
        offset = (self._centre - self.grid[points, None]) / np.maximum(self._reach[points, None], 1e-300)
        np.clip(offset, -1, 1, out=offset)
        kernel = 1 - np.abs(offset * offset * offset)
        kernel *= kernel * kernel

        power, moments = kernel * self._weight, []
        for _ in range(5):
            moments.append(power.sum(axis=1))
            power *= offset
        normal = np.array([moments[row : row + 3] for row in range(3)]).transpose(2, 0, 1)
        # With fewer than three values in reach, the pseudo-inverse gives the mean outcome at the value itself.
        first = np.linalg.pinv(normal, rcond=1e-13, hermitian=True)[:, 0, :, None]
        return kernel * (first[:, 0] + offset * (first[:, 1] + offset * first[:, 2]))

    def fit(self, outcome_totals: Floats) -> Floats:
        """The curve on the grid, from the weighted sum of outcomes at each distinct value."""
        return self._map(slice(None)) @ np.add.reduceat(outcome_totals, self._starts)

    def leverage(self, point: int) -> Floats:
        """How a unit of weighted outcome at each distinct value moves the curve at one point of the grid."""
        return self._map(slice(point, point + 1))[0].repeat(self._sizes)


def _reach(values: Floats, weight: Floats, grid: Floats, span: float) -> Floats:
    """For each grid point, the least distance that takes in the share `span` of the weight."""
    running = from_the_bottom(share(weight, weight.sum()))
    ends = np.searchsorted(running, running[:-1] + span - 1e-12) - 1
    whole = ends < len(values)
    return np.maximum(grid[:, None] - values[whole], values[ends[whole]] - grid[:, None]).min(axis=1)
