"""Sampled rows, with the means and variances over them as values that carry their derivatives."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from metrics.arrays import Floats, Ints, codes, dot, non_negative, refuse_where
from metrics.errors import InputError
from metrics.intervals.linear import Gradient, Linear
from metrics.intervals.sampling import Sampling


class Design(Sampling):
    odds_factor = 1.0
    """By how much weighting to a prevalence has multiplied the odds of the event."""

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

    def with_counts(self, counts: Floats) -> "Design":
        """The same rows and weights, taken as known, drawn this often."""
        return Design(self.rows, counts, self.weights, self.clusters)

    def subset(self, rows: Ints) -> "Design":
        return Design(
            len(rows),
            None if self.counts is None else self.counts[rows],
            None if self.weights is None else self.weights[rows],
            None if self.clusters is None else np.unique(self.clusters[rows], return_inverse=True)[1],
        )

    def linear(self, value: Any, gradient: Gradient) -> Linear:
        return Linear.of(self, value, gradient)

    def mean(self, values: Floats) -> Linear:
        equal = self.counts is None and self.is_simple
        mean = (values.sum() if equal else dot(self.weight, values)) / self.total
        return Linear.of(self, mean, lambda: values - mean, 1 / self.total)

    def variance(self, values: Floats) -> Linear:
        """Exactly 0 for a constant column, where rounding in the mean would leave a trace."""
        mean = self.mean(values).value
        variance = self.mean(np.square(values - mean))
        if variance.value <= 1e-16 * mean * mean and np.ptp(values[self.weight > 0]) == 0:
            return variance * 0.0
        return variance
