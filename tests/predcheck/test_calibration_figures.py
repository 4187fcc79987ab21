import numpy as np
import pandas as pd
import pytest
from scipy import special

import predcheck
from metrics.binary import BinarySample
from metrics.survival import SurvivalSample
from predcheck.figures.calibration import calibration_chart, calibration_line, full_calibration_chart
from predcheck.figures.chart import model_look
from predcheck.figures.images import matplotlib_figure
from predcheck.figures.plotly_drawing import plotly_spec

LOOK = model_look(0)
KINDS = ("binary", "survival", "competing")


def _sample(kind, risks, true_risks=None, **design):
    random = np.random.default_rng(1)
    event_time = random.exponential(-1 / np.log1p(-(risks if true_risks is None else true_risks)))
    if kind == "binary":
        return BinarySample.of(event_time <= 1, risks, **design)
    other_time = random.exponential(5, len(risks))
    status = np.where(event_time < other_time, 1, 0)
    if kind == "competing":
        status[(status == 0) & (random.random(len(risks)) < 0.5)] = 2
    return SurvivalSample.of(np.minimum(event_time, other_time), status, risks, horizon=1, **design)


def _rare_risks():
    return np.append(special.expit(np.random.default_rng(2).normal(-6.6, 1.2, 19_999)), 0.8)


def _charts(sample, min_per_mark):
    line = calibration_line("model", sample.calibration_curve, LOOK, None, min_per_mark)
    return full_calibration_chart(sample, LOOK, 0.95, min_per_mark), calibration_chart([line])


@pytest.mark.parametrize("min_per_mark", [1, 5])
@pytest.mark.parametrize("kind", KINDS)
def test_the_tail_of_a_rare_outcome_does_not_stretch_the_axes(kind, min_per_mark):
    risks = _rare_risks()
    for chart in _charts(_sample(kind, risks), min_per_mark):
        curve = chart.layers[1]
        assert np.quantile(risks, 0.99) < chart.x.limits[1] < 0.05
        assert len(curve.x) > 20
        assert np.mean((curve.x[0] <= risks) & (risks <= curve.x[-1])) == pytest.approx(0.99, abs=0.002)
        assert all(bars.edges[-1] <= chart.x.limits[1] for bars in chart.strip)
        title = "Predicted risk (most extreme 1% not drawn)"
        assert plotly_spec(chart)["layout"]["xaxis"]["title"]["text"] == title
        assert matplotlib_figure(chart, 170).axes[-1].get_xlabel() == title
        assert "x: Predicted risk" in chart.data()


def test_a_nearly_certain_outcome_is_drawn_near_one():
    for chart in _charts(_sample("binary", 1 - _rare_risks()), 1):
        assert 0.95 < chart.x.limits[0] < 0.99
        assert chart.x.note


def test_risks_that_are_far_too_low_still_fill_the_width():
    true_risks = np.random.default_rng(3).uniform(0.05, 0.9, 2000)
    for chart in _charts(_sample("binary", true_risks / 20, true_risks), 1):
        assert chart.x.limits[1] < 0.06
        assert chart.y.limits[1] > 0.85
        assert not chart.x.note


@pytest.mark.parametrize("min_per_mark", [1, 5])
@pytest.mark.parametrize("kind", KINDS)
def test_observed_risks_are_drawn_within_zero_and_one(kind, min_per_mark):
    signal = np.random.default_rng(4).normal(size=150)
    sample = _sample(kind, special.expit(signal - 1), special.expit(5 * signal))
    assert kind == "survival" or np.isin(sample.calibration_curve.observed, (0, 1)).any()
    for chart in _charts(sample, min_per_mark):
        drawn = chart.data().filter(regex="^(x|y|low|high)")
        assert 0 <= drawn.min().min() < drawn.max().max() <= 1


@pytest.mark.parametrize("kind", KINDS)
def test_a_report_does_not_show_where_the_highest_risk_lies(kind):
    risks = np.random.default_rng(5).uniform(0.02, 0.3, 300)

    def extent(highest):
        chart, _ = _charts(_sample(kind, np.append(risks, highest), np.append(risks, 0.3)), 5)
        return chart.x, list(chart.layers[1].x), [list(bars.edges) for bars in chart.strip]

    assert extent(0.33) == extent(0.36)


def test_counts_give_the_same_extent_as_rows():
    risks = _rare_risks()[-500:]
    counts = np.random.default_rng(6).integers(1, 6, len(risks))
    event = np.arange(len(risks)) % 50 == 0
    samples = BinarySample.of(event, risks, counts=counts), BinarySample.of(event.repeat(counts), risks.repeat(counts))
    counted, repeated = (_charts(sample, 5)[1].layers[1] for sample in samples)
    assert list(counted.x) == list(repeated.x)


@pytest.mark.parametrize("risks", [[0.2] * 30, [0.0, 1.0] * 15, [0.1, 0.2, 0.4] * 10])
@pytest.mark.parametrize("min_per_mark", [1, 5])
def test_few_distinct_risks_are_drawn(risks, min_per_mark):
    for chart in _charts(BinarySample.of(np.arange(len(risks)) % 3 == 0, risks), min_per_mark):
        low, high = matplotlib_figure(chart).axes[0].get_xlim()
        assert -0.05 < low < min(risks) <= max(risks) < high < 1.05


def test_a_report_has_no_curve_for_a_handful_of_people():
    sample = BinarySample.of([0, 1, 0, 0, 1, 1], [0.1, 0.2, 0.4, 0.5, 0.7, 0.9])
    for chart in _charts(sample, 5):
        assert matplotlib_figure(chart).axes[0].lines[1].get_xydata().size == 0


@pytest.mark.parametrize("name", ["calibration", "calibration_models", "calibration_groups", "recalibration_curve"])
def test_every_calibration_figure_leaves_out_the_tail(name):
    risks = _rare_risks()
    rows = pd.DataFrame({"died": _sample("binary", risks).observed, "old": risks, "new": risks * 0.9})
    rows["site"] = np.arange(len(rows)) % 2
    evaluation = predcheck.evaluate(
        rows, outcome="died", prediction=["old", "new"], by="site", recalibrate="slope", resamples=0
    )
    axis = evaluation.figure(name).layout.xaxis
    assert axis.range[1] < 0.08
    assert "not drawn" in axis.title.text
