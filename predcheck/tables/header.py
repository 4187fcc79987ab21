"""Where the column names are among the first rows of a sheet or text file."""

import re
from collections.abc import Sequence
from itertools import pairwise

from metrics import InputError
from predcheck.tables.cells import NO_STORED_VALUE, is_missing, marks_that_fit
from predcheck.tables.dates import looks_like_date
from predcheck.text.messages import naming

SAMPLE_ROWS = 200
# Enough to tell a header from data, and it keeps detection quick in a very wide file.
SAMPLE_COLUMNS = 60

_UNIT_OR_BOUND = re.compile(r"[-(\[<>%°]|.{0,4}/\S{1,4}$|([kmµ]?g|[ckm]m|ml|mmhg|days|months|years|)$", re.IGNORECASE)

Rows = Sequence[Sequence[str]]


def is_value(cell: str) -> bool:
    return (
        cell == NO_STORED_VALUE
        or bool(marks_that_fit(cell))
        or cell.strip().lower().lstrip("+-") == "inf"
        or looks_like_date(cell)
    )


def is_comment(row: Sequence[str]) -> bool:
    return bool(row) and row[0].lstrip().startswith(("#", "```")) and not is_missing(row[0])


def filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def locate_header(rows: Rows, stated: int | None) -> tuple[int, int]:
    """The header's row number (0 for none), and the number of rows above the data."""
    if stated:
        if stated > len(rows) or not filled(rows[stated - 1]):
            raise InputError(
                f"Row {stated} is empty, so it cannot hold the column names. " + naming("Change {header_row}.")
            )
        return stated, stated
    rows = [row[:SAMPLE_COLUMNS] for row in rows]
    used = [i for i, row in enumerate(rows) if filled(row)]
    if not used:
        raise InputError("There are no rows: the file is empty. Check that the table was saved.")
    if stated == 0:
        return 0, next((i for i in used if not is_comment(rows[i])), used[0])
    plain = [i for i in used if not is_comment(rows[i])]
    # IDs such as #17 make every row look like a comment.
    plain = plain if len(plain) > 1 or used[-1] in plain else used
    body = [rows[i] for i in plain[len(plain) // 2 :]]
    value_columns = _value_columns(body)
    width = sorted(map(filled, body))[len(body) // 2]
    table = [i for i in plain if not _is_title(rows[i], width, value_columns)] or plain

    start = next((i for i in table if _is_data(rows[i], value_columns, body)), None)
    above = [i for i in table if start is None or i < start]
    if start is None:
        # With no numbers to go by, the first full row is the header unless it recurs as data.
        start = above[0]
        above = [] if _recurs(rows[start], [rows[i] for i in table[1:]]) else [start]
    if above:
        header = _choose_header(rows, above, rows[start], value_columns)
        return header + 1, header + 1
    # What passed for a title or comment above the data is their header if it reaches the numbers.
    last = max((i for i in used if i < start), default=None)
    if last is not None and _reaches(rows[last], rows[start], value_columns, adjacent=last == start - 1):
        return last + 1, last + 1
    return 0, start


def _choose_header(rows: Rows, above: list[int], data: Sequence[str], value_columns: set[int]) -> int:
    """The lowest of the rows of words that is not units or data. Those further up are titles or group names."""
    header = above[0]
    for i in above[1:]:
        row, best = rows[i], rows[header]
        names = [row[j].strip() for j in value_columns if j < len(row)]
        are_names = len(set(names)) == len(names) > 1 and not any(map(_UNIT_OR_BOUND.match, names))
        as_full = filled(row) >= filled(best) or _lacks_only_corner(row, data)
        after_gap = not filled(rows[i - 1])
        fits_better = filled(best) < filled(row) - 1 + bool(best[0].strip()) or filled(best) > len(data) >= len(row)
        replaces = as_full and (are_names or after_gap) and not any(map(is_value, names))
        if replaces or (fits_better and not any(map(is_missing, names))):
            header = i
    return header


def _value_columns(body: Rows) -> set[int]:
    columns = set()
    for j in range(max(map(len, body))):
        cells = [row[j] for row in body if j < len(row) and not is_missing(row[j])][:20]
        if cells and 2 * sum(map(is_value, cells)) >= len(cells):
            columns.add(j)
    return columns


def _is_title(row: Sequence[str], width: int, value_columns: set[int]) -> bool:
    first = next(cell.strip() for cell in row if cell.strip())
    if first.endswith(":"):
        return True
    has_value = any(is_value(row[j]) for j in value_columns if j < len(row))
    return 2 * filled(row) <= width and not (has_value and len(row) >= width)


def _is_data(row: Sequence[str], value_columns: set[int], body: Rows) -> bool:
    cells = {j: row[j].strip() for j in sorted(value_columns) if j < len(row) and row[j].strip()}
    values = {j: cell for j, cell in cells.items() if is_value(cell)}
    if any(not is_missing(cell) for j, cell in cells.items() if j not in values):
        # Names may be numbers, but not usually the first of them.
        return 0 in values
    return bool(cells) and not _are_numbered_names(row, values, body)


def _are_numbered_names(row: Sequence[str], values: dict[int, str], body: Rows) -> bool:
    """Names such as 0, 1, 2 or 2023, 2024: a run of whole numbers above columns that hold fractions."""
    if not values or not all(cell.isdecimal() for cell in values.values()):
        return False
    run = [int(cell) for cell in values.values()]
    if any(b != a + 1 for a, b in pairwise(run)):
        return False
    if run[0] == 0 and not row[0].strip() and all(other[0].strip() for other in body):
        return True  # pandas writes its default names after an empty corner
    whole = [j for j in values if any(j < len(other) and other[j].strip().isdecimal() for other in body)]
    return len(run) > 1 and len(body) > 4 and not whole


def _lacks_only_corner(row: Sequence[str], data: Sequence[str]) -> bool:
    return not row[0].strip() and all(cell.strip() for cell in row[1:]) and len(row) >= len(data)


def _reaches(row: Sequence[str], data: Sequence[str], value_columns: set[int], adjacent: bool) -> bool:
    if is_comment(row):
        return len(row) - (row[0].strip() == "#" and len(row) > len(data)) == len(data)
    margin = next(j for j, cell in enumerate(data) if cell.strip())
    # R leaves out the name of its row names, so one name may stand over two columns.
    over_row_names = adjacent and (len(row), len(data)) == (1, 2)
    return any(j < len(row) and row[j].strip() for j in value_columns - {margin}) or over_row_names


def _recurs(row: Sequence[str], others: Rows) -> bool:
    def folded(cells: Sequence[str]) -> list[str]:
        return [cell.strip().lower() for cell in cells]

    below = [set(folded([other[j] for other in others if j < len(other)])) for j in range(len(row))]
    return all(cell in column for cell, column in zip(folded(row), below, strict=True))
