"""How well the class that is predicted, or most probable, agrees with the one observed."""

import numpy as np

from metrics.arrays import Floats, dot
from metrics.catalogue import declarer
from metrics.categorical.sample import CategoricalSample
from metrics.errors import Undefined
from metrics.intervals.links import FISHER, LOGIT
from metrics.intervals.statistic import Statistic

declare = declarer(CategoricalSample, topic="agreement", needs=("classes",), bounds=(0, 1), ideal=1)


@declare(
    label="Share classed correctly",
    synonyms=("accuracy",),
    meaning="The share of rows whose predicted, or most probable, class is the one that happened.",
    reading="For {per_100} of 100 individuals the class predicted is the one that happened.",
    formula="mean(predicted class = observed class); equally probable classes share the credit",
    pitfall="Always naming the commonest class can score high.",
)
def accuracy(sample: CategoricalSample) -> Statistic:
    right = sample.design.mean(sample.credits).within(0, 1)
    return Statistic(right, trials=sample.design.linear(sample.design.total, 1.0))


@declare(
    label="Balanced accuracy",
    synonyms=("mean recall", "macro-averaged sensitivity"),
    meaning="The share classed correctly if every class were equally common. Guessing scores 1 over their number.",
    reading="In the average class, {per_100} of 100 members are classed correctly.",
    formula="mean of the sensitivities of the classes that were observed",
    pitfall="A class of a few individuals counts as much as any other.",
    reference="Brodersen et al. 2010, International Conference on Pattern Recognition 20:3121",
)
def balanced_accuracy(sample: CategoricalSample) -> Statistic:
    design, own_class = sample.design, sample.observed.argmax(axis=1)
    totals = np.bincount(own_class, design.weight, sample.observed.shape[1])
    present = np.count_nonzero(totals)
    sizes = np.where(totals > 0, totals, 1)
    recalls = np.bincount(own_class, design.weight * sample.credits, len(totals)) / sizes
    gradient = (sample.credits - recalls[own_class]) / (present * sizes[own_class])
    note = None
    if present < len(totals):
        note = f"Over the {present} of {len(totals)} classes that were observed."
    return Statistic(design.linear(recalls.sum() / present, gradient).within(0, 1), LOGIT, note=note)


def _distances(sample: CategoricalSample) -> Floats:
    places = np.arange(sample.observed.shape[1], dtype=float)
    return np.abs(places[:, None] - places)


def _kappa(sample: CategoricalSample, penalties: Floats) -> Statistic:
    """One minus the mean penalty, as a share of that for classes drawn independently from the two margins."""
    design, observed, named = sample.design, sample.observed, sample.likeliest
    if_observed = penalties @ (design.weight @ named) / design.total
    if_named = (design.weight @ observed) @ penalties / design.total
    against_chance = observed @ if_observed
    expected = dot(design.weight, against_chance) / design.total
    if not expected:
        raise Undefined("Only one class is ever observed or predicted.")
    by_chance = design.linear(expected, lambda: (against_chance + named @ if_named - 2 * expected) / design.total)
    value = 1 - design.mean((penalties[observed.argmax(axis=1)] * named).sum(axis=1)) / by_chance
    if np.count_nonzero(design.weight @ observed) == 1 or np.count_nonzero(design.weight @ named) == 1:
        reason = "No interval: with one class alone observed, or predicted, it is 0 whatever the other column holds."
        return Statistic(value * 0.0 + 0.0, withheld=reason)
    return Statistic(value.within(-1, 1), FISHER)


@declare(
    label="Cohen's kappa",
    synonyms=("kappa",),
    meaning="Agreement between predicted and observed classes beyond what chance would give. 0 is chance, 1 perfect.",
    reading="Agreement beyond chance, where 0 is no better than chance and 1 is perfect.",
    formula="(share agreeing − share expected from the margins) / (1 − share expected)",
    pitfall="It depends on how common the classes are, so it does not carry over to another mix of them.",
    reference="Cohen 1960, Educational and Psychological Measurement 20:37",
    bounds=(-1, 1),
)
def kappa(sample: CategoricalSample) -> Statistic:
    return _kappa(sample, np.sign(_distances(sample)))


@declare(
    label="Weighted kappa",
    synonyms=("quadratic weighted kappa",),
    meaning="Kappa for ordered classes, in which a miss by two steps costs four times a miss by one.",
    reading="Agreement beyond chance, where near misses cost less; 0 is chance and 1 is perfect.",
    formula="1 − mean (steps apart)² / the same expected from the margins",
    pitfall="These weights are quadratic. Some tools use linear ones, which usually give less.",
    reference="Cohen 1968, Psychological Bulletin 70:213",
    needs=("ordered",),
    bounds=(-1, 1),
)
def kappa_weighted(sample: CategoricalSample) -> Statistic:
    return _kappa(sample, _distances(sample) ** 2)
