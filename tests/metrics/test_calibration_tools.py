"""Calibration curves, recalibration, risk groups and planning."""

import numpy as np
import pytest
from scipy import special, stats

import metrics
from metrics import Estimate, Given, planning, risk_groups
from metrics.binary import BinarySample, recalibration
from metrics.binary.recalibration import Recalibration
from metrics.errors import Undefined
from metrics.intervals.links import IDENTITY, LOGIT
from metrics.kernels.life_table import COMPETING
from metrics.survival import SurvivalSample

with_risks = pytest.mark.parametrize("family", ["probability", "survival", "competing"])


@pytest.mark.parametrize("family", ["probability", "survival"])
def test_the_band_covers_the_diagonal_for_a_calibrated_model(make_study, family):
    covered = []
    for seed in range(60):
        study = make_study(family, rows=300, seed=seed)
        curve = (study.with_options(horizon=4.0) if family == "survival" else study).sample().calibration_curve
        low, high = curve.band(0.95)
        covered.append(np.mean((low <= curve.predicted) & (curve.predicted <= high)))
    assert 0.92 < np.mean(covered) < 0.99


@with_risks
@pytest.mark.parametrize("rows", [25, 60])
@pytest.mark.parametrize("tied", [False, True])
def test_the_band_holds_the_curve_and_stays_in_range(make_study, family, rows, tied):
    curve = make_study(family, tied, rows, seed=3).sample().calibration_curve
    low, high = curve.band(0.95)
    assert (np.diff(curve.predicted) > 0).all()
    assert (np.diff([np.zeros(len(low)), low, curve.observed.clip(0, 1), high, np.ones(len(low))], axis=0) >= 0).all()


def test_the_band_of_two_predictions_is_wilsons_interval_at_each():
    sample = BinarySample.of([0, 1, 0, 1], [0.2, 0.2, 0.6, 0.6], counts=[9000, 1000, 3000, 7000])
    expected = [stats.binomtest(events, 10_000).proportion_ci(method="wilson") for events in (1000, 7000)]
    np.testing.assert_allclose(np.transpose(sample.calibration_curve.band(0.95)), expected, atol=1e-5)


def test_the_curve_of_a_cox_model_reaches_risks_that_round_to_zero_and_one(make_study):
    study = make_study("survival")
    curve = study.predicting((study.predicted - 0.5) * 2000).with_options(scale="logit").sample().calibration_curve
    assert np.isfinite([curve.observed, *curve.band(0.95)]).all()


@pytest.mark.parametrize("with_slope", [False, True])
def test_recalibrated_risks_are_calibrated_on_their_own_rows(make_study, with_slope):
    sample = make_study("probability").sample()
    log_odds = Recalibration.fit(sample, with_slope).log_odds(sample.prediction)
    assert special.expit(log_odds).mean() == pytest.approx(sample.observed.mean())
    slope = 1 if with_slope else metrics.calibration_slope.value(sample, Given())
    assert metrics.calibration_slope(sample.observed, log_odds, scale="logit").value == pytest.approx(slope)


@pytest.mark.parametrize("with_slope", [False, True])
def test_cross_validation_of_ten_clusters_leaves_each_out(make_study, with_slope):
    clusters = np.arange(60) % 10
    study = make_study("probability").with_columns(clusters=clusters)
    found = recalibration.cross_validated(study.sample(), with_slope, seed=1)
    for cluster in range(10):
        update = Recalibration.fit(study.take(clusters != cluster).sample(), with_slope)
        expected = update.log_odds(study.take(clusters == cluster).sample().prediction)
        np.testing.assert_allclose(found.prediction.values[found.design.clusters == cluster], expected, atol=1e-4)


@pytest.mark.parametrize("counts", [None, 1 + np.arange(60) % 25])
def test_cross_validation_tests_each_individual_once(make_study, counts):
    sample = make_study("probability").with_columns(counts=counts, weights=np.linspace(1, 2, 60)).sample()
    found = recalibration.cross_validated(sample, True, seed=1)
    assert (found.design.n, found.events) == (sample.design.n, sample.events)
    assert found.design.total == pytest.approx(sample.design.total)


def test_cross_validation_with_one_event_says_why_it_cannot():
    with pytest.raises(Undefined, match="one fold left out"):
        recalibration.cross_validated(BinarySample.of(np.arange(20) == 9, np.linspace(0.1, 0.9, 20)), False, 1)


@pytest.mark.parametrize(
    ("sizes", "min_per_mark", "expected"),
    [([1, 1, 1, 1, 1], 2, [0, 0, 1, 1, 1]), ([5, 1], 2, [0, 0]), ([1], 5, [0]), ([3, 3, 3], 1, [0, 1, 2])],
)
def test_small_cells_merge_with_their_neighbours(sizes, min_per_mark, expected):
    assert risk_groups.merge_small(np.array(sizes), min_per_mark).tolist() == expected


