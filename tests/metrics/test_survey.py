"""Standard errors under weights and clusters against R's survey package. See reference/survey_answers.R."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from scipy import stats

from metrics import CATALOGUE, Given
from metrics.intervals import standard_errors

FROZEN = json.loads((Path(__file__).parent / "reference" / "survey.json").read_text())
GIVEN = Given(**FROZEN["given"])
WITHIN_GROUPS = {"plain.slope_within", "plain.pearson_within", "adjusted.genetic_accuracy"}
HOLD_CENSORING_FIXED = {"uno_c", "wolbers_c"}
each_study = pytest.mark.parametrize("frozen", FROZEN["studies"], ids=lambda frozen: frozen["name"])


def samples_of(frozen):
    sample_type = next(metric.sample_type for metric in CATALOGUE.values() if metric.kind == frozen["kind"])
    arguments = frozen["columns"] | frozen["options"]
    rival = {"risk" if frozen["kind"] == "survival" else "predicted": arguments.pop("other")}
    return sample_type.of(**arguments), sample_type.of(**arguments | rival)


def as_sampled(metric):
    return replace(GIVEN, across_groups=True, prevalence=GIVEN.prevalence if "prevalence" in metric.needs else None)


def for_group_means(frozen, name):
    """Without clusters, each further group costs us a degree of freedom, which survey does not charge."""
    columns = frozen["columns"]
    if name not in WITHIN_GROUPS or "clusters" in columns:
        return 1
    rows = len(columns["groups"])
    return ((rows - 1) / (rows - len(set(columns["groups"])))) ** 0.5


@pytest.mark.parametrize("frozen", [each for each in FROZEN["studies"] if each["named"]], ids=lambda each: each["name"])
def test_means_ratios_proportions_and_coefficients(frozen):
    sample, _ = samples_of(frozen)
    for key, (value, error) in frozen["named"].items():
        metric = CATALOGUE[frozen["kind"], key]
        found = metric.estimate(sample, as_sampled(metric))
        expected = value, error * for_group_means(frozen, f"plain.{key}")
        assert (found.value, found.standard_error) == pytest.approx(expected, rel=1e-5), key
        if key in ("bias", "slope", "intercept", "calibration_slope"):
            # Satterthwaite's degrees of freedom are at most survey's.
            assert found.high - found.value >= stats.t.ppf(0.975, frozen["freedom"]) * error * (1 - 1e-5), key


@each_study
def test_every_standard_error_and_that_of_every_difference_equals_the_replicate_one(frozen):
    model, rival = samples_of(frozen)
    checked = 0
    for name, error in frozen["replicated"].items():
        *is_difference, form, key = name.split(".")
        metric = CATALOGUE[frozen["kind"], key]
        # Selection is smoothed at its boundary, which these replicates are not.
        if metric.no_interval or metric.topic == "selection" or (is_difference and not metric.compared):
            continue
        given = as_sampled(metric) if form == "plain" else GIVEN
        found = metric.compare(model, rival, (given, given)) if is_difference else metric.estimate(model, given)
        statistic = metric._statistic(model, given)[1]
        if statistic.withheld:
            continue
        if statistic.leverage or (is_difference and metric.own_comparison):
            # survey has neither the correction for leverage nor the score tests, so only the influence is compared.
            assert is_difference or found.standard_error > error, name
            plain = statistic.linear - (metric._statistic(rival, given)[1].linear if is_difference else 0)
            found = replace(found, standard_error=standard_errors.student(plain).size)
        expected = error * for_group_means(frozen, f"{form}.{key}")
        assert found.standard_error == pytest.approx(expected, rel=0.07 if key in HOLD_CENSORING_FIXED else 1e-3), name
        checked += 1
    assert checked >= len(frozen["replicated"]) / 2
