"""Linear, logistic and Cox regression on centred, uncorrelated columns, with a ridge penalty.

scikit-learn and lifelines report separation only by a warning, which threads cannot catch safely, and neither gives
the information matrix that effective degrees of freedom need. So these use the solver of the calibration metrics.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy import special

from metrics.arrays import Floats, Ints, Mask
from metrics.errors import InputError
from metrics.kernels.cox import CoxState, RiskSets
from metrics.kernels.newton import maximise
from metrics.kernels.ranking import Ranked
from metrics.kernels.regression import logistic
from predcheck.fitting.predictors import Predictor
from predcheck.text.messages import naming

# Information below this, for each row, means a likelihood that rises for ever.
_FLAT = 1e-10


@dataclass(frozen=True, eq=False)
class Solution:
    intercept: float
    slopes: Floats
    freedom: float


@dataclass(frozen=True)
class _Slopes:
    score: Floats
    information: Floats


def _climb(
    likelihood: Callable[[Floats], _Slopes], penalties: Floats, start: Floats, rows: int
) -> tuple[Floats, float]:
    """The penalised maximum, and its effective degrees of freedom (Gray 1992)."""

    def penalised(coefficients: Floats) -> _Slopes:
        slopes = likelihood(coefficients)
        return _Slopes(slopes.score - penalties * coefficients, slopes.information + np.diag(penalties))

    coefficients, state = maximise(penalised, start, least_information=_FLAT * rows)
    return coefficients, float(len(start) - penalties @ np.diag(np.linalg.inv(state.information)))


def _one_sided_category(predictor: Predictor, rows: Ints, is_event: Mask) -> str | None:
    """A category, or one of the two values of a number, that no row of `is_event` has."""
    values = predictor.values[rows]
    distinct = np.unique(values)
    if len(distinct) < 2 or not (predictor.levels or len(distinct) == 2):
        return None
    absent = np.setdiff1d(distinct, values[is_event])
    if not len(absent):
        return None
    return f"'{predictor.name}' = " + (f"'{predictor.levels[absent[0]]}'" if predictor.levels else f"{absent[0]:g}")


class Family:
    """The outcomes of some rows, and the regression that suits them."""

    name: ClassVar[str]
    intercepts: ClassVar[int] = 1

    def take(self, rows: Ints) -> "Family":
        raise NotImplementedError

    def obstacle(self) -> str | None:
        """Why no model can be learnt from these outcomes."""
        raise NotImplementedError

    def solve(self, design: Floats, penalty: float, start: Solution | None) -> Solution:
        """Raises `Undefined` where there is no finite solution."""
        raise NotImplementedError

    def loss(self, linear: Floats) -> float:
        raise NotImplementedError

    def response(self, linear: Floats) -> Callable[[Floats], Floats]:
        """From these rows' linear predictors, the function that turns any others into predictions."""
        return lambda values: values

    def separation(self, predictor: Predictor, rows: Ints) -> str | None:
        """How this predictor alone drives its coefficient to infinity, if it does."""
        return None


@dataclass(frozen=True, eq=False)
class Linear(Family):
    name = "Linear"
    observed: Floats

    def take(self, rows: Ints) -> "Linear":
        return Linear(self.observed[rows])

    def obstacle(self) -> str | None:
        return "Every training row has the same outcome." if self.observed.min() == self.observed.max() else None

    def solve(self, design: Floats, penalty: float, start: Solution | None) -> Solution:
        squares, mean = np.einsum("ij,ij->j", design, design), float(self.observed.mean())
        slopes = (self.observed - mean) @ design / (squares + penalty)
        return Solution(mean, slopes, 1 + float((squares / (squares + penalty)).sum()))

    def loss(self, linear: Floats) -> float:
        return float(np.square(self.observed - linear).sum())


