"""Several files as one table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics import InputError
from predcheck.tables.account import ACCOUNT_COLUMNS, account_frame, account_sentences
from predcheck.tables.cells import spread
from predcheck.tables.column import Column
from predcheck.tables.filtering import Filter, apply_filters, split_filter
from predcheck.tables.join_checks import check_key, check_row_by_row
from predcheck.tables.keys import Pair, naming_individuals, split_on
from predcheck.tables.matching import KEY_JOINER, Ids, Match, combine_matches, fuller_spellings, match_ids
from predcheck.tables.names import resolve_name
from predcheck.tables.options import NO_CODES, Codes, remedies_for
from predcheck.tables.table import Origin, Table
from predcheck.text.messages import naming
from predcheck.text.spreadsheet import Frame, as_frame

RowPairs = tuple[np.ndarray, np.ndarray]
"""The rows of each side that go together. Row -1 is a row of missing cells."""


@dataclass(frozen=True, eq=False)
class _Sides:
    """The files joined so far, the next file, and their key. Without a key, rows pair up as they stand."""

    first: Table
    second: Table
    key: Sequence[Pair]
    missing: Sequence[str]

    @cached_property
    def _parts(self) -> list[Match]:
        def ids(table: Table, name: str) -> Ids:
            return Ids.read(table.column(name), table.codes_for(name, self.missing))

        return [match_ids(ids(self.first, name), ids(self.second, other)) for name, other in self.key]

    @cached_property
    def match(self) -> Match:
        return combine_matches(self._parts)

    def row_pairs(self) -> RowPairs:
        return self.match.row_pairs() if self.key else (np.arange(len(self.second)),) * 2

    def side_by_side(self, rows: RowPairs, notes: Sequence[str]) -> Table:
        first, second = self.first, self.second
        left, right = (pa.array(each, mask=each < 0) for each in rows)
        stored = [column.take(left) for column in first.stored]
        names = _added_names([column.name for column in stored], second, len(first.sources) + 1)
        for column, name in zip(second.stored, names, strict=True):
            stored.append(replace(column.take(right), name=name, file=len(first.sources)))
        sources = [Origin(source.name, spread(source.lines, rows[0], 0)) for source in first.sources]
        sources.append(Origin(second.name, spread(second.lines, rows[1], 0)))

        spelled = {}
        for (name, other), part in zip(self.key, self._parts, strict=True):
            spelled[name] = ids = _ids_at(part, rows)
            for at in (first.columns.index(name), len(first.stored) + second.columns.index(other)):
                # A labelled code is kept, unless there are rows that only the other file can name.
                if not stored[at].value_labels or left.null_count or right.null_count:
                    stored[at] = replace(stored[at], cells=ids, value_labels={})
        id_column = first.id_column
        if self.key and id_column is None:
            parts = naming_individuals(list(spelled))
            id_column = KEY_JOINER.join(parts)
            if len(parts) > 1:
                stored.append(Column(id_column, pc.binary_join_element_wise(*map(spelled.get, parts), KEY_JOINER)))
        name = f"{first.name} + {second.name}"
        return Table(name, tuple(stored), tuple(sources), first.layout, tuple(notes), id_column)


@dataclass(frozen=True, eq=False)
class Joined:
    """The rows that all files have, with the account of the others."""

    table: Table
    _sides: _Sides
    _earlier: "Joined | None" = None

    def account(self) -> Frame:
        """What became of each ID, and its number of rows in each file. Row by row, the row number is the ID."""
        import pandas as pd

        if self._sides.key:
            own = account_frame(self._sides.match)
        else:
            own = as_frame(dict(zip(ACCOUNT_COLUMNS, (self.table.lines, "matched by row", 1, 1), strict=True)))
        if self._earlier is None:
            return own
        added = f"file {len(self.table.sources)}"
        status = own["status"].str.replace("the first file", "the earlier files").str.replace("the second file", added)
        return pd.concat(
            [self._earlier.account(), own.assign(status=status + f" (on adding {added})")], ignore_index=True
        )

    @cached_property
    def candidates(self) -> Table:
        """The rows of `table`, then the unmatched rows with the other files' cells missing, except the key."""
        sides = self._sides
        first = self._earlier.candidates if self._earlier else sides.first
        if not sides.key and first is sides.first:
            return self.table
        first_rows, second_rows = sides.row_pairs()
        wider = sides if first is sides.first else replace(sides, first=first)
        if sides.key:
            # Those that an earlier file lacked may still be in this one.
            more_first, more_second = wider.row_pairs()
            is_further = more_first >= len(sides.first)
            first_rows = np.append(first_rows, more_first[is_further])
            second_rows = np.append(second_rows, more_second[is_further])
        only_first = np.flatnonzero(np.bincount(first_rows, minlength=len(first)) == 0)
        only_second = np.flatnonzero(np.bincount(second_rows, minlength=len(sides.second)) == 0)
        first_rows = np.concatenate([first_rows, only_first, np.full(len(only_second), -1)])
        second_rows = np.concatenate([second_rows, np.full(len(only_first), -1), only_second])
        return wider.side_by_side((first_rows, second_rows), self.table.notes)


