"""Intervals at a threshold that hold when a test makes few errors, or two tests seldom disagree."""

import math
from dataclasses import dataclass

from metrics.arrays import Floats, dot
from metrics.binary.confusion import Confusion
from metrics.binary.sample import BinarySample
from metrics.binary.score_intervals import PairedRates, ratio_of_rates
from metrics.errors import Undefined
from metrics.estimate import Estimate
from metrics.given import Given
from metrics.intervals import standard_errors
from metrics.intervals.linear import Linear
from metrics.intervals.links import quantile, wilson
from metrics.intervals.sampling import Sampling
from metrics.intervals.statistic import NO_VARIANCE

_NO_FINITE_VALUE = "It is infinite, since a cell is empty. The data support any value above the lower limit."
_NEVER_DISAGREE = "No test: the two never disagree on these individuals."


def _is_one_draw(estimate: Linear) -> bool:
    return not estimate.is_simple and estimate.design.units < 2


def _effective_size(estimate: Linear, variance_of_one: float, members: Linear) -> tuple[float, float]:
    """How many independent individuals would give this precision, and the degrees of freedom."""
    if estimate.is_simple:
        return float(members.value), math.inf
    if _is_one_draw(estimate):
        raise Undefined(NO_VARIANCE)
    error = standard_errors.student(estimate)
    if variance_of_one > 1e-14 and error.size > 1e-12:
        return float(variance_of_one / error.size**2), error.freedom
    return float((members.value / standard_errors.jackknife(members).size) ** 2), error.freedom


def _named(method: str, estimate: Linear) -> str:
    return method if estimate.is_simple else f"{method}, effective size"


def likelihood_ratio(sample: BinarySample, given: Given, level: float, of_flagged: bool) -> Estimate:
    """An infinite ratio has no value and no upper limit, but a lower one."""
    assert given.threshold is not None
    table = Confusion.at(sample, given.threshold, given.rule)
    rates = (table.sensitivity, table.type1_error) if of_flagged else (table.false_negative_rate, table.specificity)
    top, bottom = (float(rate.value) for rate in rates)
    if top == bottom == 0:
        raise Undefined("No one has this result.")
    top_size, freedom = _effective_size(rates[0], top * (1 - top), table.events)
    bottom_size, _ = _effective_size(rates[1], bottom * (1 - bottom), table.non_events)
    low, high = ratio_of_rates(top, top_size, bottom, bottom_size, quantile(level, freedom))
    method = _named("Koopman's score", rates[0])
    if bottom == 0:
        return Estimate(None, low, None, method, _NO_FINITE_VALUE)
    return Estimate(top / bottom, low, high, method)


def predictive_value(sample: BinarySample, given: Given, level: float, of_flagged: bool) -> Estimate:
    """At a known prevalence it is a function of the likelihood ratio alone."""
    assert given.prevalence is not None
    ratio, odds = likelihood_ratio(sample, given, level, of_flagged), given.prevalence / (1 - given.prevalence)
    clear = [0.0 if each is None else 1 / (1 + odds * each) for each in (ratio.value, ratio.low, ratio.high)]
    if of_flagged:
        return Estimate(1 - clear[0], 1 - clear[1], 1 - clear[2], ratio.method)
    return Estimate(clear[0], clear[2], clear[1], ratio.method)


def _sum_of_rates(sample: BinarySample, given: Given, level: float, factors: tuple[float, float]) -> Estimate:
    """Of the sensitivity and the type I error, from their Wilson limits (Newcombe 1998, Stat Med 17:873)."""
    assert given.threshold is not None
    table = Confusion.at(sample, given.threshold, given.rule)
    value, below, above = 0.0, 0.0, 0.0
    rates = (table.sensitivity, table.events), (table.type1_error, table.non_events)
    for factor, (rate, members) in zip(factors, rates, strict=True):
        share = float(rate.value)
        size, freedom = _effective_size(rate, share * (1 - share), members)
        down, up = sorted(factor * (float(limit) - share) for limit in wilson(share, size, quantile(level, freedom)))
        value, below, above = value + factor * share, math.hypot(below, down), math.hypot(above, up)
    return Estimate(value, value - below, value + above, _named("Newcombe's score", table.sensitivity))


