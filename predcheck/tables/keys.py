"""The columns on which two files are joined: those that the user names, and those that the values suggest."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import pyarrow as pa

from predcheck.tables.cells import matches, spread
from predcheck.tables.matching import Ids, Match, combine_matches, match_ids
from predcheck.tables.names import name_key, name_words
from predcheck.tables.numbers import values_preferring
from predcheck.tables.table import Table

Pair = tuple[str, str]
"""A column of each file."""

_ID_NAME = re.compile(
    r"\b(([efgipsu]|uu|pat|patient|u?subj|subject|case|record|sample|person|study)?id|animal\w*|sample|subject|patient"
    r"|individual|participant|student|line|hybrid|genotype|name|accession|variety|cow|tag|mrn)"
    r"( (no|nr|number|code|\d))?$|^id\b"
)
_ROW_NAME = re.compile(
    r"(column \d+|unnamed 0|x|v1|n|no|nr|nº|num|number|obs|row ?(id|names?|number|no)?|index( level 0)?|\d*)"
)
_OCCASION = re.compile(
    r"\b(env\w*|loc|location|trial|year|season|visit|wave|occasion|time\w*|date|day|week|month|trait|rep\w*|fold"
    r"|model|horizon|parity|lactation)\b"
)
_MOST_COLUMNS_TRIED = 8
_HEAD_ROWS = 1000


def split_on(first: Table, on: str) -> Pair:
    """Each file's column, from "COL" or "COL=COL". A column's own name may hold an equals sign."""
    first_name, equals, second_name = on.partition("=")
    return (first_name, second_name) if equals and not first.has(on) else (on, on)


def written(pairs: Sequence[Pair]) -> tuple[str, ...]:
    return tuple(name if name == other else f"{name}={other}" for name, other in pairs)


def is_named_as_id(name: str) -> bool:
    return bool(_ID_NAME.search(name_words(name))) and not _ROW_NAME.fullmatch(name_words(name))


def naming_individuals(key: Sequence[str]) -> list[str]:
    """A line is the same line in each environment, but animal 1 of one herd is not animal 1 of the next."""
    return [name for name in key if is_named_as_id(name) or not _OCCASION.search(name_words(name))] or list(key)


def is_renumbered(table: Table, column: str) -> bool:
    """BLUPF90's solutions give each animal the number that RENUMF90 made up for it."""
    return name_key(column) == "level" and table.has("effect") and table.has("solution")


def mixes_numberings(first: Table, second: Table, pair: Pair) -> bool:
    """RENUMF90's own data and pedigree files, which do hold its numbers, have no header."""
    sides = [(first, pair[0]), (second, pair[1])]
    return any(is_renumbered(*side) for side in sides) and not all(
        re.search(r"level|renum", name_key(name)) or (name.startswith("column_") and _has_no_header(table))
        for table, name in sides
    )


def _has_no_header(table: Table) -> bool:
    return table.layout.detected.header_row == 0


@dataclass(frozen=True, eq=False)
class KeyColumn:
    """A column that could be a key, or a part of one."""

    table: Table
    name: str

    @cached_property
    def ids(self) -> Ids:
        return Ids.read(self.table.column(self.name))

    @cached_property
    def _head(self) -> pa.Array:
        return (
            self.table.column(self.name).take(pa.array(np.arange(min(len(self.table), _HEAD_ROWS)))).distinct_texts()[1]
        )

    @cached_property
    def _numbers(self) -> np.ndarray:
        return values_preferring("point", self.ids.keys)

    @property
    def has_fractions(self) -> bool:
        return not self.is_named_as_id and bool(matches(self._head, r"^\s*[-+]?\d*[.,]\d*[1-9]").any())

    @property
    def is_named_as_id(self) -> bool:
        return is_named_as_id(self.name)

    @property
    def tells_rows_apart(self) -> bool:
        """A 0/1 outcome or a fold is in both files too, but does not."""
        if self.is_named_as_id and not _OCCASION.search(name_words(self.name)):
            return len(self.ids.keys) > 1
        return len(self.ids.keys) > min(10, len(self.table) / 2) > 1

    @cached_property
    def is_running(self) -> bool:
        if values_preferring("point", self._head[:1]).tolist() not in ([0], [1]):
            return False
        numbers = self._numbers
        return len(numbers) == len(self.table) and bool((np.diff(numbers) == 1).all())

    @property
    def is_row_number(self) -> bool:
        """Row names that were sorted or thinned with their rows count too."""
        is_named_so = bool(_ROW_NAME.fullmatch(name_words(self.name))) and not _has_no_header(self.table)
        return (self.is_running and not self.is_named_as_id) or (is_named_so and not self.is_distinctive)

    @cached_property
    def is_distinctive(self) -> bool:
        """Words, or numbers so scattered that two columns would not share them by chance."""
        if np.isnan(values_preferring("point", self.ids.keys[:_HEAD_ROWS])).any():
            return True
        numbers = self._numbers
        return bool(
            len(numbers)
            and (
                np.ptp(numbers[~np.isnan(numbers)]) > 20 * len(numbers) or np.nanmin(numbers) > 1000 + 20 * len(numbers)
            )
        )

    @property
    def is_id(self) -> bool:
        leads_bare_file = _has_no_header(self.table) and self.name == self.table.columns[0]
        return self.is_named_as_id or leads_bare_file or self.is_distinctive


