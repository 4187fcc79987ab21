"""Predictor columns, and their coding as the columns of a matrix, which is learnt from training rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from metrics import Floats, InputError, Ints
from predcheck.fitting.families import Family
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
    levels: tuple[str, ...] = ()

    def refuse_if_identifier(self, training: Family) -> None:
        rows = training.design.n
        if self.levels and (levels := len(np.unique(self.values[training.rows]))) > max(_FEW_LEVELS, rows / 2):
            raise InputError(
                f"'{self.name}' has {levels:,} categories in {rows:,.0f} training rows, as an ID would, so a "
                "model could only memorise them. Leave it out, or merge its categories."
            )

    def separation(self, training: Family) -> str | None:
        """How this predictor alone drives its coefficient to infinity, if it does."""
        values, is_logistic = self.values[training.rows], training.name == "Logistic"
        events, others, distinct = values[training.is_event], values[~training.is_event], np.unique(values)
        if self.levels or len(distinct) == 2:
            for who, side in {"no": events, "every": others if is_logistic else values}.items():
                for absent in np.setdiff1d(distinct, side):
                    label = f"'{self.levels[absent]}'" if self.levels else f"{absent:g}"
                    return f"{who} training row with '{self.name}' = {label} has the event"
        elif is_logistic and (events.min() >= others.max()) != (others.min() >= events.max()):
            return f"one cut on '{self.name}' separates the training rows with the event from those without"
        return None


def _is_category(table: Table, name: str, missing: Sequence[str]) -> bool:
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
    if marked or _is_category(table, name, missing):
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


class Coding:
    """Categories become columns of 0 and 1, and every column gets a mean of 0 and an SD of 1 on the training rows.

    Under a penalty every category has a column, so that no result depends on which of them comes first.
    """

    def __init__(self, predictors: Sequence[Predictor], training: Family, penalised: bool) -> None:
        self.predictors = predictors
        self.names: list[str] = []
        self.constant: list[str] = []
        self._coded: dict[Predictor, Ints | None] = {}
        for each in predictors:
            values = each.values[training.rows]
            if values.min() == values.max():
                self.constant.append(each.name)
            elif each.levels:
                self._coded[each] = codes = np.unique(values).astype(np.intp)[0 if penalised else 1 :]
                self.names += [f"{each.name} = {each.levels[code]}" for code in codes]
            else:
                self._coded[each] = None
                self.names.append(each.name)
        if not self.names:
            raise InputError("No predictor varies among the training rows. Choose other predictors.")
        rows = max(len(predictors[0].values), len(training.rows))
        if len(self.names) > MOST_COEFFICIENTS or len(self.names) * rows > MOST_CELLS:
            raise InputError(
                f"{len(self.names):,} coefficients on {rows:,} rows are too many: the limits are {MOST_COEFFICIENTS:,} "
                f"coefficients, and {MOST_CELLS:,} for coefficients times rows. Use fewer predictors or categories."
            )
        raw = self._raw(training.rows)
        self.centre = np.average(raw, 0, training.weight)
        self.spread = np.sqrt(np.average((raw - self.centre) ** 2, 0, training.weight))
        if (unusable := ~np.isfinite(self.spread) | (self.spread == 0)).any():
            raise InputError(f"The values of '{self.names[unusable.argmax()]}' are too large or small. Rescale them.")

    def _raw(self, rows: Ints) -> Floats:
        columns = ((each.values[rows, None], codes) for each, codes in self._coded.items())
        return np.hstack([values if codes is None else values == codes for values, codes in columns], dtype=float)

    def matrix(self, rows: Ints) -> Floats:
        return (self._raw(rows) - self.centre) / self.spread