@pytest.mark.parametrize("family", ["probability", "continuous", "survival"])
@pytest.mark.parametrize("tied", [False, True])
def test_risk_groups_rise_and_split_no_tie(make_study, family, tied):
    groups = risk_groups.by_prediction(make_study(family, tied).sample(), 5, min_per_mark=8)
    sizes = [group.design.n for group in groups]
    assert sum(sizes) == 60
    assert min(sizes) >= 8 if tied else sizes == [12] * 5
    ends = np.array([group.prediction.distinct[[0, -1]] for group in groups])
    assert (ends[:-1, 1] < ends[1:, 0]).all()


def test_incidence_curves_and_numbers_at_risk_by_hand():
    sample = SurvivalSample.of([1, 2, 2, 3, 4, 5], [1, 0, 2, 1, 1, 0], np.arange(6))
    curve = risk_groups.incidence_curve(sample)
    assert curve.time.tolist() == [0, 1, 3, 4, 5]
    assert curve.risk == pytest.approx(np.array([0, 3, 7, 11, 11]) / 18)
    assert risk_groups.incidence_curve(sample, COMPETING).risk == pytest.approx([0, 1 / 6, 1 / 6])
    assert risk_groups.incidence_curve(sample, steps=1).time.tolist() == [0, 4, 5]
    assert risk_groups.still_followed(sample, np.array([0, 2, 2.5, 5, 6])).tolist() == [6, 5, 3, 1, 0]


def test_a_long_incidence_curve_is_thinned_and_keeps_its_end(make_study):
    sample = make_study("survival", rows=5000).sample()
    curve = risk_groups.incidence_curve(sample, steps=50)
    assert 45 <= len(curve.time) <= 55
    assert curve.risk[-1] == sample.life_table.incidence()[-1]


def test_half_the_width_needs_four_times_the_rows():
    estimate = Estimate(1.0, standard_error=0.1)
    assert planning.size_factor(estimate, IDENTITY, 0.1 * stats.norm.ppf(0.975), 0.95) == pytest.approx(4)
    assert planning.size_factor(Estimate(1.0), IDENTITY, 0.1, 0.95) is None


def test_the_planned_size_gives_the_width_asked_for(make_study):
    study = make_study("score", rows=1000)
    factor = planning.size_factor(study.estimates()["auc"], LOGIT, 0.01, 0.95)
    larger = study.with_columns(counts=np.full(1000, round(factor))).estimates()["auc"]
    assert larger.high - larger.low == pytest.approx(0.01, rel=0.02)


@pytest.mark.parametrize("family", ["probability", "survival"])
def test_chance_calibration_error_is_that_of_calibrated_studies(make_study, family):
    studies = [make_study(family, rows=200, seed=seed) for seed in range(80)]
    samples = [(study.with_options(horizon=4.0) if family == "survival" else study).sample() for study in studies]
    errors = [metrics.CATALOGUE[sample.kind, "ici"].value(sample, Given()) for sample in samples]
    median, upper = planning.chance_calibration_error(samples[0], seed=1)
    assert median == pytest.approx(np.median(errors), rel=0.25)
    assert upper == pytest.approx(np.quantile(errors, 0.95), rel=0.25)


@with_risks
def test_chance_calibration_error_shrinks_with_counts(make_study, family, monkeypatch):
    monkeypatch.setattr(planning, "SIMULATIONS", 30)
    study = make_study(family, tied=True)
    few, many = (
        planning.chance_calibration_error(study.with_columns(counts=np.full(60, count)).sample(), 1)[0]
        for count in (1, 25)
    )
    assert 3 < few / many < 8


@pytest.mark.parametrize(("family", "prevalence"), [("probability", None), ("probability", 0.1), ("survival", None)])
def test_chance_calibration_error_of_thinned_rows_is_that_of_all(make_study, family, prevalence, monkeypatch):
    sample = make_study(family, rows=3000).sample()
    of_all = planning.chance_calibration_error(sample, 1, prevalence=prevalence)
    monkeypatch.setattr(planning, "_ENOUGH_ROWS", 750)
    monkeypatch.setattr(planning, "_ENOUGH_IN_CLASS", 100)
    thinned = planning.chance_calibration_error(sample, 1, prevalence=prevalence)
    assert thinned != of_all
    assert thinned == pytest.approx(of_all, rel=0.2)


def test_chance_calibration_error_without_events_says_why_it_cannot(make_study):
    with pytest.raises(Undefined, match="some individuals with the event"):
        planning.chance_calibration_error(make_study("survival").with_columns(event=np.zeros(60)).sample(), 1)
