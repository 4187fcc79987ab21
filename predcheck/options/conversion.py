"""Settings from values of any likely type, and the checks that need no data."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from metrics import InputError
from metrics.binary import Goal
from predcheck.options.declaration import Option
from predcheck.options.settings import AUTOMATIC, OPTIONS, Settings
from predcheck.text.messages import Message, Named, Share, naming

_JOINED_BY_COMMAS = ("outcome", "prediction", "classes", "liability_thresholds")


def _is_many(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _one(option: Option, value: Any) -> Any:
    if option.per_model and (value is None or value == AUTOMATIC):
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
        raise InputError(Message(Named(option.name), f" must be {wanted}, not {value!r}."))
    if option.choices and converted not in option.choices:
        raise InputError(Message(Named(option.name), f" must be one of {', '.join(option.choices)}, not {value!r}."))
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


def check(settings: Settings) -> None:
    models = len(settings.prediction)
    if not models:
        raise InputError(naming("Name the column of predictions with {prediction}."))
    for option, value in settings.changed():
        if option.per_model and len(value) not in (1, models):
            raise InputError(
                Message("Give one ", Named(option.name), f" for all predictions, or one for each of the {models}.")
            )
        for each in value if option.repeats else [value]:
            if fault := option.fault_in(each):
                raise InputError(Message(Named(option.name), fault))
    if settings.cut:
        _check_cut(settings.cut)
        if any(threshold is not None for threshold in settings.threshold):
            raise InputError(naming("Give either {threshold} or {cut}, which chooses one, but not both."))


def _check_cut(text: str) -> None:
    try:
        Goal.parse(text)
    except InputError as refusal:
        name, _, number = text.partition("=")
        if name in ("sensitivity", "specificity") and re.fullmatch(r"-?\d+(\.\d+)?", number):
            limits = Message(" above ", Share(0), " and at most ", Share(1), ", not ", Share(float(number)), ".")
            raise InputError(naming("{cut} needs a ") + name + limits) from None
        raise InputError(naming("{cut}: ") + refusal.message) from None
