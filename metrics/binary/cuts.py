"""Choosing a threshold, and how much a threshold chosen on the data flatters them."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from typing import Any

import numpy as np

from metrics.arrays import Floats
from metrics.binary.confusion import Confusion
from metrics.binary.sample import BinarySample
from metrics.errors import InputError, Undefined
from metrics.intervals import bootstrap
from metrics.intervals.design import Design

CORRECTED = ("sensitivity", "specificity", "ppv", "npv", "youden")


@dataclass(frozen=True)
class Goal:
    """`event_rate`, `youden`, a required `sensitivity` or `specificity`, or the `cost` of a miss in false alarms."""

    name: str
    value: float = 0.0

    @classmethod
    def parse(cls, text: str) -> "Goal":
        name, _, number = text.partition("=")
        if text in ("event_rate", "youden"):
            return cls(name)
        value = float(number) if number.replace(".", "", 1).isdecimal() else 0.0
        if (name == "cost" and value > 0) or (name in ("sensitivity", "specificity") and 0 < value <= 1):
            return cls(name, value)
        raise InputError(
            f"'{text}' is not a way to choose a cut. Give youden, event_rate, sensitivity=0.9, specificity=0.9 "
            "or cost=4 (a miss is as bad as 4 false alarms)."
        )

    def uses_outcomes(self, sample: BinarySample) -> bool:
        """A cost fixes the cut on a probability by itself."""
        return not (self.name == "cost" and sample.prediction.is_probability)


def shortest_decimal(cut: float, neighbour: float) -> float:
    """The decimal of fewest digits (four, if the cut has as many) from `cut` towards `neighbour`, short of it."""
    exact, rounding = Decimal(repr(float(cut))), ROUND_FLOOR if neighbour < cut else ROUND_CEILING
    for digits in range(4, 17):
        candidate = float(Context(digits, rounding).plus(exact))
        if abs(candidate - cut) < abs(neighbour - cut):
            return candidate
    return float(cut)


def tidy_cuts(values: Floats, positions: Any, rule: str) -> Floats:
    """Short decimals that flag the same of the ascending `values` as those at `positions` do."""
    neighbours = np.append(-np.inf, values[:-1]) if rule == "ge" else np.append(values[1:], np.inf)
    return np.array([shortest_decimal(*pair) for pair in zip(values[positions], neighbours[positions], strict=True)])


def _best_position(sample: BinarySample, goal: Goal, rule: str) -> int:
    """Where the cut lies among the distinct predictions. Of equally good cuts, the one that flags fewest is taken."""
    table = Confusion.along(sample, rule=rule)
    if goal.name == "event_rate":
        return _last_best(-np.abs(table.fp - table.fn) / table.total)
    sample.require_both_classes()
    if goal.name == "youden":
        return _last_best(table.youden)
    if goal.name == "cost":
        return _last_best(-(goal.value * table.fn + table.fp) / table.total)
    required, other = table.sensitivity, table.specificity
    if goal.name == "specificity":
        required, other = other, required
    meets = required >= goal.value - 1e-12
    if not meets.any():
        raise Undefined(f"No observed prediction gives a {goal.name} of {goal.value:.4g} as a cut.")
    best = meets & (other >= other[meets].max() - 1e-12)
    return _last_best(np.where(best, required, -1))


def _last_best(merit: Floats) -> int:
    return int(np.flatnonzero(merit >= merit.max() - 1e-12)[-1])


def choose(sample: BinarySample, goal: Goal, rule: str = "ge") -> float:
    """The threshold, in the prediction's own units."""
    prediction = sample.prediction
    if not goal.uses_outcomes(sample):
        return float(prediction.from_probability(1 / (1 + goal.value)))
    cut = tidy_cuts(prediction.ranked.distinct, [_best_position(sample, goal, rule)], rule)[0]
    return float(cut * prediction.direction) + 0.0


def optimism(
    sample: Any, as_binary: Any, goal: Goal, rule: str, resamples: int, seed: int, progress: bootstrap.Progress | None
) -> dict[str, float]:
    """By how much each metric is overstated at a cut chosen on the same rows (Harrell, Lee and Mark 1996).

    Each resample chooses its own cut; the gap between its performance there and on all rows is averaged.
    `as_binary` reduces the sample, or a resample of it, to a binary one.
    """
    original = as_binary(sample)

    def gaps(design: Design) -> list[float]:
        try:
            resample = as_binary(sample.resampled(design))
            position = _best_position(resample, goal, rule)
        except Undefined:
            return [np.nan] * len(CORRECTED)
        cut = resample.prediction.ranked.distinct[[position]] * resample.prediction.direction
        apparent, tested = Confusion.along(resample, cut, rule), Confusion.along(original, cut, rule)
        return [getattr(apparent, key)[0] - getattr(tested, key)[0] for key in CORRECTED]

    replicates = bootstrap.replicate(gaps, sample.design, resamples, seed, progress)
    return {
        key: float(np.nanmean(column)) if np.isnan(column).mean() <= bootstrap.MOST_UNDEFINED else np.nan
        for key, column in zip(CORRECTED, replicates.T, strict=True)
    }
