"""Scores of predicted class probabilities."""

import numpy as np

from metrics.arrays import Floats, Mask, dot
from metrics.binary.ranking import BACKWARDS
from metrics.catalogue import declarer
from metrics.categorical.sample import CategoricalSample
from metrics.errors import Undefined
from metrics.intervals.links import LOG, LOGIT
from metrics.intervals.paired import paired_t
from metrics.intervals.statistic import Statistic
from metrics.kernels.ranking import Ranked

declare = declarer(
    CategoricalSample, topic="overall", needs=("probability",), ideal=0, bounds=(0, np.inf), paired=paired_t
)


def class_table(sample: CategoricalSample) -> Floats:
    """Observed classes in rows against the predicted, or most probable, class in columns."""
    return (sample.observed * sample.design.weight[:, None]).T @ sample.likeliest


def _mean_loss(sample: CategoricalSample, losses: Floats) -> Statistic:
    if np.isinf(losses).any():
        raise Undefined("A class that was given a probability of 0 happened, which makes the loss infinite.")
    return Statistic(sample.design.mean(losses), LOG)


@declare(
    label="Kullback-Leibler divergence",
    synonyms=("KL divergence", "relative entropy"),
    meaning="How far the predicted class probabilities are from what was observed, on average. Smaller is better.",
    reading="The information lost, per row, by using the predicted probabilities for the observed; 0 is perfect.",
    formula="mean of Σ q × ln(q/p)",
    pitfall="With one observed class a row it equals the log loss, and even true probabilities score above 0.",
    reference="Kullback and Leibler 1951, Annals of Mathematical Statistics 22:79",
)
def kl_divergence(sample: CategoricalSample) -> Statistic:
    return _mean_loss(sample, sample.divergences)


@declare(
    label="Log loss",
    synonyms=("cross-entropy",),
    meaning="How surprised the model is by what happened, on average. Smaller is better.",
    formula="mean of −Σ q × ln p",
    reference="Good 1952, Journal of the Royal Statistical Society B 14:107",
)
def log_loss(sample: CategoricalSample) -> Statistic:
    return _mean_loss(sample, sample.log_losses)


@declare(
    label="Brier score",
    meaning="The squared gaps between predicted probabilities and what happened, summed over classes. From 0 to 2.",
    reading="The squared gap between the probabilities and what happened; 0 is perfect, 2 the worst.",
    formula="mean of Σ (q − p)²",
    pitfall="For two classes it is twice the binary Brier score; some tools halve it.",
    reference="Brier 1950, Monthly Weather Review 78:1",
    bounds=(0, 2),
)
def brier(sample: CategoricalSample) -> Statistic:
    return Statistic(sample.design.mean(sample.squared_errors), LOGIT.scaled(2))


@declare(
    label="Ranked probability score",
    synonyms=("RPS",),
    meaning="A Brier score for ordered classes, in which a near miss costs less than a far one.",
    reading="The squared error over the ordered classes, where near misses cost less; 0 is perfect.",
    formula="mean of Σ (cumulative q − cumulative p)² / (classes − 1)",
    reference="Epstein 1969, Journal of Applied Meteorology 8:985",
    needs=("ordered",),
    bounds=(0, 1),
)
def rps(sample: CategoricalSample) -> Statistic:
    return Statistic(sample.design.mean(sample.cumulative_squared_errors), LOGIT)


def _partners_in_order(probability: Ranked, is_member: Mask, weight: Floats) -> Floats:
    """For a member of the class, the weight of the others below it; for any other row, that of the members above."""
    members, others = probability.totals(weight * is_member), probability.totals(weight * ~is_member)
    above, below = members.sum() - np.cumsum(members) + members / 2, np.cumsum(others) - others / 2
    return np.concatenate((above, below)).take(probability.level + len(above) * is_member)


@declare(
    label="Hand-Till AUC",
    synonyms=("multiclass AUC",),
    meaning="The AUC for telling two classes apart, averaged over all pairs of classes. 0.5 is a coin toss.",
    reading="In {per_100} of 100 pairs of individuals from two classes, the probabilities tell them apart rightly.",
    formula="mean over ordered pairs of classes (j, k) of the AUC of p_j for j against k",
    reference="Hand and Till 2001, Machine Learning 45:171",
    topic="discrimination",
    needs=("classes",),
    bounds=(0, 1),
    ideal=1,
    paired=None,
)
def auc(sample: CategoricalSample) -> Statistic:
    design, own_class, classes = sample.design, sample.observed.argmax(axis=1), sample.observed.shape[1]
    class_totals = np.bincount(own_class, design.weight, classes)
    if not class_totals.all():
        raise Undefined("One of the classes never occurs.")
    # With every class weighted to a total of 1, one class against the rest sums its AUCs against each of the others.
    weight = design.weight / class_totals[own_class]
    credit = np.zeros(design.rows)
    for number, column in enumerate(sample.predicted.T):
        credit += _partners_in_order(Ranked(np.ascontiguousarray(column)), own_class == number, weight)
    credit /= classes * (classes - 1)
    gradient = (credit - np.bincount(own_class, weight * credit)[own_class]) / class_totals[own_class]
    # Each pair is credited to both of its rows.
    area = design.linear(dot(weight, credit) / 2, gradient).within(0, 1)
    return Statistic(area, LOGIT, note=BACKWARDS if area.value < 0.5 else None)
