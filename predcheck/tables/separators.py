"""Which character separates the cells of a text file."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice

import numpy as np

from metrics import InputError
from predcheck.tables.cells import is_missing, marks_that_fit
from predcheck.tables.header import SAMPLE_COLUMNS, SAMPLE_ROWS, filled, is_comment, is_value
from predcheck.tables.options import ReadOptions
from predcheck.text.messages import naming
from predcheck.text.wording import quote

# In order of precedence: commas also occur inside numbers. Runs of spaces are turned into tabs before splitting.
DELIMITERS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "spaces": "\t"}
# A file of one column is split on a character that text does not contain.
NO_DELIMITER = "\x1f"
_QUOTED_CELL = re.compile(rb'(?<![^\s,;|])"[^"\n]*"(?![^\s,;|])')
_BLOCK_BYTES = 2**22


@dataclass(frozen=True)
class _Trial:
    """A sample split by one separator. `width` is its commonest number of cells, which `agreeing` rows have."""

    separator: str
    rows: list[list[str]]
    width: int
    agreeing: int

    @property
    def full_rows(self) -> list[list[str]]:
        return [row[:SAMPLE_COLUMNS] for row in self.rows if len(row) == self.width]


def detect_separator(sample: bytes, options: ReadOptions) -> str | None:
    """None for a file of one column."""
    above = max((options.header_row or 0) - 1, 0)
    sample = b"".join(islice(io.BytesIO(sample), above, above + SAMPLE_ROWS))
    if _is_one_column_with_commas(sample, options.decimal):
        return None
    # A mark inside a quoted cell separates nothing, whichever character separates the cells.
    sample = _QUOTED_CELL.sub(lambda cell: re.sub(rb"[,;|]", b"0", cell[0]), sample)
    *trials, spaces = (_try(sample, separator) for separator in DELIMITERS)
    best = max((trial for trial in trials if trial.width > 1), key=lambda trial: trial.agreeing, default=None)
    if best is None:
        # Labels of two words do not make two columns.
        lone_words = [len(row) == 1 for row in spaces.rows]
        if spaces.width > 1 and not (lone_words[0] and any(lone_words[1:]) and not any(map(is_value, spaces.rows[-1]))):
            return "spaces"
        return None
    return "spaces" if spaces.width > 1 and _spaces_fit_better(spaces, best) else best.separator


def split_sample(text: bytes, delimiter: str, rows: int) -> tuple[list[list[str]], list[int]]:
    """The first rows, and the byte offset at which each starts."""
    stream = io.BytesIO(text)
    reader = csv.reader((line.decode() for line in stream), delimiter=delimiter, skipinitialspace=True)
    records, offsets = [], [0]
    try:
        for record in islice(reader, rows):
            records.append(record)
            offsets.append(stream.tell())
    except csv.Error:
        pass  # An overlong cell ends the sample; reading the body names its row.
    return records, offsets


def spaces_to_tabs(text: bytes) -> bytes:
    """One tab for each run of spaces and tabs between cells, leaving quoted text alone."""
    blocks, start = [], 0
    while start < len(text):
        end = text.find(b"\n", start + _BLOCK_BYTES) + 1 or len(text)
        block = np.frombuffer(text, np.uint8, end - start, start)
        newline = block == ord("\n")
        quoted = np.logical_xor.accumulate(block == ord('"'))
        if quoted[newline].any():
            # An unpaired quotation mark holds only to the end of its line.
            quoted ^= np.append(False, quoted[newline])[np.cumsum(newline)]
        gap = ((block == ord(" ")) | (block == ord("\t"))) & ~quoted
        keep = ~(gap & np.append(True, (gap | newline)[:-1]))
        blocks.append(np.where(gap, np.uint8(ord("\t")), block)[keep].tobytes().replace(b"\t\n", b"\n"))
        start = end
    return b"".join(blocks).removesuffix(b"\t")


def _try(sample: bytes, separator: str) -> _Trial:
    text = spaces_to_tabs(sample) if separator == "spaces" else sample
    rows = [row for row in split_sample(text, DELIMITERS[separator], SAMPLE_ROWS)[0] if filled(row)]
    comments = [row for row in rows if is_comment(row)]
    rows = [row for row in rows if not is_comment(row)] or comments
    # Titles can outnumber the rows of a short table, so the lower half settles the width.
    widths = Counter(map(len, rows[len(rows) // 2 :]))
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    # The last comment may be a header, such as #FID IID.
    rows = [row for row in comments[-1:] if len(row) == width and row[0] != "#"] + rows
    return _Trial(separator, rows, width, sum(len(row) == width for row in rows))


def _spaces_fit_better(spaces: _Trial, other: _Trial) -> bool:
    if spaces.agreeing < other.agreeing:
        return False
    rows = other.full_rows
    run_together = [any(re.search(r'[\d"]\s+[-+]?\.?\d', cell) and not is_value(cell) for cell in row) for row in rows]
    # A title with a comma in it is no header: the row below it is not as wide.
    below = other.rows[[len(row) for row in other.rows].index(other.width) + 1 :]
    has_header = not any(map(is_value, rows[0])) and all(len(row) == other.width for row in below[:1])
    if has_header and not any(re.search(r"\S\s\s+\S", cell) for cell in rows[0]) and not run_together[0]:
        return False
    return 2 * sum(run_together) > len(rows) or spaces.agreeing > other.agreeing


def _is_one_column_with_commas(sample: bytes, decimal: str | None) -> bool:
    """Lines such as 0,25 are one number each, or two."""
    lines = [line.strip() for line in sample.decode().split("\n") if not is_missing(line)]
    headed = bool(lines) and not marks_that_fit(lines[0]) and "," not in lines[0]
    cells = lines[headed:]
    with_comma = [cell for cell in cells if "," in cell]
    if not with_comma or decimal == "point" or not all("comma" in marks_that_fit(cell) for cell in cells):
        return False
    if any(" " in cell.removesuffix(" %") for cell in cells) and not headed:
        return False
    if headed or decimal or len(with_comma) < len(cells) or any(re.search(r",0\d", cell) for cell in cells):
        return True
    raise InputError(
        f"Rows such as {quote(with_comma[0])} could hold one number with a decimal comma or two whole numbers. "
        + naming("Set {decimal} to comma for one column, or to point for two."),
    )