def youden_index(sample: BinarySample, given: Given, level: float) -> Estimate:
    return _sum_of_rates(sample, given, level, (1.0, -1.0))


def share_of_population(sample: BinarySample, given: Given, level: float) -> Estimate:
    if given.prevalence is None:
        raise Undefined(NO_VARIANCE)
    return _sum_of_rates(sample, given, level, (given.prevalence, 1 - given.prevalence))


@dataclass(frozen=True)
class PairedRate:
    """The share of those with the event (or without it) who are flagged (or not), for two tests on the same rows."""

    among_events: bool
    of_flagged: bool

    def _counted(self, sample: BinarySample, given: Given) -> Floats:
        assert given.threshold is not None
        return (sample.flagged(given.threshold, given.rule) == self.of_flagged).astype(float)

    def cells(self, samples: tuple[BinarySample, BinarySample], givens: tuple[Given, Given]) -> list[Linear]:
        """How many are counted by both, only the first, only the second, and neither."""
        design, observed = samples[0].design, samples[0].observed
        members = observed if self.among_events else 1 - observed
        first, second = map(self._counted, samples, givens)
        rows = [members * one * other for one in (first, 1 - first) for other in (second, 1 - second)]
        return [design.linear(dot(design.weight, each), each) for each in rows]

    def _rates(self, cells: list[Linear], ratio: float) -> tuple[PairedRates, float]:
        """The effective size is that for the first rate less `ratio` times the second."""
        members = sum(cells[1:], cells[0])
        both, first, second = (cell / members for cell in cells[:3])
        gap = both * (1 - ratio) + first - second * ratio
        spread = both.value * (1 - ratio) ** 2 + first.value + second.value * ratio**2 - gap.value**2
        size, freedom = _effective_size(gap, float(spread), members)
        if not gap.is_simple:
            # A few discordant pairs that happen to weigh little would claim more precision than the weights allow.
            rows = members.design
            unclustered = Sampling(rows.rows, rows.counts, rows.weights)
            size = min(size, float(members.value**2 / unclustered.sum_of_squares(members.gradient())))
        return PairedRates(float(both.value), float(first.value), float(second.value), size), freedom

    def difference(
        self, samples: tuple[BinarySample, BinarySample], givens: tuple[Given, Given], level: float
    ) -> Estimate:
        cells = self.cells(samples, givens)
        if _is_one_draw(cells[0]):
            return Estimate(float(((cells[1] - cells[2]) / sum(cells[1:], cells[0])).value), note=NO_VARIANCE)
        rates, freedom = self._rates(cells, 1.0)
        value, p_value = rates.only_first - rates.only_second, rates.mcnemar(freedom)
        low, high = rates.difference_limits(quantile(level, freedom))
        method = _named("McNemar's test with Tango's score interval", cells[0])
        return Estimate(value, low, high, method, _NEVER_DISAGREE if p_value is None else None, p_value)

    def ratio(self, samples: tuple[BinarySample, BinarySample], givens: tuple[Given, Given], level: float) -> Estimate:
        """It has no p-value of its own: its test is that of the difference."""
        cells = self.cells(samples, givens)
        top, bottom = (float((cells[0] + own).value) for own in cells[1:3])
        if top == bottom == 0:
            raise Undefined("Both rates are 0.")
        rates, freedom = self._rates(cells, top / bottom if top and bottom else 1.0)
        low, high = rates.ratio_limits(quantile(level, freedom))
        method = _named("Tang's score interval", cells[0])
        if bottom == 0:
            return Estimate(None, low, None, method, _NO_FINITE_VALUE)
        return Estimate(top / bottom, low, high, method)
