"""Formats that store each column with its type: Parquet, SPSS, Stata and SAS."""

import io
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pyarrow as pa

from predcheck.tables.column import Column
from predcheck.tables.frames import array_column, arrow_column, spell
from predcheck.tables.limits import check_size, check_typed_shape
from predcheck.tables.unpacking import damaged


def read_parquet(data: bytes) -> list[Column]:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        check_typed_shape(about.num_rows, about.num_columns)
        check_size(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)))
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
