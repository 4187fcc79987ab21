"""How a file is laid out: what the user states, and what was detected."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields

from metrics import InputError
from predcheck.text.messages import Message


@dataclass(frozen=True)
class ReadOptions:
    """Overrides for reading one file. None means detect; `header_row` counts from 1, and 0 means no header."""

    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    encoding: str | None = None


DETECT = ReadOptions()


@dataclass(frozen=True)
class Codes:
    """What the user says about cells, which filters and joins need before any column has a role."""

    missing: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    date_order: str | None = None


NO_CODES = Codes()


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


def for_second_file(message: str) -> Message:
    """The second file of a join has read options of its own."""
    return Message(message).renamed({each.name: f"join_{each.name}" for each in fields(ReadOptions)})


@contextmanager
def remedies_for(second_file: bool) -> Iterator[None]:
    """Make the refusals raised inside name the options of the file that they are about."""
    try:
        yield
    except InputError as error:
        if not second_file:
            raise
        raise InputError(for_second_file(error.message)) from None
