"""Filters written as COL=VALUE, or with one of !=, <, <=, > and >=."""

import operator
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from metrics import InputError
from predcheck.tables import dates
from predcheck.tables.column import Column, Place
from predcheck.tables.numbers import typed_values
from predcheck.tables.options import NO_CODES, Codes
from predcheck.tables.table import Table
from predcheck.text.messages import naming
from predcheck.text.wording import listing, quote, quoted

COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
# The first equals sign ends the operator, so a name such as age>65 and a label such as <5 can both be filtered on.
_FILTER = re.compile(r"([^=]*?)([!<>]?=)(.*)|(.*)([<>])(.*)", re.DOTALL)


class Filter(NamedTuple):
    column: str
    operator: str
    value: str

    def __str__(self) -> str:
        return "".join(self)


def split_filter(text: str) -> Filter:
    found = _FILTER.fullmatch(text)
    parts = [part for part in found.groups() if part is not None] if found else [""]
    if not parts[0].strip():
        raise InputError(
            naming("{where} takes a column and a value, such as trait=milk or age>=65, not ") + f"{quote(text)}."
        )
    return Filter(*parts)


def filter_rows(table: Table, where: Sequence[str], codes: Codes = NO_CODES) -> Table:
    return apply_filters(table, map(split_filter, where), codes)


def apply_filters(table: Table, filters: Iterable[Filter], codes: Codes = NO_CODES) -> Table:
    """A row must pass them all, except that values for one column to equal are alternatives."""
    filters = list(filters)
    wanted: dict[str, list[str]] = {}
    for each in filters:
        if each.operator == "=":
            wanted.setdefault(table.resolve(each.column), []).append(each.value)
    # A value is looked for in the whole file, so that the order of the filters does not matter.
    passes = [_has_label(table, column, values) for column, values in wanted.items()]
    for each in filters:
        if each.operator == "!=":
            is_known = table.labels(each.column, codes.missing).codes >= 0
            passes.append(is_known & ~_has_label(table, each.column, [each.value]))
    if passes:
        table = table.take(np.logical_and.reduce(passes))
    for each in filters:
        if each.operator in COMPARISONS and len(table):
            table = table.take(COMPARISONS[each.operator](_excess(table, each, codes), 0))
    if filters and not len(table):
        raise InputError(f"No row of {table.name} has {listing(map(str, filters))}. " + naming("Change {where}."))
    return table


def _has_label(table: Table, column: str, values: list[str]) -> np.ndarray:
    labels = table.labels(column)
    codes = [labels.find(value) for value in values]
    if None in codes:
        raise InputError(
            f"No row of {table.name} has {quote(values[codes.index(None)])} in column {quote(column)}, which "
            f"holds {quoted(labels.names, 20) or 'no values'}. " + naming("Change {where}.")
        )
    return np.isin(labels.codes, np.array(codes))


def _excess(table: Table, condition: Filter, codes: Codes) -> np.ndarray:
    """How far each row's number or date lies above the filter's. A missing one gives NaN, which passes nothing."""
    column, value = condition.column, condition.value.strip()
    if len(limit := typed_values([value])):
        return table.numbers(column, codes.missing, codes.keep).values - limit[0]
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", value) or not dates.looks_like_date(value):
        raise InputError(
            f"{quote(str(condition))} needs a number, or a date such as 2024-01-31. " + naming("Change {where}.")
        )
    day = Column(value, pa.chunked_array([[value]])), Place(value, lambda _: "the filter")
    return dates.days_between([day, table.placed(column)], codes.date_order, table.codes_for(column, codes.missing))
