"""Files, pasted cells and data frames as tables whose columns can be read as numbers, labels, IDs or dates."""

from predcheck.tables.filtering import filter_rows
from predcheck.tables.id_lists import IdList
from predcheck.tables.joining import Joined, join_tables
from predcheck.tables.keys import propose_join_columns, split_on
from predcheck.tables.labels import Labels
from predcheck.tables.numbers import Numbers
from predcheck.tables.options import Codes, Layout, ReadOptions
from predcheck.tables.reading import read_table
from predcheck.tables.table import Table

__all__ = [
    "Codes",
    "IdList",
    "Joined",
    "Labels",
    "Layout",
    "Numbers",
    "ReadOptions",
    "Table",
    "filter_rows",
    "join_tables",
    "propose_join_columns",
    "read_table",
    "split_on",
]
