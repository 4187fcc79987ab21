"""Measured outcomes against their predictions."""

import numpy as np
from scipy import special

from metrics import Design, Floats
from metrics.continuous import ContinuousSample
from predcheck.figures.binning import Namer, bin_edges, cloud, histogram, representatives, sorted_groups
from predcheck.figures.chart import GREY, GUIDE, Axis, Bars, Chart, Layer, Line, Look, Points, Rule, diagonal, padded

_RESIDUAL = "Residual (observed − predicted)"


def _span(layers: list[Layer], axis: str) -> tuple[float, float]:
    """The range of what is drawn, which reveals no more than the marks themselves do."""
    drawn = [np.asarray(getattr(layer, axis if isinstance(layer, Points) else f"{axis}_edges")) for layer in layers]
    values = np.concatenate(drawn)
    return (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)


def scatter_chart(
    sample: ContinuousSample,
    look: Look,
    namer: Namer | None,
    min_per_mark: int,
    titles: tuple[str, str] = ("Predicted", "Observed"),
) -> Chart:
    """With the line of equality, and the regression line where there is one."""
    layers = cloud("Rows", sample.predicted, sample.observed, sample.design, look, namer, min_per_mark)
    across, up, moments = _span(layers, "x"), _span(layers, "y"), sample.moments
    layers.append(diagonal("Equal", *across))
    if moments.predicted_variance.value:
        fitted = moments.intercept.value + moments.slope.value * np.array(across)
        layers.append(Line("Fitted line", across, fitted, Look(GREY)))
    return Chart(Axis(titles[0], padded(*across)), Axis(titles[1], padded(*up)), layers)


def residual_chart(sample: ContinuousSample, look: Look, namer: Namer | None, min_per_mark: int) -> Chart:
    layers = cloud("Rows", sample.predicted, sample.residuals, sample.design, look, namer, min_per_mark)
    return Chart(Axis("Predicted"), Axis(_RESIDUAL), [*layers, Rule("No error", y=0)])


def histogram_chart(title: str, values: Floats, design: Design, look: Look, min_per_mark: int) -> Chart:
    bars = Bars("Rows", *histogram(values, design, bin_edges(values), min_per_mark), look, in_legend=False)
    return Chart(Axis(title), Axis("Share of rows", percent=True), [bars], height=320)


def residual_histogram(sample: ContinuousSample, look: Look, min_per_mark: int) -> Chart:
    return histogram_chart(_RESIDUAL, sample.residuals, sample.design, look, min_per_mark)


def qq_chart(sample: ContinuousSample, look: Look, min_per_mark: int) -> Chart:
    design, order = sample.design, np.argsort(sample.residuals)
    residuals, weight = sample.residuals[order], design.weight[order]
    normal = special.ndtri((np.cumsum(weight) - weight / 2) / design.total)
    if min_per_mark > 1:
        runs = sorted_groups(residuals, design.count[order], 400, min_per_mark)
        normal, residuals = (np.array([values[rows].mean() for rows in runs]) for values in (normal, residuals))
    shown = representatives(normal, residuals, 200)
    ends = np.array([normal.min(initial=-1), normal.max(initial=1)])
    expected = design.mean(sample.residuals).value + design.variance(sample.residuals).value ** 0.5 * ends
    layers: list[Layer] = [
        Line("Normal distribution", ends, expected, GUIDE, width=1.5),
        Points("Residuals", normal[shown], residuals[shown], look, size=5, opacity=0.7, in_legend=False),
    ]
    return Chart(Axis("Normal quantile"), Axis("Residual"), layers, height=320)
