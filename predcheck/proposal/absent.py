"""Choices that no longer stand, once the user has changed how a table is read."""

from typing import Any

from predcheck.options.settings import PER_MODEL, Settings
from predcheck.tables import Table


def without_absent_columns(settings: Settings, table: Table) -> dict[str, Any]:
    def is_there(name: str) -> bool:
        return table.has(name) or all(table.has(part) for part in name.split(","))

    changes: dict[str, Any] = {}
    for option, value in settings.changed():
        if option.is_column and not all(map(is_there, value if option.repeats else [value])):
            changes[option.name] = tuple(filter(is_there, value)) if option.repeats else None
    if "prediction" in changes:
        kept = settings.for_predictions(changes["prediction"])
        changes |= {name: getattr(kept, name) for name in (*PER_MODEL, "by_trait")}
    return changes
