"""One model, learnt from the rows that it is given and from no others."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from metrics import Floats, InputError, Ints, Progress, Undefined
from predcheck.fitting.families import Family
from predcheck.fitting.predictors import Coding, Predictor
from predcheck.fitting.splits import deal
from predcheck.text.messages import naming
from predcheck.text.wording import quoted

TUNING_FOLDS = 5
_PENALTIES_PER_ROW = np.logspace(2, -4, 19)
_COLLINEAR = 1e-7


@dataclass(frozen=True, eq=False)
class Model:
    coding: Coding
    intercept: float
    slopes: Floats
    response: Callable[[Floats], Floats]
    penalty: float
    freedom: float

    def predict(self, rows: Ints) -> Floats:
        return self.response(self.intercept + self.coding.matrix(rows) @ self.slopes)

    def coefficients(self) -> list[tuple[str, float]]:
        """In the predictors' own units."""
        slopes = self.slopes / self.coding.spread
        intercept = float(self.intercept - slopes @ self.coding.centre)
        return [("(intercept)", intercept), *zip(self.coding.names, slopes, strict=True)]


def _principal_axes(coding: Coding, training: Family, penalised: bool) -> Floats:
    """Ridge is the same on them, and they are never more than the rows."""
    rows, coefficients = training.design.n, len(coding.names) + training.has_intercept
    if not penalised and coefficients >= rows:
        raise InputError(
            f"There are {coefficients:,} coefficients to fit on {rows:,.0f} training rows. "
            + naming("Use fewer predictors, or a penalty ({ridge}).")
        )
    weighted = coding.matrix(training.rows) * np.sqrt(training.weight / training.design.total)[:, None]
    _, sizes, axes = np.linalg.svd(np.linalg.qr(weighted, "r"), full_matrices=False)
    real = sizes > _COLLINEAR * sizes[0]
    if penalised:
        return axes[real].T
    if not real.all():
        involved = [name for name, part in zip(coding.names, axes[-1], strict=True) if abs(part) > 1e-5]
        raise InputError(
            f"{quoted(involved)} are collinear: on the training rows, any of them follows from the rest. "
            + naming("Leave one out, or use a penalty ({ridge}).")
        )
    # Rescaled, so that overlapping predictors are not mistaken for separation.
    return axes.T / sizes


def _tuned_penalty(predictors: Sequence[Predictor], training: Family, seed: int, progress: Progress) -> float:
    """The penalty with the least loss in a cross-validation within these rows.

    A fold's loss is that of all the rows less that of the others, which also serves a partial likelihood (Verweij and
    van Houwelingen 1993).
    """
    (everyone, fold), losses = deal(training, seed, TUNING_FOLDS), np.zeros(len(_PENALTIES_PER_ROW))
    for number in range(TUNING_FOLDS):
        kept = fold != number
        if kept.all() or not kept.any() or (others := everyone.take(kept)).obstacle():
            raise InputError(
                naming("There are too few training rows, clusters or events to tune a penalty. Give {ridge} one.")
            )
        coding = Coding(predictors, others, penalised=True)
        matrix = coding.matrix(everyone.rows) @ _principal_axes(coding, others, penalised=True)
        for step, found in enumerate(others.solve(matrix[kept], _PENALTIES_PER_ROW * others.design.total)):
            progress((number + step / len(losses)) / TUNING_FOLDS)
            linear = found[0] + matrix @ found[1:]
            losses[step] += everyone.loss(linear) - others.loss(linear[kept])
    return float(_PENALTIES_PER_ROW[np.nan_to_num(losses, nan=np.inf).argmin()] * everyone.design.total)


def _freedom(training: Family, matrix: Floats, found: Floats, penalty: float) -> float:
    """The effective degrees of freedom (Gray 1992), provided that `found` is a peak of the likelihood."""
    terms, ridge = np.insert(matrix, 0, 1, axis=1), np.append(0, np.full(matrix.shape[1], penalty))
    if not training.has_intercept:
        terms, ridge, found = matrix, ridge[1:], found[1:]
    score, information = training.derivatives(terms, terms @ found)
    covariance = np.linalg.inv(information + np.diag(ridge))
    # Under separation the score fades too, but one more of Newton's steps would move some rows by about 1.
    is_peak = np.abs(terms @ (covariance @ (score - ridge * found))).max() < 1e-3
    if training.is_event.any() and not (is_peak and np.abs(covariance).max() * training.design.total < 1e10):
        raise Undefined("No peak.")
    return float(len(ridge) - ridge @ np.diag(covariance))


def _no_solution(predictors: Sequence[Predictor], training: Family, penalised: bool) -> InputError:
    remedy = "a larger ridge penalty." if penalised else naming("a penalty ({ridge}).")
    for predictor in predictors:
        if cause := predictor.separation(training):
            return InputError(
                f"The fit has no finite solution (separation): {cause}. Leave that predictor out, merge rare "
                "categories, or use " + remedy
            )
    return InputError(
        "The fit does not converge. Most likely the predictors together tell some training rows' outcomes perfectly "
        "(separation). Use fewer predictors, or " + remedy
    )


def learn(
    predictors: Sequence[Predictor], training: Family, penalty: float | None, seed: int, progress: Progress
) -> Model:
    """A `penalty` of None is tuned."""
    if obstacle := training.obstacle() if len(training.rows) else "There are no training rows.":
        raise InputError(f"{obstacle} Check the outcome and the split.")
    for predictor in predictors:
        predictor.refuse_if_identifier(training)
    training, penalised = training.with_mean_weight_of_one(), penalty != 0
    coding = Coding(predictors, training, penalised)
    axes = _principal_axes(coding, training, penalised)
    matrix = coding.matrix(training.rows) @ axes
    try:
        # The libraries only warn of separation, which threads cannot catch safely, so the result itself is checked.
        with warnings.catch_warnings(action="ignore"):
            if penalty is None:
                penalty = _tuned_penalty(predictors, training, seed, progress)
            (found,) = training.solve(matrix, np.array([penalty]))
        freedom = _freedom(training, matrix, found, penalty)
    except (Undefined, np.linalg.LinAlgError):
        raise _no_solution(predictors, training, penalised) from None
    response = training.response(found[0] + matrix @ found[1:])
    return Model(coding, found[0], axes @ found[1:], response, penalty, freedom)
