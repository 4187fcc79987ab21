"""Models stacked in long form, set side by side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from metrics import InputError, Ints
from predcheck.options.settings import Settings
from predcheck.samples.classes import split_list
from predcheck.tables import Table
from predcheck.text.messages import naming
from predcheck.text.wording import count, quote, quoted

_MOST_MODELS = 100
_SAME_FOR_EVERY_MODEL = ("outcome", "time", "entry", "weight", "count", "trials", "cluster")


def crossed(columns: Sequence[Ints]) -> Ints:
    """A number from 0 for each combination of these codes, none of which is negative."""
    codes = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        codes = np.unique(codes * (int(column.max()) + 1) + column, return_inverse=True)[1]
    return codes


def occurrences(keys: np.ndarray) -> Ints:
    """For each key, how many equal ones come before it.

    >>> occurrences(np.array([7, 3, 7, 7])).tolist()
    [0, 0, 1, 2]
    """
    found, ordered = np.zeros(len(keys), np.int64), np.sort(keys)
    is_first = np.append(True, ordered[1:] != ordered[:-1])
    if not is_first.all():
        places = np.arange(len(keys))
        found[np.argsort(keys, kind="stable")] = places - np.maximum.accumulate(np.where(is_first, places, 0))
    return found


@dataclass(frozen=True)
class SideBySide:
    table: Table
    columns: dict[str, str]
    """For each model, its column, or its columns joined by commas."""


def _codes(table: Table, column: str, settings: Settings) -> Ints:
    read = table.identifiers if column == settings.id else table.labels
    return read(column, settings.missing).codes.astype(np.int64) + 1


def _partners(table: Table, settings: Settings, models: Ints) -> Ints:
    """A number that the rows of one individual share."""
    names = filter(None, (settings.id, settings.trait, settings.repeat, settings.split, *settings.by))
    keys = crossed([np.zeros(len(table), np.int64), *(_codes(table, name, settings) for name in names)])
    partners = crossed([keys, occurrences(crossed([keys, models]))])
    if not settings.id and len(set(np.bincount(partners))) > 1:
        raise InputError(
            f"The models in '{settings.models}' have different numbers of rows, so these cannot be paired by their "
            + naming("order. Name the column that tells who is who with {id}.")
        )
    return partners


def _check_agreement(table: Table, settings: Settings, first_rows: Ints) -> None:
    for name in filter(None, (getattr(settings, option) for option in _SAME_FOR_EVERY_MODEL)):
        for column in [name] if table.has(name) else split_list(name):
            codes = _codes(table, column, settings)
            if (differs := codes != codes[first_rows]).any():
                row = int(differs.argmax())
                raise InputError(
                    f"The models in '{settings.models}' must have the same '{column}' for each individual, but it "
                    f"differs between {table.name_rows([first_rows[row], row], column)}. "
                    + naming("Say which rows belong together with {id}, {trait}, {by} or {repeat}, or change {models}.")
                )


def side_by_side(table: Table, settings: Settings) -> SideBySide:
    """One row for each individual, and a column for each model in the order of their first rows."""
    assert settings.models
    if len(settings.prediction) > 1:
        raise InputError(naming("With {models}, give one {prediction}: the column that holds those of every model."))
    labels = table.labels(settings.models, settings.missing)
    if (unnamed := labels.codes < 0).any():
        place = table.name_rows(unnamed, settings.models)
        raise InputError(
            f"Column '{settings.models}' names no model in {place}. " + naming("Correct it, or change {models}.")
        )
    if len(labels.names) > _MOST_MODELS:
        raise InputError(f"Column '{settings.models}' has {len(labels.names):,} values. " + naming("Change {models}."))
    partners = _partners(table, settings, labels.codes)
    first_rows = np.unique(partners, return_index=True)[1]
    _check_agreement(table, settings, first_rows[partners])
    kept = np.sort(first_rows)
    (prediction,) = settings.prediction
    sources = [table.column(name) for name in ([prediction] if table.has(prediction) else split_list(prediction))]
    added, columns = [], {}
    for code in np.argsort(np.unique(labels.codes, return_index=True)[1]):
        label, own = labels.names[code], np.flatnonzero(labels.codes == code)
        rows = np.full(len(first_rows), -1)
        rows[partners[own]] = own
        rows = rows[partners[kept]]
        start = label.replace(",", ";")
        taken = [replace(each.take(pa.array(rows, mask=rows < 0)), name=f"{start}: {each.name}") for each in sources]
        added += taken
        columns[label] = ",".join(each.name for each in taken)
    wide = table.take(kept)
    paired = f"by {quote(settings.id)}" if settings.id else "by their order"
    note = (
        f"The {count(len(table), 'row')} hold the models {quoted(columns)}, and were paired {paired} into "
        f"{count(len(wide), 'row')}."
    )
    return SideBySide(replace(wide, stored=(*wide.stored, *added), notes=(*wide.notes, note)), columns)
