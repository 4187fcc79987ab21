"""Cells such as <0.10 and >100."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from metrics.binary import ABOVE, AT_LEAST, AT_MOST, BELOW, MEASURED
from predcheck.tables.cells import fold, matches, spread
from predcheck.tables.table import Table

_SIGNS = {"<=|=<|[≤⩽≦]": AT_MOST, ">=|=>|[≥⩾≧]": AT_LEAST, "<": BELOW, ">": ABOVE}
_START_OF_NUMBER = r"\s*([-+]?[.,]?\d)"


def split_limits(table: Table, name: str) -> tuple[Table, np.ndarray]:
    """The column alone, without the signs before its numbers, and each row's sign."""
    column = table.column(name)
    codes, texts = column.distinct_texts()
    folded, signs = fold(texts), np.full(len(texts), MEASURED, np.int8)
    for pattern, sign in _SIGNS.items():
        signs[matches(folded, f"^(?:{pattern}){_START_OF_NUMBER}")] = sign
    bare = pc.replace_substring_regex(folded, f"^(?:{'|'.join(_SIGNS)}){_START_OF_NUMBER}", r"\1")
    cells = pc.if_else(signs != MEASURED, bare, texts).take(pa.array(codes, mask=codes < 0))
    alone = replace(column, name=name, cells=pa.chunked_array([cells]))
    return replace(table, stored=(alone,)), spread(signs, codes, MEASURED)
