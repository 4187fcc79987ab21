"""One model, learnt from the rows that it is given and from no others."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from metrics.arrays import Floats, Ints
from metrics.errors import InputError, Undefined
from metrics.intervals.bootstrap import Progress
from predcheck.fitting.families import Family, Solution
from predcheck.fitting.predictors import Coding, Predictor, refuse_identifiers
from predcheck.fitting.splits import Units
from predcheck.text.messages import naming
from predcheck.text.wording import quoted

TUNING_FOLDS = 5
_PENALTIES_PER_ROW = np.logspace(2, -4, 19)
_COLLINEAR = 1e-7


class _Rotated:
    """The training rows' design on its principal axes.

    Ridge is the same on them, a linear model needs no matrix inverted, and there are never more axes than rows.
    """

    def __init__(self, predictors: Sequence[Predictor], family: Family, rows: Ints, penalised: bool) -> None:
        self.coding, self.family = Coding(predictors, rows, penalised), family.take(rows)
        coefficients = len(self.coding.names) + family.intercepts
        if not penalised and coefficients >= len(rows):
            raise InputError(
                f"There are {coefficients:,} coefficients to fit on {len(rows):,} training rows. "
                + naming("Use fewer predictors, or a penalty ({ridge}).")
            )
        scores, sizes, axes = np.linalg.svd(self.coding.design(rows), full_matrices=False)
        real = sizes > _COLLINEAR * sizes[0]
        if not (penalised or real.all()):
            involved = [name for name, part in zip(self.coding.names, axes[-1], strict=True) if abs(part) > 1e-5]
            raise InputError(
                f"{quoted(involved)} are collinear: on the training rows, any of them follows from the rest. "
                + naming("Leave one out, or use a penalty ({ridge}).")
            )
        # Without a penalty the axes may be rescaled, so that overlapping predictors are not mistaken for separation.
        lengths = sizes[real] if penalised else np.full(len(sizes), np.sqrt(len(rows)))
        self.design = scores[:, real] * lengths
        self._back = axes[real].T * (lengths / sizes[real])

    def slopes(self, solution: Solution) -> Floats:
        """Of the coding's own columns."""
        return self._back @ solution.slopes


@dataclass(frozen=True, eq=False)
class Model:
    coding: Coding
    intercept: float
    slopes: Floats
    response: Callable[[Floats], Floats]
    penalty: float
    freedom: float

    def predict(self, rows: Ints) -> Floats:
        return self.response(self.intercept + self.coding.design(rows) @ self.slopes)

    def coefficients(self, with_intercept: bool) -> list[tuple[str, float]]:
        """In the predictors' own units."""
        slopes = self.slopes / self.coding.spread
        intercept = ("(intercept)", float(self.intercept - slopes @ self.coding.centre))
        return [intercept] * with_intercept + list(zip(self.coding.names, slopes.tolist(), strict=True))


def _tuned_penalty(
    predictors: Sequence[Predictor], family: Family, rows: Ints, units: Units, progress: Progress
) -> float:
    """The penalty with the least loss in a cross-validation within these rows.

    A fold's loss is that of all the rows less that of the others, which also serves a partial likelihood (Verweij and
    van Houwelingen 1993).
    """
    fold, everyone = units.among(rows).folds(TUNING_FOLDS), family.take(rows)
    losses = np.zeros(len(_PENALTIES_PER_ROW))
    for number in range(TUNING_FOLDS):
        kept = fold != number
        if kept.all() or not kept.any() or family.take(rows[kept]).obstacle():
            raise InputError(
                naming("There are too few training rows, clusters or events to tune a penalty. Give {ridge} one.")
            )
        rotated, solution = _Rotated(predictors, family, rows[kept], penalised=True), None
        design = rotated.coding.design(rows)
        for step, penalty in enumerate(_PENALTIES_PER_ROW):
            progress((number + step / len(losses)) / TUNING_FOLDS)
            solution = rotated.family.solve(rotated.design, penalty * len(rotated.design), solution)
            linear = solution.intercept + design @ rotated.slopes(solution)
            losses[step] += everyone.loss(linear) - rotated.family.loss(linear[kept])
    return float(_PENALTIES_PER_ROW[np.nan_to_num(losses, nan=np.inf).argmin()] * len(rows))


def _no_solution(predictors: Sequence[Predictor], family: Family, rows: Ints, penalised: bool) -> InputError:
    remedy = "a larger ridge penalty" if penalised else naming("a penalty ({ridge})")
    outcomes = family.take(rows)
    for predictor in predictors:
        if cause := outcomes.separation(predictor, rows):
            return InputError(
                f"The fit has no finite solution (separation): {cause}. Leave that predictor out, merge rare "
                "categories, or use " + remedy + "."
            )
    return InputError(
        "The fit does not converge. Most likely the predictors together tell some training rows' outcomes perfectly "
        "(separation). Use fewer predictors, or " + remedy + "."
    )


def learn(
    predictors: Sequence[Predictor], family: Family, rows: Ints, penalty: float | None, units: Units, progress: Progress
) -> Model:
    """A `penalty` of None is tuned."""
    if obstacle := family.take(rows).obstacle() if len(rows) else "There are no training rows.":
        raise InputError(f"{obstacle} Check the outcome and the split.")
    refuse_identifiers(predictors, rows)
    penalised = penalty != 0
    rotated = _Rotated(predictors, family, rows, penalised)
    try:
        penalty = _tuned_penalty(predictors, family, rows, units, progress) if penalty is None else penalty
        solution = rotated.family.solve(rotated.design, penalty, None)
    except Undefined:
        raise _no_solution(predictors, family, rows, penalised) from None
    response = rotated.family.response(solution.intercept + rotated.design @ solution.slopes)
    return Model(rotated.coding, solution.intercept, rotated.slopes(solution), response, penalty, solution.freedom)
