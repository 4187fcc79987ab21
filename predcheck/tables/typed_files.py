"""Formats that store each column with its type: Parquet, SPSS, Stata and SAS."""

import io
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from predcheck.tables.column import Column
from predcheck.tables.frames import array_column, arrow_column, spell
from predcheck.tables.limits import check_size, check_typed_shape
from predcheck.tables.unpacking import damaged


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
    return [arrow_column(name, cells) for name, cells in zip(table.column_names, table.columns, strict=True)]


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
        frame, about = read(io.BytesIO(data))
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError):
        raise damaged(kind) from None
    columns = []
    for name, values in frame.items():
        single = about.readstat_variable_types[name] == "float" and values.dtype.kind == "f"
        labels = {spell(code): label for code, label in about.variable_value_labels.get(name, {}).items() if label}
        columns.append(replace(array_column(name, values.astype("float32") if single else values), value_labels=labels))
    return columns
