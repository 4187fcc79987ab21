"""Which rows belong to each trait, part, group and repeat."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from metrics import InputError, Ints, rows_of_groups
from predcheck.tables import Labels
from predcheck.text.messages import Message, Named, naming

MOST_CELLS = 5000
_TRAINING = re.compile(r"train|(?<![a-z])dev(?![a-z])|develop|deriv|discover|learn|reference|^trn?$|^fit|^in.?sample")
_TEST = re.compile(r"test|valid|^val$|hold.?out|held|replicat|(?<![a-z])(not|non|un)[ _-]?(train|seen)|out.?of")


def training_parts(labels: Sequence[str]) -> list[str]:
    """Those whose names show that they trained the model. Of two parts, so does the other's being named as the test."""
    others = [label for label in labels if not _TEST.search(label.casefold())]
    if len(labels) == 2 and len(others) == 1:
        return others
    named = [label for label in others if _TRAINING.search(label.casefold())]
    # Beside a part called train, one called dev is for tuning.
    return sorted(named, key=lambda label: "train" not in label.casefold())


class Factor:
    """One column's labels on the rows used, or those of several crossed. The level of no label has no name."""

    def __init__(self, columns: Sequence[Labels], used: Ints, option: str) -> None:
        self.codes: Ints = np.broadcast_to(0, len(used))
        levels: list[tuple[str | None, ...]] = [()]
        for labels in columns:
            names, size = (*labels.names, None), len(labels.names) + 1
            crossed = self.codes * size + labels.codes[used] % size
            if size <= MOST_CELLS + 1:
                is_present = np.bincount(crossed) > 0
                present = np.flatnonzero(is_present)
            if size > MOST_CELLS + 1 or len(present) > MOST_CELLS:
                raise InputError(
                    Message(Named(option))
                    + f" gives more than {MOST_CELLS:,} groups. Choose a column with fewer values."
                )
            self.codes = (np.cumsum(is_present) - 1)[crossed]
            levels = [(*levels[code // size], names[code % size]) for code in present]
        complete = [level for level in levels if level and None not in level]
        spell = str if len({" / ".join(map(str, level)) for level in complete}) == len(complete) else repr
        named = {level: " / ".join(map(spell, level)) for level in complete}
        self.names: list[str | None] = list(dict.fromkeys(map(named.get, levels)))
        if len(self.names) < len(levels):
            positions = {name: position for position, name in enumerate(self.names)}
            self.codes = np.array([positions[named.get(level)] for level in levels])[self.codes]

    def split(self, rows: Ints) -> Iterator[tuple[str | None, Ints]]:
        if len(self.names) == 1:
            yield self.names[0], rows
            return
        for name, members in zip(self.names, rows_of_groups(self.codes[rows], len(self.names)), strict=True):
            if len(members):
                yield name, rows[members]


Cell = tuple[str | None, str | None, str | None]
"""Trait, part and group; the group is None for all of them together."""


def partition(
    trait: Factor, part: Factor, group: Factor, repeat: Factor, training: Sequence[str | None]
) -> dict[Cell, dict[str | None, Ints]]:
    """For each cell, the rows of each repeat."""
    cells: dict[Cell, dict[str | None, Ints]] = {}
    for trait_name, of_trait in trait.split(np.arange(len(trait.codes))):
        for part_name, of_part in sorted(part.split(of_trait), key=lambda named: named[0] not in training):
            groups = [(name, rows) for name, rows in group.split(of_part) if name]
            for group_name, rows in [(None, of_part), *groups]:
                cells[trait_name, part_name, group_name] = dict(repeat.split(rows))
            if len(cells) > 2 * MOST_CELLS:
                raise InputError(
                    naming("{trait}, {split} and {by} together give more than ") + f"{2 * MOST_CELLS:,} groups."
                )
    return cells
