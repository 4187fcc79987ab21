"""Columns of dates, and the days between two of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics import InputError
from predcheck.tables.cells import find_missing, fold, spread
from predcheck.tables.column import Column, Place
from predcheck.text.messages import naming

DATE_ORDERS = {"dmy": "day first", "mdy": "month first"}
_SECONDS_A_DAY = 86_400
# Spreadsheet day numbers from 1927 to 2119. Smaller numbers are more likely years or durations.
_SERIAL_RANGE = (10_000, 80_000)

# How each month's name starts in English, Spanish, Portuguese, French, Italian, German and Dutch.
_MONTHS = (
    ("jan", "ene", "gen", "jän"),
    ("feb", "fev", "fév"),
    ("mar", "mär", "mrz", "mrt", "maa"),
    ("apr", "abr", "avr"),
    ("may", "mai", "mag", "mei"),
    ("jun", "juin", "giu"),
    ("jul", "juil", "lug"),
    ("aug", "ago", "aoû", "aou"),
    ("sep", "set"),
    ("oct", "okt", "out", "ott"),
    ("nov",),
    ("dec", "dic", "dez", "déc"),
)
_GAP = r"(?: de |[-/., ]*)"
_NAME = r"(?P<name>[^\W\d_]{3,10})"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_TIME = (
    r"(?:(?:t|:|,? +)(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt|(?P<sign>[-+])(?P<zone_hours>\d\d):?(?P<zone_minutes>\d\d)?)?)?"
)
_SPELLINGS = [
    re.compile(pattern + _TIME)
    for pattern in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
        rf"(?P<first>\d\d?)[-/.] ?(?P<next>\d\d?)[-/.] ?{_YEAR}",
        rf"{_DAY}{_GAP}{_NAME}{_GAP}{_YEAR}",
        rf"{_NAME}{_GAP}{_DAY}[-/., ]+{_YEAR}",
        rf"(?P<year>\d{{4}}){_GAP}{_NAME}{_GAP}{_DAY}",
    )
]


@dataclass(frozen=True)
class _Dates:
    """A column's distinct cells, read in seconds both day first and month first (NaN where that fails)."""

    place: Place
    codes: np.ndarray
    texts: pa.Array
    present: np.ndarray
    seconds: dict[str, np.ndarray]

    def unreadable(self, order: str) -> np.ndarray:
        return self.present & np.isnan(self.seconds[order])

    def has_first(self, flagged: np.ndarray) -> str:
        return self.place.has_first(self.codes, self.texts, flagged)


def looks_like_date(cell: str) -> bool:
    return not np.isnan(_read_date(cell.strip().lower())).all()


def is_date(column: Column, missing: Sequence[str] = ()) -> bool:
    folded = fold(column.distinct_texts()[1])
    present = folded.filter(~find_missing(folded, missing))
    return len(present) > 0 and all(looks_like_date(cell.as_py()) for cell in present)


def days_between(ends: Sequence[tuple[Column, Place]], order: str | None, missing: Sequence[str]) -> np.ndarray:
    serials = [_serial_days(column, missing) for column, _ in ends]
    if serials[0] is not None and serials[1] is not None:
        return serials[1] - serials[0]
    columns = [_read_dates(column, place, missing) for column, place in ends]
    order = order or _only_order(columns)
    for dates in columns:
        if (wrong := dates.unreadable(order)).any():
            raise InputError(
                f"{dates.has_first(wrong)}, which is not a date with the {DATE_ORDERS[order]}. "
                + naming("Correct it, or change {date_order}."),
            )
    start, end = (spread(dates.seconds[order], dates.codes, np.nan) for dates in columns)
    return (end - start) / _SECONDS_A_DAY


def _serial_days(column: Column, missing: Sequence[str]) -> np.ndarray | None:
    """Dates that lost their format in a spreadsheet. A difference of two does not depend on the day counted from."""
    codes, texts = column.distinct_texts()
    folded = fold(texts)
    try:
        days = pc.if_else(find_missing(folded, missing), None, folded).cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    return None if ((days < _SERIAL_RANGE[0]) | (days > _SERIAL_RANGE[1])).any() else spread(days, codes, np.nan)


def _read_dates(column: Column, place: Place, missing: Sequence[str]) -> _Dates:
    codes, texts = column.distinct_texts()
    folded = fold(texts)
    present = ~find_missing(folded, missing)
    both = np.array([_read_date(cell) for cell in folded.to_pylist()], float).reshape(-1, 2)
    both[~present] = np.nan
    dates = _Dates(place, codes, texts, present, {"dmy": both[:, 0], "mdy": both[:, 1]})
    if (wrong := dates.unreadable("dmy") & dates.unreadable("mdy")).any():
        raise InputError(
            f"{dates.has_first(wrong)}, which is not a date. "
            + naming("Write it like 2024-01-31, or name it with {missing} if it means that there is no date.")
        )
    return dates


def _only_order(columns: list[_Dates]) -> str:
    against = {
        order: [dates.has_first(dates.unreadable(order)) for dates in columns if dates.unreadable(order).any()]
        for order in DATE_ORDERS
    }
    if against["dmy"] and against["mdy"]:
        raise InputError(
            f"The dates are written both ways round. {against['mdy'][0]}, with the day first. "
            f"{against['dmy'][0]}, with the month first. Write them all one way, such as 2024-01-31."
        )
    if against["dmy"] or against["mdy"]:
        return "mdy" if against["dmy"] else "dmy"
    for dates in columns:
        if (two_ways := dates.present & (dates.seconds["dmy"] != dates.seconds["mdy"])).any():
            raise InputError(
                f"{dates.has_first(two_ways)}, and no date shows whether the day or the month comes first. "
                + naming("Say with {date_order} which comes first: dmy or mdy."),
            )
    return "dmy"


def _read_date(cell: str) -> tuple[float, float]:
    """A lower-case cell in seconds, read day first and month first."""
    match = next(filter(None, (spelling.fullmatch(cell) for spelling in _SPELLINGS)), None)
    if match is None:
        return np.nan, np.nan
    parts = match.groupdict()
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 1900 if year >= 69 else 2000
    if "first" in parts:
        readings = [(int(parts["next"]), int(parts["first"])), (int(parts["first"]), int(parts["next"]))]
    else:
        month = int(parts["month"]) if "month" in parts else _month_named(parts["name"])
        readings = [(month, int(parts["day"]))] * 2
    day_first, month_first = (_midnight(year, month, day) + _time_of_day(parts) for month, day in readings)
    return day_first, month_first


def _month_named(name: str) -> int:
    return next((number for number, starts in enumerate(_MONTHS, 1) if name.startswith(starts)), 0)


def _midnight(year: int, month: int, day: int) -> float:
    try:
        return date(year, month, day).toordinal() * _SECONDS_A_DAY
    except ValueError:
        return np.nan


def _time_of_day(parts: dict[str, str]) -> float:
    if parts["hour"] is None:
        return 0
    hour = int(parts["hour"])
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"] == "pm" else 0)
    zone = 60 * int(parts["zone_hours"] or 0) + int(parts["zone_minutes"] or 0)
    minutes = 60 * hour + int(parts["minute"]) + (zone if parts["sign"] == "-" else -zone)
    return 60 * minutes + float(parts["second"] or 0)