def join_tables(
    files: Sequence[Table], on: Sequence[str] = (), where: Sequence[str] = (), codes: Codes = NO_CODES
) -> Joined:
    """Join each file to those before it, on the entries of `on` that it has a column for, or else row by row.

    Each filter applies beforehand to the files that have its column.
    """
    names = [file.name for file in files]
    files = [
        replace(file, name=f"{file.name} (file {number})") if names.count(file.name) > 1 else file
        for number, file in enumerate(files, 1)
    ]
    filters, afterwards = [split_filter(text) for text in where], []
    is_by_row = len(files[0]) == len(files[1]) and not _entries_for(files[0], files[1], on, len(files) == 2)
    if is_by_row and not all(file.has(each.column) for file in files[:2] for each in filters):
        # The rows pair up as they stand, and filtering one file alone would shift them.
        filters, afterwards = [], filters
    table, *others = _filter_each(files, filters, codes)
    joined, unused = None, list(on)
    for other in others:
        entries = _entries_for(table, other, on, len(others) == 1)
        if on and not entries and joined:
            raise InputError(f"{other.name} has none of the ID columns. " + naming("Add its own to {on}."))
        unused = [entry for entry in unused if entry not in entries]
        sides = _Sides(table, other, _key(table, other, entries), codes.missing)
        joined = Joined(_join(sides), sides, joined)
        table = joined.table
    if unused:
        raise InputError(f"No two files have the columns of '{unused[0]}'. " + naming("Change {on}."))
    assert joined
    if afterwards:
        table = apply_filters(table, afterwards, codes)
        return _Filtered(table, joined._sides, joined._earlier)
    return joined


class _Filtered(Joined):
    """Rows that were filtered only once joined. The filters cannot be put to the unmatched ones."""

    @property
    def candidates(self) -> Table:
        return self.table


def _entries_for(first: Table, second: Table, on: Sequence[str], is_only_join: bool) -> list[str]:
    if is_only_join:
        return list(on)
    pairs = {entry: split_on(first, entry) for entry in on}
    named = [entry for entry, (name, other) in pairs.items() if first.has(name) and second.has(other)]
    # Under FIRST=SECOND, a further file may call its IDs as the first does.
    return named or [entry for entry, (name, _) in pairs.items() if first.has(name) and second.has(name)]


def _key(first: Table, second: Table, entries: Sequence[str]) -> list[Pair]:
    key: dict[str, str] = {}
    for entry in entries:
        name, other = split_on(first, entry)
        is_shared = other == name or (len(first.sources) > 1 and not second.has(other))
        name = first.resolve(name)
        with remedies_for(second_file=True):
            other = second.resolve(name if is_shared else other)
        if name not in key or not is_shared:
            key[name] = other
    return list(key.items())


def _join(sides: _Sides) -> Table:
    first, second = sides.first, sides.second
    if sides.key:
        check_key(first, second, sides.key, sides.match)
        notes = account_sentences(sides.match, first, second, sides.key)
    else:
        check_row_by_row(first, second)
        notes = [
            f"{first.name} and {second.name} were joined row by row, which assumes that they are in the same order."
        ]
    return sides.side_by_side(sides.row_pairs(), [*first.notes, *second.notes, *notes])


def _filter_each(files: Sequence[Table], filters: Sequence[Filter], codes: Codes) -> list[Table]:
    own: list[list[Filter]] = [[each for each in filters if file.has(each.column)] for file in files]
    homes: dict[str, tuple[int, str]] = {}
    for number, file in enumerate(files):
        for joined_name, name in zip(_added_names(list(homes), file, number + 1), file.columns, strict=True):
            homes[joined_name] = number, name
    for each in filters:
        if not any(file.has(each.column) for file in files):
            everywhere = " or ".join(file.name for file in files)
            number, name = homes[resolve_name(each.column, {name: name for name in homes}, everywhere)]
            own[number].append(each._replace(column=name))
    return [apply_filters(file, chosen, codes) for file, chosen in zip(files, own, strict=True)]


def _added_names(earlier: Sequence[str], file: Table, number: int) -> list[str]:
    """A name that an earlier file has takes this file's number."""
    clashing = set(earlier)
    taken = clashing | {column.name for column in file.stored}
    names = []
    for column in file.stored:
        name = column.name
        while column.name in clashing and name in taken:
            name += f"_{number}"
        names.append(name)
    return names


def _ids_at(match: Match, rows: RowPairs) -> pa.ChunkedArray:
    sides = []
    for ids, names, own in zip((match.first, match.second), fuller_spellings(match), rows, strict=True):
        codes = spread(ids.codes, own, -1)
        sides.append(names.take(pa.array(codes, mask=codes < 0)))
    return pa.chunked_array([pc.coalesce(*sides)])
