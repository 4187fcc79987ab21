"""Observed classes or proportions, and the columns of probabilities that go with them."""

import re
from collections.abc import Sequence

import numpy as np

from metrics import Floats, InputError
from metrics.categorical import from_liability, misses_one, rescaled
from predcheck.samples.class_labels import classes_in_labels, holds_labels, indicators
from predcheck.samples.columns import Columns
from predcheck.text.messages import naming
from predcheck.text.wording import count, quoted


def split_list(text: str) -> list[str]:
    return [part.strip() for part in text.split(",")]


def class_named_in(column: str, classes: Sequence[str]) -> str | None:
    """The class that a column's name ends or starts with, such as `easy` in `p_easy` or `P(easy)`."""
    if column.isascii():
        # With hundreds of classes, a pattern for each would take longer than the analysis.
        lowered = column.lower()
        classes = [name for name in classes if name.lower() in lowered or not name.isascii()]
    for name in sorted(classes, key=len, reverse=True):
        before = r"(?<!\d)" if name[:1].isdigit() else r"(?<![^\W_])"
        if re.search(rf"{before}{re.escape(name)}\W*$", column, re.IGNORECASE):
            return name
    starts = (name for name in classes if re.match(rf"{re.escape(name)}(?![^\W_])", column, re.IGNORECASE))
    return max(starts, key=len, default=None)


def _distributions(columns: Columns, names: list[str]) -> Floats:
    parts = []
    for name in names:
        numbers = columns.numbers(name)
        values = np.round(numbers.values / 100, 15) if numbers.percent else numbers.values
        columns.refuse((values < 0) | (values > 1), name, values, "but a probability lies between 0 and 1. Correct it.")
        parts.append(values)
    rows = np.column_stack(parts)
    rows[np.isnan(rows).any(axis=1)] = 1 / len(names)
    sums = rows.sum(axis=1)
    if (wrong := misses_one(rows)).any():
        raise InputError(
            f"Columns {quoted(names)} must add up to 1, but give {sums[wrong.argmax()]:.6g} in "
            f"{columns.table.name_rows(wrong, names[0])}. Correct them, or add the column of a missing class."
        )
    if off := int(np.count_nonzero(np.abs(sums - 1) > 1e-9)):
        columns.notes.append(f"In {count(off, 'row')}, {quoted(names)} miss 1 by their rounding, and were rescaled.")
    return rescaled(rows)


def _names_of_classes(columns: Columns, outcome: list[str], models: Sequence[str]) -> list[str]:
    settings = columns.settings
    if settings.classes:
        return split_list(settings.classes)
    if len(outcome) > 1:
        return outcome
    present = columns.labels(outcome[0]).names
    if settings.liability_thresholds and columns.table.is_numeric(outcome[0], settings.missing):
        return list(present)
    with_probabilities = [name for name in settings.prediction if not holds_labels(columns.table, settings, name)]
    if not with_probabilities:
        return classes_in_labels(columns, outcome[0], models)
    matched = [class_named_in(column, present) for column in split_list(with_probabilities[0])]
    if None in matched or len(set(matched)) < max(len(matched), 2):
        raise InputError(
            f"The names of the prediction columns do not say which of the classes {quoted(present)} each is for. "
            + naming(
                "Give one column for each class, joined by commas, and list their classes in that order with {classes}."
            )
        )
    return [name for name in matched if name]


def observed_classes(columns: Columns, column: str, models: Sequence[str]) -> tuple[Floats, list[str]]:
    """A 0/1 or proportion column for each class, and the classes' names."""
    outcome = [column] if columns.table.has(column) else split_list(column)
    classes = _names_of_classes(columns, outcome, models)
    if len({name.casefold() for name in classes}) < max(len(classes), 2):
        raise InputError(naming("{classes} must list two or more classes, each once."))
    if len(outcome) > 1:
        if len(outcome) != len(classes):
            raise InputError(
                f"There are {len(outcome)} "
                + naming("columns of proportions, but {classes} lists ")
                + f"{len(classes)}."
            )
        return _distributions(columns, outcome), classes
    return indicators(columns, column, classes), classes


def _thresholds(text: str, classes: int) -> list[float]:
    try:
        thresholds = [float(part) for part in split_list(text)]
    except ValueError:
        thresholds = []
    if len(thresholds) != classes - 1 or not (np.isfinite(thresholds).all() and (np.diff(thresholds) > 0).all()):
        raise InputError(
            naming("{liability_thresholds} must be ") + f"{classes - 1} rising numbers for {classes} classes."
        )
    return thresholds


def class_probabilities(columns: Columns, prediction: str, classes: list[str]) -> Floats:
    """A column of predicted classes gives 1 to the class that it names."""
    if thresholds := columns.settings.liability_thresholds:
        return from_liability(columns.numbers(prediction).values, _thresholds(thresholds, len(classes)))
    if holds_labels(columns.table, columns.settings, prediction):
        if not columns.table.has(columns.settings.outcome or ""):
            raise InputError(
                f"Observed proportions need a column of probabilities for each class, joined by commas; '{prediction}' "
                + naming("is one column. For a liability, give {liability_thresholds}.")
            )
        return indicators(columns, prediction, classes)
    names = split_list(prediction)
    if len(names) != len(classes):
        raise InputError(
            f"There are {len(classes)} classes, so each prediction needs as many columns of probabilities, "
            f"joined by commas; '{prediction}' has {len(names)}. "
            + naming("For a liability, give {liability_thresholds}.")
        )
    matched = [class_named_in(name, classes) for name in names]
    if not columns.settings.classes and set(matched) == set(classes):
        names = [names[matched.index(name)] for name in classes]
    elif set(matched) == set(classes) and matched != classes:
        raise InputError(
            f"The columns {quoted(names)} "
            + naming("are named for the classes in another order than {classes} gives ")
            + f"({quoted(classes)}). Put both in the same order."
        )
    return _distributions(columns, names)
