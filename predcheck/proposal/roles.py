"""Which columns are IDs, a split, traits, repeats or groups."""

from typing import Any

from predcheck.proposal.clues import ID, ROLES, Clues
from predcheck.samples.strata import training_parts
from predcheck.tables import Table


def likely_roles(table: Table, columns: list[Clues]) -> dict[str, Any]:
    roles: dict[str, Any] = {}
    for role, pattern in ROLES.items():
        for column in columns:
            fits = role != "split" or len(training_parts(column.labels.names)) == 1
            if column.is_named(pattern) and 1 < column.distinct <= min(200, len(table) / 4) and fits:
                roles.setdefault(role, (column.name,) if role == "by" else column.name)
    ids = sorted((c for c in columns if c.is_id), key=lambda column: (not column.is_named(ID), -column.distinct))
    if ids and ids[0].distinct > min(20, len(table) / 2):
        roles["id"] = ids[0].name
    return roles
