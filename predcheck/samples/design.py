"""How the rows were sampled: their counts, weights and clusters."""

from collections.abc import Iterable

import numpy as np

from metrics import Design, InputError, Ints
from predcheck.samples.columns import Columns
from predcheck.tables import Table
from predcheck.text.messages import naming

MOST_INDIVIDUALS = 1e15


def read_design(columns: Columns) -> Design:
    settings = columns.settings
    counts = weights = clusters = None
    if settings.count:
        counts = columns.non_negative(settings.count, "a count")
        columns.refuse(
            counts % 1 > 0, settings.count, counts, naming("but a count is a whole number. For weights use {weight}.")
        )
        if np.nansum(counts) > MOST_INDIVIDUALS:
            raise InputError(f"The counts in '{settings.count}' add up to more than can be counted exactly.")
        columns.leave_out(counts == 0, f"a count of 0 in '{settings.count}'", settings.count)
    if settings.weight:
        weights = columns.non_negative(settings.weight, "a weight")
        columns.leave_out(weights == 0, f"a weight of 0 in '{settings.weight}'", settings.weight)
    if settings.cluster:
        clusters = columns.identifiers(settings.cluster).codes
    return Design(len(columns.table), counts, weights, clusters)


def recurring_ids(
    table: Table, column: str, missing: tuple[str, ...], used: Ints, samples: Iterable[Ints]
) -> Ints | None:
    """A number for the individual of each row used, if one of them has several rows in any of these samples."""
    codes = table.identifier_codes(column, missing)[used].astype(np.int64)
    unnamed = codes < 0
    codes[unnamed] = codes.max() + 1 + np.arange(unnamed.sum())
    return codes if any(recurs(codes[rows]) for rows in samples) else None


def recurs(codes: Ints) -> bool:
    return not np.diff(np.sort(codes)).all()
