"""Keeping the rows whose ID is in a list."""

from dataclasses import dataclass, replace

import numpy as np

from metrics import InputError
from predcheck.tables import keys
from predcheck.tables.account import list_ids
from predcheck.tables.cells import spread
from predcheck.tables.keys import KeyColumn, Link
from predcheck.tables.table import Table
from predcheck.text.messages import naming
from predcheck.text.wording import count, quote, quoted


@dataclass(frozen=True, eq=False)
class IdList:
    """`listed` is read without a header, since a first ID cannot be told from one."""

    listed: Table
    id_column: str | None

    def link_to(self, table: Table) -> Link:
        """The table's ID column, and the list's column that has most of its IDs."""
        lists = [KeyColumn(self.listed, name) for name in self.listed.columns[:10]]
        headings = [name.as_py() for each in lists for name in each.ids.names[:1]]
        named = self.id_column or next(
            (name for name in (*headings, *self.listed.columns) if _is_heading(name, table)), None
        )
        if named:
            columns = [KeyColumn(table, table.resolve(named))]
        else:
            columns = [each for each in keys.key_columns(table, self.listed) if each.is_id and each.tells_rows_apart]
        links = [Link(column, each) for column in columns for each in lists]
        found = list(dict.fromkeys(link.first.name for link in links if link.matched))
        if named and not found:
            raise InputError(
                f"No ID in {self.listed.name} is in column {quote(named)}. " + naming("Check {only} and {id}.")
            )
        if len(found) != 1:
            could_be = f": it could be {quoted(found)}" if found else ""
            raise InputError(
                f"It is not clear which column has the IDs in {self.listed.name}{could_be}. "
                + naming("Name it with {id}.")
            )
        return max(links, key=lambda link: link.matched)

    def keep_in(self, table: Table) -> Table:
        link = self.link_to(table)
        kept, absent = table.take(_is_listed(link)), link.match.only_in_second
        first = link.second.ids.names[0].as_py()
        if table.has(first) or keys.is_named_as_id(first):
            absent[0] = False
        notes = [
            f"Only the IDs in {self.listed.name} are kept: {count(link.matched, 'ID')} of {quote(link.first.name)}, in "
            f"{len(kept):,} of {count(len(table), 'row')}."
        ]
        if absent.any():
            ids = count(int(absent.sum()), "ID")
            notes.append(f"{ids} in {self.listed.name} had no row: {list_ids(link.second.ids, absent)}.")
        return replace(kept, notes=(*table.notes, *notes))

    def keep_among(self, candidates: Table, table: Table) -> Table:
        """The same for a table that starts with the rows of `table` and goes on with unmatched ones."""
        link = self.link_to(table)
        is_listed = _is_listed(Link(KeyColumn(candidates, link.first.name), link.second))
        return candidates.take(np.append(_is_listed(link), is_listed[len(table) :]))


def _is_heading(name: str, table: Table) -> bool:
    return table.has(name) and not name.startswith("column_") and not name.isdecimal()


def _is_listed(link: Link) -> np.ndarray:
    return spread(link.match.partner, link.first.ids.codes, -1) >= 0
