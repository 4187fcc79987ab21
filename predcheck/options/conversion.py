"""Settings from values of any likely type, and the checks that need no data."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from metrics import NAMES, Given, InputError
from metrics.binary import Goal
from metrics.catalogue import check_level
from predcheck.options.settings import AUTOMATIC, OPTIONS, PER_MODEL, Option, Settings

MOST_RESAMPLES = 100_000
_JOINED_BY_COMMAS = ("outcome", "prediction", "classes", "liability_thresholds")


def _is_many(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _one(option: Option, value: Any) -> Any:
    if option.name in PER_MODEL and (value is None or value == AUTOMATIC):
        return None
    if option.name in _JOINED_BY_COMMAS and _is_many(value):
        value = ",".join(map(str, value))
    try:
        converted = option.type(value)
    except (TypeError, ValueError, OverflowError):
        converted = None
    inexact = option.type in (int, bool) and converted != value and str(converted) != value
    if converted is None or inexact or _is_many(value) or (option.type is float and not math.isfinite(converted)):
        wanted = {int: "a whole number", float: "a number", bool: "true or false", str: "one value"}[option.type]
        raise InputError(f"{option.flag} must be {wanted}, not {value!r}.")
    if option.choices and converted not in option.choices:
        raise InputError(f"{option.flag} must be one of {', '.join(option.choices)}, not {value!r}.")
    return converted


def with_options(settings: Settings, options: Mapping[str, Any]) -> Settings:
    """Apply options as a person writes them: one value where a list is possible, a number for a label."""
    changes = {}
    for name, value in options.items():
        if name not in OPTIONS:
            near = "".join(f" Did you mean '{match}'?" for match in get_close_matches(name, OPTIONS, 1))
            raise InputError(f"There is no option '{name}'.{near}")
        option = OPTIONS[name]
        if isinstance(value, Mapping):
            value = [f"{column}={wanted}" for column, wanted in value.items()]
        if value is None:
            changes[name] = option.default
        elif option.repeats:
            changes[name] = tuple(_one(option, each) for each in (value if _is_many(value) else [value]))
        else:
            changes[name] = _one(option, value)
    return replace(settings, **changes)


def given_for(settings: Settings, model: int) -> Given:
    try:
        return Given(
            **{
                name: settings.for_model(name, model) if name in PER_MODEL else getattr(settings, name)
                for name in NAMES
            }
        )
    except InputError as refusal:
        raise InputError(str(refusal)) from None


def check(settings: Settings) -> None:
    models = len(settings.prediction)
    if not models:
        raise InputError("Name the column of predictions with --prediction.")
    for name in PER_MODEL:
        if len(getattr(settings, name)) not in (0, 1, models):
            raise InputError(f"Give one {OPTIONS[name].flag} for all predictions, or one for each of the {models}.")
    if any(horizon is not None and horizon <= 0 for horizon in settings.horizon):
        raise InputError("--horizon must be a time above 0.")
    if not 0 <= settings.resamples <= MOST_RESAMPLES:
        raise InputError(f"--resamples must be from 0 to {MOST_RESAMPLES:,}.")
    if settings.seed < 0:
        raise InputError("--seed must be 0 or more.")
    if min(settings.auc_width, settings.oe_width, settings.slope_width) <= 0 or settings.auc_width >= 1:
        raise InputError("--auc-width must be between 0 and 1, and --oe-width and --slope-width above 0.")
    if settings.cut:
        Goal.parse(settings.cut)
        if any(threshold is not None for threshold in settings.threshold):
            raise InputError("Give either --threshold or --cut, which chooses one, but not both.")
    check_level(settings.level)
    for model in range(models):
        given_for(settings, model)
