"""Refusals of joins that would put one individual's outcome beside another's prediction."""

from collections.abc import Sequence

import numpy as np

from metrics import InputError
from predcheck.tables import keys
from predcheck.tables.account import list_ids
from predcheck.tables.keys import KeyColumn, Link, Pair
from predcheck.tables.matching import Match
from predcheck.tables.table import Table
from predcheck.text.messages import Message, Named, naming
from predcheck.text.wording import count, quote, quoted


def _giving(key: Sequence[str]) -> Message:
    return Message(*[part for value in key for part in (" and ", Named("on", value))][1:])


def _refuse_other_ids(
    first: Table, second: Table, rows: tuple[np.ndarray, np.ndarray], how: str, slips: float = 0
) -> None:
    """`rows` are those of each file that would be put side by side, and `slips` the share that may disagree."""
    links = keys.links_between(first, second)
    real = keys.best_real_id(links)
    if real is None or (slips and not real.overlaps):
        return
    key = keys.completed_key(real, links)
    for link in key:
        if (differs := link.differs_in(rows)).mean() > slips:
            pair = [int(each[np.argmax(differs)]) for each in rows]
            here, there = (
                quote(side.ids.names[int(side.ids.codes[row])].as_py())
                for side, row in zip((link.first, link.second), pair, strict=True)
            )
            raise InputError(
                f"{first.name} and {second.name} cannot be joined {how}, because their IDs disagree: "
                f"{first.name_rows(pair[:1])} of the first has {here} in {quote(link.first.name)}, where the other "
                f"has {there}. Give " + _giving(keys.written([each.pair for each in key])) + "."
            )


def check_row_by_row(first: Table, second: Table) -> None:
    _refuse_renumbered_rows(first, second)
    if len(first) != len(second):
        proposed = keys.propose_join_columns(first, second)
        raise InputError(
            f"{first.name} has {count(len(first), 'row')} and {second.name} has {count(len(second), 'row')}, so "
            "they cannot be joined row by row. Name their ID columns with "
            + (_giving(proposed) or naming("{on}"))
            + "."
        )
    rows = np.arange(len(first))
    _refuse_other_ids(first, second, (rows, rows), "row by row")


def _renumbered(table: Table) -> InputError:
    cause = f"Column 'level' of {table.name} holds the numbers that RENUMF90 gave the animals, not their IDs. "
    if table.has("original_id"):
        return InputError(cause + naming("Name 'original_id' in {on}."))
    return InputError(
        cause
        + "Use the solutions with the original IDs (OPTION origID). If the other file holds the same numbers, "
        + naming("call its column 'level' too, and name it in {on}.")
    )


def _refuse_renumbered_rows(first: Table, second: Table) -> None:
    """Solutions are in the order of their new numbers, which is not that of a file with real IDs."""
    for solutions, other in ((first, second), (second, first)):
        is_bare = solutions.has("level") and keys.is_renumbered(solutions, "level") and not solutions.has("original_id")
        if is_bare and not other.has("level") and any(map(keys.is_named_as_id, other.columns)):
            raise _renumbered(solutions)


def check_key(first: Table, second: Table, key: Sequence[Pair], match: Match) -> None:
    for pair in key:
        if keys.mixes_numberings(first, second, pair):
            raise _renumbered(first if keys.is_renumbered(first, pair[0]) else second)
    here, there = (quoted(names) for names in zip(*key, strict=True))
    if not (match.partner >= 0).any():
        first_ids, second_ids = (list_ids(ids, ids.rows > 0) or "no IDs" for ids in (match.first, match.second))
        raise InputError(
            f"No ID matches: {first.name} has {first_ids} in {here}, and {second.name} has {second_ids} in {there}. "
            + naming("Check {on}.")
        )
    if (repeated := (match.first.rows > 1) & (match.partner_rows > 1)).any():
        example = int(np.argmax(repeated))
        proposed = keys.propose_join_columns(first, second)
        raise InputError(
            f"IDs in {here} are repeated in both files, so their rows cannot be paired: "
            f"{list_ids(match.first, repeated)}. The first is in {first.name_rows(match.first.codes == example)} "
            f"of {first.name} and {second.name_rows(match.second.codes == match.partner[example])} of "
            f"{second.name}. "
            + naming("Pick one trait or effect with {where}, or add a column that tells the rows apart: ")
            + (_giving(proposed) if len(proposed) > len(key) else naming("{on}"))
            + "."
        )
    link = Link(KeyColumn(first, key[0][0]), KeyColumn(second, key[0][1]))
    if len(key) == 1 and link.counts_rows:
        # Running numbers that are called IDs may be the true ones, beside names that are spelled in two ways.
        slips = 0.5 if link.is_one_id_by_name else 0
        _refuse_other_ids(first, second, match.row_pairs(), f"on the row numbers in {here}", slips)
