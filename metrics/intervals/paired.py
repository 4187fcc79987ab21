"""Differences between two models on the same rows."""

from collections.abc import Callable
from functools import partial
from typing import Any

from scipy import special

from metrics.estimate import Estimate
from metrics.intervals import standard_errors
from metrics.intervals.linear import Linear
from metrics.intervals.links import quantile
from metrics.intervals.standard_errors import StandardError
from metrics.intervals.statistic import Statistic, has_spread, influence_name

PairedTest = Callable[[Statistic, Statistic, Any, Any, float], Estimate]
"""From the model's and the reference's statistics, their samples, and the level. Holds for a simple design."""

NO_DIFFERENCE = "No interval: the difference does not vary on these data."


def two_sided_p(ratio: float, freedom: float) -> float:
    return float(2 * special.stdtr(freedom, -abs(ratio)))


def difference(
    model: Statistic, reference: Statistic, name: str, error_of: Callable[[Linear], StandardError], level: float
) -> Estimate:
    value = float(model.linear.value - reference.linear.value)
    # Subtracting whole gradients makes a model against its copy exactly zero.
    gradient = model.for_variance.gradient() - reference.for_variance.gradient()
    error = error_of(Linear.of(model.linear.design, value, gradient))
    if not has_spread(max(abs(value), abs(float(model.linear.value))), error):
        return Estimate(value, note=NO_DIFFERENCE)
    size = float(error.size)
    margin = quantile(level, error.freedom) * size
    p_value = two_sided_p(value / size, error.freedom)
    return Estimate(value, value - margin, value + margin, name, p_value=p_value, standard_error=size)


def robust_difference(model: Statistic, reference: Statistic, level: float) -> Estimate:
    """Between equal models the rows' effects are symmetric, so long tails call for no fewer degrees of freedom."""
    error_of = partial(standard_errors.student, group_means=model.group_means)
    return difference(model, reference, f"paired {influence_name(model.linear)}", error_of, level)


def paired_t(model: Statistic, reference: Statistic, _sample: Any, _other: Any, level: float) -> Estimate:
    if not model.linear.is_simple:
        return robust_difference(model, reference, level)
    return difference(model, reference, "paired t", standard_errors.student, level)


def paired_closed_form(model: Statistic, reference: Statistic, _sample: Any, _other: Any, level: float) -> Estimate:
    """For a closed form that reads only the gradient, such as DeLong's or the jackknife."""
    assert model.closed_form
    return difference(model, reference, f"paired {model.closed_form.name}", model.closed_form.error, level)
