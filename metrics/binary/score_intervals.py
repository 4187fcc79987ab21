"""Score intervals for two rates. Unlike the delta method's, they hold where a cell is empty or nearly so.

No library that we depend on has them. Sizes need not be whole, so effective sizes can stand in for counts.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

from scipy import special

_FURTHEST_LOG = 60.0


def _crossing(score: Callable[[float], float], inside: float, outside: float, critical: float) -> float:
    """Where the size of a score reaches the critical value. Bisection never asks for the ends, where it is 0/0."""
    for _ in range(70):
        middle = (inside + outside) / 2
        if abs(score(middle)) <= critical:
            inside = middle
        else:
            outside = middle
    return inside


def _standardised(gap: float, variance: float) -> float:
    if variance > 0:
        return gap / math.sqrt(variance)
    return math.inf if abs(gap) > 1e-12 else 0.0


def _ratio_limits(score: Callable[[float], float], top: float, bottom: float, critical: float) -> tuple[float, float]:
    centre = math.log(top / bottom) if top and bottom else math.copysign(_FURTHEST_LOG, top - bottom)

    def limit(end: float) -> float:
        return math.exp(_crossing(lambda log: score(math.exp(log)), centre, end, critical))

    return limit(-_FURTHEST_LOG) if top else 0.0, limit(_FURTHEST_LOG) if bottom else math.inf


def _larger_root(a: float, b: float, c: float) -> float:
    root = math.sqrt(max(b * b - 4 * a * c, 0.0))
    return (root - b) / (2 * a) if b <= 0 else -2 * c / (root + b)


def ratio_of_rates(top: float, top_size: float, bottom: float, bottom_size: float, z: float) -> tuple[float, float]:
    """For independent samples (Koopman 1984, Biometrics 40:513)."""

    def score(ratio: float) -> float:
        hits = top * top_size + bottom * bottom_size
        linear = ratio * (top_size + bottom * bottom_size) + top * top_size + bottom_size
        root = math.sqrt(max(linear * linear - 4 * ratio * (top_size + bottom_size) * hits, 0.0))
        lower = 2 * hits / (linear + root)
        upper = ratio * lower
        variance = upper * (1 - upper) / top_size + ratio * ratio * lower * (1 - lower) / bottom_size
        return _standardised(top - ratio * bottom, variance)

    return _ratio_limits(score, top, bottom, z)


@dataclass(frozen=True)
class PairedRates:
    """The shares of `size` individuals that both of two tests count, only the first, and only the second."""

    both: float
    only_first: float
    only_second: float
    size: float

    def mcnemar(self, freedom: float = math.inf) -> float | None:
        """The two-sided p-value, without continuity correction."""
        if not (discordant := self.only_first + self.only_second):
            return None
        score = (self.only_first - self.only_second) * math.sqrt(self.size / discordant)
        return float(2 * special.stdtr(freedom, -abs(score)))

    def difference_limits(self, z: float) -> tuple[float, float]:
        """Tango 1998, Statistics in Medicine 17:891."""
        first, second = self.only_first, self.only_second

        def score(gap: float) -> float:
            fitted = _larger_root(2, (2 - first + second) * gap - first - second, -second * gap * (1 - gap))
            return _standardised(first - second - gap, (2 * fitted + gap * (1 - gap)) / self.size)

        return _crossing(score, first - second, -1, z), _crossing(score, first - second, 1, z)

    def ratio_limits(self, z: float) -> tuple[float, float]:
        """Tang, Tang and Chan 2003, Statistics in Medicine 22:1217."""

        def score(ratio: float, first: float = self.only_first, second: float = self.only_second) -> float:
            if ratio < 1:
                # The same score with the tests exchanged, which subtracts no nearly equal numbers.
                return -score(1 / ratio, second, first)
            either = self.both + first + second
            linear = (self.both + second) * ratio * ratio - (self.both + first + 2 * second)
            fitted = _larger_root(1 + ratio, linear, second * (1 - ratio) * either)
            variance = ((1 + ratio) * fitted + either * (ratio - 1)) / self.size
            return _standardised(self.both + first - ratio * (self.both + second), variance)

        return _ratio_limits(score, self.both + self.only_first, self.both + self.only_second, z)
