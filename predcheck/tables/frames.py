"""Typed columns from pandas, NumPy, Arrow and Python objects."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from predcheck.tables.cells import is_missing, text_array
from predcheck.tables.column import Column
from predcheck.text.spreadsheet import Frame

_LARGEST_EXACT_INTEGER = 2**53


def frame_columns(frame: Frame) -> list[Column]:
    index = frame.index
    levels = [(name, index.get_level_values(i)) for i, name in enumerate(index.names) if name is not None]
    # set_index(drop=False) leaves the same column in both places.
    named = [(name, level) for name, level in levels if name not in frame.columns]
    named += [(name, frame.iloc[:, i]) for i, name in enumerate(frame.columns)]
    return [array_column(_spell_name(name) or f"column_{i}", values) for i, (name, values) in enumerate(named, 1)]


def array_column(name: str, values: Any) -> Column:
    """A column from a NumPy array or a pandas series, sharing no memory with it."""
    import pandas as pd

    series = pd.Series(values, copy=True)
    try:
        if series.dtype == object or not isinstance(series.dtype, pd.PeriodDtype | pd.IntervalDtype):
            return arrow_column(name, pa.array(series, from_pandas=True))
    except (pa.ArrowException, OverflowError, TypeError):
        pass
    # Arrow has no type for a mixture of objects, and pandas' own types read best as pandas prints them.
    column = object_column(name, series.astype(object).where(series.notna(), None).tolist())
    if series.dtype != "category":
        return column
    return replace(column, levels=tuple(map(spell, series.cat.categories)), is_ordered=bool(series.cat.ordered))


def arrow_column(name: str, cells: pa.Array | pa.ChunkedArray) -> Column:
    if isinstance(cells, pa.Array):
        cells = pa.chunked_array([cells])
    kind = cells.type
    if pa.types.is_dictionary(kind):
        whole = cells.combine_chunks()
        levels = arrow_column(name, whole.dictionary)
        codes, texts = levels.distinct_texts()
        order = () if levels.value_labels else tuple(texts.take(codes[codes >= 0]).to_pylist())
        return replace(levels.take(whole.indices), levels=order, is_ordered=kind.ordered)
    if pa.types.is_boolean(kind):
        return Column(name, cells.cast(pa.float64()), value_labels={"0": "False", "1": "True"})
    if pa.types.is_duration(kind):
        ticks_a_day = np.timedelta64(1, "D") / np.timedelta64(1, kind.unit)
        return Column(name, pc.divide(cells.cast(pa.int64()).cast(pa.float64(), safe=False), ticks_a_day))
    if pa.types.is_float32(kind) or pa.types.is_decimal(kind):
        # By way of its shortest text, so that a single-precision 0.22 is 0.22 and not 0.2199999988.
        cells = cells.cast(pa.string())
        return Column(name, cells) if pa.types.is_decimal(kind) else arrow_column(name, cells.cast(pa.float64()))
    if pa.types.is_floating(kind) or (pa.types.is_integer(kind) and _fit_doubles(cells)):
        cells = cells.cast(pa.float64())
        return Column(name, pc.if_else(pc.is_nan(cells), None, cells))
    if pa.types.is_timestamp(kind):
        # By the clock on the wall, so that midnight in Berlin is not the day before.
        with suppress(pa.ArrowInvalid):
            cells = pc.local_timestamp(cells)
        cells = cells.cast(pa.timestamp(kind.unit))
        return Column(name, pc.replace_substring_regex(cells.cast(pa.string()), r" 00:00:00(\.0+)?$", ""))
    if isinstance(kind, pa.BaseExtensionType):
        raise pa.ArrowNotImplementedError(f"columns of type {kind}")
    try:
        return Column(name, cells.cast(pa.string()))
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return object_column(name, cells.to_pylist())


def object_column(name: str, cells: Sequence[object], mark: str | None = "point") -> Column:
    """Doubles if every cell is one or missing. Otherwise text, with the doubles written in the text's decimal mark."""
    if all(type(cell) is float or cell is None or (type(cell) is str and is_missing(cell)) for cell in cells):
        return arrow_column(name, pa.array([cell if type(cell) is float else None for cell in cells], pa.float64()))
    return Column(name, pa.chunked_array([text_array(spell(cell, mark) or None for cell in cells)]))


def spell(cell: object, mark: str | None = "point") -> str:
    if isinstance(cell, float):
        text = str(int(cell)) if cell.is_integer() else str(cell)
        return text.replace(".", ",") if mark == "comma" else text
    return "" if cell is None else str(cell)


def _spell_name(name: object) -> str:
    return " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)


def _fit_doubles(integers: pa.ChunkedArray) -> bool:
    return all(abs(end or 0) <= _LARGEST_EXACT_INTEGER for end in pc.min_max(integers).as_py().values())
