"""A value that knows how each row's weight moves it.

Arithmetic on such values applies the chain rule, so a formula written once yields the estimate and its influence
function. Per-row arrays are touched only when an interval is asked for.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from metrics.arrays import Floats
from metrics.intervals.sampling import Sampling

Gradient: TypeAlias = Floats | float | Callable[[], Floats]


@dataclass(eq=False, slots=True)
class Derivative:
    """Of one basic quantity, with respect to the weight of each row of a design."""

    design: Sampling
    gradient: Gradient


class Linear:
    __slots__ = ("terms", "value")
    __array_ufunc__ = None  # Makes NumPy's scalars hand arithmetic over to this class.

    def __init__(self, value: Any, terms: dict[Derivative, Any]) -> None:
        self.value, self.terms = np.float64(value), terms

    @classmethod
    def of(cls, design: Sampling, value: Any, gradient: Gradient, factor: Any = 1.0) -> "Linear":
        return cls(value, {Derivative(design, gradient): factor})

    @property
    def design(self) -> Sampling:
        """The rows as they were sampled, before any reweighting."""
        return next(iter(self.terms)).design.sampled

    @property
    def is_simple(self) -> bool:
        """Whether it rests on independent individuals of equal weight, with no reweighting either."""
        return all(derivative.design.is_simple for derivative in self.terms)

    def gradient(self) -> Floats:
        """The derivative with respect to each sampled row's weight."""
        by_design: dict[Sampling, Any] = {}
        for derivative, factor in self.terms.items():
            term = factor * (derivative.gradient() if callable(derivative.gradient) else derivative.gradient)
            if derivative.design in by_design:
                by_design[derivative.design] += term
            else:
                by_design[derivative.design] = term
        first, *others = (design.to_sampled(gradient) for design, gradient in by_design.items())
        return sum(others, first)

    def chain(self, value: Any, slope: Any) -> "Linear":
        """A function of this value, given the function's value and derivative here."""
        return Linear(value, {derivative: factor * slope for derivative, factor in self.terms.items()})

    def _combined(self, other: "Linear", value: Any, slope: Any, other_slope: Any) -> "Linear":
        terms = {derivative: factor * slope for derivative, factor in self.terms.items()}
        for derivative, factor in other.terms.items():
            terms[derivative] = terms.get(derivative, 0.0) + factor * other_slope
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
