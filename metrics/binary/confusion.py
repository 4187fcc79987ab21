"""The 2×2 table and all that follows from it, for one cut or for many at once."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np

from metrics.arrays import Floats
from metrics.binary.sample import BinarySample
from metrics.errors import Undefined
from metrics.intervals.linear import Linear

_NO_EVENTS, _NO_NON_EVENTS = "No one has the event.", "Everyone has the event."
_NONE_FLAGGED, _ALL_FLAGGED = "No one is flagged at this threshold.", "Everyone is flagged at this threshold."


def _ratio(part: Any, whole: Any, reason: str) -> Any:
    if not isinstance(whole, Linear):
        return part / np.where(whole == 0, np.nan, whole)
    if whole.value == 0:
        raise Undefined(reason)
    return part / whole


@dataclass(frozen=True)
class Confusion:
    """The cells are `Linear` values for one cut, or arrays with an entry a cut, where NaN stands for undefined."""

    tp: Any
    fp: Any
    fn: Any
    tn: Any

    @classmethod
    def at(cls, sample: BinarySample, threshold: float, rule: str) -> "Confusion":
        """One cut, in the prediction's own units."""
        table, observed, level = sample.table, sample.observed, sample.prediction.ranked.level
        first = table.first_flagged(threshold * sample.prediction.direction, rule)
        flagged = cache(lambda: level >= first)
        return cls(
            sample.design.linear(table.tp[first], lambda: observed * flagged()),
            sample.design.linear(table.fp[first], lambda: (1 - observed) * flagged()),
            sample.design.linear(table.fn[first], lambda: observed * ~flagged()),
            sample.design.linear(table.tn[first], lambda: (1 - observed) * ~flagged()),
        )

    @classmethod
    def along(cls, sample: BinarySample, thresholds: Floats | None = None, rule: str = "ge") -> "Confusion":
        """Many cuts; by default each distinct prediction, in the order of `Prediction.distinct`."""
        table = sample.table
        first: Any = slice(0, -1) if rule == "ge" else slice(1, None)
        if thresholds is not None:
            first = table.first_flagged(thresholds * sample.prediction.direction, rule)
        return cls(table.tp[first], table.fp[first], table.fn[first], table.tn[first])

    @cached_property
    def events(self) -> Any:
        return self.tp + self.fn

    @cached_property
    def non_events(self) -> Any:
        return self.fp + self.tn

    @cached_property
    def flagged(self) -> Any:
        return self.tp + self.fp

    @cached_property
    def cleared(self) -> Any:
        return self.fn + self.tn

    @cached_property
    def total(self) -> Any:
        return self.flagged + self.cleared

    @property
    def sensitivity(self) -> Any:
        return _ratio(self.tp, self.events, _NO_EVENTS)

    @property
    def false_negative_rate(self) -> Any:
        return _ratio(self.fn, self.events, _NO_EVENTS)

    @property
    def specificity(self) -> Any:
        return _ratio(self.tn, self.non_events, _NO_NON_EVENTS)

    @property
    def type1_error(self) -> Any:
        return _ratio(self.fp, self.non_events, _NO_NON_EVENTS)

    @property
    def ppv(self) -> Any:
        return _ratio(self.tp, self.flagged, _NONE_FLAGGED)

    @property
    def npv(self) -> Any:
        return _ratio(self.tn, self.cleared, _ALL_FLAGGED)

    @property
    def flagged_share(self) -> Any:
        return self.flagged / self.total

    @property
    def lr_positive(self) -> Any:
        return _ratio(self.sensitivity, self.type1_error, "There is no false alarm at this threshold.")

    @property
    def lr_negative(self) -> Any:
        return _ratio(self.false_negative_rate, self.specificity, "No one is rightly cleared at this threshold.")

    @property
    def youden(self) -> Any:
        return self.sensitivity - self.type1_error

    @property
    def mcc(self) -> Any:
        margins = (self.events * self.non_events) ** 0.5 * (self.flagged * self.cleared) ** 0.5
        return _ratio(self.tp * self.tn - self.fp * self.fn, margins, "A row or column of the table is empty.")

    def at_prevalence(self, prevalence: float) -> "Confusion":
        """The shares of a population in which the event has this rate: Bayes' rule."""
        return Confusion(
            self.sensitivity * prevalence,
            self.type1_error * (1 - prevalence),
            self.false_negative_rate * prevalence,
            self.specificity * (1 - prevalence),
        )

    def net_benefit(self, risk: Any) -> Any:
        return (self.tp - self.fp * (risk / (1 - risk))) / self.total

    def interventions_avoided(self, risk: Any) -> Any:
        """Against treating everyone, as a share of all individuals."""
        return (self.tn - self.fn * ((1 - risk) / risk)) / self.total


DENOMINATORS = {
    "sensitivity": "events",
    "specificity": "non_events",
    "ppv": "flagged",
    "npv": "cleared",
    "type1_error": "non_events",
    "false_negative_rate": "events",
}
"""The proportions of the table, each with the margin that it is a share of."""
