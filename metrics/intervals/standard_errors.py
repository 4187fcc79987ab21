"""Standard errors from an influence function, each with the degrees of freedom for its quantile."""

from dataclasses import dataclass

import numpy as np

from metrics.arrays import dot
from metrics.intervals.linear import Linear


@dataclass(frozen=True)
class StandardError:
    size: float | np.float64
    freedom: float = np.inf


def jackknife(statistic: Linear) -> StandardError:
    """The infinitesimal jackknife, with a normal quantile."""
    return StandardError(np.sqrt(statistic.design.sum_of_squares(statistic.gradient())))


def normal(statistic: Linear) -> StandardError:
    """The influence values' standard deviation over √n, with a normal quantile."""
    units = np.float64(statistic.design.units)
    return StandardError(jackknife(statistic).size * np.sqrt(units / (units - 1)))


def student(statistic: Linear, group_means: int = 0) -> StandardError:
    """The same with Student's quantile: for a mean, the t interval."""
    units = np.float64(statistic.design.units)
    left = units - 1 - group_means
    return StandardError(jackknife(statistic).size * np.sqrt(units / left), float(left))


def robust(statistic: Linear, group_means: int = 0) -> StandardError:
    """Valid under weights and clusters. Satterthwaite's degrees of freedom widen it where few rows dominate."""
    units = np.float64(statistic.design.units)
    effects, repeats = statistic.design.unit_effects(statistic.gradient())
    squares = effects * effects
    repeated = squares if repeats is None else squares * repeats
    variance = repeated.sum()
    unsteadiness = dot(squares, repeated) / variance / variance - 1 / units
    left = units - 1 - group_means
    freedom = min(left, 2 / unsteadiness) if unsteadiness > 0 else left
    return StandardError(np.sqrt(variance * units / left), float(freedom))
