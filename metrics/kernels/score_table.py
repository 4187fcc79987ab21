"""Events and non-events at each distinct score: all that a ROC curve or a confusion table needs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from metrics.arrays import Floats, Ints, Mask, dot, from_the_bottom, from_the_top
from metrics.kernels.ranking import distinct_counts


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """Scores ascend. The running sums have one entry more than the scores: entry k flags the scores from k up."""

    scores: Floats
    events: Floats
    non_events: Floats

    @classmethod
    def of_corners(cls, scores: Floats, is_event: Mask) -> "ScoreTable":
        """For unweighted rows of both classes, with the non-events between two events' scores merged.

        That changes no ROC curve, and needs each class sorted but not the order of the rows. The merged entries, which
        may be empty, alternate with those of the events' scores and repeat the score below them.
        """
        others = scores.compress(~is_event)
        others.sort()
        event_scores, events = distinct_counts(scores.compress(is_event))
        below = others.searchsorted(event_scores)
        tied = np.flatnonzero(others.take(below, mode="clip") == event_scores)
        edges = np.zeros(2 * len(events) + 2)
        edges[1:-1:2] = edges[2::2] = below
        edges[2 * tied + 2], edges[-1] = others.searchsorted(event_scores[tied], side="right"), len(others)
        del others, below

        at_score, labels = np.zeros(len(edges) - 1), np.full(len(edges) - 1, -np.inf)
        at_score[1::2], labels[1::2], labels[2::2] = events, event_scores, event_scores
        return cls(labels, at_score, np.diff(edges))

    @cached_property
    def tp(self) -> Floats:
        return from_the_top(self.events)

    @cached_property
    def fp(self) -> Floats:
        return from_the_top(self.non_events)

    @cached_property
    def fn(self) -> Floats:
        return from_the_bottom(self.events)

    @cached_property
    def tn(self) -> Floats:
        return from_the_bottom(self.non_events)

    @cached_property
    def event_total(self) -> np.float64:
        return self.events.sum()

    @property
    def non_event_total(self) -> np.float64:
        return self.tn[-1]

    @cached_property
    def tied_pairs(self) -> np.float64:
        return dot(self.events, self.non_events)

    @cached_property
    def concordant_pairs(self) -> np.float64:
        return dot(self.events, self.tn[:-1])

    def first_flagged(self, cut: Any, rule: str) -> Any:
        return np.searchsorted(self.scores, cut, side="left" if rule == "ge" else "right")

    @cached_property
    def classes_overlap(self) -> bool:
        """Whether no cut separates the classes, which is when a logistic regression on the score has a maximum."""
        has_events, has_non_events = self.events > 0, self.non_events > 0
        last = len(self.scores) - 1
        return bool(
            has_events.argmax() < last - has_non_events[::-1].argmax()
            and has_non_events.argmax() < last - has_events[::-1].argmax()
        )


@dataclass(frozen=True, eq=False)
class Cells:
    """Where rows with outcomes of 0 and 1 fall in a score table, so that any weighting fills it in one pass."""

    scores: Floats
    position: Ints
    """Among the non-events of each score, followed by the events of each."""

    @classmethod
    def of(cls, scores: Floats, level: Ints, observed: Floats) -> "Cells":
        position = observed.astype(np.intp)
        position *= len(scores)
        position += level
        return cls(scores, position)

    def table(self, weight: Floats) -> ScoreTable:
        totals = np.bincount(self.position, weight, 2 * len(self.scores)).astype(float, copy=False)
        return ScoreTable(self.scores, totals[len(self.scores) :], totals[: len(self.scores)])
