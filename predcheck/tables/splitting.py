"""The rows of a text file below its header, as columns of text."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from metrics import InputError
from predcheck.tables.header import filled, is_value
from predcheck.text.messages import naming
from predcheck.text.wording import count

_BATCH_CELLS = 200_000
_CACHED_BYTES = 2**18


class UnevenRows(InputError):
    """Rows that differ in their number of cells, from each other or from the header."""


def count_lines(text: bytes, start: int = 0) -> int:
    """Several times faster than bytes.count."""
    codes = np.frombuffer(text, np.uint8)
    blocks = (codes[at : at + _CACHED_BYTES] for at in range(start, len(text), _CACHED_BYTES))
    return sum(int(np.count_nonzero(block == ord("\n"))) for block in blocks) + (not text.endswith(b"\n"))


def split_regular(text: bytes, start: int, delimiter: str, width: int) -> list[pa.ChunkedArray] | None:
    """The fast path: None unless each line is one row of `width` cells, or empty."""
    names = [str(j) for j in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(text)[start:]),
            # Each block costs memory for each column, so wide files get larger ones.
            pyarrow.csv.ReadOptions(column_names=names, block_size=max(2**22, width * 2**13)),
            pyarrow.csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    if text.find(b'"', start) >= 0:
        # Arrow lets an unclosed quotation mark swallow rows, and takes one after a space as part of the cell.
        open_at_end = text.count(b'"', text.rfind(b"\n", 0, -1) + 1) % 2
        if (
            table.num_rows != count_lines(text, start)
            or open_at_end
            or text.find(f'{delimiter} "'.encode(), start) >= 0
        ):
            return None
    return table.columns


def split_irregular(
    text: bytes, start: int, delimiter: str, width: int, first_line: int, pad: bool
) -> tuple[list[pa.ChunkedArray], list[int]]:
    """The columns, and the rows that ended early. Without `pad` those are refused: any cell may be the absent one."""
    short: list[int] = []
    rows = _rows(text, start, delimiter, width, first_line, pad, short)
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    while batch := list(islice(rows, _BATCH_CELLS // width + 1000)):
        for chunk, cells in zip(chunks, zip(*batch, strict=True), strict=True):
            chunk.append(pa.array([cell or None for cell in cells], pa.string()))
    return [pa.chunked_array(chunk, pa.string()) for chunk in chunks], short


def _swallows_rows(record: bytes, delimiter: str, width: int) -> bool:
    """A quoted cell may hold line breaks, but its lines are not then whole rows with numbers in them."""
    if record.find(b"\n", 0, -1) < 0:
        return False
    lines = [line.split(delimiter) for line in record.decode().split("\n") if line.strip()]
    return len(lines) > 1 and all(len(cells) >= width and any(map(is_value, cells)) for cells in lines)


def _rows(
    text: bytes, start: int, delimiter: str, width: int, first_line: int, pad: bool, short: list[int]
) -> Iterator[list[str]]:
    stream = io.BytesIO(text)
    stream.seek(start)
    lines = (line.decode().rstrip(" \n") + "\n" for line in stream)
    line, row_start = first_line - 1, start
    try:
        for line, row in enumerate(
            csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), first_line
        ):
            if _swallows_rows(text[row_start : stream.tell()], delimiter, width):
                raise InputError(
                    f"Row {line} has a stray quotation mark, which makes the rows below it part of one cell. "
                    "Delete it, or write it twice inside a quoted cell."
                )
            row_start = stream.tell()
            if len(row) == width:
                yield row
                continue
            cells = f"Row {line} has {count(len(row), 'cell')} where the table has {count(width, 'column')}"
            if filled(row[width:]):
                raise UnevenRows(
                    f"{cells}. "
                    + naming("Put cells that contain the separator in quotation marks, or give {separator}.")
                )
            if row[:1] == ["```"]:
                row = []
            if len(row) < width and filled(row):
                if stream.tell() == len(text) and not text.endswith(b"\n") and not short:
                    raise InputError(f"{cells}, and the file ends there: it looks cut short. Save or copy it again.")
                if not pad:
                    raise UnevenRows(f"{cells}. " + naming("Write NA in the empty cells, or give {separator}."))
                short.append(line)
            yield row[:width] + [""] * (width - len(row))
    except csv.Error:
        raise InputError(
            f"Row {line + 1} has a quotation mark that is not closed, or a cell too long to be data. "
            "Correct that row, or copy the file again if it was cut short."
        ) from None
