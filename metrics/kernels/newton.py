"""Newton's method for the regressions."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from metrics.arrays import Floats
from metrics.errors import Undefined

NO_MAXIMUM = "The regression has no finite solution on these data."
_MOST_STEPS = 100
_ROUNDING = np.finfo(float).eps
_MANY_ROWS = 50_000
THINNED = slice(None, None, 11)
"""The rows of a rough fit. A prime step is unlikely to fall in with a pattern in their order."""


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
    spread = np.sqrt((np.einsum("ji,i", scaled * scaled, weight) + penalty) / total)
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
        if not np.isfinite(state.information).all():
            break
        curvatures, directions = np.linalg.eigh(state.information)
        if curvatures[0] <= least_information:
            break
        # No step is taken in a direction whose curvature is mere rounding.
        curvatures[curvatures < _ROUNDING * len(curvatures) * curvatures[-1]] = np.inf
        step = directions @ (state.score @ directions / curvatures)
        size, reach = np.abs(step).max(), max(2.0, np.abs(coefficients).max())
        if size < tolerance * reach:
            return coefficients + step, state
        step *= min(1.0, reach / size)
        climb = state.score @ step
        del state  # Its workings are several times the size of the data.
        state = evaluate(coefficients + step)
        for _ in range(_MOST_STEPS):
            if state.score @ step > -climb / 2:
                break
            step, climb = step / 2, climb / 2
            state = evaluate(coefficients + step)
        coefficients = coefficients + step
    raise Undefined(NO_MAXIMUM)


def from_a_rough_fit(
    climb: Callable[[Floats], tuple[Floats, Slopes]], rough_fit: Callable[[], Floats], rows: int, coefficients: int
) -> tuple[Floats, Slopes]:
    """On many rows, a start from the solution for a few of them halves the steps. Where that fails, start from 0."""
    if rows > _MANY_ROWS:
        with suppress(Undefined), np.errstate(all="ignore"):
            return climb(rough_fit())
    return climb(np.zeros(coefficients))
