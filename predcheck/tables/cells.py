"""What the text of a cell stands for: nothing, a number, or a word."""

import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# Lower case. "None" and "-" are absent on purpose: both are common class labels.
MISSING_WORDS = (
    {"", ".", "*", "na", "n/a", "n.a.", "n.a", "<na>", "nan", "-nan", "nat", "null", r"\n"}
    | {"#n/a", "#na", "#n/d", "#nv", "#n/b", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
    | {"#¡div/0!", "#¡valor!", "#valor!", "#valeur!", "#valore!", "#wert!", "#zahl!", "#¡nulo!", "#nul!"}
)
NO_STORED_VALUE = "(formula with no stored value)"
RECALCULATE = "Open the workbook in a spreadsheet program and save it, which works the formulas out."


def _number_pattern(mark: str, grouping: str) -> str:
    # Groups of two are the Indian style, 12,34,567; D is Fortran's exponent.
    grouped = rf"[1-9]\d{{0,2}}(?:[{grouping} '’]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    if mark == ",":
        grouped = grouped.partition("|")[0]
    return rf"^[-+]?(?:(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eEdD][-+]\d+|[eE]\d+)? ?%?$"


# The patterns serve both Python's and Arrow's regular expressions.
NUMBER_PATTERNS = {"point": _number_pattern(".", ","), "comma": _number_pattern(",", ".")}
_NUMBERS = {mark: re.compile(pattern) for mark, pattern in NUMBER_PATTERNS.items()}
_INVISIBLE = " \t\n\r\x00\u200b\u200e\u200f\ufeff"
_TYPOGRAPHY = str.maketrans("−\xa0\u202f", "-  ")


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in MISSING_WORDS


def marks_that_fit(cell: str) -> set[str]:
    """The decimal marks under which a cell is a number: both for 12 or 1,234, and none for a word."""
    cell = cell.strip().translate(_TYPOGRAPHY)
    return {mark for mark, pattern in _NUMBERS.items() if pattern.match(cell)}


def fold(texts: pa.Array) -> pa.Array:
    """The form in which texts are compared: without case, surrounding spaces or Unicode's alternative spellings."""
    if pc.string_is_ascii(texts).false_count:
        texts = pc.replace_substring(pc.utf8_normalize(texts, "NFKC"), "−", "-")
    return pc.utf8_lower(pc.utf8_trim(texts, _INVISIBLE))


def text_array(texts: Iterable[str | None]) -> pa.Array:
    return pa.array(list(texts), pa.string())


def mask(flags: pa.Array | pa.ChunkedArray) -> np.ndarray:
    # Casting to bytes unpacks Arrow's bits much faster than its conversion to NumPy does.
    return pc.fill_null(flags, False).cast(pa.uint8()).to_numpy().view(bool)


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return mask(pc.match_substring_regex(texts, pattern))


def find_missing(folded: pa.Array, declared: Iterable[str] = ()) -> np.ndarray:
    words = pa.concat_arrays([text_array(MISSING_WORDS), fold(text_array(declared))])
    return mask(pc.is_in(folded, value_set=words))


def factorise(cells: pa.Array | pa.ChunkedArray) -> tuple[np.ndarray, pa.Array]:
    """Each cell's index (-1 for null) into the distinct values, which come in order of first appearance."""
    if isinstance(cells, pa.Array):
        encoded = cells.dictionary_encode()
    elif cells.num_chunks > 1 and len(seen := pc.unique(cells[:1000]).drop_null()) < 100:
        # A column of few labels usually shows them all at its start, and looking them up is the quickest way.
        found = pa.concat_arrays(map_chunks(lambda chunk: pc.index_in(chunk, value_set=seen), cells))
        is_complete = found.null_count == cells.null_count
        encoded = (
            pa.DictionaryArray.from_arrays(found, seen, safe=False)
            if is_complete
            else cells.dictionary_encode().combine_chunks()
        )
    else:
        encoded = cells.dictionary_encode().combine_chunks()
    return pc.fill_null(encoded.indices, -1).to_numpy(), encoded.dictionary


def map_chunks(function: Callable[[pa.Array], pa.Array], cells: pa.ChunkedArray) -> list[pa.Array]:
    """Arrow's functions use one core each, but release the interpreter's lock."""
    if cells.num_chunks < 2:
        return [function(chunk) for chunk in cells.chunks]
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(function, cells.chunks))


def spread(per_distinct: np.ndarray, codes: np.ndarray, absent: float) -> np.ndarray:
    """Undo `factorise`: the value for each cell, with `absent` where its code is -1."""
    return np.append(per_distinct, np.array(absent, per_distinct.dtype))[codes]


def spell_numbers(values: np.ndarray) -> pa.Array:
    """The shortest text of each number, with whole numbers in full since they may be IDs. NaN gives null."""
    whole = (np.trunc(values) == values) & (np.abs(values) < 2.0**63)
    integers = pa.array(np.where(whole, values, 0).astype(np.int64)).cast(pa.string())
    return pc.if_else(whole, integers, pa.array(values, mask=np.isnan(values) | whole).cast(pa.string()))