def key_columns(table: Table, other: Table) -> list[KeyColumn]:
    """The likeliest few, since a file of markers has thousands."""
    shared = {name_key(name) for name in other.columns}
    found = []
    for name in sorted(table.columns, key=lambda name: (not is_named_as_id(name), name_key(name) not in shared)):
        if not (column := KeyColumn(table, name)).has_fractions:
            found.append(column)
        if len(found) == _MOST_COLUMNS_TRIED:
            break
    return found


@dataclass(frozen=True, eq=False)
class Link:
    """A column of each file that may hold the same thing."""

    first: KeyColumn
    second: KeyColumn

    @property
    def pair(self) -> Pair:
        return self.first.name, self.second.name

    @cached_property
    def match(self) -> Match:
        return match_ids(self.first.ids, self.second.ids)

    @property
    def matched(self) -> int:
        return int(np.count_nonzero(self.match.partner >= 0))

    def differs_in(self, rows: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
        """Which of these pairs of rows have different values."""
        here, there = self.first.ids.codes[rows[0]], self.second.ids.codes[rows[1]]
        return (here >= 0) & (there >= 0) & (spread(self.match.partner, here, -1) != there)

    @property
    def shares_name(self) -> bool:
        return name_key(self.first.name) == name_key(self.second.name)

    @property
    def overlaps(self) -> bool:
        return self.matched > 1 and 2 * self.matched >= min(len(self.first.ids.keys), len(self.second.ids.keys))

    @property
    def counts_rows(self) -> bool:
        first, second = self.first, self.second
        if self.shares_name and not _ROW_NAME.fullmatch(name_words(first.name)):
            return first.is_running and second.is_running
        return (first.is_running and second.is_running) or first.is_row_number or second.is_row_number

    @property
    def is_one_id_by_name(self) -> bool:
        return self.shares_name and self.first.is_named_as_id

    @property
    def could_be_key(self) -> bool:
        if not (self.first.tells_rows_apart and self.second.tells_rows_apart):
            return False
        if self.is_one_id_by_name:
            return True
        if self.shares_name and not self.first.is_id:
            # Ages or scores are in both files too, and recur in both.
            return self.overlaps and (pairs_rows(self.match) or bool(_ROW_NAME.fullmatch(name_words(self.first.name))))
        return self.first.is_id and self.second.is_id and self.overlaps


def pairs_rows(match: Match) -> bool:
    """Whether no ID is repeated in both files."""
    return not ((match.first.rows > 1) & (match.partner_rows > 1)).any()


def links_between(first: Table, second: Table) -> list[Link]:
    others = key_columns(second, first)
    links = [Link(column, other) for column in key_columns(first, second) for other in others]
    return [link for link in links if not mixes_numberings(first, second, link.pair)]


def best_real_id(links: Sequence[Link]) -> Link | None:
    """The IDs that both files have, be they in any order or of quite different individuals. Row numbers are none."""

    def merit(link: Link) -> tuple[bool, bool, int, bool, Pair]:
        is_id = link.first.is_id and link.second.is_id
        return link.overlaps, is_id, link.matched, link.shares_name, link.pair

    return max((link for link in links if link.could_be_key and not link.counts_rows), key=merit, default=None)


def completed_key(link: Link, links: Sequence[Link]) -> list[Link]:
    """With the fewest further columns that pair the rows, such as the environment beside the line."""
    shared = [each for each in links if each.shares_name and each.matched and not each.counts_rows]
    shared = [each for each in shared if each.first is not link.first and each.second is not link.second]
    # An outcome that both files hold could tell records apart too, but only by chance.
    shared.sort(key=lambda each: (not _OCCASION.search(name_words(each.first.name)), each.pair))
    if pairs_rows(link.match):
        # One file may hold a single environment, or each line in only one of them.
        is_repeated = (link.match.first.rows > 1).any() or (link.match.second.rows > 1).any()
        occasions = [each for each in shared if is_repeated and _is_environment(each)]
        return [link, *occasions]
    for size in (1, 2, 3):
        for further in combinations(shared, size):
            match = combine_matches([each.match for each in (link, *further)])
            if pairs_rows(match) and np.count_nonzero(match.partner >= 0) >= link.matched:
                return [link, *further]
    return [link]


def _is_environment(link: Link) -> bool:
    return bool(re.search(r"\b(env\w*|loc|location|trial|trait|visit)\b", name_words(link.first.name)))


def propose_join_columns(first: Table, *others: Table) -> tuple[str, ...]:
    """The values for `on` that join these files. There are none where no columns look like the same IDs."""
    proposed: list[str] = []
    for number, other in enumerate(others):
        keys = (_propose(earlier, other) for earlier in (first, *others[:number]))
        proposed += written(next(filter(None, keys), []))
    return tuple(dict.fromkeys(proposed))


def _propose(first: Table, second: Table) -> list[Pair]:
    links = links_between(first, second)
    real = best_real_id(links)
    # Individuals may well be numbered from 1, but then the column's name says that they are individuals.
    numbered = [link for link in links if link.counts_rows and link.first.is_id and link.second.is_id]
    numbered = [link for link in numbered if link.match.partner[:1].tolist() == [0] and link.could_be_key]
    numbered += [link for link in links if link.shares_name and is_renumbered(first, link.first.name)]
    best = max(numbered, key=lambda link: link.shares_name, default=None)
    # An ID that recurs in both files and agrees with the numbers is that of their family or herd.
    if best and (real is None or not (pairs_rows(real.match) or real.differs_in(best.match.row_pairs()).any())):
        return [best.pair]
    return [link.pair for link in completed_key(real, links)] if real else []
