"""How rows were sampled: counts, weights and clusters, and the variance that follows from them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from metrics.arrays import Floats, Ints, dot


@dataclass(frozen=True, eq=False)
class Sampling:
    rows: int
    counts: Floats | None = None
    """How many identical individuals each row stands for."""
    weights: Floats | None = None
    """Sampling or reliability weights, of which only the ratios matter."""
    clusters: Ints | None = None
    """Numbered from 0 without gaps."""

    @cached_property
    def count(self) -> Floats:
        return np.ones(self.rows) if self.counts is None else self.counts

    @cached_property
    def weight(self) -> Floats:
        """What each row counts for in every formula."""
        if self.weights is None:
            return self.count
        return self.weights if self.counts is None else self.counts * self.weights

    @cached_property
    def total(self) -> np.float64:
        return self.weight.sum()

    @cached_property
    def n(self) -> float:
        """The number of individuals."""
        return float(self.rows if self.counts is None else self.counts.sum())

    @cached_property
    def units(self) -> float:
        """The number of independent draws."""
        return self.n if self.clusters is None else float(self.clusters.max() + 1)

    @cached_property
    def effective_units(self) -> float:
        """The number of equally weighted draws that would give a mean of the same precision (Kish)."""
        if self.is_simple:
            return self.n
        return float(1 / self.sum_of_squares(np.full(self.rows, 1 / self.total)))

    @property
    def is_simple(self) -> bool:
        """Independent individuals of equal weight, as the textbook intervals assume."""
        return self.weights is None and self.clusters is None

    @property
    def sampled(self) -> "Sampling":
        return self

    def to_sampled(self, gradient: Any) -> Floats:
        return gradient if np.ndim(gradient) else np.full(self.rows, gradient)

    def unit_effects(self, gradient: Floats) -> tuple[Floats, Floats | None]:
        """The effect on a statistic of each independent draw, and how often each occurs (None for once)."""
        if self.clusters is not None:
            return np.bincount(self.clusters, self.weight * gradient).astype(float, copy=False), None
        return (gradient if self.weights is None else gradient * self.weights), self.counts

    def sum_of_squares(self, gradient: Floats) -> np.float64:
        """The infinitesimal-jackknife variance of a statistic with this gradient."""
        effects, repeats = self.unit_effects(gradient)
        return dot(effects, effects if repeats is None else effects * repeats)
