"""Weighted Cox regression with Efron's ties, on one or two covariates.

lifelines takes seconds at 100,000 rows, and does not let a count stand for tied rows.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metrics.arrays import Floats, Ints, Mask, from_the_bottom, from_the_top
from metrics.kernels.newton import maximise
from metrics.kernels.ranking import Ranked

# Efron's sum over the events of one time is taken at no more points than this; its error is then below 1e-6.
_MOST_TERMS = 1000


@dataclass(frozen=True)
class RiskSets:
    """The event times, and the terms of Efron's sum: each takes a `fraction` of its time's events off the risk set."""

    last: Ints
    """For each row, the number of event times that it is at risk for."""
    events: Ints
    times: int
    term_time: Ints
    fraction: Floats
    term_weight: Floats

    @classmethod
    def of(cls, time: Ranked, is_event: Mask, weight: Floats, count: Floats) -> "RiskSets":
        event_weight = time.totals(weight * is_event)
        has_event = event_weight > 0
        tied = time.totals(count * is_event)[has_event]
        terms = np.minimum(tied, _MOST_TERMS).astype(np.intp)
        term_time = np.arange(len(terms)).repeat(terms)
        position = np.arange(len(term_time)) - (np.cumsum(terms) - terms)[term_time]
        return cls(
            np.cumsum(has_event, dtype=np.intp)[time.level],
            np.flatnonzero(is_event & (weight > 0)),
            len(terms),
            term_time,
            (position + 0.5) / terms[term_time] - 0.5 / tied[term_time],
            (event_weight[has_event] / terms)[term_time],
        )

    def sum_at_risk(self, values: Floats) -> Floats:
        """For each term, the sum of the rows' values over its risk set."""
        sums = from_the_top(np.bincount(self.last, values, self.times + 1).astype(float, copy=False))[1:-1]
        if len(self.term_time) == self.times:
            return sums
        leaving = np.bincount(self.last[self.events] - 1, values[self.events], self.times)
        return sums[self.term_time] - self.fraction * leaving[self.term_time]

    def by_time(self, values: Floats) -> Floats:
        return np.bincount(self.term_time, values, self.times).astype(float, copy=False)

    def sum_while_at_risk(self, values: Floats) -> Floats:
        """For each row, the sum of the terms' values over the risk sets that hold it."""
        sums = from_the_bottom(self.by_time(values))[self.last]
        sums[self.events] -= self.by_time(values * self.fraction)[self.last[self.events] - 1]
        return sums

    def at_own_event(self, values: Floats) -> Floats:
        """For each row that has an event, the mean of the terms' values at its time; 0 for the others."""
        means = np.zeros(len(self.last))
        means[self.events] = (self.by_time(values) / np.bincount(self.term_time))[self.last[self.events] - 1]
        return means


class CoxState:
    def __init__(self, sets: RiskSets, covariates: Floats, weight: Floats, coefficients: Floats) -> None:
        self.risk = np.exp(coefficients @ covariates)
        weighted = weight * self.risk
        self.at_risk = sets.sum_at_risk(weighted)
        self.means = np.array([sets.sum_at_risk(weighted * row) for row in covariates]) / self.at_risk
        self.hazard = sets.term_weight / self.at_risk
        self.exposure = sets.sum_while_at_risk(self.hazard)
        self.score = covariates[:, sets.events] @ weight[sets.events] - self.means @ sets.term_weight
        self.information = np.einsum("ji,ki->jk", covariates * (weighted * self.exposure), covariates) - np.einsum(
            "ji,ki->jk", self.means * sets.term_weight, self.means
        )


class Cox:
    """`covariates` has one row for each covariate. Coefficients are in the covariates' own units."""

    def __init__(self, time: Ranked, is_event: Mask, covariates: Floats, weight: Floats, count: Floats) -> None:
        self._sets = sets = RiskSets.of(time, is_event, weight, count)
        self._centre = np.average(covariates, axis=1, weights=weight)[:, None]
        self._spread = np.sqrt(np.average((covariates - self._centre) ** 2, axis=1, weights=weight))
        self._covariates = (covariates - self._centre) / self._spread[:, None]
        standardised, self._state = maximise(
            lambda trial: CoxState(sets, self._covariates, weight, trial),
            np.zeros(len(covariates)),
            least_information=1e-10 * sets.term_weight.sum(),
        )
        self._covariance = np.linalg.inv(self._state.information)
        self.coefficients = standardised / self._spread
        self.standard_errors = np.sqrt(np.diag(self._covariance)) / self._spread

    @cached_property
    def influence(self) -> Floats:
        """How each row's weight moves each coefficient."""
        sets, state = self._sets, self._state
        had_event = sets.at_own_event(np.ones(len(state.hazard)))
        residuals = [
            had_event * values
            - sets.at_own_event(means)
            - state.risk * (values * state.exposure - sets.sum_while_at_risk(state.hazard * means))
            for values, means in zip(self._covariates, state.means, strict=True)
        ]
        return (self._covariance / self._spread[:, None]) @ np.array(residuals)

    def log_hazard(self, covariates: Floats) -> Floats:
        """The log cumulative hazard at the end of follow-up, for each column of covariates."""
        return np.log(self._state.hazard.sum()) + self.coefficients @ (covariates - self._centre)

    @cached_property
    def _baseline_influence(self) -> Floats:
        sets, state = self._sets, self._state
        direct = sets.at_own_event(1 / state.at_risk) - state.risk * sets.sum_while_at_risk(
            state.hazard / state.at_risk
        )
        return (direct - (state.means @ state.hazard * self._spread) @ self.influence) / state.hazard.sum()

    def log_hazard_influence(self, covariates: Floats) -> Floats:
        """How each row's weight moves `log_hazard` at one set of covariates."""
        return self._baseline_influence + (covariates - self._centre[:, 0]) @ self.influence
