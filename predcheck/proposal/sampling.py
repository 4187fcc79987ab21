"""The part of a table that is looked at: bounded in size, and the same in any order of rows and columns."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from metrics import Ints
from predcheck.proposal import words
from predcheck.samples.stacked import occurrences
from predcheck.tables import Table
from predcheck.tables.column import Column

MOST_ROWS, MOST_COLUMNS = 4000, 100
_COLUMNS_HASHED = 8
_TELLING = (words.TRUTH, words.PREDICTION, words.OUTCOME, words.LIKELY_OUTCOME, words.SCORE, words.TIME, words.ID)


def likeliest_columns(table: Table, wanted: Collection[str]) -> list[str]:
    """Those with a role or a telling name come first, and numbered series such as snp1 to snp5000 last."""
    spelt = {name: words.words_of(name) for name in table.columns}
    series = {name: "".join(filter(str.isalpha, each)) for name, each in spelt.items()}
    sizes = Counter(series.values())

    def place(name: str) -> tuple[bool, bool, bool, int, str]:
        is_telling = any(pattern.search(spelt[name]) for pattern in _TELLING)
        return name not in wanted, sizes[series[name]] > MOST_COLUMNS / 2, not is_telling, sizes[series[name]], name

    return sorted(spelt, key=place)[:MOST_COLUMNS]


def _mixed(keys: np.ndarray) -> np.ndarray:
    keys = (keys ^ (keys >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
    return (keys ^ (keys >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)


def _keys(column: Column) -> np.ndarray:
    """Eight bytes of each cell: a number's own, or the last of a text."""
    if not column.is_text:
        return pc.fill_null(column.cells, np.nan).to_numpy().view(np.uint64)
    ends = pc.binary_slice(pc.ascii_lpad(pc.fill_null(column.cells, ""), 8).cast("binary"), -8).combine_chunks()
    return np.frombuffer(ends.buffers()[2], np.uint64, len(ends))


def _rows(table: Table, names: list[str]) -> Ints:
    """In the order of a hash of their cells. Equal rows are numbered, so that each has its own chance."""
    keys = np.zeros(len(table), np.uint64)
    for name in names[:_COLUMNS_HASHED]:
        keys = _mixed(keys + _keys(table.column(name)))
    keys = _mixed(keys + occurrences(keys).astype(np.uint64))
    chosen = np.argpartition(keys, MOST_ROWS)[:MOST_ROWS] if len(keys) > MOST_ROWS else np.arange(len(keys))
    return chosen[np.argsort(keys[chosen])]


def sample_of(table: Table, names: list[str]) -> Table:
    narrow = replace(table, stored=tuple(replace(table.column(name), name=name) for name in names))
    return narrow.take(_rows(table, names))
