"""What a sheet's XML says beyond its values: hidden rows, merged cells, and formulas that were never worked out."""

import io
import re
from dataclasses import dataclass, field
from xml.sax.saxutils import unescape
from zipfile import ZipFile

from predcheck.tables.sheet_size import OPEN_DOCUMENT_TAG, blocks, column_number, is_open_document, part_of, repeats
from predcheck.tables.unpacking import ZIP_SIGNATURE

Cell = tuple[int, int]
"""A row and a column, counted from 0."""

_ROW = re.compile(rb'<(?:\w+:)?row (?=[^>]*\bhidden="(?:1|true)")[^>]*?\br="(\d{1,10})"')
_FORMULA = re.compile(
    rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,10})"([^>]*)><(?:\w+:)?f(?:[^>]*/>|[^>]*>[^<]*</[^>]*>)(?:<(?:\w+:)?v>([^<]*))?'
)


@dataclass
class Marks:
    hidden_rows: list[range] = field(default_factory=list)
    merged: list[tuple[Cell, Cell]] = field(default_factory=list)
    """Only for OpenDocument: the library gives those of Excel."""
    without_value: list[Cell] = field(default_factory=list)


def _of_excel(archive: ZipFile, sheet: str) -> Marks:
    marks, zeros, has_results = Marks(), list[Cell](), False
    for block in blocks(archive, part_of(archive, sheet), b"row>"):
        if b"hidden=" in block:
            marks.hidden_rows += [range(int(row) - 1, int(row)) for row in _ROW.findall(block)]
        if not re.search(rb"[<:]f[ >/]", block):
            continue
        for letters, row, attributes, value in _FORMULA.findall(block):
            cell = int(row) - 1, column_number(letters) - 1
            if value == b"0":
                zeros.append(cell)
            elif value or b't="str"' in attributes:
                has_results = True
            else:
                marks.without_value.append(cell)
    # Some programs store 0 for every formula, and ask for the workbook to be worked out when it is opened.
    if not has_results and b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml"):
        marks.without_value += zeros
    return marks


def _of_open_document(archive: ZipFile, sheet: str) -> Marks:
    marks, is_wanted = Marks(), False
    row = next_row = column = 0
    for block in blocks(archive, "content.xml", b"</table:table-row>"):
        for kind, attributes, _ in OPEN_DOCUMENT_TAG.findall(block):
            if kind == b"table":
                name = re.search(r':name="([^"]*)"', attributes.decode(errors="replace"))
                is_wanted = name is not None and unescape(name[1], {"&quot;": '"', "&apos;": "'"}) == sheet
                next_row = 0
            elif is_wanted and kind == b"table-row":
                row, next_row, column = next_row, next_row + repeats(attributes), 0
                if re.search(rb':visibility="(collapse|filter)"', attributes):
                    marks.hidden_rows.append(range(row, next_row))
            elif is_wanted:
                if spanned := re.search(rb'rows-spanned="(\d{1,10})"', attributes):
                    marks.merged.append(((row, column), (row + int(spanned[1]) - 1, column)))
                column += repeats(attributes)
    return marks


def marks_of(data: bytes, sheet: str) -> Marks:
    if data.startswith(ZIP_SIGNATURE):
        archive = ZipFile(io.BytesIO(data))
        if "xl/workbook.xml" in archive.namelist():
            return _of_excel(archive, sheet)
        if is_open_document(data):
            return _of_open_document(archive, sheet)
    return Marks()
