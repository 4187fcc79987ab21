"""R data frames saved by saveRDS. The file is only parsed, so nothing in it can run."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rdata.parser import RObject, RObjectType, parse_data

from metrics import InputError
from predcheck.tables.cells import text_array
from predcheck.tables.column import Column
from predcheck.tables.frames import arrow_column, spell
from predcheck.tables.limits import check_shape
from predcheck.tables.unpacking import damaged

_LATIN1_FLAG = 1 << 2
_ATOMIC = (RObjectType.LGL, RObjectType.INT, RObjectType.REAL, RObjectType.STR)


def read_rds(data: bytes) -> list[Column]:
    """rdata's own conversion merges columns of one name and warns about tibbles and dates, so its tree is read here."""
    try:
        frame = parse_data(data, extension=".rds").object
    except (ValueError, IndexError, EOFError, AssertionError, NotImplementedError, RecursionError, MemoryError):
        raise damaged("RDS") from None
    about = _attributes(frame)
    if "data.frame" not in _texts(about.get("class")):
        raise InputError(
            "This RDS file does not hold a data frame. In R, save it with saveRDS(as.data.frame(x), file)."
        )
    check_shape(columns=len(frame.value))
    named = list(zip(_texts(about.get("names")), frame.value, strict=True))
    row_names = about["row.names"]
    if row_names.info.type == RObjectType.STR:
        named.insert(0, ("", row_names))
    counted = row_names.info.type == RObjectType.INT and np.ma.is_masked(row_names.value)
    rows = abs(int(row_names.value[1])) if counted else len(row_names.value)
    columns = []
    for position, (name, vector) in enumerate(named, 1):
        name = name or f"column_{position}"
        if vector.info.type in _ATOMIC and len(vector.value) == rows:
            columns.append(_column(name, vector))
        elif vector.info.type in _ATOMIC:
            # A matrix, such as a Surv object or class probabilities, is stored column after column.
            whole = _column(name, vector)
            for j in range(len(vector.value) // rows):
                columns.append(replace(whole, name=f"{name}.{j + 1}", cells=whole.cells[j * rows : (j + 1) * rows]))
        else:
            columns.append(Column(name, pa.chunked_array([text_array(["<list>"] * rows)])))
    return columns


def _column(name: str, vector: RObject) -> Column:
    about = _attributes(vector)
    classes = _texts(about.get("class"))
    cells = _cells(vector)
    if "factor" in classes:
        codes = np.ma.filled(vector.value, 0) - 1
        indices, levels = pa.array(codes, mask=codes < 0), _cells(about["levels"])
        return arrow_column(name, pa.DictionaryArray.from_arrays(indices, levels, ordered="ordered" in classes))
    if "integer64" in classes:
        integers = np.ma.getdata(vector.value).astype(np.float64).view(np.int64)
        return arrow_column(name, pa.array(integers, mask=integers == np.iinfo(np.int64).min))
    if "Date" in classes or "POSIXct" in classes:
        seconds = cells.cast(pa.float64()).to_numpy(zero_copy_only=False) * (86_400 if "Date" in classes else 1)
        known = np.isfinite(seconds)
        zone = next(iter(_texts(about.get("tzone"))), "")
        kind = pa.timestamp("s", zone or None)
        return arrow_column(name, pa.array(np.where(known, seconds, 0).astype(np.int64), kind, mask=~known))
    if "na_values" in about:
        cells = pc.if_else(pc.is_in(cells, value_set=_cells(about["na_values"])), None, cells)
    if "na_range" in about:
        low, high = about["na_range"].value
        cells = pc.if_else(pc.and_(pc.greater_equal(cells, low), pc.less_equal(cells, high)), None, cells)
    column = arrow_column(name, cells)
    if "haven_labelled" in classes and "labels" in about:
        codes, labels = _cells(about["labels"]).to_pylist(), _texts(_attributes(about["labels"]).get("names"))
        return replace(column, value_labels=dict(zip(map(spell, codes), labels, strict=True)))
    return column


def _cells(vector: RObject) -> pa.Array:
    if vector.info.type == RObjectType.STR:
        return text_array(map(_text, vector.value))
    values = np.ma.getdata(vector.value)
    return pa.array(
        values.astype(values.dtype.newbyteorder("=")), mask=np.ma.getmaskarray(vector.value) | np.isnan(values)
    )


def _text(cell: RObject) -> str | None:
    if cell.value is None:
        return None
    return cell.value.decode("cp1252" if cell.info.gp & _LATIN1_FLAG else "utf-8", "backslashreplace")


def _texts(vector: RObject | None) -> list[str]:
    return [] if vector is None else [_text(cell) or "" for cell in vector.value]


def _attributes(owner: RObject) -> dict[str, RObject]:
    found = {}
    node = owner.attributes
    while node is not None and node.tag is not None:
        symbol = node.tag.referenced_object or node.tag
        found[_text(symbol.value) or ""], node = node.value
    return found