@dataclass(frozen=True, eq=False)
class Logistic(Family):
    name = "Logistic"
    is_event: Mask

    def take(self, rows: Ints) -> "Logistic":
        return Logistic(self.is_event[rows])

    def obstacle(self) -> str | None:
        if self.is_event.all():
            return "Every training row has the event."
        return None if self.is_event.any() else "No training row has the event."

    def solve(self, design: Floats, penalty: float, start: Solution | None) -> Solution:
        observed, columns = self.is_event.astype(float), np.column_stack([np.ones(len(design)), design])

        def likelihood(coefficients: Floats) -> _Slopes:
            score, information = logistic(observed, columns @ coefficients)
            return _Slopes(score @ columns, (columns.T * information) @ columns)

        start = start or Solution(special.logit(observed.mean()), np.zeros(design.shape[1]), 1)
        penalties = np.append(0, np.full(design.shape[1], penalty))
        found, freedom = _climb(likelihood, penalties, np.append(start.intercept, start.slopes), len(design))
        return Solution(found[0], found[1:], freedom)

    def loss(self, linear: Floats) -> float:
        return float(-special.log_expit(np.where(self.is_event, linear, -linear)).sum())

    def response(self, linear: Floats) -> Callable[[Floats], Floats]:
        return special.expit

    def separation(self, predictor: Predictor, rows: Ints) -> str | None:
        for side, who in ((self.is_event, "no"), (~self.is_event, "every")):
            if category := _one_sided_category(predictor, rows, side):
                return f"{who} training row with {category} has the event"
        events, others = predictor.values[rows][self.is_event], predictor.values[rows][~self.is_event]
        if not predictor.levels and (events.min() >= others.max()) != (others.min() >= events.max()):
            return f"one cut on '{predictor.name}' separates the training rows with the event from those without"
        return None


@dataclass(frozen=True, eq=False)
class Cox(Family):
    name = "Cox"
    intercepts = 0
    time: Floats
    is_event: Mask
    horizon: float | None

    @cached_property
    def _sets(self) -> RiskSets:
        ones = np.ones(len(self.time))
        return RiskSets.of(Ranked(self.time), self.is_event, ones, ones)

    def take(self, rows: Ints) -> "Cox":
        return Cox(self.time[rows], self.is_event[rows], self.horizon)

    def obstacle(self) -> str | None:
        return None if self.is_event.any() else "No training row has the event."

    def solve(self, design: Floats, penalty: float, start: Solution | None) -> Solution:
        covariates, ones = np.ascontiguousarray(design.T), np.ones(len(design))

        def likelihood(coefficients: Floats) -> _Slopes:
            state = CoxState(self._sets, covariates, ones, coefficients)
            return _Slopes(state.score, state.information)

        first = start.slopes if start else np.zeros(len(covariates))
        return Solution(0.0, *_climb(likelihood, np.full(len(first), penalty), first, int(self.is_event.sum())))

    def loss(self, linear: Floats) -> float:
        at_risk = self._sets.sum_at_risk(np.exp(linear))
        return float(self._sets.term_weight @ np.log(at_risk) - linear[self.is_event].sum())

    def response(self, linear: Floats) -> Callable[[Floats], Floats]:
        if self.horizon is None:
            return super().response(linear)
        event_times = np.unique(self.time[self.is_event])
        if not event_times[0] <= self.horizon <= self.time.max():
            raise InputError(
                f"The training rows say nothing of the risk by time {self.horizon:g}: their first event is at "
                f"{event_times[0]:g}, and their follow-up ends at {self.time.max():g}. " + naming("Change {horizon}.")
            )
        steps = self._sets.by_time(self._sets.term_weight / self._sets.sum_at_risk(np.exp(linear)))
        baseline = steps[event_times <= self.horizon].sum()
        return lambda values: -np.expm1(-baseline * np.exp(values))

    def separation(self, predictor: Predictor, rows: Ints) -> str | None:
        category = _one_sided_category(predictor, rows, self.is_event)
        return category and f"no training row with {category} has the event"
