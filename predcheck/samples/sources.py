"""The user's one or two files, read and joined as the settings say."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any

from metrics import InputError
from predcheck.options.settings import Settings
from predcheck.tables import Joined, ReadOptions, Table, filter_rows, join_tables, read_table
from predcheck.text.messages import naming

READ_OPTIONS = ("separator", "decimal", "header_row", "sheet")


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    content: bytes | Path | Table

    @classmethod
    def of(cls, source: Any, name: str = "data") -> "Source":
        """From a path, a data frame, or a mapping of column names to values."""
        if isinstance(source, str | PathLike):
            return cls(Path(source).name, Path(source))
        import pandas as pd

        if not isinstance(source, pd.DataFrame | dict):
            raise InputError(f"The data must be a path or a pandas DataFrame, not a {type(source).__name__}.")
        return cls(name, Table.from_frame(pd.DataFrame(source), name))


@dataclass(frozen=True, eq=False)
class Loaded:
    table: Table
    joined: Joined | None = None

    @property
    def candidates(self) -> Table:
        """The table, with the rows that only one file has."""
        return self.joined.candidates if self.joined else self.table


def _read(source: Source, options: ReadOptions, is_second: bool) -> Table:
    content = source.content
    return content if isinstance(content, Table) else read_table(content, source.name, options, second_file=is_second)


def _combine(tables: tuple[Table, ...], on: str | None, where: tuple[str, ...], missing: tuple[str, ...]) -> Loaded:
    if len(tables) == 2:
        joined = join_tables(tables[0], tables[1], on, where, missing)
        return Loaded(joined.table, joined)
    if on:
        raise InputError(naming("{on} needs a second file. Give it with {join}."))
    return Loaded(filter_rows(tables[0], where))


class Data:
    """Only the latest result of each step is kept, since a table can be large."""

    def __init__(self, first: Source, second: Source | None = None) -> None:
        self.first, self.second = first, second
        self._read_first, self._read_second, self._combine = (
            lru_cache(1)(_read),
            lru_cache(1)(_read),
            lru_cache(1)(_combine),
        )

    def tables(self, settings: Settings) -> list[Table]:
        """Each file as read, before any join or filter."""
        own, other = (ReadOptions(*(getattr(settings, start + n) for n in READ_OPTIONS)) for start in ("", "join_"))
        first = self._read_first(self.first, own, False)
        return [first, self._read_second(self.second, other, True)] if self.second else [first]

    def load(self, settings: Settings) -> Loaded:
        return self._combine(tuple(self.tables(settings)), settings.on, settings.where, settings.missing)

    def digest(self, settings: Settings) -> str:
        return hashlib.sha256("".join(table.digest() for table in self.tables(settings)).encode()).hexdigest()
