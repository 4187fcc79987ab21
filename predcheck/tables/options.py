"""How a file is laid out: what the user states, and what was detected."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from metrics.errors import InputError, Question

SEPARATORS = ("comma", "semicolon", "tab", "pipe", "spaces")
DECIMALS = ("point", "comma")


@dataclass(frozen=True)
class ReadOptions:
    """Overrides for reading one file. None means detect; `header_row` counts from 1, and 0 means no header."""

    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        if self.separator not in (None, *SEPARATORS):
            raise InputError(f"--separator must be one of {', '.join(SEPARATORS)}, not '{self.separator}'.")
        if self.decimal not in (None, *DECIMALS):
            raise InputError(f"--decimal must be point or comma, not '{self.decimal}'.")
        if self.header_row is not None and self.header_row < 0:
            raise InputError("--header-row must be a row number, or 0 for a file with no header.")


DETECT = ReadOptions()


@dataclass(frozen=True)
class Layout:
    """How a file was read. A field of `detected` is None where it does not apply or the file does not settle it."""

    format: str
    detected: ReadOptions = DETECT
    sheets: tuple[str, ...] = ()

    def describe(self) -> str:
        found = self.detected
        parts = [self.format]
        if found.sheet is not None:
            parts.append(f"sheet '{found.sheet}'")
        if found.separator:
            parts.append("separated by " + found.separator.removesuffix("s") + "s")
        if found.decimal:
            parts.append(f"decimal {found.decimal}")
        if found.header_row is not None:
            parts.append(f"header in row {found.header_row}" if found.header_row else "no header")
        return ", ".join(parts)


def name_join_options(message: str) -> str:
    """Reword a message about the second file of a join, which has read options of its own."""
    return re.sub(r"--(separator|decimal|header-row|sheet)\b", r"--join-\1", message)


@contextmanager
def remedies_for(second_file: bool) -> Iterator[None]:
    """Make the refusals raised inside name the options of the file that they are about."""
    try:
        yield
    except InputError as error:
        if not second_file:
            raise
        question = Question("join_decimal") if error.question == Question("decimal") else error.question
        raise InputError(name_join_options(str(error)), question) from None
