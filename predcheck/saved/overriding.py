"""Saved settings in a command or a call, where options beside them override them and answer what does not fit."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from metrics import InputError
from predcheck.fitting import SHARED_OPTIONS
from predcheck.fitting.procedure import fit_data
from predcheck.options.conversion import with_options
from predcheck.options.declaration import AUTOMATIC, Stage
from predcheck.options.recipe import Plan
from predcheck.options.settings import OPTIONS, PER_MODEL, Settings
from predcheck.options.settings_file import Saved
from predcheck.samples.sources import Data
from predcheck.saved import refitting
from predcheck.saved.answering import replacements, with_models_renamed, without_second_file
from predcheck.saved.gaps import SECOND_LAYOUT, Gap, Lack, find_gaps
from predcheck.text.messages import Message, Named, naming
from predcheck.text.wording import quoted

OF_THE_MODEL = ("predictors", "categories")
_REMOVABLE = {name for name, option in OPTIONS.items() if option.is_column or option.stage is Stage.READING}
_NEEDED = {"outcome", "prediction", "time", "predictors"}


def _cleared(options: Mapping[str, Any]) -> dict[str, Any]:
    """A command has only a word for what Python writes as None."""
    removable = _REMOVABLE - {"missing", "keep"} | {"categories"}
    return {
        name: None
        if name in removable and isinstance(value, str | list) and value in (AUTOMATIC, [AUTOMATIC])
        else value
        for name, value in options.items()
    }


def _overridden(settings: Settings, options: Mapping[str, Any]) -> Settings:
    if options.get("threshold") is not None or options.get("cut") is not None:
        settings = with_options(settings, dict.fromkeys(("threshold", "cut", "threshold_explored")))
    if "on" in options and options["on"] is None:
        settings = replace(settings, on=(), id=without_second_file(settings).id)
    if "split" in options and options["split"] is None:
        settings = replace(settings, train=None)
    if "prediction" in options:
        names = with_options(Settings(), {"prediction": options["prediction"]}).prediction
        shared = {name: getattr(settings, name) for name in PER_MODEL if len(getattr(settings, name)) == 1}
        moved = with_models_renamed(settings, replacements(settings.prediction, names)).for_predictions(names)
        settings = replace(moved, **shared)
    return with_options(settings, options)


def _remedy(gap: Gap) -> Message:
    if gap.lack is Lack.SECOND_FILE:
        return naming("Give it with {join}, or {on} to do without.", on=AUTOMATIC)
    if gap.lack is Lack.LIST:
        return naming("Give it with {only}, or the word ") + f"{AUTOMATIC} there to do without."
    give = Message("Give ", *[part for name in gap.options for part in (" and ", Named(name))][1:], " anew")
    if _NEEDED.intersection(gap.options):
        return give + "."
    return give + ", or " + Message(Named(gap.options[0], AUTOMATIC)) + " to do without."


def _refuse(gaps: list[Gap], options: Mapping[str, Any]) -> None:
    """A fault in an option that was given beside the settings is refused later, as it is without them."""
    unanswered = (replace(gap, options=tuple(name for name in gap.options if name not in options)) for gap in gaps)
    if gaps := [gap for gap in unanswered if gap.options]:
        message = Message(*(gap.sentence + " " + _remedy(gap) + " " for gap in gaps))
        there = f"The data have {quoted(gaps[0].choices, 20)}." if gaps[0].choices else "Nothing was computed."
        raise InputError(message + there)


def _overridden_plan(plan: Plan, options: Mapping[str, Any]) -> Plan:
    written = plan.as_written()
    if "split" in options:
        written |= dict.fromkeys(("holdout", "folds", "train"))
    written |= {name: options[name] for name in (*OF_THE_MODEL, "train") if name in options}
    shared = {name: value for name, value in options.items() if name in SHARED_OPTIONS}
    return Plan(_overridden(plan.settings, shared), Plan.of(written).recipe)


def _refitted(saved: Saved, data: Data, options: dict[str, Any]) -> tuple[Saved, Data, dict[str, Any], bool]:
    """Also the options that the fit has not taken, and whether the data are those that it was saved with."""
    assert saved.fit
    later = ("on", *SECOND_LAYOUT) if refitting.is_joined_afterwards(saved) else ()
    taken = {*SHARED_OPTIONS, *OF_THE_MODEL, "train"}.difference(later).intersection(options)
    plan = _overridden_plan(saved.fit.plan, {name: options[name] for name in taken})
    files = refitting.files_to_fit(saved, data)
    _refuse(find_gaps(files, plan.settings, saved.fit.files, plan.recipe), options)
    is_same = files.digest(plan.settings) == saved.fit.digest
    as_fitted = {name: getattr(saved.fit.evaluated, name) for name in taken if name in OPTIONS}
    saved = replace(saved, settings=replace(saved.settings, **as_fitted))
    left = {name: value for name, value in options.items() if name not in taken}
    return *refitting.after_fitting(saved, data, fit_data(files, plan)), left, is_same


def _is_to_be_fitted(saved: Saved, data: Data, options: Mapping[str, Any]) -> bool:
    given = with_options(saved.settings, {name: value for name, value in options.items() if name in _REMOVABLE})
    if (
        saved.fit
        and options.get("prediction") is not None
        and all(refitting.columns_held(data, given, given.prediction))
    ):
        return False
    return refitting.needs_fitting(replace(saved, settings=given), data)


def apply_saved(saved: Saved, data: Data, options: Mapping[str, Any]) -> tuple[Data, Settings, list[str]]:
    """The data to evaluate, the settings for them, and what the user must be told."""
    options, notes, is_same = _cleared(options), [], None
    if _is_to_be_fitted(saved, data, options):
        saved, data, options, is_same = _refitted(saved, data, options)
        notes.append(refitting.REFITTED)
    elif given := [name for name in OF_THE_MODEL if name in options]:
        raise InputError(Message(Named(given[0]), " changes a saved fit, but there is nothing to fit here."))
    elif saved.fit:
        is_same = True
        notes.append(refitting.NOT_REFITTED)
    elif saved.draft:
        notes.append("The settings also hold a draft of a model, which only the dashboard opens.")
    settings = _overridden(saved.settings, options)
    _refuse(find_gaps(data, settings, saved.files), options)
    if is_same is None:
        is_same = data.digest(settings) == saved.digest
    if not is_same:
        notes.insert(0, f"{refitting.OTHER_DATA} All of them were applied.")
    return data, settings, notes
