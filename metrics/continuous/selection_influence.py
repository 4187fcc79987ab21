"""How each row moves the outcome of a selection.

A row acts through its own outcome, and by pushing another across the boundary. What that other is worth is averaged
over a window around the boundary: the one row that lies on it would make the variance erratic.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from metrics.arrays import Floats, dot, share
from metrics.continuous.selection import Selection
from metrics.intervals.design import Design
from metrics.intervals.linear import Linear
from metrics.intervals.statistic import Statistic

# The rows of groups smaller than this say little about their variance; this many groups can give their own.
_SMALL_GROUP, _MANY_GROUPS = 20, 10
_BORROWED = 10
_FEWEST = 3
_TOO_FEW = f"No interval: fewer than {_FEWEST} individuals are selected, or left, so one would be too narrow."


class SelectionInfluence:
    """The results of a selection of one fraction, as values that carry their derivatives."""

    def __init__(self, selection: Selection) -> None:
        self.selection, self._group = selection, selection.group
        self._weight = selection.sample.design.weight
        self._fraction = selection.fractions[self._group, 0]

    def statistic(self, linear: Linear, **details: Any) -> Statistic:
        places = self.selection.places[0]
        is_too_few = min(places, self._design.n - places) < _FEWEST
        return Statistic(linear, is_binomial=False, withheld=_TOO_FEW if is_too_few else None, **details)

    @cached_property
    def _units_by_group(self) -> Floats:
        """How many independent draws have a row in each group."""
        design, groups = self.selection.sample.design, len(self.selection.fractions)
        if design.clusters is None:
            return np.bincount(self._group, design.count).astype(float)
        return np.bincount(np.unique(design.clusters * groups + self._group) % groups).astype(float)

    @cached_property
    def _design(self) -> Design:
        """Many small groups are the units themselves, unless a cluster spans two."""
        design, groups = self.selection.sample.design, len(self.selection.fractions)
        if groups >= _MANY_GROUPS and design.n < _SMALL_GROUP * groups and self._units_by_group.sum() == design.units:
            return Design(design.rows, design.counts, design.weights, self._group)
        return design

    @cached_property
    def _widening(self) -> Floats | float:
        """Each group's mean costs one of its draws. The standard error allows for only one mean in all."""
        if self._design is not self.selection.sample.design:
            return 1.0
        units = self._units_by_group
        return np.where(units > 1, np.sqrt(share(units, units - 1) * (1 - 1 / self._design.units)), 1)[self._group]

    def _per_selected(self, value: float, effects: Callable[[], Floats]) -> Linear:
        """`effects` gives each row's effect on the total of which `value` is the mean over those selected."""

        def gradient() -> Floats:
            widened = (effects() - value * self._fraction) * self._widening
            return (widened - self._design.mean(widened).value) / dot(self._weight, self._fraction)

        return self._design.linear(value, gradient)

    def _by_group(self, values: Floats) -> Floats:
        return np.bincount(self._group, self._weight * values).astype(float, copy=False)

    @cached_property
    def _shares(self) -> tuple[Floats, Floats]:
        """Of a place, by prediction and by outcome."""
        return self.selection.picked.shares(0), self.selection.truly_best.shares(0)

    @cached_property
    def _windows(self) -> list[tuple[Floats, Floats]]:
        """The same in a somewhat smaller selection, and in a somewhat larger one."""
        brackets = (self.selection.around_boundary(by_outcome) for by_outcome in (False, True))
        return [(each.shares(0), each.shares(1)) for each in brackets]

    def _at_boundary(self, by_outcome: bool, worth: Callable[[Floats], Floats]) -> Floats:
        """For each row, what one more place adds in its group to the total `worth` of the shares held."""
        fewer, more = self._windows[by_outcome]
        added, window = self._by_group(worth(more) - worth(fewer)), self._by_group(more - fewer)
        # A window of a few rows fits their noise, so it borrows from those of the other groups.
        design = self._design
        borrowed = _BORROWED * design.total / design.n
        return ((added + borrowed * share(added.sum(), window.sum())) / (window + borrowed))[self._group]

    def _gain_effects(self, by_outcome: bool) -> Floats:
        deviations = self.selection.deviations
        displaced = self._at_boundary(by_outcome, lambda shares: shares * deviations)
        return (self._shares[by_outcome] - self._fraction) * (deviations - displaced)

    def _overlap_effects(self) -> Floats:
        picked, best = self._shares
        best_at_boundary = self._at_boundary(False, lambda shares: np.minimum(shares, best))
        picked_at_boundary = self._at_boundary(True, lambda shares: np.minimum(shares, picked))
        displaced = best_at_boundary * (picked - self._fraction) + picked_at_boundary * (best - self._fraction)
        effects = np.minimum(picked, best) - displaced
        if len(self.selection.fractions) == 1 or self._design is not self.selection.sample.design:
            return effects
        # Over groups with one or two places each, first derivatives miss part of the variance. Set by simulation.
        places = np.bincount(self._group, self._design.count * self._fraction)[self._group]
        expected = self.selection.coincidence[0] * self._fraction
        return expected + (effects - expected) * np.sqrt(1 + 0.5 / places)

    @property
    def selected(self) -> Linear:
        """The share of all."""
        return self._design.mean(self._fraction)

    @property
    def contested(self) -> Linear:
        """The weight in the places that can be missed: of those selected, or of those left if they are fewer."""
        contested = np.minimum(self._fraction, 1 - self._fraction)
        return self._design.linear(dot(self._weight, contested), lambda: np.sqrt(contested))

    @property
    def lowest_coincidence(self) -> float:
        """Above 0 where more than half are selected, since the two selections must then overlap."""
        return float(max(1 - self.contested.value / dot(self._weight, self._fraction), 0))

    @property
    def coincidence(self) -> Linear:
        return self._per_selected(self.selection.coincidence[0], self._overlap_effects)

    @property
    def differential(self) -> Linear:
        return self._per_selected(self.selection.differential[0], lambda: self._gain_effects(False))

    @property
    def best_differential(self) -> Linear:
        return self._per_selected(self.selection.best_differential[0], lambda: self._gain_effects(True))
