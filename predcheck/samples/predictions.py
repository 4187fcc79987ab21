"""A column of predictions, and the scale that it is on."""

import re

import numpy as np

from metrics import BOUNDS, Floats, InputError, Prediction
from metrics.continuous import is_deviation_from_zero
from predcheck.samples.columns import Columns
from predcheck.text.messages import naming

_NAMED_AS_SCORE = re.compile(r"score|ebv(?![a-z])|ebvs|(?<![a-z])(prs|pgs)", re.IGNORECASE)
_MOST_TYPING_ERRORS = 0.05

_NAMED_AS_POLYGENIC = re.compile(r"(?<![a-z])(prs|pgs)", re.IGNORECASE)
MEASUREMENT_MEANINGS = {
    "measurement": "predicted values",
    "deviation": "deviations from the mean",
    "score": "a score in units of its own",
}
MEANINGS = {
    "probability": "a probability of the event",
    "percent": "a probability of the event in percent",
    "logit": "the log-odds (logit) of the event",
    "probit": "the probit of the event's probability",
    "survival": "a probability of no event (survival)",
    "score": "a score that only ranks, higher meaning the event",
    "reversed": "a reversed score that only ranks, lower meaning the event",
}


def _default_scale(columns: Columns, column: str, values: Floats) -> str:
    if _NAMED_AS_SCORE.search(column):
        return "score"
    outside = (values < 0) | (values > 1)
    if outside.sum() > _MOST_TYPING_ERRORS * np.isfinite(values).sum():
        return "score"
    cause = naming(
        "while nearly all its values lie between 0 and 1. Correct it if these are probabilities, or say "
        "with {scale} that they are a score or percentages."
    )
    columns.refuse(outside, column, values, cause)
    return "probability"


def read_prediction(columns: Columns, column: str, scale: str | None) -> Prediction:
    numbers = columns.numbers(column)
    values = numbers.values
    if scale not in (None, *MEANINGS):
        raise InputError(f"Only a measurement's predictions can be on the {scale} scale. " + naming("Change {scale}."))
    if scale is None:
        scale = "percent" if numbers.percent else _default_scale(columns, column, values)
    elif numbers.percent and scale in ("probability", "survival"):
        values = np.round(values / 100, 15)
        columns.notes.append(
            f"The cells of '{column}' are percentages. They, and its threshold, are taken as fractions."
        )
    if scale in BOUNDS:
        low, high = BOUNDS[scale]
        cause = f"but on the {scale} scale values lie between {low} and {high}. " + naming(
            "Correct it, or change {scale}."
        )
        columns.refuse((values < low) | (values > high), column, values, cause)
    return Prediction(values, scale)


def measurement_scale(column: str, stated: str | None, observed: Floats | None, predicted: Floats) -> str:
    if stated in MEASUREMENT_MEANINGS:
        return stated
    if _NAMED_AS_POLYGENIC.search(column):
        return "score"
    return "deviation" if observed is not None and is_deviation_from_zero(observed, predicted) else "measurement"
