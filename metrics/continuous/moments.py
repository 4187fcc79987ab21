"""Weighted means, variances and the covariance of two columns, and the line and correlation that they give."""

from functools import cached_property

import numpy as np

from metrics.arrays import Floats, Ints, share
from metrics.binary.sample import CONSTANT_PREDICTION
from metrics.errors import Undefined
from metrics.intervals.design import Design
from metrics.intervals.linear import Linear


def centred(values: Floats, groups: Ints, weight: Floats) -> Floats:
    """Each value less the mean of its group."""
    # Measuring from a member of the group first keeps a constant group at exactly 0.
    member, counted = np.zeros(groups.max() + 1), np.flatnonzero(weight)
    member[groups[counted]] = values[counted]
    shifted = values - member[groups]
    return shifted - share(np.bincount(groups, weight * shifted), np.bincount(groups, weight))[groups]


class Moments:
    def __init__(self, design: Design, observed: Floats, predicted: Floats) -> None:
        self.design, self.observed, self.predicted = design, observed, predicted
        self.observed_mean, self.predicted_mean = design.mean(observed), design.mean(predicted)

    @cached_property
    def observed_variance(self) -> Linear:
        return self.design.variance(self.observed)

    @cached_property
    def predicted_variance(self) -> Linear:
        return self.design.variance(self.predicted)

    @cached_property
    def covariance(self) -> Linear:
        return self.design.mean(
            (self.observed - self.observed_mean.value) * (self.predicted - self.predicted_mean.value)
        )

    def varying_outcome(self) -> Linear:
        if not self.observed_variance.value:
            raise Undefined("Every observed value is the same.")
        return self.observed_variance

    def varying_prediction(self) -> Linear:
        if not self.predicted_variance.value:
            raise Undefined(CONSTANT_PREDICTION)
        return self.predicted_variance

    @cached_property
    def slope(self) -> Linear:
        return self.covariance / self.varying_prediction()

    @property
    def intercept(self) -> Linear:
        return self.observed_mean - self.slope * self.predicted_mean

    @cached_property
    def correlation(self) -> Linear:
        correlation = self.covariance / (self.varying_outcome() ** 0.5 * self.varying_prediction() ** 0.5)
        # Points on a line give 1 less a rounding error, which would pass for a very narrow interval.
        return (
            Linear(np.sign(correlation.value), correlation.terms) if abs(correlation.value) > 1 - 1e-14 else correlation
        )

    @cached_property
    def scatter(self) -> Linear:
        """The variance around the regression line."""
        if not (self.observed_variance.value and self.predicted_variance.value):
            return self.observed_variance
        return (1 - self.correlation**2) * self.observed_variance
