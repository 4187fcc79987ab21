"""The LR method: breeding values from partial data, checked against those from the whole data."""

import numpy as np

from metrics.catalogue import declarer
from metrics.continuous.moments import Moments
from metrics.continuous.sample import ContinuousSample
from metrics.errors import Undefined
from metrics.intervals.linear import Linear
from metrics.intervals.links import FISHER, IDENTITY, LOG, Link
from metrics.intervals.statistic import Statistic

declare = declarer(
    ContinuousSample,
    topic="lr",
    needs=("whole",),
    reference="Legarra and Reverter 2018, Genetics Selection Evolution 50:53",
)

_RELATIVES = (
    "No interval: relatives are not independent, and one that took them to be would be far too narrow. "
    "Name the families as clusters to get one."
)


def _moments(sample: ContinuousSample) -> Moments:
    assert sample.whole is not None
    return Moments(sample.design, sample.whole, sample.predicted)


def _among_relatives(value: Linear, link: Link = IDENTITY) -> Statistic:
    return Statistic(value, link, withheld=_RELATIVES if value.design.clusters is None else None)


@declare(
    label="LR bias",
    meaning="Partial minus whole breeding values, on average. Positive means that early values were too high.",
    reading="Partial minus whole breeding values is {value} on average; positive means early values were too high.",
    formula="mean(p − w)",
    pitfall="Its sign is opposite to that of the ordinary bias, and both evaluations must share a genetic base.",
    ideal=0,
)
def lr_bias(sample: ContinuousSample) -> Statistic:
    moments = _moments(sample)
    return _among_relatives(moments.predicted_mean - moments.observed_mean)


@declare(
    label="LR dispersion",
    meaning="The slope of whole on partial breeding values. Under 1, the early values were inflated.",
    reading="A difference of 1 in partial breeding values becomes {value} with all data; under 1 means inflated.",
    formula="cov(w, p) / var(p)",
    ideal=1,
)
def lr_dispersion(sample: ContinuousSample) -> Statistic:
    return _among_relatives(_moments(sample).slope)


@declare(
    label="LR correlation",
    synonyms=("ratio of accuracies",),
    meaning="The correlation of partial and whole breeding values: early accuracy as a share of later accuracy.",
    reading="The partial evaluation has {percent} of the accuracy of the whole one.",
    formula="cor(w, p)",
    pitfall="It is high also when the new data add little.",
    bounds=(-1, 1),
    ideal=1,
)
def lr_rho(sample: ContinuousSample) -> Statistic:
    return _among_relatives(_moments(sample).correlation, FISHER)


@declare(
    label="LR accuracy",
    meaning="The estimated correlation of the partial breeding values with the true ones.",
    reading="The estimated correlation of the partial breeding values with the true ones.",
    formula="√(cov(w, p) / V)",
    pitfall="V is the genetic variance among these individuals, which selection has made smaller than the base's.",
    bounds=(0, np.inf),
    ideal=1,
)
def lr_accuracy(sample: ContinuousSample, genetic_variance: float) -> Statistic:
    covariance = _moments(sample).covariance
    if covariance.value < 0:
        raise Undefined("Partial and whole breeding values are negatively related.")
    return _among_relatives((covariance / genetic_variance) ** 0.5, LOG)
