"""Predictor columns, and their coding as the columns of a design, which is learnt from training rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from metrics import Floats, InputError, Ints, Mask
from predcheck.samples.columns import Columns
from predcheck.tables import Table
from predcheck.text.messages import naming

MOST_COEFFICIENTS = 2000
MOST_CELLS = 20_000_000
_FEW_LEVELS = 10
_NUMBER = re.compile(r"[-+−]?[\d.,]+(e[-+]?\d+)?\s*%?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Predictor:
    name: str
    values: Floats | Ints
    """Numbers, or positions in `levels`."""
    levels: tuple[str, ...] | None = None


def is_category(table: Table, name: str, missing: Sequence[str]) -> bool:
    """Whether a column holds labels. Numbers with a stray word among them do not: that word is a slip to report."""
    column = table.column(name)
    if column.levels:
        return True
    if not column.value_labels and table.is_numeric(name, missing):
        return False
    labels = table.labels(name, missing).names
    return 2 * sum(bool(_NUMBER.fullmatch(label)) for label in labels) <= len(labels)


def read_predictor(columns: Columns, name: str, marked: bool) -> Predictor:
    table, missing = columns.table, columns.settings.missing
    if marked or is_category(table, name, missing):
        if not marked and table.is_date(name, missing):
            raise InputError(f"Column '{name}' holds dates. Turn them into a number, such as an age, or leave it out.")
        labels = columns.labels(name)
        return Predictor(name, labels.codes, labels.names)
    try:
        return Predictor(name, columns.numbers(name).values)
    except InputError as refusal:
        if table.is_numeric(name, missing):
            raise
        raise InputError(refusal.message + naming(" If its values are labels, name it with {categories}.")) from None


def refuse_identifiers(predictors: Sequence[Predictor], rows: Ints) -> None:
    for predictor in predictors:
        if predictor.levels and (levels := len(np.unique(predictor.values[rows]))) > max(_FEW_LEVELS, len(rows) / 2):
            raise InputError(
                f"'{predictor.name}' has {levels:,} categories in {len(rows):,} training rows, as an ID would, so a "
                "model could only memorise them. Leave it out, or merge its categories."
            )


@dataclass(frozen=True, eq=False)
class _Term:
    predictor: Predictor
    coded: Ints | None
    """The categories that get a column."""

    @property
    def names(self) -> list[str]:
        name, levels = self.predictor.name, self.predictor.levels or ()
        return [name] if self.coded is None else [f"{name} = {levels[code]}" for code in self.coded]

    def columns(self, rows: Ints) -> Floats | Mask:
        values = self.predictor.values[rows, None]
        return values.astype(float) if self.coded is None else values == self.coded


class Coding:
    """Categories become columns of 0 and 1, and every column gets a mean of 0 and an SD of 1 on the training rows.

    Under a penalty every category has a column, so that no result depends on which of them comes first.
    """

    def __init__(self, predictors: Sequence[Predictor], training: Ints, penalised: bool) -> None:
        self._terms: list[_Term] = []
        self.constant: list[str] = []
        for predictor in predictors:
            values = predictor.values[training]
            seen = None if predictor.levels is None else np.unique(values).astype(np.intp)
            if values.min() == values.max():
                self.constant.append(predictor.name)
            else:
                self._terms.append(_Term(predictor, seen if seen is None or penalised else seen[1:]))
        if not self._terms:
            raise InputError("No predictor varies among the training rows. Choose other predictors.")
        self.names = [name for term in self._terms for name in term.names]
        rows = len(predictors[0].values)
        if len(self.names) > MOST_COEFFICIENTS or len(self.names) * rows > MOST_CELLS:
            raise InputError(
                f"{len(self.names):,} coefficients on {rows:,} rows are too many: the limits are {MOST_COEFFICIENTS:,} "
                f"coefficients, and {MOST_CELLS:,} for coefficients times rows. Use fewer predictors or categories."
            )
        raw = self._raw(training)
        self.centre, self.spread = raw.mean(axis=0), raw.std(axis=0)
        if (unusable := ~np.isfinite(self.spread) | (self.spread == 0)).any():
            raise InputError(f"The values of '{self.names[unusable.argmax()]}' are too large or small. Rescale them.")

    def _raw(self, rows: Ints) -> Floats:
        return np.hstack([term.columns(rows) for term in self._terms], dtype=float)

    def design(self, rows: Ints) -> Floats:
        design = self._raw(rows)
        design -= self.centre
        design /= self.spread
        return design
