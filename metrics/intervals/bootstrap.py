"""The percentile bootstrap. A resample is a new count for each row, so nothing is copied or sorted again."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from metrics.arrays import Floats
from metrics.estimate import Estimate
from metrics.intervals.design import Design
from metrics.intervals.statistic import NO_VARIANCE

Progress = Callable[[float], None]
"""Told the share of the work that is done. It may raise to stop the work."""

RESAMPLES = 2000
SEED = 1
MOST_UNDEFINED = 0.1
_DRAWS_AT_ONCE = 1 << 17


def resamples_of(design: Design, resamples: int, seed: int, progress: Progress | None = None) -> Iterator[Design]:
    """The same design and seed give the same draws, which is what pairs the models."""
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


def percentile_interval(
    estimate: Estimate, replicates: Floats, design: Design, level: float, paired: bool = False
) -> Estimate:
    defined = replicates[np.isfinite(replicates)]
    undefined = len(replicates) - len(defined)
    note = f"Undefined in {undefined} of {len(replicates)} resamples." if undefined else None
    bare = replace(estimate, awaits_bootstrap=False, centre_within=None)
    if undefined > MOST_UNDEFINED * len(replicates):
        return replace(bare, note=f"No interval: undefined in {undefined} of {len(replicates)} resamples.")
    if estimate.centre_within:
        defined = np.clip(defined - defined.mean() + estimate.value, *estimate.centre_within)
    if paired:
        # Where two models tie in a resample, rounding must not hand the win to either.
        defined[np.abs(defined) < 1e-12 * np.abs(defined).max()] = 0
    # These order statistics leave out 0 just when the p-value is significant; interpolated quantiles would not.
    rank = max(int((len(defined) + 1) * (1 - level) / 2 + 1e-9), 1)
    low, high = np.sort(defined)[[rank - 1, -rank]]
    if high - low <= 1e-12 * abs(high):
        return replace(bare, note=NO_VARIANCE)
    method = "bootstrap, percentile" if design.clusters is None else "cluster bootstrap, percentile"
    if estimate.centre_within:
        method += ", centred on the estimate"
    tail = min((defined <= 0).sum(), (defined >= 0).sum())
    return replace(
        bare,
        low=float(low),
        high=float(high),
        method=f"paired {method}" if paired else method,
        note=note,
        p_value=min(1.0, 2 * (float(tail) + 1) / (len(defined) + 1)) if paired else None,
        standard_error=float(defined.std(ddof=1)),
    )
