"""Newton's method for the regressions."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from metrics.arrays import Floats
from metrics.errors import Undefined

NO_MAXIMUM = "The regression has no finite solution on these data."
_MOST_STEPS = 100


class Slopes(NamedTuple):
    """Of a log likelihood, with whatever else the caller wants to keep from that evaluation."""

    score: Floats
    information: Floats
    workings: Any


def products(first: Floats, second: Floats) -> Floats:
    """`first @ second.T`. For a covariate or two, waking BLAS's threads costs more than the sums."""
    return np.einsum("ji,ki->jk", first, second, optimize=len(first) > 2)


def standardise(covariates: Floats, weight: Floats, penalty: float = 0.0) -> tuple[Floats, Floats, Floats]:
    """The scaled covariates, their centres and their spreads. A penalty widens these, as it adds to the information."""
    total = weight.sum()
    centre = products(covariates, weight[None]) / total
    scaled = covariates - centre
    spread = np.sqrt((np.einsum("ji,ji,i->j", scaled, scaled, weight) + penalty) / total)
    scaled /= spread[:, None]
    return scaled, centre[:, 0], spread


def maximise(
    evaluate: Callable[[Floats], Slopes], start: Floats, tolerance: float = 1e-7, least_information: float = 0.0
) -> tuple[Floats, Slopes]:
    """The coefficients of standardised covariates at which the score is zero, and the last evaluation.

    Where a likelihood rises for ever, rounding ends the climb in the end; `least_information` tells that from a peak.
    """
    coefficients, state = start, evaluate(start)
    for _ in range(_MOST_STEPS):
        if not np.isfinite(state.information).all() or np.linalg.eigvalsh(state.information)[0] <= least_information:
            break
        step = np.linalg.lstsq(state.information, state.score, rcond=None)[0]
        size, reach = np.abs(step).max(), max(2.0, np.abs(coefficients).max())
        if size < tolerance * reach:
            return coefficients + step, state
        step *= min(1.0, reach / size)
        climb, state = state.score @ step, evaluate(coefficients + step)
        for _ in range(_MOST_STEPS):
            if state.score @ step > -climb / 2:
                break
            step, climb = step / 2, climb / 2
            state = evaluate(coefficients + step)
        coefficients = coefficients + step
    raise Undefined(NO_MAXIMUM)
