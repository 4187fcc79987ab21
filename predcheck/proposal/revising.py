"""Settings after a change in how the data are read: the user's choices stand, and proposals follow them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from predcheck.options.conversion import with_options
from predcheck.options.declaration import Stage
from predcheck.options.settings import OPTIONS, PER_MODEL, Settings, per_model
from predcheck.options.settings_file import without_absent_columns
from predcheck.proposal import propose
from predcheck.tables import Table

_PREDICTED = ("prediction", "whole")
_FOLLOWS_OUTCOME = ("kind", "event", "censored", "time", "entry", *_PREDICTED)
_FOLLOWS_TABLE = ("outcome", "id", "cluster", "split", "trait", "repeat", "by", *_FOLLOWS_OUTCOME)
_THRESHOLD = ("threshold", "cut", "threshold_explored")


def _reset(settings: Settings, names: Any) -> Settings:
    return with_options(settings, dict.fromkeys(names))


def _with_models(settings: Settings, old: Settings) -> Settings:
    """Each model keeps its own scale, horizon and threshold, and a new one has none."""
    if settings.prediction == old.prediction:
        return settings
    known = {name: {m: old.for_model(name, index) for index, m in enumerate(old.prediction)} for name in PER_MODEL}
    return with_options(
        settings, {name: per_model([known[name].get(m) for m in settings.prediction]) for name in known}
    )


def revised(
    old: Settings, changes: dict[str, Any], chosen: set[str], table_for: Callable[[Settings], Table | None]
) -> Settings:
    """`chosen` names the settings that the user has set, and is kept up to date."""
    new = _with_models(replace(old, **changes), old)
    if new.outcome != old.outcome or new.kind != old.kind:
        chosen.difference_update(["kind", "event", "censored"])
        if "categorical" in (old.kind, new.kind):
            chosen.discard("prediction")
        new = _reset(new, ("scale", "classes", "outcome_cut"))
    chosen.update(changes)
    table = table_for(new)
    if table is None:
        return new
    absent = without_absent_columns(new, table)
    chosen.difference_update(absent)
    new_table = any(OPTIONS[name].stage is Stage.READING for name in changes)
    again = _FOLLOWS_TABLE if new_table else _FOLLOWS_OUTCOME if changes.keys() & {"outcome", "kind"} else ()
    new = replace(new, **absent)
    if again or changes.keys() & {"prediction", "time", "entry"}:
        new = _proposed_again(table, new, set(again) - chosen, chosen, roles=new_table)
    if clash := {new.outcome, new.whole} & set(new.prediction) if "prediction" not in changes else None:
        new = _with_models(replace(new, prediction=tuple(name for name in new.prediction if name not in clash)), new)
    new = replace(new, kind="continuous") if new.whole and new.kind is None else new
    if "scale" in changes or (new.outcome, new.kind, new.event) != (old.outcome, old.kind, old.event):
        new = _reset(new, _THRESHOLD)
    return _reset(new, (name for name, option in OPTIONS.items() if (new.kind or "binary") not in option.kinds))


def _proposed_again(table: Table, settings: Settings, stale: set[str], chosen: set[str], roles: bool) -> Settings:
    kept = {name: getattr(settings, name) for name in chosen.intersection(_FOLLOWS_TABLE)}
    blank = _with_models(_reset(settings, stale), settings)
    proposed = _with_models(replace(propose(table, blank, roles), **kept), settings)
    # Once more, for the scales and horizons of any new models.
    return replace(propose(table, proposed, roles=False), **kept)
