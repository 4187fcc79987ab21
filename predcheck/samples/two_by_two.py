"""The four counts of a 2×2 table, as data."""

from dataclasses import dataclass, replace
from typing import Any

from metrics import InputError
from predcheck.options.settings import COUNTS, Settings

_CELLS = {"tp": "positive,yes", "fp": "positive,no", "fn": "negative,yes", "tn": "negative,no"}
_MOST = 10**14
_READING: dict[str, Any] = {"kind": "binary", "outcome": "condition", "prediction": ("test",), "count": "count"}


@dataclass(frozen=True)
class TwoByTwo:
    tp: int
    fp: int
    fn: int
    tn: int

    def as_csv(self) -> bytes:
        rows = [f"{_CELLS[key]},{count}" for key, count in vars(self).items() if count]
        return "\n".join(["test,condition,count", *rows, ""]).encode()


def _count(key: str, value: Any) -> int:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        number = -1.0
    if not (0 <= number <= _MOST and number.is_integer()):
        raise InputError(f"{COUNTS[key]} ({key}) must be a number of individuals, whole and 0 or more, not {value!r}.")
    return int(number)


def two_by_two(*, tp: int | str, fp: int | str, fn: int | str, tn: int | str) -> TwoByTwo:
    """A test's true and false positives, and its false and true negatives, to give to `evaluate` as the data."""
    table = TwoByTwo(*(_count(key, value) for key, value in zip(COUNTS, (tp, fp, fn, tn), strict=True)))
    if not any(vars(table).values()):
        raise InputError("All four counts of the 2×2 table are 0.")
    return table


def with_reading(settings: Settings) -> Settings:
    """With the settings under which the table's rows are read."""
    return replace(settings, **_READING)


def without_reading(settings: Settings) -> Settings:
    implied = (name for name, value in _READING.items() if getattr(settings, name) == value)
    return replace(settings, **{name: getattr(Settings(), name) for name in implied})
