"""Reading the chosen columns, while keeping account of the rows that cannot be used."""

from dataclasses import dataclass

import numpy as np

from metrics import Floats, InputError, Ints, Mask
from predcheck.options.settings import Settings
from predcheck.samples.sources import Fitted
from predcheck.tables import Labels, Numbers, Table
from predcheck.tables.cells import NO_STORED_VALUE, RECALCULATE
from predcheck.tables.numbers import HIGH_MISSING_CODES, MISSING_CODES
from predcheck.text.messages import naming
from predcheck.text.wording import count, exact

USUAL_MISSING = tuple(str(code) for code in sorted(MISSING_CODES, reverse=True))


def _high_codes(labels: Labels) -> list[str]:
    """Beside classes 0, 1 and 2 a 999 is plainly a code, but not among a thousand families."""
    codes = [str(code) for code in HIGH_MISSING_CODES]
    return codes if all(name in codes or (name.isdecimal() and len(name) < 3) for name in labels.names) else []


@dataclass(frozen=True)
class LeftOut:
    reason: str
    rows: Ints
    where: str

    def sentence(self) -> str:
        verb = "was" if len(self.rows) == 1 else "were"
        return f"{count(len(self.rows), 'row')} {verb} left out: {self.reason} ({self.where})."


class Columns:
    """A row is left out once, for the first needed value that it lacks."""

    def __init__(self, table: Table, settings: Settings, fitted: Fitted | None = None) -> None:
        self.table, self.settings, self._fitted = table, settings, fitted
        self.usable = np.ones(len(table), dtype=bool)
        self.left_out: list[LeftOut] = []
        self.notes: list[str] = []

    def leave_out(self, unusable: Mask, reason: str, column: str) -> None:
        if len(rows := np.flatnonzero(unusable & self.usable)):
            self.usable[rows] = False
            self.left_out.append(LeftOut(reason, rows, self.table.name_rows(rows, column)))

    def need(self, absent: Mask, column: str) -> None:
        fitted = self._fitted
        if fitted and fitted.reasons and column in fitted.evaluated.prediction:
            codes, texts = self.table.column(fitted.reason_column).distinct_texts()
            for code, text in enumerate(texts.to_pylist()):
                if text in fitted.reasons:
                    self.leave_out(absent & (codes == code), fitted.reasons[text], column)
        self.leave_out(absent, f"no value in '{self.table.resolve(column)}'", column)

    def refuse(self, wrong: Mask, column: str, values: Floats, cause: str) -> None:
        if wrong.any():
            first = exact(values[wrong.argmax()]) + (" and more like it" if wrong.sum() > 1 else "")
            raise InputError(f"Column '{column}' has {first} in {self.table.name_rows(wrong, column)}, " + cause)

    def numbers(self, column: str) -> Numbers:
        numbers = self.table.numbers(column, self.settings.missing, self.settings.keep)
        self.need(np.isnan(numbers.values), column)
        return numbers

    def non_negative(self, column: str, what: str) -> Floats:
        values = self.numbers(column).values
        self.refuse(
            values < 0,
            column,
            values,
            f"but {what} cannot be negative. " + naming("Correct it, or name it with {missing}."),
        )
        return values

    def labels(self, column: str, is_needed: bool = True) -> Labels:
        labels = self.table.labels(column, self.settings.missing)
        if NO_STORED_VALUE in labels.names:
            rows = self.table.name_rows(labels.codes == labels.find(NO_STORED_VALUE), column)
            raise InputError(f"Column '{column}' has formulas with no stored value in {rows}. {RECALCULATE}")
        kept = {labels.find(code) for code in self.table.codes_for(column, self.settings.keep)}
        for code in (*USUAL_MISSING, *_high_codes(labels)):
            if code in labels.names and labels.find(code) not in kept:
                own = f"{column}={code}"
                raise InputError(
                    f"Column '{column}' has {code} in "
                    f"{self.table.name_rows(labels.codes == labels.find(code), column)}, which often means "
                    "missing. " + naming("Give {missing} if it does, or {keep} if it is real.", missing=own, keep=own)
                )
        if is_needed:
            self.need(labels.codes < 0, column)
        return labels

    def identifiers(self, column: str) -> Labels:
        labels = self.table.identifiers(column, self.settings.missing)
        self.need(labels.codes < 0, column)
        return labels

    def days_between(self, entry: str, end: str) -> Floats:
        days = self.table.days_between(entry, end, self.settings.date_order, self.settings.missing)
        self.leave_out(np.isnan(days), f"no date in '{entry}' or '{end}'", end)
        if (days < 0).any():
            rows = self.table.name_rows(days < 0, end)
            raise InputError(f"The date in '{end}' is before that in '{entry}' in {rows}. Correct the dates.")
        return days
