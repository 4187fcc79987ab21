"""A column that names the predicted class, with no probabilities."""

from collections.abc import Sequence

import numpy as np

from metrics import Floats, InputError
from predcheck.options.settings import Settings
from predcheck.samples.columns import Columns
from predcheck.samples.vocabulary import likely_order
from predcheck.tables import Labels, Table
from predcheck.text.messages import naming
from predcheck.text.wording import quote, quoted

_MOST_CLASSES = 1000


def holds_labels(table: Table, settings: Settings, prediction: str) -> bool:
    """For an outcome in classes. Probabilities take a column for each class."""
    return not settings.liability_thresholds and (table.has(prediction) or "," not in prediction)


def repeat_the_outcomes_words(table: Table, settings: Settings, observed: Labels) -> bool:
    """Whether every prediction is text that uses three or more of the outcome's labels, and so predicts its class."""

    def does(column: str) -> bool:
        if not table.has(column) or table.is_numeric(column, settings.missing):
            return False
        return sum(observed.find(name) is not None for name in table.labels(column, settings.missing).names[:50]) > 2

    return settings.event is None and bool(settings.prediction) and all(map(does, settings.prediction))


def _never_observed(columns: Columns, column: str, outcome: str) -> list[str]:
    observed, predicted = columns.labels(outcome), columns.labels(column)
    codes = predicted.codes[predicted.codes >= 0]
    shared = [code for code in map(predicted.find, observed.names) if code is not None]
    if len(predicted.names) > _MOST_CLASSES or 2 * np.isin(codes, shared).sum() < len(codes):
        raise InputError(
            f"Column '{column}' holds {quoted(predicted.names, 5)}, which are mostly not the classes of '{outcome}' "
            f"({quoted(observed.names)}). Predicted classes must be written as the observed ones are. Probabilities "
            "need a column for each class, joined by commas. " + naming("For a liability, give {liability_thresholds}.")
        )
    others = [name for code, name in enumerate(predicted.names) if code not in shared]
    if others:
        columns.notes.append(
            f"'{column}' predicts {quoted(others)}, which '{outcome}' never has. That counts as a wrong class, so "
            "check the spelling."
        )
    return others


def classes_in_labels(columns: Columns, outcome: str, models: Sequence[str]) -> list[str]:
    """Those observed, and any that are only predicted."""
    table, settings, observed = columns.table, columns.settings, columns.labels(outcome).names
    if len(observed) > _MOST_CLASSES:
        raise InputError(
            f"Column '{outcome}' has {len(observed):,} values, too many for classes. " + naming("Change {kind}.")
        )
    found = (name for column in models for name in _never_observed(columns, column, outcome))
    others = list({name.casefold(): name for name in found}.values())
    classes, stored = [*observed, *others], table.column(outcome)
    if all(name.removeprefix("-").isdecimal() for name in classes):
        return sorted(classes, key=int)
    has_order = stored.levels or stored.value_labels or table.is_numeric(outcome, settings.missing)
    usual = None if has_order else likely_order(classes)
    if settings.ordered and len(classes) > 2 and (others or not has_order):
        raise InputError(
            f"Nothing shows the order of the classes {quoted(classes)}. "
            + naming("List them from least to most with {classes}.")
            + (f" Their usual order is {', '.join(usual)}." if usual else "")
        )
    # Unordered classes give the same results in any order, and 'none' to 'severe' reads best.
    return usual or classes


def indicators(columns: Columns, column: str, classes: Sequence[str]) -> Floats:
    """A 0/1 column for each class."""
    labels = columns.labels(column)
    found = np.column_stack([labels.codes == labels.find(name) for name in classes])
    if (stray := (labels.codes >= 0) & (found.sum(axis=1) != 1)).any():
        raise InputError(
            f"Column '{column}' has {quote(labels.names[labels.codes[stray.argmax()]])} in "
            f"{columns.table.name_rows(stray, column)}, which is not one of the classes {quoted(classes)}. "
            + naming("Correct it, change {classes}, or name it with {missing}.")
        )
    return found.astype(float)
