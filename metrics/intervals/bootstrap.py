"""The bootstrap. A resample is a new count for each row, so nothing is copied or sorted again."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from metrics.arrays import Floats
from metrics.intervals.design import Design

Progress = Callable[[float], None]
"""Told the share of the work that is done. It may raise to stop the work."""

_DRAWS_AT_ONCE = 1 << 17


def resamples_of(design: Design, resamples: int, seed: int, progress: Progress | None = None) -> Iterator[Design]:
    random = np.random.default_rng(seed)
    units = design.rows if design.clusters is None else int(design.units)
    chunk = max(1, _DRAWS_AT_ONCE // units)
    for done in range(0, resamples, chunk):
        size = min(chunk, resamples - done)
        if design.clusters is None and design.counts is not None:
            draws = iter(random.multinomial(int(design.n), design.counts / design.n, size))
        else:
            draws = (np.bincount(picks, minlength=units) for picks in random.integers(units, size=(size, units)))
        for number, draw in enumerate(draws, done):
            if progress:
                progress(number / resamples)
            counts = draw.astype(np.float64) if design.clusters is None else draw[design.clusters] * design.count
            yield design.with_counts(counts)


def replicate(
    statistics: Callable[[Design], Sequence[float]],
    design: Design,
    resamples: int,
    seed: int,
    progress: Progress | None = None,
) -> Floats:
    """One row for each resample and one column for each statistic; NaN where it is undefined."""
    with np.errstate(all="ignore"):
        return np.array([statistics(draw) for draw in resamples_of(design, resamples, seed, progress)])
