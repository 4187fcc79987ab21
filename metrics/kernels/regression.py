"""Weighted regressions on an intercept and at most one covariate.

scikit-learn's logistic regression has no offset and no standard errors, and is too slow to refit in each resample.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from metrics.arrays import Floats, dot
from metrics.kernels.newton import maximise

Family = Callable[[Floats, Floats], tuple[Floats, Floats]]
"""From outcomes and linear predictors, each row's score and information."""


def logistic(observed: Floats, linear: Floats) -> tuple[Floats, Floats]:
    fitted = 1 / (1 + np.exp(-linear))
    return observed - fitted, fitted * (1 - fitted)


def probit(observed: Floats, linear: Floats) -> tuple[Floats, Floats]:
    sign = 2 * observed - 1
    signed = sign * linear
    mills = np.sqrt(2 / np.pi) / special.erfcx(signed * -np.sqrt(0.5))
    return sign * mills, mills * (mills + signed)


def probit_of_proportions(observed: Floats, linear: Floats) -> tuple[Floats, Floats]:
    if_event, otherwise = (np.array(probit(np.full(len(linear), outcome), linear)) for outcome in (1.0, 0.0))
    score, information = observed * if_event + (1 - observed) * otherwise
    return score, information


def log_hazard_least_squares(observed: Floats, linear: Floats) -> tuple[Floats, Floats]:
    """Least squares with the mean 1 − exp(−exp(linear))."""
    hazard = np.exp(linear)
    slope = np.exp(linear - hazard)
    return slope * (observed + np.expm1(-hazard)), slope * slope


@dataclass(frozen=True)
class _State:
    score: Floats
    information: Floats
    row_scores: Floats


@dataclass(frozen=True, eq=False)
class Regression:
    coefficients: Floats
    """The intercept, then the slope if there is a covariate."""
    standard_errors: Floats
    influence: Callable[[int], Floats]
    """How each row's weight moves the coefficient of this number."""


def fit(
    family: Family,
    observed: Floats,
    weight: Floats,
    *,
    covariate: Floats | None = None,
    offset: Floats | float = 0.0,
    start: Regression | None = None,
    least_information: float = 0.0,
) -> Regression:
    total = weight.sum()
    unscale = np.eye(1)
    if covariate is not None:
        centre = dot(weight, covariate) / total
        covariate = covariate - centre
        spread = np.sqrt(dot(weight * covariate, covariate) / total)
        covariate /= spread
        unscale = np.array([[1, -centre / spread], [0, 1 / spread]])

    def evaluate(coefficients: Floats) -> _State:
        if covariate is None:
            score, information = family(observed, np.add(offset, coefficients[0]))
            return _State(np.array([dot(weight, score)]), np.array([[dot(weight, information)]]), score)
        score, information = family(observed, coefficients[1] * covariate + coefficients[0])
        weighted, information = weight * score, weight * information
        cross = dot(information, covariate)
        return _State(
            np.array([weighted.sum(), dot(weighted, covariate)]),
            np.array([[information.sum(), cross], [cross, dot(information * covariate, covariate)]]),
            score,
        )

    # From a nearby solution the error after a step is about the step's square, which is ample for a resample.
    first, tolerance = (np.linalg.solve(unscale, start.coefficients), 1e-3) if start else (np.zeros(len(unscale)), 1e-8)
    coefficients, state = maximise(evaluate, first.astype(float), tolerance, least_information * total)
    bread = unscale @ np.linalg.inv(state.information)

    def influence(which: int) -> Floats:
        return state.row_scores * (bread[which, 0] + (0 if covariate is None else bread[which, 1] * covariate))

    return Regression(unscale @ coefficients, np.sqrt(np.diag(bread @ unscale.T)), influence)
