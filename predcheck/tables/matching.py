"""Which IDs of one file are which of another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from predcheck.tables.cells import factorise, spread
from predcheck.tables.column import Column
from predcheck.tables.labels import distinct_identifiers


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
    def only_in_second(self) -> np.ndarray:
        unmatched = np.ones(len(self.second.keys), bool)
        unmatched[self.partner[self.partner >= 0]] = False
        return unmatched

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
