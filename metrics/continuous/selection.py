"""What is gained by keeping the individuals with the best predictions."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from metrics.arrays import Floats, Ints, share
from metrics.continuous.moments import centred
from metrics.continuous.sample import ContinuousSample
from metrics.errors import InputError
from metrics.kernels.best import Best, Order
from metrics.sample import remembered

_WINDOW_POWER = 0.8


def places(top: float, n: float) -> int:
    """⌈top × n⌉ with `top` as the decimal that was typed: 7% of 100 is 7, though 0.07 × 100 exceeds 7 in binary."""
    return math.ceil(Fraction(str(top)) * int(n))


def _places_by_group(tops: Sequence[float], sizes: Floats | Ints) -> Floats:
    """The same for each size and fraction, in Python's whole numbers, which do not overflow."""
    distinct, which = np.unique(sizes.astype(np.int64), return_inverse=True)
    numerators, denominators = np.array([Fraction(str(top)).as_integer_ratio() for top in tops], dtype=object).T
    return -(-distinct.astype(object)[:, None] * numerators // denominators).astype(float)[which]


@remembered
def _orders(sample: ContinuousSample, lower_is_better: bool, across_groups: bool) -> list[Order]:
    """By prediction, and by outcome if there is one."""
    group = np.zeros(sample.design.rows, dtype=np.intp)
    if sample.groups is not None and not across_groups:
        group = (np.cumsum(np.bincount(sample.groups) > 0) - 1)[sample.groups]
    return [Order(column, group, lower_is_better) for column in (sample.prediction.ranked, sample.outcome) if column]


class Selection:
    """The outcome of selecting each of several ascending fractions. Each attribute has an entry a fraction.

    Unless it is across groups, each group selects its own, and gains from its own mean are pooled over those selected.
    """

    def __init__(
        self, sample: ContinuousSample, tops: Sequence[float], lower_is_better: bool, across_groups: bool = False
    ) -> None:
        if list(tops) != sorted(tops):
            raise InputError("The fractions to select must ascend.")
        # A copy without the sample's memory, which may come to hold this selection.
        self.sample, design = replace(sample), sample.design
        self._orders = _orders(sample, lower_is_better, across_groups)
        self.group = self._orders[0].group
        self._sizes = np.bincount(self.group, design.count)
        self._totals = np.bincount(self.group, design.weight).astype(float)
        mean_weight = share(self._totals, self._sizes)
        self._row_size = share(design.weight, mean_weight[self.group])
        self._places = _places_by_group(tops, self._sizes)
        self._kept = self._places * mean_weight[:, None]
        self.places = self._places.sum(axis=0).astype(np.int64)
        self.picked = Best(self._orders[0], self._row_size, self._places)

    @cached_property
    def truly_best(self) -> Best:
        return Best(self._orders[1], self._row_size, self._places)

    @property
    def fractions(self) -> Floats:
        """The share that each group selects, with a row a group."""
        return share(self._places, self._sizes[:, None])

    def around_boundary(self, by_outcome: bool) -> Best:
        """Two selections that bracket the first: a window that grows with the sample, but more slowly than it."""
        places = self._places[:, 0]
        reach = np.minimum(places, self._sizes - places) ** _WINDOW_POWER
        return Best(self._orders[by_outcome], self._row_size, np.column_stack((places - reach, places + reach)))

    @property
    def selected_from(self) -> Ints:
        """For each row, the index of the first fraction at which it is picked; the number of fractions if never."""
        return self.picked.reached

    @property
    def best_from(self) -> Ints:
        """The same for being among the truly best."""
        return self.truly_best.reached

    def _per_selected(self, by_group: Floats) -> Floats:
        return by_group.sum(axis=0) / self._kept.sum(axis=0)

    def _gains(self, best: Best, deviations: Floats) -> Floats:
        gains = best.totals(self.sample.design.weight * deviations)
        return np.where(self._places == self._sizes[:, None], 0.0, gains)

    @cached_property
    def deviations(self) -> Floats:
        return centred(self.sample.observed, self.group, self.sample.design.weight)

    @property
    def chance(self) -> Floats:
        """The coincidence expected of selecting at random."""
        return self._per_selected(self._kept * self.fractions)

    @cached_property
    def _found(self) -> Floats:
        return self.picked.overlap(self.truly_best, self.sample.design.weight)

    @cached_property
    def _gained(self) -> Floats:
        return self._gains(self.picked, self.deviations)

    @cached_property
    def _gainable(self) -> Floats:
        return self._gains(self.truly_best, self.deviations)

    @property
    def coincidence(self) -> Floats:
        return np.clip(self._per_selected(self._found), 0, 1)

    @property
    def coincidence_index(self) -> Floats:
        selected = np.where(self.places == self._sizes.sum(), np.nan, self._kept.sum(axis=0) / self.sample.design.total)
        return (self.coincidence - selected) / (1 - selected)

    @property
    def differential(self) -> Floats:
        return self._per_selected(self._gained)

    @property
    def expected_differential(self) -> Floats:
        """What the predictions promise. NaN for a score, which is not in the outcome's units."""
        if self.sample.prediction.scale == "score":
            return np.full(len(self.places), np.nan)
        deviations = centred(self.sample.predicted, self.group, self.sample.design.weight)
        return self._per_selected(self._gains(self.picked, deviations))

    @property
    def best_differential(self) -> Floats:
        return self._per_selected(self._gainable)

    @property
    def efficiency(self) -> Floats:
        return np.minimum(self.differential / np.where(self.best_differential == 0, np.nan, self.best_differential), 1)
