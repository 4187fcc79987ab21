"""Awkward data give a value or a reason, and never an exception or a warning."""

import numpy as np
import pytest

import metrics
from metrics import InputError

WITH_RISKS = ["probability", "survival", "competing"]
WITH_TIMES = ["survival", "competing"]


@pytest.fixture
def checked(assert_sound, adjust):
    """The estimates of a study, once it has proved sound with and without weights, counts and clusters."""

    def check(study):
        rows = np.arange(study.rows)
        assert_sound(study)
        assert_sound(adjust(study))
        assert_sound(study.with_columns(weights=0.1 + rows % 7 / 10, counts=1 + rows % 2, clusters=rows % 5))
        return study.estimates()

    return check


def assert_undefined(estimates, reason, *keys):
    for key in keys:
        assert estimates[key].value is None, key
        assert reason in estimates[key].note, key


@pytest.mark.parametrize("family", ["probability", "score"])
@pytest.mark.parametrize(("outcome", "reason"), [(0, "No one has"), (1, "Everyone has")])
def test_one_class(make_study, checked, family, outcome, reason):
    estimates = checked(make_study(family).with_columns(observed=np.full(60, outcome)).with_given(prevalence=0.1))
    assert_undefined(estimates, reason, "auc", "youden", "r2_liability")
    assert estimates["event_rate"].value == outcome
    assert estimates["event_rate"].low < estimates["event_rate"].high


def test_a_class_that_never_occurs(make_study, checked):
    estimates = checked(make_study("classes").with_columns(observed=np.arange(60) % 2))
    assert_undefined(estimates, "never occurs", "auc")


def test_constant_prediction(make_study, checked, family):
    study = make_study(family)
    estimates = checked(study.predicting(np.full(study.predicted.shape, 1 / 3)))
    for key in estimates.keys() & {"auc", "harrell_c", "uno_c", "wolbers_c"}:
        assert estimates[key].value == pytest.approx(0.5)
        assert estimates[key].low is None
    assert_undefined(estimates, "same", *estimates.keys() & {"calibration_slope", "slope", "pearson", "or_per_sd"})


def test_constant_outcome(make_study, checked):
    estimates = checked(make_study("continuous").with_columns(observed=np.full(60, 0.1)))
    assert_undefined(estimates, "same", "pearson", "spearman", "r2", "rmse_sd", "selection_efficiency")
    assert estimates["slope"].value == pytest.approx(0)
    assert estimates["slope"].low is None


def test_predictions_equal_to_the_outcomes(make_study, checked):
    study = make_study("continuous")
    estimates = checked(study.with_columns(observed=study.predicted))
    for key, value in {"mse": 0, "pearson": 1, "spearman": 1, "r2": 1, "slope": 1, "intercept": 0, "bias": 0}.items():
        assert (estimates[key].value, estimates[key].low) == (value, None), key


def test_predictions_on_a_line_with_the_outcomes(make_study, checked):
    study = make_study("continuous")
    estimates = checked(study.with_columns(observed=study.predicted + 0.1))
    assert [estimates[key].low for key in ("pearson", "slope", "intercept", "bias", "mse", "mae")] == [None] * 6


@pytest.mark.parametrize("family", ["probability", "score"])
@pytest.mark.parametrize("direction", [1, -1])
def test_separation(make_study, checked, family, direction):
    study = make_study(family)
    estimates = checked(study.with_columns(observed=direction * study.predicted > direction * 0.4))
    assert (estimates["auc"].value, estimates["auc"].low) == (direction > 0, None)
    assert_undefined(estimates, "separate", "calibration_slope" if family == "probability" else "or_per_sd")


def test_separation_but_for_one_tied_value():
    assert "separate" in metrics.calibration_slope([0, 0, 1, 1], [0.2, 0.5, 0.5, 0.7]).note


def test_near_separation_has_a_slope():
    predicted = np.linspace(0.01, 0.99, 200)
    observed = predicted > 0.5
    observed[[99, 100]] = True, False
    assert 20 < metrics.calibration_slope(observed, predicted).value < 200


def test_monotone_cox_likelihood(make_study, checked):
    study = make_study("survival")
    estimates = checked(study.with_columns(time=2 / study.predicted - 1, event=np.ones(60)))
    assert_undefined(estimates, "no finite solution", "calibration_slope", "ici")
    assert estimates["harrell_c"].value == 1


@pytest.mark.parametrize("family", WITH_RISKS)
@pytest.mark.parametrize("certainty", [0.0, 1.0])
def test_a_probability_of_zero_or_one(make_study, checked, family, certainty):
    study = make_study(family)
    estimates = checked(study.predicting(np.where(np.arange(60) < 10, certainty, study.predicted)))
    assert_undefined(estimates, "exactly 0 or 1", *estimates.keys() & {"calibration_slope", "log_loss", "r2_probit"})
    assert estimates["brier"].low is not None
    checked(study.predicting(np.full(60, certainty)))


