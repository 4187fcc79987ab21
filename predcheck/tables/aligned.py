"""Columns lined up with spaces, in which cells may be empty or hold several words."""

import io
import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

_TWO_NUMBERS = re.compile(rb"(?:^|[\t ])[-+]?[\d.,]*\d +[-+]?[\d.,]*\d(?:[eE][-+]?\d+)?(?:[\t ]|$)", re.MULTILINE)
_BATCH_LINES = 1000
_LONGEST_LINE = 10_000


def cut_at_gutters(text: bytes, first_row: int, has_header: bool) -> bytes:
    """Put tabs where every line from `first_row` on has a space. Empty if the lines are not aligned."""
    if b"\t" in text or b"  " not in text:
        return b""
    names, body = np.zeros((2, _LONGEST_LINE + 1), bool)
    lines = _lines(text, first_row)
    for ink, part in ((names, islice(lines, int(has_header))), (body, lines)):
        while batch := list(islice(part, _BATCH_LINES)):
            if max(map(len, batch)) > _LONGEST_LINE:
                return b""
            characters = np.array(batch).view(np.uint32).reshape(len(batch), -1)
            ink[: characters.shape[1]] |= (characters > ord(" ")).any(axis=0)
    fields = _fields(names, body, has_header)
    cut = io.BytesIO()
    cut.write(b"\n" * first_row)
    for line in _lines(text, first_row):
        cut.write("\t".join(line[start:end].strip() for start, end in fields).encode() + b"\n")
    # Numbers left side by side in one cell show that the lines only seemed aligned.
    return b"" if len(fields) < 2 or _TWO_NUMBERS.search(cut.getvalue()) else cut.getvalue()


def _lines(text: bytes, first_row: int) -> Iterator[str]:
    return (line.decode() for line in islice(io.BytesIO(text), first_row, None))


def _fields(names: np.ndarray, body: np.ndarray, has_header: bool) -> list[tuple[int, int]]:
    def is_whole(start: int, end: int) -> bool:
        return not has_header or bool(names[start:end].any() and body[start:end].any())

    fields: list[tuple[int, int]] = []
    for start, end in np.flatnonzero(np.diff(names | body, prepend=False)).reshape(-1, 2).tolist():
        # One space lies between two words of a name or cell, unless both sides are columns in their own right.
        if fields and start == fields[-1][1] + 1 and not (is_whole(*fields[-1]) and is_whole(start, end)):
            start = fields.pop()[0]
        fields.append((start, end))
    return fields
