"""Newton's method for the small regressions."""

from collections.abc import Callable
from typing import Protocol, TypeVar

import numpy as np

from metrics.arrays import Floats
from metrics.errors import Undefined

NO_MAXIMUM = "The regression has no finite solution on these data."
_MOST_STEPS = 100


class Slopes(Protocol):
    @property
    def score(self) -> Floats: ...
    @property
    def information(self) -> Floats: ...


State = TypeVar("State", bound=Slopes)


def maximise(
    evaluate: Callable[[Floats], State], start: Floats, tolerance: float = 1e-7, least_information: float = 0.0
) -> tuple[Floats, State]:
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