def test_certainty_that_is_right_costs_nothing():
    assert metrics.log_loss([0, 1, 1], [0, 1, 0.5]).value == pytest.approx(np.log(2) / 3)


def test_a_class_of_probability_zero_that_happens(make_study, checked):
    estimates = checked(make_study("classes").predicting(np.tile([0.0, 1.0, 0.0], (60, 1))))
    assert_undefined(estimates, "infinite", "log_loss", "kl_divergence")


@pytest.mark.parametrize("unit", [1e-100, 1e-12, 1e12, 1e100])
def test_huge_and_tiny_units(make_study, checked, assert_alike, unit):
    study = make_study("continuous")
    scaled = study.with_columns(**{name: study.columns[name] * unit for name in ("observed", "predicted", "whole")})
    estimates = checked(scaled.with_given(threshold=0.4 * unit, outcome_cut=0.5 * unit))
    unit_free = ["pearson", "pearson_within", "spearman", "slope", "r2", "rmse_sd", "auc", "selection_efficiency"]
    assert_alike(estimates, study.estimates(), unit_free)
    score = make_study("score")
    assert_alike(checked(score.predicting(score.predicted * unit)), score.estimates(), ["auc", "or_per_sd"])


@pytest.mark.parametrize("unit", [1e-300, 1e-170, 1e170, 1e300])
def test_units_whose_squares_do_not_fit_in_a_float(make_study, checked, unit):
    study, score = make_study("continuous"), make_study("score")
    scaled = study.with_columns(**{name: study.columns[name] * unit for name in ("observed", "predicted", "whole")})
    estimates = checked(scaled)
    assert estimates["spearman"] == study.estimates()["spearman"]
    for key in ("pearson", "slope", "r2"):
        assert estimates[key].value is None or estimates[key].value == pytest.approx(study.estimates()[key].value)
    assert checked(score.predicting(score.predicted * unit))["auc"] == score.estimates()["auc"]


def test_a_large_offset_costs_no_precision(make_study, checked, assert_alike):
    study = make_study("continuous")
    shifted = study.with_columns(observed=study.columns["observed"] + 1e9, predicted=study.predicted + 1e9)
    assert_alike(checked(shifted), study.estimates(), ["pearson", "slope", "mse", "r2", "bias"], tolerance=1e-5)


@pytest.mark.parametrize("family", WITH_RISKS)
@pytest.mark.parametrize("factor", [1e-300, 1e-30, 1e-6])
def test_tiny_probabilities(make_study, checked, family, factor):
    study = make_study(family)
    estimates = checked(study.predicting(study.predicted * factor))
    assert 0 < estimates["calibration_slope"].value < 5
    if family == "probability":
        assert estimates["calibration_intercept"].value == pytest.approx(-np.log(factor), abs=2)


@pytest.mark.parametrize("family", WITH_RISKS)
@pytest.mark.parametrize("scale", ["logit", "probit"])
def test_log_odds_too_large_for_a_probability(make_study, checked, family, scale):
    study = make_study(family)
    estimates = checked(study.predicting((study.predicted - 0.5) * 2000).with_options(scale=scale))
    assert estimates["auc"] == study.estimates()["auc"]


def test_one_cluster_gives_no_interval(study):
    estimates = study.with_columns(clusters=np.zeros(study.rows)).estimates()
    assert [key for key, estimate in estimates.items() if estimate.low is not None] == []


def test_huge_counts(study, assert_sound):
    assert_sound(study.with_columns(counts=np.full(study.rows, 1e9)))


@pytest.mark.parametrize("threshold", [-1.0, 0.0, 1.0, 2.0])
@pytest.mark.parametrize("family", WITH_RISKS)
def test_a_threshold_beyond_every_prediction(make_study, checked, family, threshold):
    estimates = checked(make_study(family).with_given(threshold=threshold))
    assert_undefined(estimates, "flagged", "ppv" if threshold > 0 else "npv")
    assert estimates["sensitivity"].value == (threshold <= 0)


def test_everyone_censored(make_study, checked):
    estimates = checked(make_study("survival").with_columns(event=np.zeros(60)))
    assert_undefined(estimates, "No pair", "harrell_c", "uno_c")
    assert_undefined(estimates, "No one has", "auc", "calibration_slope")
    assert estimates["observed_risk"].value == 0


def test_only_competing_events(make_study, checked):
    estimates = checked(make_study("competing").with_columns(event=np.full(60, 2)))
    assert_undefined(estimates, "No pair", "wolbers_c")


@pytest.mark.parametrize("family", WITH_TIMES)
def test_horizon_before_the_first_event(make_study, checked, family):
    estimates = checked(make_study(family, tied=True).with_options(horizon=0.5))
    assert_undefined(estimates, "No one has", "auc", "sensitivity", "calibration_slope")
    assert estimates["observed_risk"].value == 0


