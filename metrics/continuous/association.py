"""Correlations, and the regression of observed on predicted."""

import numpy as np

from metrics.arrays import Floats, from_the_top
from metrics.catalogue import declarer
from metrics.continuous.moments import Moments
from metrics.continuous.sample import ContinuousSample
from metrics.errors import Undefined
from metrics.estimate import Estimate
from metrics.intervals.linear import Linear
from metrics.intervals.links import FISHER, SHARE_OF_VARIANCE, quantile
from metrics.intervals.paired import NO_DIFFERENCE, robust_difference, two_sided_p
from metrics.intervals.standard_errors import StandardError
from metrics.intervals.statistic import NO_VARIANCE, ClosedForm, Statistic
from metrics.kernels.ranking import Ranked

declare = declarer(ContinuousSample, topic="discrimination", needs=("observed",))

_BACKWARDS = "The correlation is negative: higher predictions go with lower outcomes."
_VALIDATION = "Daetwyler et al. 2013, Genetics 193:347"


def _fisher(correlation: Linear, group_means: int = 0, factor: float = 1.0) -> Statistic:
    """`group_means` counts those that were taken out, beyond the one that every correlation takes out."""
    design = correlation.design
    size = factor * (1 - correlation.value**2) / np.sqrt(np.float64(design.n - 3 - group_means))
    return Statistic(
        correlation * factor,
        FISHER.scaled(factor),
        ClosedForm("normal", lambda _: StandardError(size)),
        note=_BACKWARDS if correlation.value < 0 else None,
        group_means=group_means if design.clusters is None else 0,
    )


def _further_groups(sample: ContinuousSample) -> int:
    assert sample.groups is not None
    return int(np.count_nonzero(np.bincount(sample.groups, sample.design.weight))) - 1


def _within_groups(sample: ContinuousSample, factor: float = 1.0) -> Statistic:
    moments = sample.moments_within
    if not (moments.observed_variance.value and moments.predicted_variance.value):
        raise Undefined("The observed or the predicted values do not vary within any group.")
    return _fisher(moments.correlation, _further_groups(sample), factor)


def williams(
    model: Statistic, reference: Statistic, sample: ContinuousSample, other: ContinuousSample, level: float
) -> Estimate:
    """Williams' t for two correlations that share the outcome, with Zou's (2007) interval.

    Within groups they are partial correlations, for which each further group costs one row.
    """
    if model.link.factor != reference.link.factor:
        return robust_difference(model, reference, level)
    own, rival = (each.moments_within if model.group_means else each.moments for each in (sample, other))
    first, second, n = own.correlation.value, rival.correlation.value, sample.design.n - model.group_means
    between = Moments(sample.design, own.predicted, rival.predicted).correlation.value
    value = float(model.linear.value - reference.linear.value)
    if between == 1:
        return Estimate(value, note=NO_DIFFERENCE)
    if n <= 3 or max(abs(first), abs(second), abs(between)) == 1:
        return Estimate(value, note=NO_VARIANCE)
    unexplained = 1 - first**2 - second**2 - between**2
    determinant = max(unexplained + 2 * first * second * between, 0.0)
    spread = 2 * determinant * (n - 1) / (n - 3) + (first + second) ** 2 / 4 * (1 - between) ** 3
    ratio = (first - second) * np.sqrt((n - 1) * (1 + between) / spread)

    overlap = ((between - first * second / 2) * unexplained + between**3) / ((1 - first**2) * (1 - second**2))
    (low, high), (other_low, other_high) = (
        FISHER.limits(r, quantile(level) * (1 - r * r) / np.sqrt(n - 3)) for r in (first, second)
    )
    below, above = (
        model.link.factor * np.sqrt(max(a * a + b * b - 2 * overlap * a * b, 0.0))
        for a, b in ((first - low, other_high - second), (high - first, second - other_low))
    )
    p_value = two_sided_p(float(ratio), n - 3)
    return Estimate(value, value - float(below), value + float(above), "Williams' t, Zou's interval", p_value=p_value)


@declare(
    label="Correlation",
    synonyms=("Pearson's r", "predictive ability"),
    meaning="Pearson's correlation of observed and predicted, which breeders call predictive ability.",
    reading="The predictive ability: 0 if predictions and outcomes are unrelated, 1 if they lie on a rising line.",
    formula="cov(y, p) / √(var(y) × var(p))",
    pitfall="It ignores shifted or inflated predictions, and differences between pooled groups can make most of it.",
    reference=_VALIDATION,
    bounds=(-1, 1),
    ideal=1,
    paired=williams,
)
def pearson(sample: ContinuousSample) -> Statistic:
    return _fisher(sample.moments.correlation)


@declare(
    label="Correlation within groups",
    synonyms=("within-group predictive ability",),
    meaning="The correlation that remains once differences between the groups' means are taken out.",
    reading="The predictive ability among individuals of the same group.",
    formula="Pearson's r of y and p, each centred on its group's mean",
    reference="Bland and Altman 1995, BMJ 310:446",
    needs=("groups",),
    bounds=(-1, 1),
    ideal=1,
    paired=williams,
)
def pearson_within(sample: ContinuousSample) -> Statistic:
    return _within_groups(sample)


@declare(
    label="Accuracy",
    synonyms=("accuracy of GEBV", "prediction accuracy"),
    meaning="The estimated correlation of predictions with true breeding values: predictive ability over √h².",
    reading="The estimated correlation of the predictions with the true breeding values, at the heritability given.",
    formula="r / √h²; with groups, r is the correlation within them",
    pitfall="The heritability is taken as exact, and with groups must be that within them. Above 1, it is too low.",
    reference=_VALIDATION,
    ideal=1,
    paired=williams,
)
def genetic_accuracy(sample: ContinuousSample, heritability: float, across_groups: bool = False) -> Statistic:
    if sample.groups is None or across_groups:
        return _fisher(sample.moments.correlation, factor=heritability**-0.5)
    return _within_groups(sample, heritability**-0.5)


