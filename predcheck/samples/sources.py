"""The user's one or two files, read and joined as the settings say."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from metrics import InputError
from predcheck.options.settings import Settings
from predcheck.tables import Joined, ReadOptions, Table, filter_rows, join_tables, read_table
from predcheck.text.messages import naming

Result = TypeVar("Result")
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


@dataclass(frozen=True, eq=False)
class Data:
    first: Source
    second: Source | None = None
    _latest: dict[str, tuple[Any, Any]] = field(default_factory=dict, repr=False, init=False)

    def _remember(self, step: str, key: Any, make: Callable[[], Result]) -> Result:
        known = self._latest.get(step)
        if known is None or known[0] != key:
            known = self._latest[step] = key, make()
        return known[1]

    def _read(self, source: Source, settings: Settings, prefix: str) -> Table:
        content, options = source.content, ReadOptions(*(getattr(settings, prefix + name) for name in READ_OPTIONS))
        if isinstance(content, Table):
            return content
        return self._remember(
            prefix, options, lambda: read_table(content, source.name, options, second_file=bool(prefix))
        )

    def tables(self, settings: Settings) -> list[Table]:
        """Each file as read, before any join or filter."""
        files = (("", self.first), ("join_", self.second))
        return [self._read(source, settings, prefix) for prefix, source in files if source]

    def load(self, settings: Settings) -> Loaded:
        tables = self.tables(settings)

        def combine() -> Loaded:
            if len(tables) == 2:
                joined = join_tables(tables[0], tables[1], settings.on, settings.where, settings.missing)
                return Loaded(joined.table, joined)
            if settings.on:
                raise InputError(naming("{on} needs a second file. Give it with {join}."))
            return Loaded(filter_rows(tables[0], settings.where))

        return self._remember("loaded", (tables, settings.on, settings.where, settings.missing), combine)

    def digest(self, settings: Settings) -> str:
        return hashlib.sha256("".join(table.digest() for table in self.tables(settings)).encode()).hexdigest()
