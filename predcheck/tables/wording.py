"""Pieces of the sentences about tables."""

from collections.abc import Sequence

import numpy as np

from metrics.errors import InputError

LONGEST_QUOTE = 60


def quote(text: str) -> str:
    text = " ".join(text.split())
    return f"'{text[:LONGEST_QUOTE]}…'" if len(text) > LONGEST_QUOTE else f"'{text}'"


def quote_some(texts: Sequence[str], most: int = 10, total: int | None = None) -> str:
    """List the first few texts, and count the rest of `total`."""
    shown = [quote(text) for text in texts[:most]]
    return _with_rest(shown, len(texts) if total is None else total)


def name_lines(lines: np.ndarray | Sequence[int], most: int = 5) -> str:
    """
    >>> name_lines([4]), name_lines([17, 60]), name_lines([17, 60, 61, 62], most=2)
    ('row 4', 'rows 17, 60', 'rows 17, 60 and 2 more')
    """
    if len(lines) == 0:
        return "no rows"
    return ("row " if len(lines) == 1 else "rows ") + _with_rest([str(line) for line in lines[:most]], len(lines))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def damaged(kind: str) -> InputError:
    return InputError(f"This {kind} file is cut short or damaged. Save, copy or download it again.")


def _with_rest(shown: list[str], total: int) -> str:
    return ", ".join(shown) + (f" and {total - len(shown):,} more" if total > len(shown) else "")