@pytest.mark.parametrize("family", WITH_TIMES)
@pytest.mark.parametrize("last_status", [0, 1])
def test_horizon_at_and_past_the_last_time(make_study, checked, family, last_status):
    study = make_study(family)
    time = study.columns["time"]
    study = study.with_columns(event=np.where(time == time.max(), last_status, study.columns["event"]))
    at_last = checked(study.with_options(horizon=time.max()))
    assert at_last["observed_risk"].value == pytest.approx(study.sample().life_table.incidence()[-1])
    past = study.with_options(horizon=time.max() + 1)
    observed = {metric.key for metric in past.metrics() if "horizon" in metric.needs} - {"expected_risk"}
    assert_undefined(checked(past), "No one was followed", *observed)


@pytest.mark.parametrize("family", WITH_TIMES)
def test_events_at_time_zero(make_study, checked, assert_alike, family):
    study = make_study(family, tied=True)
    earlier = study.with_columns(time=study.columns["time"] - 1).with_options(horizon=2.0)
    assert_alike(checked(earlier), study.estimates())


@pytest.mark.parametrize("family", WITH_TIMES)
def test_everyone_leaves_at_one_time(make_study, checked, family):
    study = make_study(family).with_columns(time=np.full(60, 3.0))
    assert checked(study)["observed_risk"].value == pytest.approx(np.mean(study.columns["event"] == 1))


@pytest.mark.parametrize("values", [1, 2, 3])
def test_with_few_distinct_predictions_the_curve_is_the_event_rate_at_each(make_study, checked, values):
    study, level = make_study("probability"), np.arange(60) % values
    predicted = np.array([0.2, 0.5, 0.6])[level]
    rates = np.bincount(level, study.columns["observed"]) / np.bincount(level)
    assert checked(study.predicting(predicted))["ici"].value == pytest.approx(np.abs(rates[level] - predicted).mean())


def test_one_prediction_that_fills_the_span_of_the_curve(make_study, checked):
    study = make_study("probability")
    study = study.predicting(np.where(np.arange(60) < 50, 0.3, study.predicted))
    assert checked(study)["e50"].value == pytest.approx(abs(study.columns["observed"][:50].mean() - 0.3))


@pytest.mark.parametrize("family", WITH_TIMES)
@pytest.mark.parametrize("values", [1, 2, 3, 4])
def test_few_distinct_risks_at_a_horizon(make_study, checked, family, values):
    assert checked(make_study(family).predicting(0.2 + np.arange(60) % values / 10))["ici"].value > 0


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: metrics.auc([0, 1, 2], [1, 2, 3]), "position 2"),
        (lambda: metrics.auc([0, 1], [1, np.nan]), "finite"),
        (lambda: metrics.auc([0, 1], ["a", "b"]), "numbers only"),
        (lambda: metrics.auc([0, 1], [1, 2, 3]), "3 rows"),
        (lambda: metrics.auc([], []), "no rows"),
        (lambda: metrics.auc([0, 1], [[1], [2]]), "dimension"),
        (lambda: metrics.auc([0, 1], [1, 2], [1, -1]), "0 or more"),
        (lambda: metrics.auc([0, 1], [1, 2], [0, 0]), "weight or count of 0"),
        (lambda: metrics.auc([0, 1], [1, 2], counts=[1, 1.5]), "whole numbers"),
        (lambda: metrics.auc([0, 1], [1, 2], clusters=[1, np.nan]), "label in every row"),
        (lambda: metrics.auc([0, 1], [1, 2], clusters=["a", None]), "label in every row"),
        (lambda: metrics.auc([0, 1], [1, 2], level=95), "level"),
        (lambda: metrics.auc([0, 1], [1, 2], scale="odds"), "scale"),
        (lambda: metrics.auc([0, 1], [1, 2], horizon=3), "metrics.survival"),
        (lambda: metrics.auc(["a", "b", "c"], [1, 2, 3], event="a"), "one other value"),
        (lambda: metrics.brier([0, 1], [0.5, 2], scale="probability"), "from 0 to 1"),
        (lambda: metrics.brier([0, 1], [0.5, 2]), "probabilities"),
        (lambda: metrics.sensitivity([0, 1], [1, 2]), "threshold="),
        (lambda: metrics.r2_liability([0, 1], [1, 2], prevalence=1), "prevalence"),
        (lambda: metrics.coincidence([0, 1], [1, 2], top=0.5, resamples=-1), "resamples"),
        (lambda: metrics.harrell_c([-1, 1], [1, 1], [1, 2]), "0 or more"),
        (lambda: metrics.harrell_c([1, 2], [1, 2], [1, 2]), "without competing"),
        (lambda: metrics.uno_c([1, 2], [1, 1], [1, 2], horizon=0), "horizon"),
        (lambda: metrics.accuracy([0, 1], [[0.5, 0.1], [0.5, 0.5]]), "sum to 1"),
        (lambda: metrics.accuracy([0, 2], [[0.5, 0.5], [0.5, 0.5]]), "classes"),
    ],
)
def test_bad_input_is_refused_with_its_cause(call, words):
    with pytest.raises(InputError, match=words):
        call()
