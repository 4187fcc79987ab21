"""Linear, logistic and Cox regression with a ridge penalty. Coefficients start with the intercept, 0 for Cox."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from scipy import special

from metrics import Design, Floats, InputError, Ints, Mask, Ranked, cox, regression
from predcheck.text.messages import naming

_EXACT = {"precision": 1e-14, "r_precision": 0, "max_steps": 50}


@dataclass(frozen=True, eq=False)
class Family:
    """The outcomes in some rows of the table. Each subclass is the regression that suits one kind."""

    name: ClassVar[str]
    by_row: ClassVar[regression.Family]
    has_intercept: ClassVar[bool] = True
    rows: Ints
    observed: Floats
    design: Design

    def take(self, chosen: Mask | Ints, counts: Floats | None = None) -> Self:
        """Positions may recur, with `counts` that share out their individuals."""
        design = self.design.subset(np.arange(len(self.rows))[chosen])
        if counts is not None:
            design = replace(design, counts=counts)
        return replace(self, rows=self.rows[chosen], observed=self.observed[chosen], design=design)

    def with_mean_weight_of_one(self) -> Self:
        """So that a penalty does not depend on the weights' unit."""
        if (design := self.design).weights is None:
            return self
        return replace(self, design=replace(design, weights=design.weights * (design.n / design.total)))

    @property
    def weight(self) -> Floats:
        return self.design.weight

    @property
    def is_event(self) -> Mask:
        return self.observed == 1

    def obstacle(self) -> str | None:
        """Why no model can be learnt from these outcomes."""
        return None if self.is_event.any() else "No training row has the event."

    def solve(self, matrix: Floats, penalties: Floats) -> Iterator[Floats]:
        raise NotImplementedError

    def derivatives(self, matrix: Floats, linear: Floats) -> tuple[Floats, Floats]:
        """The score and the information, at these linear predictors."""
        score, information = type(self).by_row(self.observed, linear)
        return self.weight * score @ matrix, matrix.T * (self.weight * information) @ matrix

    def loss(self, linear: Floats) -> float:
        raise NotImplementedError

    def response(self, linear: Floats) -> Callable[[Floats], Floats]:
        """From these rows' linear predictors, the function that turns any others into predictions."""
        return np.asarray


class LinearFamily(Family):
    name, by_row = "Linear", regression.least_squares

    @property
    def is_event(self) -> Mask:
        return np.zeros(len(self.rows), dtype=bool)

    def obstacle(self) -> str | None:
        return None if np.ptp(self.observed) else "Every training row has the same outcome."

    def solve(self, matrix: Floats, penalties: Floats) -> Iterator[Floats]:
        from sklearn.linear_model import Ridge

        # With a copy of the outcome for each penalty, the matrix is multiplied out only once.
        ridge = Ridge(penalties).fit(matrix, np.tile(self.observed[:, None], len(penalties)), self.weight)
        yield from np.column_stack([ridge.intercept_, np.atleast_2d(ridge.coef_)])

    def loss(self, linear: Floats) -> float:
        return float(self.weight @ np.square(self.observed - linear))


class LogisticFamily(Family):
    name, by_row = "Logistic", regression.logistic

    def obstacle(self) -> str | None:
        return "Every training row has the event." if self.is_event.all() else super().obstacle()

    def solve(self, matrix: Floats, penalties: Floats) -> Iterator[Floats]:
        from sklearn.linear_model import LogisticRegression

        model = LogisticRegression(solver="newton-cholesky", tol=1e-12, warm_start=True)
        for penalty in penalties:
            model.set_params(C=1 / penalty).fit(matrix, self.is_event, self.weight)
            yield np.append(model.intercept_, model.coef_)

    def loss(self, linear: Floats) -> float:
        return -self.weight @ special.log_expit(np.where(self.is_event, linear, -linear))

    def response(self, linear: Floats) -> Callable[[Floats], Floats]:
        return special.expit


@dataclass(frozen=True, eq=False)
class CoxFamily(Family):
    """lifelines fits small, plain models, and the kernel does what it cannot.

    lifelines takes 50 to 70 times as long, does not let a count stand for tied rows, penalises on a scale of its own,
    can overshoot a strong effect and diverge, and ignores Efron's ties in the baseline hazard.
    """

    name, has_intercept = "Cox", False
    times: Floats
    """Of the whole table."""
    horizon: float | None
    is_small: bool

    @cached_property
    def _time(self) -> Ranked:
        return Ranked(self.times[self.rows])

    @cached_property
    def _sets(self) -> cox.RiskSets:
        return cox.RiskSets.of(self._time, self.is_event, self.weight, self.design.count)

    def solve(self, matrix: Floats, penalties: Floats) -> Iterator[Floats]:
        from lifelines import CoxPHFitter
        from lifelines.exceptions import ConvergenceError

        if self.is_small and not penalties.any() and self.design.counts is None:
            frame = pd.DataFrame(matrix).assign(time=self._time.level, event=self.is_event, weight=self.weight)
            with suppress(ConvergenceError):
                slopes = CoxPHFitter().fit(frame, "time", "event", weights_col="weight", fit_options=_EXACT).params_
                if np.abs(self.derivatives(matrix, matrix @ slopes)[0]).max() < 1e-4:
                    yield np.append(0, slopes)
                    return
        slopes, covariates = np.zeros(matrix.shape[1]), matrix.T.copy()
        for penalty in penalties:
            fit = cox.Cox(self._time, self.is_event, covariates, self.weight, self.design.count, penalty, slopes)
            slopes = fit.coefficients
            yield np.append(0, slopes)

    def derivatives(self, matrix: Floats, linear: Floats) -> tuple[Floats, Floats]:
        return cox.CoxState(self._sets, self.weight, linear).derivatives(matrix.T)

    def loss(self, linear: Floats) -> float:
        return -cox.CoxState(self._sets, self.weight, linear).log_likelihood()

    def response(self, linear: Floats) -> Callable[[Floats], Floats]:
        if self.horizon is None:
            return np.asarray
        event_times, end = np.unique(self._time.values[self.is_event]), self._time.distinct[-1]
        if not event_times[0] <= self.horizon <= end:
            raise InputError(
                f"The training rows say nothing of the risk by time {self.horizon:g}: their first event is at "
                f"{event_times[0]:g}, and their follow-up ends at {end:g}. " + naming("Change {horizon}.")
            )
        steps = self._sets.by_time(cox.CoxState(self._sets, self.weight, linear).hazard)
        baseline = steps[event_times <= self.horizon].sum()
        return lambda values: -np.expm1(-baseline * np.exp(values))
