"""ROC and precision-recall curves, the two classes' scores, and decision curves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from metrics import Floats
from metrics.binary import BinarySample, DecisionCurve, candidate_cuts, coarse_cuts, precision_recall_curve, roc_curve
from predcheck.figures.binning import bin_edges, histogram
from predcheck.figures.chart import GREY, NEUTRAL, UNIT, Axis, Bars, Chart, Layer, Line, Look, Rule, diagonal

WITH_EVENT, WITHOUT_EVENT = "With the event", "Without the event"


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    look: Look
    sample: BinarySample


def visible_cuts(
    sample: BinarySample, rule: str, min_per_mark: int, keep: float | None = None, points: int = 2000
) -> Floats:
    """The thresholds that a curve or a slider passes through, always including `keep`."""
    if min_per_mark > 1:
        # The same steps whatever the `points`: two different sets, side by side, would isolate individuals.
        return coarse_cuts(sample, candidate_cuts(sample, rule), rule, min_per_mark, keep)
    cuts = candidate_cuts(sample, rule, points)
    return cuts if keep is None else np.union1d(cuts, [keep])


def roc_line(series: Series, min_per_mark: int, keep: float | None = None, rule: str = "ge", points: int = 600) -> Line:
    cuts = visible_cuts(series.sample, rule, min_per_mark, keep, points)
    return Line(series.name, *roc_curve(series.sample, cuts, rule), series.look)


def roc_chart(layers: Sequence[Layer]) -> Chart:
    x, y = Axis("False alarms (1 − specificity)", UNIT, percent=True), Axis("Sensitivity", UNIT, percent=True)
    return Chart(x, y, [diagonal("Coin toss"), *layers], height=440)


def precision_recall_chart(series: Series, min_per_mark: int, keep: float | None = None, rule: str = "ge") -> Chart:
    curve = precision_recall_curve(series.sample, visible_cuts(series.sample, rule, min_per_mark, keep), rule)
    chance = Rule("No information (the event rate)", y=float(series.sample.event_rate.value))
    x, y = Axis("Recall (sensitivity)", UNIT, percent=True), Axis("Precision (PPV)", UNIT, percent=True)
    return Chart(x, y, [chance, Line(series.name, *curve, series.look, steps=True)], height=420)


def class_bars(
    sample: BinarySample, values: Floats, look: Look, min_per_mark: int, edges: Floats | None = None
) -> list[Bars]:
    """Each class's share per bin: events upwards, the others downwards."""
    if edges is None:
        is_rating = sample.prediction.is_rating and values is sample.prediction.values
        edges = np.arange(0.5, len(sample.prediction.labels) + 1, dtype=np.float64) if is_rating else bin_edges(values)
    with_event = histogram(values, sample.design, edges, min_per_mark, sample.observed)
    without_edges, without = histogram(values, sample.design, edges, min_per_mark, 1 - sample.observed)
    return [Bars(WITH_EVENT, *with_event, look), Bars(WITHOUT_EVENT, without_edges, -without, Look(GREY))]


def distribution_chart(series: Series, threshold: float | None, min_per_mark: int, rule: str = "ge") -> Chart:
    bars = class_bars(series.sample, series.sample.prediction.values, series.look, min_per_mark)
    prediction = series.sample.prediction
    if prediction.is_rating and threshold is not None:
        threshold += prediction.direction * (-0.5 if rule == "ge" else 0.5)
    cut = [] if threshold is None else [Rule("Threshold", x=threshold)]
    x = Axis(series.name, ticks=tuple(prediction.named_values.items()) if prediction.is_rating else None)
    return Chart(x, Axis("Share of each class", ticks=()), [*bars, *cut], height=280)


def decision_chart(curves: Sequence[tuple[Series, DecisionCurve]], at: float | None, bands: bool) -> Chart:
    first = curves[0][1]
    top = max(float(series.sample.event_rate.value) for series, _ in curves) * 1.1
    layers: list[Layer] = [
        Line("Treat everyone", first.risk, first.treat_all, NEUTRAL, width=1.8),
        Line("Treat no one", first.risk, 0 * first.risk, Look(GREY), width=1.2),
    ]
    for series, curve in curves:
        line = Line(series.name, curve.risk, curve.net_benefit, series.look)
        layers.append(replace(line, low=curve.low, high=curve.high) if bands else line)
    layers += [] if at is None else [Rule("Threshold", x=at)]
    x = Axis("Risk at which one would act", (0, float(first.risk[-1])), percent=True)
    return Chart(x, Axis("Net benefit", (-top / 4, top)), layers, height=420)


def avoided_chart(series: Series, curve: DecisionCurve, at: float | None) -> Chart:
    line = Line(series.name, curve.risk, 100 * curve.avoided, series.look)
    top = max(float(np.max(line.y)), 1.0) * 1.1
    x = Axis("Risk at which one would act", (0, float(curve.risk[-1])), percent=True)
    layers: list[Layer] = [Rule(y=0), line, *([] if at is None else [Rule("Threshold", x=at)])]
    return Chart(x, Axis("Interventions avoided per 100", (-top / 4, top)), layers, height=420)
