"""From the cells below a header to a table: what sheets and text files have in common."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from predcheck.tables.cells import marks_that_fit, mask
from predcheck.tables.column import Column, DecimalMark
from predcheck.tables.header import Rows, filled, is_value
from predcheck.tables.options import Layout
from predcheck.tables.table import Table
from predcheck.text.messages import naming
from predcheck.text.wording import name_lines


def detect_decimal(cells: Iterable[str], separator: str | None, stated: str | None) -> DecimalMark:
    if stated:
        return DecimalMark(stated, stated=True)
    marked = {cell: marks_that_fit(cell) for cell in cells if "." in cell or "," in cell}
    shown = {mark for marks in marked.values() if len(marks) == 1 for mark in marks}
    if len(shown) == 1:
        return DecimalMark(shown.pop())
    if shown:
        return DecimalMark("point" if separator == "comma" else None)
    # Only cells such as 1,234 are left. They are taken as decimals if they have the mark usual with this separator.
    usual, unusual = ("comma", ".") if separator == "semicolon" else ("point", ",")
    if any(unusual in cell for cell, marks in marked.items() if marks):
        return DecimalMark(None)
    return DecimalMark(usual, assumed=separator != "comma")


def build_table(name: str, columns: list[Column], above: Rows, layout: Layout, notes: Sequence[str] = ()) -> Table:
    """`columns` carry their header cells as names, and start below the rows `above`."""
    notes = [*notes, *_skipped_note(name, above[:-1] if layout.detected.header_row else above)]
    used = [j for j, column in enumerate(columns) if column.name.strip() or not _blank_cells(column.cells).all()]
    columns = [replace(columns[j], name=_clean_name(columns[j].name) or f"column_{j - used[0] + 1}") for j in used]
    rows = _filled_rows(columns)
    if len(columns) == 1 and rows.size:
        # In a single column an empty row is a missing value, and a join row by row needs it in its place.
        rows = np.arange(rows[-1] + 1)
    if rows.size and rows[-1] == rows.size - 1:
        columns = [replace(column, cells=column.cells[: rows.size]) for column in columns]
    else:
        columns = [column.take(pa.array(rows)) for column in columns]
    return Table.from_columns(name, columns, layout, rows + len(above) + 1, notes)


def _skipped_note(name: str, skipped: Rows) -> list[str]:
    """A title needs no mention, but rows with numbers in them could be data."""
    lines = [line for line, row in enumerate(skipped, 1) if filled(row) > 1 and any(map(is_value, row))]
    if not lines:
        return []
    return [
        f"The text above the table in {name} was skipped ({name_lines(lines)}). " + naming("{header_row} changes that.")
    ]


def _filled_rows(columns: list[Column]) -> np.ndarray:
    if not columns:
        return np.arange(0)
    blank = _blank_cells(columns[0].cells)
    for column in columns[1:]:
        if blank.any():
            blank[blank] = _blank_cells(column.cells.filter(blank))
    return np.flatnonzero(~blank)


def _blank_cells(cells: pa.ChunkedArray) -> np.ndarray:
    blank = pc.fill_null(pc.utf8_is_space(cells), True) if pa.types.is_string(cells.type) else pc.is_null(cells)
    return np.array(mask(blank))


def _clean_name(name: str) -> str:
    return re.sub(r"^#(?=\w)", "", " ".join(name.split()))
