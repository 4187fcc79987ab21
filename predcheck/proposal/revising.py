"""Settings after a change in how the data are read: the user's choices stand, and proposals follow them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from predcheck.options.conversion import with_options
from predcheck.options.declaration import KINDS, Stage
from predcheck.options.settings import OPTIONS, PER_MODEL, Settings
from predcheck.options.settings_file import without_absent_columns
from predcheck.proposal import propose
from predcheck.proposal.clues import ROLES
from predcheck.tables import Table
from predcheck.tables.names import name_key

_PREDICTED = ("prediction", "whole")
_FOLLOWS_OUTCOME = ("kind", "event", "censored", "competing", "time", "entry", *_PREDICTED)
_FOLLOWS_TABLE = ("outcome", "id", "cluster", "split", "trait", "repeat", "by", *_FOLLOWS_OUTCOME)


def _reset(settings: Settings, names: Any) -> Settings:
    return with_options(settings, dict.fromkeys(names))


def _with_models(settings: Settings, old: Settings) -> Settings:
    """Each model keeps its own scale, horizon and threshold, and a new one has none."""
    if settings.prediction == old.prediction:
        return settings
    moved = old.for_predictions(settings.prediction)
    return replace(settings, **{name: getattr(moved, name) for name in (*PER_MODEL, "by_trait")})


def trait_in_view(settings: Settings) -> tuple[Any, ...]:
    """What says which trait the options of a trait are about."""
    filters = [text for text in settings.where if ROLES["trait"].search(name_key(text.partition("=")[0]))]
    return settings.outcome, settings.trait, *sorted(filters)


def with_trait_options(settings: Settings, source: Settings) -> Settings:
    source = source.for_predictions(settings.prediction)
    names = [name for name, option in OPTIONS.items() if option.per_trait]
    return replace(settings, **{name: getattr(source, name) for name in (*names, "by_trait")})


OF_THE_OUTCOME = ("kind", "prediction", *(name for name, o in OPTIONS.items() if o.per_trait or o.kinds != KINDS))


def as_before(settings: Settings, earlier: Settings, table: Table) -> Settings:
    """With all that was chosen for this outcome when it was last in use."""
    restored = replace(settings, **{name: getattr(earlier, name) for name in (*OF_THE_OUTCOME, "by_trait")})
    return replace(restored, **without_absent_columns(restored, table))


def revised(
    old: Settings, changes: dict[str, Any], chosen: set[str], table_for: Callable[[Settings], Table | None]
) -> Settings:
    """`chosen` names the settings that the user has set, and is kept up to date."""
    new = _with_models(replace(old, **changes), old)
    if new.outcome != old.outcome or new.kind != old.kind:
        chosen.difference_update(["kind", "event", "censored", "competing"])
        if "categorical" in (old.kind, new.kind):
            chosen.discard("prediction")
        new = _reset(new, ("scale", "classes"))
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
    if new.split != old.split and "train" not in changes:
        new = replace(new, train=None)
    return _reset(new, (name for name, option in OPTIONS.items() if (new.kind or "binary") not in option.kinds))


def _proposed_again(table: Table, settings: Settings, stale: set[str], chosen: set[str], roles: bool) -> Settings:
    kept = {name: getattr(settings, name) for name in chosen.intersection(_FOLLOWS_TABLE)}
    blank = _with_models(_reset(settings, stale), settings)
    proposed = _with_models(replace(propose(table, blank, roles), **kept), settings)
    # Once more, for the scales and horizons of any new models.
    return replace(propose(table, proposed, roles=False), **kept)
