"""Which IDs of one file are which of another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from predcheck.tables.cells import factorise, spread
from predcheck.tables.column import Column
from predcheck.tables.labels import distinct_identifiers

KEY_JOINER = " / "


@dataclass(frozen=True, eq=False)
class Ids:
    """A file's distinct IDs, each row's index into them (-1 for none), and the number of rows that each has."""

    codes: np.ndarray
    names: pa.Array
    keys: pa.Array
    rows: np.ndarray

    @classmethod
    def read(cls, column: Column, missing: Sequence[str] = ()) -> "Ids":
        codes, names, keys = distinct_identifiers(column, missing)
        return cls(codes, names, keys, np.bincount(codes[codes >= 0], minlength=len(keys)))


@dataclass(frozen=True, eq=False)
class Match:
    """For each ID of the first file, its index among those of the second (-1 for none), and how it was found."""

    first: Ids
    second: Ids
    partner: np.ndarray
    by_zeros: np.ndarray
    unclear_zeros: np.ndarray

    @property
    def partner_rows(self) -> np.ndarray:
        return spread(self.second.rows, self.partner, 0)

    @property
    def owner(self) -> np.ndarray:
        """`partner` the other way round."""
        owner = np.full(len(self.second.keys), -1)
        owner[self.partner[self.partner >= 0]] = np.flatnonzero(self.partner >= 0)
        return owner

    @property
    def only_in_second(self) -> np.ndarray:
        return self.owner < 0

    def row_pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """The rows of both files that go together, in the order of the first file."""
        wanted = spread(self.partner, self.first.codes, -1)
        copies = spread(self.second.rows, wanted, 0)
        first_rows = np.repeat(np.arange(len(wanted)), copies)
        nth_copy = np.arange(len(first_rows)) - np.repeat(np.cumsum(copies) - copies, copies)
        by_id = np.argsort(self.second.codes, kind="stable")[np.count_nonzero(self.second.codes < 0) :]
        starts = np.cumsum(self.second.rows) - self.second.rows
        return first_rows, by_id[starts[wanted[first_rows]] + nth_copy]


def match_ids(first: Ids, second: Ids) -> Match:
    exact = pc.fill_null(pc.index_in(first.keys, value_set=second.keys), -1).to_numpy()
    # Excel strips the leading zeros of an ID made of digits, and pandas adds ".0" to it.
    keys = pa.concat_arrays([first.keys, second.keys])
    codes, bare = factorise(pc.replace_substring_regex(keys, r"^0*(\d+)(\.0)?$", r"\1"))
    in_first, in_second = codes[: len(exact)], codes[len(exact) :]
    here, there = (np.bincount(side, minlength=len(bare))[in_first] for side in (in_first, in_second))
    second_with = np.full(len(bare), -1)
    second_with[in_second] = np.arange(len(in_second))
    by_zeros = (exact < 0) & (here == 1) & (there == 1)
    all_exact = np.bincount(in_first[exact >= 0], minlength=len(bare))[in_first] == np.maximum(here, there)
    unclear = (there > 0) & ~by_zeros & ~all_exact
    return Match(first, second, np.where(by_zeros, second_with[in_first], exact), by_zeros, unclear)


def fuller_spellings(match: Match) -> tuple[pa.Array, pa.Array]:
    """One spelling of each file's IDs: the first file's, unless it lost leading zeros or gained a final .0."""
    partner = pa.array(match.partner, mask=match.partner < 0)
    first = match.first.names
    if match.by_zeros.any():
        here, there = (
            pc.replace_substring_regex(names, r"\.0$", "") for names in (first, match.second.names.take(partner))
        )
        fuller = pc.if_else(pc.greater(pc.utf8_length(there), pc.utf8_length(here)), there, here)
        first = pc.if_else(match.by_zeros, fuller, first)
    owner = match.owner
    return first, pc.coalesce(first.take(pa.array(owner, mask=owner < 0)), match.second.names)


def combine_matches(parts: Sequence[Match]) -> Match:
    """The match of a key of several columns, from that of each column. A row that lacks a part has no key."""
    if len(parts) == 1:
        return parts[0]
    in_first = len(parts[0].first.codes)
    combined = np.zeros(in_first + len(parts[0].second.codes), np.int64)
    texts = []
    for part in parts:
        known = len(part.first.keys)
        # An ID of the second file takes its partner's number, or else one of its own.
        numbers = np.where(part.owner >= 0, part.owner, known + np.arange(len(part.second.keys)))
        codes = np.append(part.first.codes, spread(numbers, part.second.codes, -1))
        pairs = combined * (known + len(numbers)) + codes
        combined = factorise(pa.array(pairs, mask=(combined < 0) | (codes < 0)))[0].astype(np.int64)
        texts.append(pa.concat_arrays(fuller_spellings(part)).take(pa.array(codes, mask=codes < 0)))

    def ids_of(rows: slice) -> tuple[Ids, np.ndarray]:
        codes, keys = factorise(pa.array(combined[rows], mask=combined[rows] < 0))
        firsts = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
        names = pc.binary_join_element_wise(*(each[rows].take(firsts) for each in texts), KEY_JOINER)
        return Ids(codes, names, keys, np.bincount(codes[codes >= 0], minlength=len(keys))), firsts

    (first, firsts), (second, _) = ids_of(slice(in_first)), ids_of(slice(in_first, None))
    partner = pc.fill_null(pc.index_in(first.keys, value_set=second.keys), -1).to_numpy()
    by_zeros = np.logical_or.reduce([part.by_zeros[part.first.codes[firsts]] for part in parts])
    unclear = np.logical_or.reduce([part.unclear_zeros[part.first.codes[firsts]] for part in parts])
    return Match(first, second, partner, by_zeros & (partner >= 0), unclear)
