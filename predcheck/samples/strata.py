"""Which rows belong to each trait, part, group and repeat."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from metrics import InputError, Ints, rows_of_groups
from predcheck.tables import Labels
from predcheck.text.messages import Message, Named, naming

MOST_CELLS = 5000
_TRAINING = re.compile(r"train|dev|deriv|learn|reference|^trn?$|^fit|^in.?sample", re.IGNORECASE)


def is_training(part: str | None) -> bool:
    """All rows count as training rows where there is no split."""
    return part is None or bool(_TRAINING.search(part))


class Factor:
    """One column's labels on the rows used, or those of several crossed. Without columns, one unnamed level."""

    def __init__(self, columns: Sequence[Labels], used: Ints, option: str) -> None:
        self.codes: Ints = np.broadcast_to(0, len(used))
        levels: list[tuple[str, ...]] = [()]
        for labels in columns:
            size = len(labels.names)
            crossed = self.codes * size + labels.codes[used]
            if size <= MOST_CELLS:
                is_present = np.bincount(crossed) > 0
                present = np.flatnonzero(is_present)
            if size > MOST_CELLS or len(present) > MOST_CELLS:
                raise InputError(
                    Message(Named(option))
                    + f" gives more than {MOST_CELLS:,} groups. Choose a column with fewer values."
                )
            self.codes = (np.cumsum(is_present) - 1)[crossed]
            levels = [(*levels[code // size], labels.names[code % size]) for code in present]
        self.names: list[str | None] = [" / ".join(level) or None for level in levels]
        if len(set(self.names)) < len(self.names):
            self.names = [" / ".join(map(repr, level)) for level in levels]

    def split(self, rows: Ints) -> Iterator[tuple[str | None, Ints]]:
        if len(self.names) == 1:
            yield self.names[0], rows
            return
        for name, members in zip(self.names, rows_of_groups(self.codes[rows], len(self.names)), strict=True):
            if len(members):
                yield name, rows[members]


Cell = tuple[str | None, str | None, str | None]
"""Trait, part and group; the group is None for all of them together."""


def partition(trait: Factor, part: Factor, group: Factor, repeat: Factor) -> dict[Cell, dict[str | None, Ints]]:
    """For each cell, the rows of each repeat."""
    cells: dict[Cell, dict[str | None, Ints]] = {}
    for trait_name, of_trait in trait.split(np.arange(len(trait.codes))):
        for part_name, of_part in sorted(part.split(of_trait), key=lambda named: not is_training(named[0])):
            for group_name, rows in {None: of_part, **dict(group.split(of_part))}.items():
                cells[trait_name, part_name, group_name] = dict(repeat.split(rows))
            if len(cells) > 2 * MOST_CELLS:
                raise InputError(
                    naming("{trait}, {split} and {by} together give more than ") + f"{2 * MOST_CELLS:,} groups."
                )
    return cells
