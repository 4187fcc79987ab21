"""Facts and choices that some metrics need besides the rows."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

from metrics.errors import InputError

_OPEN_UNIT = (lambda value: 0 < value < 1, "above 0 and below 1")
_UP_TO_ONE = (lambda value: 0 < value <= 1, "above 0 and at most 1")
_FINITE = (math.isfinite, "a finite number")
_ALLOWED: dict[str, tuple[Callable[[Any], bool], str]] = {
    "threshold": _FINITE,
    "outcome_cut": _FINITE,
    "rule": (lambda value: value in ("ge", "gt"), "'ge' or 'gt'"),
    "prevalence": _OPEN_UNIT,
    "heritability": _UP_TO_ONE,
    "heritability_scale": (lambda value: value in ("liability", "observed"), "'liability' or 'observed'"),
    "top": _UP_TO_ONE,
    "parameters": (lambda value: value >= 0 and float(value).is_integer(), "a whole number of 0 or more"),
    "genetic_variance": (lambda value: 0 < value < math.inf, "above 0"),
    "min_sensitivity": _OPEN_UNIT,
    "min_specificity": _OPEN_UNIT,
}


@dataclass(frozen=True)
class Given:
    threshold: float | None = None
    rule: str = "ge"
    outcome_cut: float | None = None
    prevalence: float | None = None
    heritability: float | None = None
    heritability_scale: str = "liability"
    top: float | None = None
    lower_is_better: bool = False
    across_groups: bool = False
    parameters: int | None = None
    genetic_variance: float | None = None
    min_sensitivity: float | None = None
    min_specificity: float | None = None

    def __post_init__(self) -> None:
        for name, (is_allowed, expected) in _ALLOWED.items():
            value = getattr(self, name)
            if value is not None and not is_allowed(value):
                raise InputError(f"The {name.replace('_', ' ')} must be {expected}, not {value}.")

    @property
    def offers(self) -> frozenset[str]:
        return frozenset(name for name in NAMES if getattr(self, name) is not None)


NAMES = frozenset(each.name for each in fields(Given))
