"""A column as labels or as IDs."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from predcheck.tables.cells import factorise, find_missing, fold, mask, matches, spell_numbers, spread, text_array
from predcheck.tables.column import Column
from predcheck.tables.numbers import values_preferring

_DIGITS_COMPARED = 20
_GENOTYPE = re.compile(r"(?:([a-z]\d?)[/|]?\1[ _/;-]?)+")


@dataclass(frozen=True, eq=False)
class Labels:
    """Each row's index into `names`, with -1 for missing."""

    codes: np.ndarray
    names: tuple[str, ...]
    _keys: pa.Array = field(repr=False)
    _key_codes: np.ndarray = field(repr=False)
    _keys_of: Callable[[str], pa.Array] = field(repr=False)

    def find(self, label: str) -> int | None:
        """The index of a label as the user types it, or None if no row has it."""
        positions = pc.index_in(self._keys_of(str(label)), value_set=self._keys).drop_null()
        return int(self._key_codes[positions[0].as_py()]) if len(positions) else None


def read_labels(column: Column, missing: Sequence[str]) -> Labels:
    mark = column.decimal.mark
    codes, stored = column.distinct_texts()
    stored_keys, values = _label_keys(stored, mark)
    shown, keys = stored, stored_keys
    if column.value_labels:
        shown = _apply_value_labels(stored, column.value_labels)
        keys, _ = _label_keys(shown, mark)
    declared = _typed_keys(missing, mark).to_pylist()
    absent = find_missing(stored_keys, declared) | mask(pc.is_in(keys, value_set=text_array(declared)))
    keys = _told_apart(shown, keys, values)
    groups, firsts = _group(keys, absent)

    names = pc.utf8_trim_whitespace(shown.take(firsts))
    whole = matches(names, r"[.,]0+$") & (np.abs(values[firsts]) < 2**53)
    names = pc.if_else(whole, spell_numbers(values[firsts]), names)
    level = pc.index_in(keys.take(firsts), value_set=_level_keys(column.levels, mark))
    order = _order(level=level, value=pa.array(values[firsts]), text=_natural(keys.take(firsts), values[firsts]))
    # A value label is looked for before a stored code, in case one reads like the other.
    findable = pa.concat_arrays([keys.filter(~absent), stored_keys.filter(~absent)])
    ranks = spread(np.argsort(order), groups, -1)
    return Labels(
        spread(ranks, codes, -1),
        tuple(names.take(order).to_pylist()),
        findable,
        np.tile(ranks[~absent], 2),
        lambda label: pa.concat_arrays([_exact_keys(text_array([label])), _typed_keys([label], mark)]),
    )


def read_identifiers(column: Column, missing: Sequence[str]) -> Labels:
    codes, names, keys = distinct_identifiers(column, missing)
    order = _order(text=_natural(keys, np.full(len(keys), np.nan)))
    ranks = np.argsort(order)
    return Labels(
        spread(ranks, codes, -1),
        tuple(names.take(order).to_pylist()),
        keys,
        ranks,
        lambda label: fold(text_array([label])),
    )


def distinct_identifiers(column: Column, missing: Sequence[str]) -> tuple[np.ndarray, pa.Array, pa.Array]:
    """Each row's index (-1 for none) into the IDs in order of appearance: their spellings, and their folded keys."""
    codes, texts = column.distinct_texts()
    texts = _apply_value_labels(texts, column.value_labels)
    keys = fold(texts)
    groups, firsts = _group(keys, find_missing(keys, missing))
    return spread(groups, codes, -1), pc.utf8_trim_whitespace(texts.take(firsts)), keys.take(firsts)


def _apply_value_labels(stored: pa.Array, value_labels: Mapping[str, str]) -> pa.Array:
    positions = pc.index_in(stored, value_set=text_array(value_labels))
    return pc.coalesce(text_array(value_labels.values()).take(positions), stored)


def _label_keys(texts: pa.Array, mark: str | None) -> tuple[pa.Array, np.ndarray]:
    """One key for all the spellings of a label, and the number that it is (else NaN)."""
    folded = fold(texts)
    values = values_preferring(mark, folded)
    # A double would merge long digit strings, and 5% is not 5.
    by_value = np.isfinite(values) & ~matches(folded, r"^\d{16,}$|%$")
    # This pattern takes milliseconds to compile, so it is used only where it can match.
    has_stop = pc.any(pc.ends_with(folded, ".")).as_py()
    words = pc.replace_substring_regex(folded, r"(\pL)\.$", r"\1") if has_stop else folded
    return pc.if_else(by_value, spell_numbers(values), words), values


def _level_keys(levels: Sequence[str], mark: str | None) -> pa.Array:
    return _told_apart(text_array(levels), *_label_keys(text_array(levels), mark))


def _exact_keys(texts: pa.Array) -> pa.Array:
    return pc.replace_substring(pc.utf8_trim_whitespace(texts), ",", ".")


def _told_apart(texts: pa.Array, keys: pa.Array, values: np.ndarray) -> pa.Array:
    """The keys, less the mergers that would lose a meaning: genotypes AA, Aa and aa, and families 1.1 and 1.10."""
    codes, distinct = factorise(keys)
    if len(distinct) == len(keys):
        return keys
    is_shared = np.bincount(codes)[codes] > 1
    is_exact = is_shared & (values > np.floor(values)) & matches(texts, r"^\s*[1-9]\d*[.,]\d+\s*$")
    words = np.flatnonzero(is_shared & np.isnan(values))
    is_exact[words] = [bool(_GENOTYPE.fullmatch(key)) for key in keys.take(words).to_pylist()]
    return pc.if_else(is_exact, _exact_keys(texts), keys)


def _typed_keys(labels: Sequence[str], mark: str | None) -> pa.Array:
    """The user may type a number as the file writes it, or with a point."""
    return pa.concat_arrays([_label_keys(text_array(labels), either)[0] for either in (mark, "point")])


def _group(keys: pa.Array, absent: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The group of equal keys that each belongs to (-1 if absent), and the first member of each group."""
    groups, _ = factorise(pc.if_else(absent, None, keys))
    # Groups are numbered as they appear, so each starts where the running maximum rises.
    return groups, np.flatnonzero(np.diff(np.maximum.accumulate(groups), prepend=-1))


def _natural(keys: pa.Array, values: np.ndarray) -> pa.Array:
    """Pad the digits in words, so that fold2 sorts before fold10. Numbers are sorted by value instead."""
    words = pc.if_else(np.isnan(values), keys, "")
    padded = pc.replace_substring_regex(words, r"\d+", "0" * _DIGITS_COMPARED + r"\0")
    return pc.replace_substring_regex(padded, rf"0*(\d{{{_DIGITS_COMPARED},}})", r"\1")


def _order(**criteria: pa.Array) -> np.ndarray:
    return pc.sort_indices(pa.table(criteria), [(name, "ascending") for name in criteria]).to_numpy().astype(np.intp)
