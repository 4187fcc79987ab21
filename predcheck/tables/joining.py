"""Two files as one table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics import InputError
from predcheck.tables.account import ACCOUNT_COLUMNS, account_frame, account_sentences, list_ids
from predcheck.tables.cells import matches, spread
from predcheck.tables.column import Column
from predcheck.tables.filtering import apply_filters, split_filter
from predcheck.tables.matching import Ids, Match, match_ids
from predcheck.tables.names import name_key, resolve_name
from predcheck.tables.options import remedies_for
from predcheck.tables.table import Origin, Table
from predcheck.text.messages import naming
from predcheck.text.spreadsheet import Frame, as_frame
from predcheck.text.wording import count, quote

SUFFIX = "_2"
_ID_NAME = re.compile(r"(^|[^a-z])i?id($|[^a-z])|id$|animal|sample|subject|patient|individual|line|genotype|name")
_MOST_ID_COLUMNS_TRIED = 6


@dataclass(frozen=True, eq=False)
class Joined:
    """The rows that both files have, with the account of the others."""

    table: Table
    _first: Table
    _second: Table
    _on: tuple[str, str] | None = None
    _match: Match | None = None

    def account(self) -> Frame:
        """What became of each ID, and its number of rows in each file. Row by row, the row number is the ID."""
        if self._match is None:
            return as_frame(dict(zip(ACCOUNT_COLUMNS, (self.table.lines, "matched by row", 1, 1), strict=True)))
        return account_frame(self._match)

    @cached_property
    def candidates(self) -> Table:
        """The rows of `table`, then each file's unmatched rows with the other's cells missing, except the ID."""
        if self._match is None or self._on is None:
            return self.table
        match = self._match
        first_rows, second_rows = match.row_pairs()
        only_first = np.flatnonzero(spread(match.partner, match.first.codes, -1) < 0)
        only_second = np.flatnonzero(spread(match.only_in_second, match.second.codes, True))
        first_rows = np.concatenate([first_rows, only_first, np.full(len(only_second), -1)])
        second_rows = np.concatenate([second_rows, np.full(len(only_first), -1), only_second])
        table = _side_by_side(self._first, first_rows, self._second, second_rows, self.table.notes)
        ids = pc.coalesce(_ids_at(match.first, first_rows), _ids_at(match.second, second_rows))
        stored = list(table.stored)
        for at in (
            self._first.columns.index(self._on[0]),
            len(self._first.stored) + self._second.columns.index(self._on[1]),
        ):
            stored[at] = Column(stored[at].name, pa.chunked_array([ids]), file=stored[at].file)
        return replace(table, stored=tuple(stored))


def split_on(first: Table, on: str) -> tuple[str, str]:
    """Each file's ID column, from "COL" or "COL=COL". A column's own name may hold an equals sign."""
    first_name, equals, second_name = on.partition("=")
    return (first_name, second_name) if equals and not first.has(on) else (on, on)


def join_tables(
    first: Table, second: Table, on: str | None, where: Sequence[str] = (), missing: Sequence[str] = ()
) -> Joined:
    """Join on "COL" or "COL=COL", or row by row. Each filter applies beforehand to the files that have its column."""
    if first.name == second.name:
        first, second = replace(first, name=f"{first.name} (first)"), replace(second, name=f"{second.name} (second)")
    if on is None and len(first) == len(second) and where:
        # The rows pair up as they stand, and filtering one file alone would shift them.
        joined = _join_by_row(first, second)
        filters = [split_filter(text) for text in where]
        if not all(first.has(column) and second.has(column) for column, _ in filters):
            return replace(joined, table=apply_filters(joined.table, filters))
    first, second = _filter_both(first, second, where)
    if on is None:
        return _join_by_row(first, second)
    first_name, wanted = split_on(first, on)
    is_shared, first_name = wanted == first_name, first.resolve(first_name)
    with remedies_for(second_file=True):
        second_name = second.resolve(first_name if is_shared else wanted)
    match = match_ids(Ids.read(first.column(first_name), missing), Ids.read(second.column(second_name), missing))
    _refuse_bad_match(match, first, second, (first_name, second_name))
    first_rows, second_rows = match.row_pairs()
    notes = [*first.notes, *second.notes, *account_sentences(match, first, second)]
    table = _side_by_side(first, first_rows, second, second_rows, notes)
    return Joined(table, first, second, (first_name, second_name), match)


def propose_join_columns(first: Table, second: Table) -> str | None:
    """The value for `on` that matches the most IDs, or None if no two columns look like the same IDs."""
    best, best_score = None, (0, False)
    second_ids = _id_columns(second, first)
    for name, ids in _id_columns(first, second).items():
        for other, other_ids in second_ids.items():
            matched = int(np.count_nonzero(match_ids(ids, other_ids).partner >= 0))
            score = (matched, name_key(name) == name_key(other))
            if 2 * matched >= min(len(ids.keys), len(other_ids.keys)) and matched > 1 and score > best_score:
                best, best_score = name if name == other else f"{name}={other}", score
    return best


def _id_columns(table: Table, other: Table) -> dict[str, Ids]:
    def is_named_as_id(name: str) -> bool:
        return bool(_ID_NAME.search(name_key(name)))

    shared = {name_key(name) for name in other.columns}
    likeliest = sorted(table.columns, key=lambda name: (not is_named_as_id(name), name_key(name) not in shared))
    found = {}
    for name in likeliest:
        _, head = table.column(name).take(pa.array(np.arange(min(len(table), 1000)))).distinct_texts()
        if matches(head, r"^\s*[-+]?\d*[.,]\d*[1-9]").any():
            continue
        ids = Ids.read(table.column(name))
        # A 0/1 outcome or a fold is in both files too, but does not tell rows apart.
        if is_named_as_id(name) or len(ids.keys) > min(10, len(table) / 2):
            found[name] = ids
        if len(found) == _MOST_ID_COLUMNS_TRIED:
            break
    return found


def _filter_both(first: Table, second: Table, where: Sequence[str]) -> tuple[Table, Table]:
    for_first, for_second = [], []
    for column, value in map(split_filter, where):
        if first.has(column):
            for_first.append((column, value))
        if second.has(column):
            for_second.append((column, value))
        if not first.has(column) and not second.has(column):
            renamed = dict(zip(_second_names(first, second), second.columns, strict=True))
            known = {name: name for name in [*first.columns, *renamed]}
            for_second.append((renamed[resolve_name(column, known, f"{first.name} or {second.name}")], value))
    return apply_filters(first, for_first), apply_filters(second, for_second)


def _join_by_row(first: Table, second: Table) -> Joined:
    if len(first) != len(second):
        raise InputError(
            f"{first.name} has {count(len(first), 'row')} and {second.name} has {count(len(second), 'row')}, so "
            "they cannot be joined row by row. " + naming("Name their ID columns with {on}.")
        )
    rows = np.arange(len(first))
    note = f"{first.name} and {second.name} were joined row by row, which assumes that they are in the same order."
    return Joined(_side_by_side(first, rows, second, rows, [*first.notes, *second.notes, note]), first, second)


def _refuse_bad_match(match: Match, first: Table, second: Table, on: tuple[str, str]) -> None:
    if not (match.partner >= 0).any():
        here, there = (list_ids(ids, ids.rows > 0) or "no IDs" for ids in (match.first, match.second))
        raise InputError(
            f"No ID matches: column {quote(on[0])} of {first.name} has {here}, and column {quote(on[1])} of "
            f"{second.name} has {there}. " + naming("Check {on}.")
        )
    if (repeated := (match.first.rows > 1) & (match.partner_rows > 1)).any():
        example = int(np.argmax(repeated))
        raise InputError(
            f"IDs in column {quote(on[0])} are repeated in both files, so their rows cannot be paired: "
            f"{list_ids(match.first, repeated)}. The first is in {first.name_rows(match.first.codes == example)} "
            f"of {first.name} and {second.name_rows(match.second.codes == match.partner[example])} of "
            f"{second.name}. "
            + naming("Pick one trait or effect with {where}, or name a column that tells the rows apart with {on}.")
        )


def _second_names(first: Table, second: Table) -> list[str]:
    in_first = {column.name for column in first.stored}
    taken = in_first | {column.name for column in second.stored}
    names = []
    for column in second.stored:
        name = column.name
        while column.name in in_first and name in taken:
            name += SUFFIX
        names.append(name)
    return names


def _side_by_side(
    first: Table, first_rows: np.ndarray, second: Table, second_rows: np.ndarray, notes: Sequence[str]
) -> Table:
    """Row -1 of a file is a row of missing cells."""
    left, right = (pa.array(rows, mask=rows < 0) for rows in (first_rows, second_rows))
    stored = [replace(column.take(left), file=0) for column in first.stored]
    for column, name in zip(second.stored, _second_names(first, second), strict=True):
        stored.append(replace(column.take(right), name=name, file=1))
    sources = (
        Origin(first.name, spread(first.lines, first_rows, 0)),
        Origin(second.name, spread(second.lines, second_rows, 0)),
    )
    return Table(f"{first.name} + {second.name}", tuple(stored), sources, first.layout, tuple(notes))


def _ids_at(ids: Ids, rows: np.ndarray) -> pa.Array:
    codes = spread(ids.codes, rows, -1)
    return ids.names.take(pa.array(codes, mask=codes < 0))
