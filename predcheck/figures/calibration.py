"""Observed against predicted risk, and any metric within groups of rising prediction."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from metrics import CATALOGUE, CalibrationCurve, Estimate, Given, by_prediction
from metrics.binary import BinarySample, round_grid
from predcheck.figures.binning import bin_edges, histogram
from predcheck.figures.chart import GREY, Axis, Bars, Chart, Layer, Line, Look, Points, Rule, diagonal, padded
from predcheck.figures.discrimination import class_bars


def estimate_points(name: str, x: Any, estimates: Sequence[Estimate], look: Look, **style: Any) -> Points:
    value, low, high = np.array([(each.value, each.low, each.high) for each in estimates], dtype=float).reshape(-1, 3).T
    return Points(name, x, value, look, low, high, **style)


def calibration_line(name: str, curve: CalibrationCurve, look: Look, level: float | None, min_per_mark: int) -> Line:
    """With a `level`, the line has a band."""
    x, columns = curve.predicted, [curve.observed, *(curve.band(level) if level else ())]
    if min_per_mark > 1:
        # The curve's own grid holds individuals' predictions.
        x = round_grid(x[0], x[-1], 50) if len(x) > 1 else x
        columns = [np.interp(x, curve.predicted, column) for column in columns]
    return Line(name, x, columns[0], look, *columns[1:3])  # type: ignore[arg-type]


def grouped_points(
    name: str, sample: Any, key: str, groups: int, look: Look, level: float, min_per_mark: int
) -> Points:
    """A metric within groups of rising risk, against each group's mean predicted risk."""
    metric = CATALOGUE[sample.kind, key]
    parts = by_prediction(sample, groups, min_per_mark) if sample.design.n >= min_per_mark else []
    risks = [float(part.design.mean(part.prediction.probability).value) for part in parts]
    labels = [f"{part.design.n:,.0f} individuals" for part in parts]
    return estimate_points(name, risks, [metric.estimate(part, Given(), level) for part in parts], look, labels=labels)


def calibration_chart(layers: Sequence[Line | Points], strip: Sequence[Bars] = ()) -> Chart:
    reach = np.concatenate(
        [np.asarray(values, dtype=float) for layer in layers for values in (layer.x, layer.y)] + [[0.0]]
    )
    top = min(1.0, float(np.nanmax(reach)) * 1.1) or 1.0
    x, y = Axis("Predicted risk", padded(0, top), percent=True), Axis("Observed risk", padded(0, top), percent=True)
    return Chart(x, y, [diagonal("Ideal", 0, top), *layers], strip, height=500 if strip else 440)


def full_calibration_chart(sample: Any, look: Look, level: float, min_per_mark: int) -> Chart:
    """The smooth curve with its band, grouped points with intervals, and the spread of predictions."""
    risks, look = sample.prediction.probability, replace(look, dash="solid")
    edges = bin_edges(np.append(risks[[risks.argmax()]], 0), 60)
    if isinstance(sample, BinarySample):
        key, strip = "event_rate", class_bars(sample, risks, look, min_per_mark, edges)
    else:
        key, strip = (
            "observed_risk",
            [Bars("Predictions", *histogram(risks, sample.design, edges, min_per_mark), Look(GREY))],
        )
    points = grouped_points(
        "Groups", sample, key, int(np.clip(sample.design.n // 20, 3, 10)), look, level, min_per_mark
    )
    return calibration_chart(
        [calibration_line("Smooth curve", sample.calibration_curve, look, level, min_per_mark), points], strip
    )


def binned_residual_chart(sample: Any, look: Look, level: float, min_per_mark: int) -> Chart:
    # A t interval for a bin needs some of its rarer outcome.
    groups = int(np.clip(min(sample.events, sample.design.n - sample.events) // 15, 3, 20))
    layers: list[Layer] = [
        Rule("Ideal", y=0),
        grouped_points("Groups", sample, "bias", groups, look, level, min_per_mark),
    ]
    return Chart(Axis("Predicted risk", percent=True), Axis("Observed minus predicted", percent=True), layers)
