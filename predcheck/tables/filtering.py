"""Filters written as COL=VALUE."""

from collections.abc import Iterable, Sequence

from metrics import InputError
from predcheck.tables.table import Table
from predcheck.text.messages import naming
from predcheck.text.wording import quote


def filter_rows(table: Table, where: Sequence[str]) -> Table:
    return apply_filters(table, map(split_filter, where))


def apply_filters(table: Table, filters: Iterable[tuple[str, str]]) -> Table:
    """A row must pass the filters on every column; several values for one column are alternatives."""
    wanted: dict[str, list[str]] = {}
    for column, value in filters:
        wanted.setdefault(table.resolve(column), []).append(value)
    for column, values in wanted.items():
        table = table.where(column, *values)
    return table


def split_filter(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not equals or not column.strip():
        raise InputError(naming("{where} takes a column and a value, such as trait=milk, not ") + f"{quote(text)}.")
    return column, value
