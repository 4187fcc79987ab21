"""How rows were sampled: counts, weights and clusters."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from metrics.arrays import Floats, Ints, codes, dot, non_negative, refuse_where
from metrics.errors import InputError
from metrics.intervals.linear import Gradient, Linear, Source


@dataclass(frozen=True, eq=False)
class Design:
    rows: int
    counts: Floats | None = None
    """How many identical individuals each row stands for."""
    weights: Floats | None = None
    """Sampling or reliability weights, of which only the ratios matter."""
    clusters: Ints | None = None
    """Numbered from 0 without gaps."""

    @classmethod
    def of(
        cls,
        rows: int,
        weights: ArrayLike | None = None,
        counts: ArrayLike | None = None,
        clusters: ArrayLike | None = None,
    ) -> "Design":
        design = cls(
            rows,
            None if counts is None else non_negative(counts, "counts", rows),
            None if weights is None else non_negative(weights, "weights", rows),
            None if clusters is None else codes(clusters, "clusters", rows),
        )
        if design.counts is not None:
            refuse_where(design.counts % 1 != 0, design.counts, "counts", "whole numbers")
        if not design.total > 0:
            raise InputError("Every row has a weight or count of 0.")
        return design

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
    def sampled(self) -> "Design":
        return self

    def to_sampled(self, gradient: Any) -> Floats:
        return gradient if np.ndim(gradient) else np.full(self.rows, gradient)

    def subset(self, rows: Ints) -> "Design":
        return Design(
            len(rows),
            None if self.counts is None else self.counts[rows],
            None if self.weights is None else self.weights[rows],
            None if self.clusters is None else np.unique(self.clusters[rows], return_inverse=True)[1],
        )

    def linear(self, value: Any, gradient: Gradient) -> Linear:
        return Linear(value, {Source(self, gradient): 1.0})

    def mean(self, values: Floats) -> Linear:
        equal = self.counts is None and self.is_simple
        mean = (values.sum() if equal else dot(self.weight, values)) / self.total
        return Linear(mean, {Source(self, lambda: values - mean): 1 / self.total})

    def variance(self, values: Floats) -> Linear:
        """Exactly 0 for a constant column, where rounding in the mean would leave a trace."""
        mean = self.mean(values).value
        variance = self.mean(np.square(values - mean))
        if variance.value <= 1e-16 * mean * mean and np.ptp(values[self.weight > 0]) == 0:
            return variance * 0.0
        return variance

    def unit_effects(self, gradient: Floats) -> tuple[Floats, Floats | None]:
        """The effect on a statistic of each independent draw, and how often each occurs (None for once)."""
        if self.clusters is not None:
            return np.bincount(self.clusters, self.weight * gradient).astype(float, copy=False), None
        return (gradient if self.weights is None else gradient * self.weights), self.counts

    def sum_of_squares(self, gradient: Floats) -> np.float64:
        """The infinitesimal-jackknife variance of a statistic with this gradient."""
        effects, repeats = self.unit_effects(gradient)
        return dot(effects, effects if repeats is None else effects * repeats)


class Reweighted(Design):
    """The rows of another design under weights that were themselves estimated from it, as censoring weights are."""

    def __init__(self, base: Design, factor: Floats, feedback: Callable[[Floats], Floats]) -> None:
        """`feedback` takes a statistic's change per unit of ln(factor), and returns each row's part in that."""
        weights = factor if base.weights is None else factor * base.weights
        super().__init__(base.rows, base.counts, weights, base.clusters)
        self._base, self._factor, self._feedback = base, factor, feedback

    @property
    def sampled(self) -> Design:
        return self._base

    def to_sampled(self, gradient: Any) -> Floats:
        return self._factor * gradient + self._feedback(self.weight * gradient)
