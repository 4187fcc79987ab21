"""A value that knows how each row's weight moves it.

Arithmetic on such values applies the chain rule, so a formula written once yields the estimate and its influence
function. Per-row arrays are touched only when an interval is asked for.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from metrics.arrays import Floats

if TYPE_CHECKING:
    from metrics.intervals.design import Design

Gradient: TypeAlias = Floats | float | Callable[[], Floats]


class Source:
    """The derivative of one basic quantity with respect to the weight of each row of a design."""

    __slots__ = ("design", "gradient")

    def __init__(self, design: "Design", gradient: Gradient) -> None:
        self.design, self.gradient = design, gradient


class Linear:
    __slots__ = ("terms", "value")
    __array_ufunc__ = None  # Makes NumPy's scalars hand arithmetic over to this class.

    def __init__(self, value: Any, terms: dict[Source, Any]) -> None:
        self.value, self.terms = np.float64(value), terms

    @property
    def design(self) -> "Design":
        """The rows as they were sampled, before any weighting for censoring."""
        return next(iter(self.terms)).design.sampled

    def gradient(self) -> Floats:
        """The derivative with respect to each sampled row's weight."""
        by_design: dict[Design, Any] = {}
        for source, factor in self.terms.items():
            term = factor * (source.gradient() if callable(source.gradient) else source.gradient)
            if source.design in by_design:
                by_design[source.design] += term
            else:
                by_design[source.design] = term
        first, *others = (design.to_sampled(gradient) for design, gradient in by_design.items())
        return sum(others, first)

    def chain(self, value: Any, slope: Any) -> "Linear":
        """A function of this value, given the function's value and derivative here."""
        return Linear(value, {source: factor * slope for source, factor in self.terms.items()})

    def _combined(self, other: "Linear", value: Any, slope: Any, other_slope: Any) -> "Linear":
        terms = {source: factor * slope for source, factor in self.terms.items()}
        for source, factor in other.terms.items():
            terms[source] = terms.get(source, 0.0) + factor * other_slope
        return Linear(value, terms)

    def __add__(self, other: "Linear | float") -> "Linear":
        if isinstance(other, Linear):
            return self._combined(other, self.value + other.value, 1.0, 1.0)
        return Linear(self.value + other, self.terms)

    def __mul__(self, other: "Linear | float") -> "Linear":
        if isinstance(other, Linear):
            return self._combined(other, self.value * other.value, other.value, self.value)
        return self.chain(self.value * other, other)

    def __truediv__(self, other: "Linear | float") -> "Linear":
        if isinstance(other, Linear):
            ratio = self.value / other.value
            return self._combined(other, ratio, 1 / other.value, -ratio / other.value)
        return self.chain(self.value / other, 1 / np.float64(other))

    def __rtruediv__(self, other: float) -> "Linear":
        return self.chain(other / self.value, -other / self.value**2)

    def __neg__(self) -> "Linear":
        return self.chain(-self.value, -1.0)

    def __sub__(self, other: "Linear | float") -> "Linear":
        return self + -other

    def __rsub__(self, other: float) -> "Linear":
        return -self + other

    def __pow__(self, power: float) -> "Linear":
        return self.chain(self.value**power, power * self.value ** (power - 1))

    __radd__ = __add__
    __rmul__ = __mul__

    def exp(self) -> "Linear":
        return self.chain(np.exp(self.value), np.exp(self.value))

    def within(self, low: float, high: float) -> "Linear":
        """Undo rounding that carried the value a hair past a bound that holds mathematically."""
        return Linear(min(max(self.value, low), high), self.terms)