@declare(
    label="Squared correlation",
    synonyms=("r²", "variance explained"),
    meaning="The share of the outcome's variance that a line through the predictions explains, whatever their units.",
    reading="A line fitted through the predictions explains {percent} of the variance in the outcome.",
    formula="r²",
    pitfall="It forgives shifted, inflated and even backwards predictions, which the R² of prediction does not.",
    reference="Choi, Mak and O'Reilly 2020, Nature Protocols 15:2759",
    topic="overall",
    bounds=(0, 1),
    ideal=1,
)
def r2_correlation(sample: ContinuousSample) -> Statistic:
    correlation = sample.moments.correlation
    size = 2 * abs(correlation.value) * (1 - correlation.value**2) / np.sqrt(np.float64(sample.design.n - 3))
    note = _BACKWARDS if correlation.value < 0 else None
    return Statistic(correlation**2, SHARE_OF_VARIANCE, ClosedForm("normal", lambda _: StandardError(size)), note=note)


@declare(
    label="Rank correlation",
    synonyms=("Spearman's rho",),
    meaning="Spearman's correlation: how well the order of the predictions follows the order of the outcomes.",
    formula="Pearson's r of the mid-ranks",
    reference="Spearman 1904, American Journal of Psychology 15:72",
    bounds=(-1, 1),
    ideal=1,
)
def spearman(sample: ContinuousSample) -> Statistic:
    design, outcome, prediction = sample.design, sample.ranked_outcome, sample.prediction.ranked
    ranks = Moments(design, outcome.mid_ranks(design.weight), prediction.mid_ranks(design.weight))
    correlation = ranks.correlation

    def through_ranks() -> Floats:
        """A row's weight also lifts the rank of every row above it."""
        spreads = np.sqrt([ranks.observed_variance.value, ranks.predicted_variance.value])
        first = (ranks.observed - design.total / 2) / spreads[0]
        second = (ranks.predicted - design.total / 2) / spreads[1]

        def lifted(column: Ranked, own: Floats, other: Floats, spread: float) -> Floats:
            effect = column.totals(design.weight * (other - correlation.value * own))
            return ((from_the_top(effect)[1:] + effect / 2) / (spread * design.total))[column.level]

        return lifted(outcome, first, second, spreads[0]) + lifted(prediction, second, first, spreads[1])

    return Statistic(correlation + design.linear(0, through_ranks), FISHER)


def _regression_t(moments: Moments, leverage: float | np.float64, group_means: int = 0) -> ClosedForm:
    """`leverage` is n times the coefficient's variance per unit of residual variance."""
    freedom = np.float64(moments.design.n - 2 - group_means)
    return ClosedForm("t", lambda _: StandardError(np.sqrt(moments.scatter.value * leverage / freedom), float(freedom)))


@declare(
    label="Slope",
    synonyms=("dispersion", "inflation", "regression of observed on predicted"),
    meaning="The slope of observed on predicted, or dispersion. Under 1, predictions are inflated: too spread out.",
    reading="A difference of 1 between predictions goes with {value} in the outcomes; under 1 means inflated.",
    formula="cov(y, p) / var(p)",
    pitfall="Regressing predicted on observed gives another slope, which is under 1 even for a perfect model. "
    "A score has units of its own, so its slope need not be 1.",
    reference=_VALIDATION,
    topic="calibration",
    ideal=1,
)
def slope(sample: ContinuousSample) -> Statistic:
    moments = sample.moments
    return Statistic(moments.slope, closed_form=_regression_t(moments, 1 / moments.predicted_variance.value))


@declare(
    label="Slope within groups",
    synonyms=("within-group dispersion",),
    meaning="The slope of observed on predicted among individuals of the same group. Under 1 means inflated.",
    reading="Within a group, a difference of 1 between predictions goes with {value} in the outcomes; under 1 means "
    "inflated.",
    formula="cov(y, p) / var(p), with y and p each centred on its group's mean",
    pitfall="It is one slope for all groups, in which those whose predictions vary most count most. "
    "A score has units of its own, so its slope need not be 1.",
    reference="Bland and Altman 1995, BMJ 310:446",
    needs=("groups",),
    topic="calibration",
    ideal=1,
)
def slope_within(sample: ContinuousSample) -> Statistic:
    moments, group_means = sample.moments_within, _further_groups(sample)
    if not moments.predicted_variance.value:
        raise Undefined("The predicted values do not vary within any group.")
    return Statistic(
        moments.slope,
        closed_form=_regression_t(moments, 1 / moments.predicted_variance.value, group_means),
        group_means=group_means if sample.design.clusters is None else 0,
    )


@declare(
    label="Intercept",
    meaning="Where the line of observed on predicted meets a prediction of 0.",
    formula="ȳ − slope × p̄",
    pitfall="It is not the bias, unless the slope is 1 or the predictions average 0. "
    "For deviations from zero and for scores it need not be 0.",
    reference=_VALIDATION,
    topic="calibration",
    ideal=0,
)
def intercept(sample: ContinuousSample) -> Statistic:
    moments = sample.moments
    leverage = 1 + moments.predicted_mean.value**2 / moments.predicted_variance.value
    return Statistic(moments.intercept, closed_form=_regression_t(moments, leverage))
