"""Predictions of a measurement: in its units, as deviations from zero, or as a score."""

import numpy as np
import pytest

import metrics
from metrics import InputError
from metrics.continuous import is_deviation_from_zero

ERRORS = {"rmse", "mse", "mae", "rmse_sd", "residual_sd", "r2", "r2_variance", "mse_slope", "mse_noise"}
SIGNAL, NOISE = np.random.default_rng(0).normal(size=(2, 200))


@pytest.mark.parametrize(("scale", "errors"), [("deviation", set()), ("score", ERRORS)])
def test_a_scale_has_only_the_errors_that_it_can_make(make_study, scale, errors):
    study = make_study("continuous")
    assert study.estimates().keys() - study.with_options(scale=scale).estimates().keys() == {
        "bias",
        "mse_bias",
        *errors,
    }


def test_an_error_of_a_score_and_an_unknown_scale_are_refused():
    with pytest.raises(InputError, match="outcome's units"):
        metrics.mse([1, 2], [1, 3], scale="score")
    with pytest.raises(InputError, match="measurement, deviation, score"):
        metrics.mse([1, 2], [1, 3], scale="logit")


def test_the_mean_of_the_trait_changes_no_error_of_deviations(make_study, assert_alike):
    study = make_study("continuous").with_options(scale="deviation")
    heavier = study.with_columns(observed=study.columns["observed"] + 300)
    assert_alike(heavier.estimates(), study.estimates(), ERRORS)


def test_the_residuals_of_a_score_are_from_the_weighted_line(make_study):
    weights = np.linspace(1, 3, 60)
    sample = make_study("continuous").with_columns(weights=weights).with_options(scale="score").sample()
    line = np.polyval(np.polyfit(sample.predicted, sample.observed, 1, w=weights**0.5), sample.predicted)
    assert sample.fitted == pytest.approx(line)
    assert sample.residuals == pytest.approx(sample.observed - line)


@pytest.mark.parametrize(
    ("observed", "predicted", "expected"),
    [
        pytest.param(25 + SIGNAL + NOISE, SIGNAL, True, id="breeding values"),
        pytest.param(-25 + SIGNAL + NOISE, SIGNAL, True, id="a negative trait"),
        pytest.param(300 + 10 * NOISE, 8 + 2 * SIGNAL, True, id="lifted by genetic trend"),
        pytest.param(np.exp(SIGNAL + NOISE), SIGNAL, True, id="a skewed trait"),
        pytest.param(np.append(25 + NOISE, np.nan), np.append(SIGNAL, 0), True, id="a missing value"),
        pytest.param(SIGNAL + NOISE, SIGNAL, False, id="centred phenotypes"),
        pytest.param(0.7 + SIGNAL + NOISE, SIGNAL, False, id="centred phenotypes of a selected group"),
        pytest.param([0.2, 1.1, 0.5], [-0.1, 0.2, -0.1], False, id="a few that happen to be positive"),
        pytest.param(25 + SIGNAL + NOISE, 20 + SIGNAL, False, id="biased predictions"),
        pytest.param(25 + SIGNAL + NOISE, (25 + SIGNAL) / 1000, False, id="other units"),
        pytest.param(np.full(200, 25), SIGNAL, False, id="a constant outcome"),
    ],
)
def test_deviations_from_zero_are_recognised(observed, predicted, expected):
    assert is_deviation_from_zero(observed, predicted) == expected
