"""How two or three columns relate, from their values alone."""

import math

import numpy as np

from metrics import Floats
from predcheck.proposal.columns import Seen, ranks_of

CLEAR = 3.0
"""A relation of this many standard errors is not taken for chance."""
FEWEST_ROWS = 12
"""On fewer, columns can follow from each other by chance."""


def _complete(*columns: Floats) -> list[Floats]:
    known = ~np.isnan(sum(columns))
    return [column[known] for column in columns]


def correlation(first: Floats, second: Floats) -> float:
    first, second = _complete(first, second)
    if len(first) < 3:
        return 0.0
    first, second = first - first.mean(), second - second.mean()
    spread = math.sqrt(first @ first) * math.sqrt(second @ second)
    return float(first @ second) / spread if spread else 0.0


def link(first: Floats, second: Floats) -> float:
    """The correlation in its standard errors."""
    return correlation(first, second) * math.sqrt(np.count_nonzero(~np.isnan(first + second)))


def agreement(first: Seen, second: Seen) -> float:
    """How far two columns of classes agree beyond chance, in standard errors."""
    shared = [name for name in first.classes if name.casefold() in map(str.casefold, second.classes)]
    links = [link(first.rows_with(name), second.rows_with(name)) for name in shared]
    return sum(links) / math.sqrt(max(len(links) ** 2 / max(len(links) - 1, 1), 1))


def share_classes(outcome: Seen, call: Seen) -> bool:
    own, other = ({name.casefold() for name in each.classes} for each in (outcome, call))
    return len(own & other) >= max(2, 0.6 * len(own | other))


def are_twins(first: Seen, second: Seen) -> bool:
    """One is the other in another unit or coding: a percentage, a logit, a complement, words for numbers."""
    one, other = _complete(first.values, second.values)
    if len(one) < FEWEST_ROWS:
        return False
    if first.is_coded and second.is_coded:
        return first.distinct == second.distinct == len(np.unique(one + 1j * other))
    return first.is_graded and second.is_graded and abs(correlation(first.ranks, second.ranks)) > 0.9995


def is_recalibration(first: Seen, second: Seen) -> bool:
    """Of twins: both are risks, and they differ by more than rounding."""
    one, other = _complete(first.shares, second.shares)
    return first.is_share and second.is_share and correlation(one, other) > 0 and np.abs(one - other).mean() > 0.004


def is_cut_of(group: Seen, score: Seen) -> bool:
    """Whether each label has a range of the score to itself, as a call or a risk group does."""
    labels, values = _complete(group.values, score.values)
    if len(labels) < FEWEST_ROWS or score.distinct <= group.distinct or not group.is_coded:
        return False
    parts = [values[labels == label] for label in np.unique(labels)]
    ranges = np.array(sorted((part.min(), part.max()) for part in parts))
    # Rounding can leave one value on both sides of a cut, but not many rows.
    on_a_cut = np.isin(values, ranges[:-1, 1][ranges[:-1, 1] == ranges[1:, 0]])
    return len(parts) > 1 and bool((ranges[:-1, 1] <= ranges[1:, 0]).all() and on_a_cut.mean() < 0.1)


def is_largest_of(call: Seen, probabilities: list[Seen]) -> bool:
    """Whether it only says which of these is the largest."""
    labels, *values = _complete(call.values, *(each.values for each in probabilities))
    if len(labels) < FEWEST_ROWS:
        return False
    largest = np.argmax(values, axis=0)
    agreeing = sum(np.bincount(largest[labels == label]).max() for label in np.unique(labels))
    return bool(agreeing >= 0.995 * len(labels) and len(np.unique(largest)) > 1)


def add_up_to_one(columns: list[Seen]) -> bool:
    (total,) = _complete(np.sum([each.values for each in columns], axis=0))
    return len(total) > 0 and any(np.mean(np.abs(total / whole - 1) < 0.021) >= 0.95 for whole in (1, 100))


def is_below(first: Seen, second: Seen) -> bool:
    """Whether it follows the other and never passes it, as a lower limit does."""
    low, high = _complete(first.values, second.values)
    is_ordered = len(low) >= FEWEST_ROWS and (low <= high).all() and np.mean(low < high) > 0.8
    return bool(is_ordered) and correlation(first.ranks, second.ranks) > 0.5


def are_about_as_far(low: Seen, middle: Seen, high: Seen) -> bool:
    """Whether they lie on one scale, and about equally far to either side, as the limits of an interval do."""
    below, above = (np.nanmean(one.values - other.values) for one, other in ((middle, low), (high, middle)))
    spreads = [each.present.std() for each in (low, middle, high)]
    return bool(max(below, above) < 4 * min(below, above) and max(spreads) < 3 * min(spreads))


def is_error_of(column: Seen, outcome: Seen, prediction: Seen) -> bool:
    """Whether it follows from the two together, as a residual or a loss does."""
    own, observed, predicted = (each[:300] for each in _complete(column.values, outcome.values, prediction.shares))
    if len(own) < FEWEST_ROWS:
        return False
    if outcome.is_two_valued:
        observed = (observed == observed.max()).astype(float)
    error = observed - predicted
    ranks = ranks_of(own)
    if outcome.is_two_valued and abs(correlation(ranks, ranks_of(predicted))) > 0.995:
        return False
    return any(abs(correlation(ranks, ranks_of(each))) > 0.999 for each in (error, np.abs(error)))


def is_confidence_in(column: Seen, probability: Seen) -> bool:
    """Whether it only says how far the probability is from a half: a confidence, an entropy, a standard error."""
    distance = ranks_of(np.abs(probability.shares - 0.5))
    is_two_sided = abs(correlation(distance, probability.ranks)) < 0.9995
    return len(column.present) >= FEWEST_ROWS and is_two_sided and abs(correlation(column.ranks, distance)) > 0.9995


def is_calibrated(column: Seen, events: Floats) -> bool:
    """Whether its values alone show it to be a probability. On few rows, any marker would pass."""
    is_within = bool(np.nanmin(column.shares) >= 0 and np.nanmax(column.shares) <= 1)
    return is_within and len(column.present) >= 100 and all(foretells(column, events, parts) for parts in (1, 3))


def foretells(probability: Seen, events: Floats, parts: int = 1) -> bool:
    """Whether each part of its range comes with about as many events as it says."""
    risks, observed = _complete(probability.shares.clip(0, 1), events)
    if not len(risks):
        return False
    groups = (ranks_of(risks) * parts / len(risks)).astype(int)
    excess, variance = np.bincount(groups, observed - risks), np.bincount(groups, risks * (1 - risks))
    return bool((np.abs(excess) <= 2.2 * np.sqrt(variance) + 0.02 * np.bincount(groups)).all())


def share_a_scale(outcome: Seen, prediction: Seen) -> bool:
    observed, predicted = _complete(outcome.values, prediction.values)
    if len(observed) < 3 or not observed.std():
        return False
    is_level = abs(observed.mean() - predicted.mean()) < 0.6 * observed.std()
    return bool(is_level and 0.15 < predicted.std() / observed.std() < 1.6)


def beats_the_mean(outcome: Seen, prediction: Seen) -> bool:
    observed, predicted = _complete(outcome.values, prediction.values)
    return len(observed) >= FEWEST_ROWS and bool(np.mean((observed - predicted) ** 2) < observed.var())
