"""Events and non-events at each distinct score: all that a ROC curve or a confusion table needs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from metrics.arrays import Floats, dot, from_the_bottom, from_the_top


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """Scores ascend. The running sums have one entry more than the scores: entry k flags the scores from k up."""

    scores: Floats
    events: Floats
    non_events: Floats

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
