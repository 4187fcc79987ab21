"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Sequence
from dataclasses import replace

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from metrics import InputError
from predcheck.tables.frames import object_column, spell
from predcheck.tables.grid import build_table, detect_decimal
from predcheck.tables.header import SAMPLE_COLUMNS, SAMPLE_ROWS, filled, is_value, locate_header
from predcheck.tables.limits import check_shape
from predcheck.tables.names import name_key
from predcheck.tables.options import Layout, ReadOptions
from predcheck.tables.sheet_size import check_sheet, check_workbook
from predcheck.tables.table import Table
from predcheck.tables.unpacking import damaged
from predcheck.text.messages import naming
from predcheck.text.wording import quote, quoted

Cells = Sequence[Sequence[object]]
_ROWS_THAT_MAKE_A_TABLE = 5


def read_workbook(data: bytes, name: str, options: ReadOptions) -> Table:
    check_workbook(data)
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as workbook:
            worksheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            sheets = tuple(sheet.name for sheet in worksheets)
            visible = [sheet.name for sheet in worksheets if sheet.visible == SheetVisibleEnum.Visible]
            choices = visible if options.sheet is None else [_find_sheet(options.sheet, sheets)]
            sheet, cells = _first_table(workbook, data, choices)
    except PasswordError:
        raise InputError("The workbook is protected by a password. Save a copy without one.") from None
    except CalamineError:
        raise damaged("workbook") from None

    head = cells[: SAMPLE_ROWS + (options.header_row or 0)]
    rows = [[spell(cell) for cell in row] for row in head]
    header_row, skipped = locate_header(rows, options.header_row)
    texts = (cell for row in head[skipped:] for cell in row if isinstance(cell, str))
    decimal = detect_decimal(texts, None, options.decimal)
    names = rows[header_row - 1] if header_row else [""] * len(rows[0])
    body = cells[skipped:]
    columns = [object_column(title, [row[j] for row in body], decimal.mark) for j, title in enumerate(names)]
    columns = [replace(column, decimal=decimal) if column.is_text else column for column in columns]
    notes = []
    if len(choices) > 1:
        others = quoted([other for other in choices if other != sheet])
        notes.append(
            f"Sheet {quote(sheet)} of {name} was read. It also has {others}; " + naming("choose with {sheet}.")
        )
    layout = Layout("workbook", ReadOptions(None, decimal.mark, header_row, sheet), sheets)
    return build_table(name, columns, rows[:skipped], layout, notes)


def _find_sheet(wanted: str, sheets: Sequence[str]) -> str:
    by_number = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
    by_name = {name_key(sheet): sheet for sheet in sheets}
    found = wanted if wanted in sheets else (by_number | by_name).get(name_key(wanted))
    if found is None:
        raise InputError(
            f"There is no sheet {quote(wanted)}. " + naming("Give {sheet} one of ") + f"{quoted(sheets, 20)}."
        )
    return found


def _first_table(workbook: CalamineWorkbook, data: bytes, choices: Sequence[str]) -> tuple[str, Cells]:
    """The first sheet with several rows of data, which passes over cover notes; failing that, the nearest to it."""
    best: tuple[str, Cells] = ("", [])
    best_score = (-1, -1)
    for name in choices:
        check_sheet(data, name)
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        check_shape(columns=sheet.width)
        # Error cells keep their text, so that a row of them is a row of missing values and not an empty one.
        cells = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        for row in cells:
            row[:] = [cell.value if type(cell) is CellError else cell for cell in row]
        rows = [[spell(cell) for cell in row[:SAMPLE_COLUMNS]] for row in cells[:SAMPLE_ROWS]]
        score = (sum(filled(row) > 1 and any(map(is_value, row)) for row in rows), sum(map(filled, rows)))
        if score > best_score:
            best, best_score = (name, cells), score
        if score[0] >= _ROWS_THAT_MAKE_A_TABLE:
            break
    return best
