"""Formats that store each column with its type: Parquet, SPSS, Stata and SAS."""

import io
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from predcheck.tables.column import Column
from predcheck.tables.frames import array_column, arrow_column, object_column, spell
from predcheck.tables.limits import check_size, check_typed_shape
from predcheck.tables.unpacking import damaged

# The day from which each program counts, and the seconds in one unit under each of its formats for dates.
_DATE_FORMATS: dict[str, tuple[str, dict[str, float]]] = {
    "SPSS": ("1582-10-14", {"[aejs]?date|ymdhms": 1}),
    "Stata": ("1960-01-01", {"%tc": 0.001, "%t?d": 86_400}),
    "SAS": ("1960-01-01", {"datetime|dateampm|[be]8601dt": 1, "date|ddmmyy|mmddyy|yymmdd|[be]8601da|weekdat": 86_400}),
}


def _unpacked_bytes(cells: pa.Array) -> int:
    if pa.types.is_dictionary(cells.type):
        return pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0
    if isinstance(cells, pa.ExtensionArray):
        return _unpacked_bytes(cells.storage)
    if pa.types.is_struct(cells.type):
        return sum(map(_unpacked_bytes, cells.flatten()))
    return _unpacked_bytes(cells.values) if pa.types.is_nested(cells.type) else cells.nbytes


def _check_parquet_text(data: bytes, about: Any) -> None:
    """A text that recurs is stored once, so the sizes that the file states say little of what it unpacks to."""
    import pyarrow.parquet

    size, by_dictionary, by_shared_start = 0, [], []
    for number, column in enumerate(about.schema):
        chunks = [about.row_group(group).column(number) for group in range(about.num_row_groups)]
        if column.physical_type != "BYTE_ARRAY":
            size += max(8, column.length) * sum(chunk.num_values for chunk in chunks)
        elif any("DELTA_BYTE_ARRAY" in chunk.encodings for chunk in chunks):
            by_shared_start.append(column.path)
        else:
            by_dictionary.append(column.path)
    check_size(size)
    file = pyarrow.parquet.ParquetFile(pa.BufferReader(data), metadata=about, read_dictionary=by_dictionary)
    # Texts stored by the start that they share have to be unpacked to be measured, so few are taken at a time.
    for columns, rows in ((by_dictionary, 2**16), (by_shared_start, 256)):
        for batch in file.iter_batches(rows, columns=columns) if columns else ():
            size += sum(map(_unpacked_bytes, batch.columns))
            check_size(size)


def read_parquet(data: bytes) -> list[Column]:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        check_typed_shape(about.num_rows, about.num_columns)
        check_size(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)))
        _check_parquet_text(data, about)
        table = file.read()
    except (pa.ArrowException, OSError, UnicodeError):
        raise damaged("Parquet") from None
    return [*_counted_index(table), *map(_parquet_column, table.column_names, table.columns)]


def _parquet_column(name: str, cells: pa.ChunkedArray) -> Column:
    try:
        return arrow_column(name, cells)
    except pa.ArrowNotImplementedError:
        # Such as UUIDs, which only Python can spell.
        return object_column(name, cells.to_pylist())


def _counted_index(table: pa.Table) -> list[Column]:
    """pandas stores an index of evenly spaced IDs as its start and step alone."""
    try:
        (index,) = table.schema.pandas_metadata["index_columns"]
        name, ids = index["name"], range(index["start"], index["stop"], index["step"])
    except (TypeError, KeyError, ValueError):
        return []
    if name is None or name in table.column_names or len(ids) != len(table):
        return []
    return [array_column(str(name), np.arange(ids.start, ids.stop, ids.step))]


def _dates_as_text(values: Any, form: str, kind: str) -> Any:
    """A column of stored numbers as dates, if its display format is one for dates."""
    start, formats = _DATE_FORMATS[kind.split()[0]]
    ticks = next((ticks for pattern, ticks in formats.items() if re.match(pattern, form, re.IGNORECASE)), None)
    if ticks is None:
        return values
    seconds = np.clip(values.fillna(0).to_numpy() * ticks, -1e15, 1e15).astype("timedelta64[s]")
    texts = np.datetime_as_string(np.datetime64(start) + seconds, "auto")
    return values.astype(object).mask(values.notna(), texts)


def read_statistical(data: bytes, kind: str) -> list[Column]:
    """Values that the file itself declares missing are read as missing."""
    import pyreadstat

    readers: dict[str, Callable[..., Any]] = {
        "SPSS": pyreadstat.read_sav,
        "Stata": pyreadstat.read_dta,
        "SAS": pyreadstat.read_sas7bdat,
        "SAS transport": pyreadstat.read_xport,
    }
    read = readers[kind]
    # The library misses two cuts: within a transport file's 80-byte records, and within Stata's closing value labels.
    cut_transport = kind == "SAS transport" and len(data) % 80
    if cut_transport or (data.startswith(b"<stata_dta>") and not data.endswith(b"</stata_dta>")):
        raise damaged(kind)
    try:
        _, about = read(io.BytesIO(data), metadataonly=True)
        check_typed_shape(about.number_rows or 0, about.number_columns or 0)
        try:
            frame, about = read(io.BytesIO(data))
        except (OverflowError, ValueError):
            # A mistyped year is beyond Python's dates. It should stop only an analysis that uses its column.
            frame, about = read(io.BytesIO(data), disable_datetime_conversion=True)
            for name, form in about.original_variable_types.items():
                frame[name] = _dates_as_text(frame[name], form or "", kind)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError):
        raise damaged(kind) from None
    columns = []
    for name, values in frame.items():
        single = about.readstat_variable_types[name] == "float" and values.dtype.kind == "f"
        labels = {spell(code): label for code, label in about.variable_value_labels.get(name, {}).items() if label}
        columns.append(replace(array_column(name, values.astype("float32") if single else values), value_labels=labels))
    return columns
