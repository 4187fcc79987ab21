"""Regressions of what happened by the horizon on the predicted risk."""

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np

from metrics.arrays import Floats
from metrics.binary.sample import CONSTANT_PREDICTION, require_uncertain
from metrics.calibration_curve import CalibrationCurve, loess_curve
from metrics.errors import Undefined
from metrics.kernels.cox import Cox
from metrics.kernels.ranking import quantiles

if TYPE_CHECKING:
    from metrics.survival.sample import SurvivalSample

_GRID = 100


def log_hazards(sample: "SurvivalSample") -> Floats:
    """The covariate of the calibration models, provided that they can be fitted."""
    sample.reached_horizon()
    require_uncertain(sample.prediction)
    if not (sample.design.weight * sample.is_case).any():
        raise Undefined("No one has the event by the horizon.")
    if not sample.design.variance(sample.prediction.log_hazard).value:
        raise Undefined(CONSTANT_PREDICTION)
    return sample.prediction.log_hazard


def cox_until_horizon(sample: "SurvivalSample") -> Callable[[Floats], Cox]:
    """Fits covariates to the sample's outcomes."""
    return partial(Cox, sample.time, sample.is_case, weight=sample.design.weight, count=sample.design.count)


def _spline(values: Floats, knots: Floats) -> Floats:
    """The basis of a restricted cubic spline with three knots."""
    first, second, third = (np.maximum(values - knot, 0) ** 3 for knot in knots)
    gap = knots[2] - knots[1]
    return np.array([values, first - second * (knots[2] - knots[0]) / gap + third * (knots[1] - knots[0]) / gap])


def _risk(log_hazard: Floats) -> Floats:
    return -np.expm1(-np.exp(log_hazard))


@np.errstate(all="ignore")
def calibration_curve(sample: "SurvivalSample") -> CalibrationCurve:
    design, prediction = sample.design, sample.prediction
    if sample.competing or len(prediction.distinct) < 3:
        return loess_curve(prediction, sample.pseudo_values, design)
    covariate = log_hazards(sample)
    knots = quantiles(covariate, design.weight, design.n, [0.1, 0.5, 0.9])
    if not knots[0] < knots[1] < knots[2]:
        return loess_curve(prediction, sample.pseudo_values, design)

    refit = cox_until_horizon(sample)
    fit = refit(_spline(covariate, knots))
    # A fit is several times the size of the data and only the band needs it again, so it is not kept until then.
    fit_for_band = cache(lambda: refit(_spline(covariate, knots)))
    grid = np.linspace(prediction.probability.min(), prediction.probability.max(), _GRID)
    grid_basis = _spline(np.clip(np.log(-np.log1p(-grid)), covariate.min(), covariate.max()), knots)
    fitted = fit.log_hazard(grid_basis)

    def limits(point: int, z: float) -> tuple[float, float]:
        margin = z * np.sqrt(design.sum_of_squares(fit_for_band().log_hazard_influence(grid_basis[:, point])))
        low, high = _risk(fitted[point] + np.array([-margin, margin]))
        return low, high

    errors = np.abs(_risk(fit.log_hazard(_spline(covariate, knots))) - prediction.probability)
    return CalibrationCurve(grid, _risk(fitted), design, errors, limits)
