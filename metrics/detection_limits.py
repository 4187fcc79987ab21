"""Values that are known only to lie below or above a limit."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from metrics.arrays import Floats, Ints

BELOW, AT_MOST, MEASURED, AT_LEAST, ABOVE = range(-2, 3)
"""The sign before a number: <, ≤, none, ≥ and >."""
_SIGNS = {BELOW: "<", AT_MOST: "≤", AT_LEAST: "≥", ABOVE: ">"}


@dataclass(frozen=True)
class Limit:
    sign: int
    value: float

    @property
    def tie(self) -> float:
        """The number that stands for the whole range: of all that lie in it, the nearest to the limit."""
        if self.sign in (AT_MOST, AT_LEAST):
            return self.value
        return float(np.nextafter(self.value, self.sign * np.inf))

    @property
    def label(self) -> str:
        return _SIGNS[self.sign] + repr(self.value).removesuffix(".0")


@dataclass(frozen=True)
class Limits:
    """All values beyond the highest lower limit tie, since their order is unknown; likewise at the top."""

    lower: Limit | None = None
    upper: Limit | None = None

    @classmethod
    def of(cls, values: Floats, signs: Ints) -> "Limits":
        def innermost(sign: int) -> Limit:
            own = values[signs == sign]
            return Limit(sign, float(own.max() if sign < 0 else own.min()))

        found = [innermost(sign) for sign in _SIGNS if (signs == sign).any()]
        return cls(
            max((each for each in found if each.sign < 0), key=lambda each: each.tie, default=None),
            min((each for each in found if each.sign > 0), key=lambda each: each.tie, default=None),
        )

    @property
    def ends(self) -> list[Limit]:
        return [each for each in (self.lower, self.upper) if each]

    @property
    def ties(self) -> tuple[float, float]:
        return self.lower.tie if self.lower else -np.inf, self.upper.tie if self.upper else np.inf

    def tied(self, values: Floats, signs: Ints) -> Floats:
        bottom, top = self.ties
        return np.where(signs < 0, bottom, np.where(signs > 0, top, np.clip(values, bottom, top)))

    def are_outside(self, cuts: Any, equal_goes_up: bool) -> Any:
        """Whether cuts leave each tied range whole, given the side on which a value equal to the cut falls."""
        bottom, top = self.ties
        return (bottom < cuts) & (cuts <= top) if equal_goes_up else (bottom <= cuts) & (cuts < top)
