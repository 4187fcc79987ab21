"""Designs whose weights were estimated from the rows. They pass that uncertainty on to every gradient."""

from collections.abc import Callable
from typing import Any

import numpy as np

from metrics.arrays import Floats, Ints, dot
from metrics.intervals.design import Design
from metrics.intervals.sampling import Sampling


class Derived(Design):
    """Its weights follow from those of `base`."""

    base: Design

    @property
    def sampled(self) -> Sampling:
        return self.base.sampled

    def subset(self, rows: Ints) -> Design:
        return Part(self, rows)


class Reweighted(Derived):
    def __init__(self, base: Design, factor: Floats, feedback: Callable[[Floats], Floats]) -> None:
        """`feedback` takes a statistic's change per unit of ln(factor), and returns each row's part in that."""
        weights = factor if base.weights is None else factor * base.weights
        super().__init__(base.rows, base.counts, weights, base.clusters)
        self.base, self.factor, self._feedback = base, factor, feedback

    def to_sampled(self, gradient: Any) -> Floats:
        return self.base.to_sampled(self.factor * gradient + self._feedback(self.weight * gradient))


class AtPrevalence(Reweighted):
    """Events weigh K/P and the others (1 − K)/(1 − P). The prevalence K is known, the sample's share P estimated."""

    def __init__(self, base: Design, observed: Floats, prevalence: float) -> None:
        share = base.mean(observed).value
        if_event, otherwise = prevalence / share, (1 - prevalence) / (1 - share)

        def through_share(effect: Floats) -> Floats:
            per_share = dot(effect, 1 - observed) / (1 - share) - dot(effect, observed) / share
            return (observed - share) * (per_share / base.total)

        super().__init__(base, np.where(observed == 1, if_event, otherwise), through_share)
        self.prevalence, self.odds_factor = prevalence, if_event / otherwise


class Part(Derived):
    """Some rows of a design, with the weights that all of its rows gave them."""

    def __init__(self, base: Design, rows: Ints) -> None:
        own = Design.subset(base, rows)
        super().__init__(own.rows, own.counts, own.weights, own.clusters)
        self.base, self._positions, self.odds_factor = base, rows, base.odds_factor

    def to_sampled(self, gradient: Any) -> Floats:
        spread = np.bincount(self._positions, super().to_sampled(gradient), self.base.rows)
        return self.base.to_sampled(spread)
