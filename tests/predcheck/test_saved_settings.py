"""Saved settings in the command and in Python: with a fit, and with data that they do not fit."""

import html
import json
import shlex

import numpy as np
import pandas as pd
import pytest

import predcheck
from metrics import InputError
from predcheck.analysis.results import result_rows
from predcheck.cli import main
from predcheck.fitting.draft import Draft, upload_for
from predcheck.reports.reproduce import commands, python_call

FITS = {
    "holdout": {"outcome": "died", "predictors": ["guess", "centre"], "weight": "w", "seed": 5, "id": "id"},
    "counts": {"outcome": "height", "predictors": ["guess"], "count": "w", "ridge": 3, "holdout": 0.07},
    "folds": {
        "outcome": "died",
        "predictors": {"small": ["guess"], "my large": ["guess", "a, b=c"]},
        "categories": "a, b=c",
        "ridge": "auto",
        "folds": 3,
        "cluster": "family",
        "by": "centre",
    },
    "cox": {
        "outcome": "event",
        "time": "time",
        "horizon": 2,
        "predictors": "guess",
        "split": "centre",
        "train": "west",
    },
    "trait": {"outcome": "height", "predictors": "guess", "trait": "centre", "where": "centre=north"},
    "listed": {"outcome": "died", "predictors": "guess", "id": "id", "only": "ids.txt", "where": "height>=165"},
    "join": {"outcome": "died", "predictors": ["guess", "extra"], "join": "more.csv", "on": "id"},
}


@pytest.fixture
def people(cohort, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cohort.loc[:5, "guess"] = np.nan
    cohort["a, b=c"] = np.arange(len(cohort)) % 3
    cohort.to_csv("people.csv", index=False)
    pd.DataFrame({"id": cohort["id"], "extra": cohort["hunch"]})[:9:-1].to_csv("more.csv", index=False)
    cohort["id"][:200].to_csv("ids.txt", index=False, header=False)
    return cohort


def assert_same(first, second):
    pd.testing.assert_frame_equal(first.results, second.results, check_exact=True)


def saved_fit(**options):
    fitted = predcheck.fit("people.csv", resamples=0, **options)
    fitted.evaluation.save_settings("s.json")
    return fitted


@pytest.mark.parametrize("options", FITS.values(), ids=FITS)
def test_a_saved_fit_is_repeated_on_its_file_and_not_on_its_predictions(people, options):
    fitted = saved_fit(**options)
    again = predcheck.evaluate("people.csv", join=options.get("join"), only=options.get("only"), settings="s.json")
    assert_same(again, fitted.evaluation)
    assert again.notes[0] == "The saved model was fitted again."
    fitted.predictions.to_csv("predictions.csv", index=False)
    kept = predcheck.evaluate("predictions.csv", settings="s.json")
    assert_same(kept, fitted.evaluation)
    assert "not fitted again" in kept.notes[0]


@pytest.mark.parametrize("options", FITS.values(), ids=FITS)
def test_the_commands_and_the_calls_of_a_report_repeat_a_fit(people, options, capsys):
    evaluation = saved_fit(**options).evaluation
    fitting, evaluating = (shlex.split(line)[1:] for line in commands(evaluation.analysis))
    assert main(fitting) == 0
    capsys.readouterr()
    assert main([*evaluating, "--format=json"]) == 0
    assert json.loads(capsys.readouterr().out)["results"] == result_rows(evaluation.analysis)
    names = {}
    exec(python_call(evaluation.analysis), names)
    assert_same(names["analysis"], evaluation)


@pytest.mark.parametrize("options", FITS.values(), ids=FITS)
def test_the_form_holds_all_of_a_saved_fit(people, options):
    plan = saved_fit(**options).plan
    assert Draft.of(plan, upload_for(plan)).plan() == plan


def test_the_fit_command_saves_settings_and_spares_its_input(people, capsys):
    words = ["fit", "people.csv", "--outcome=died", "--predictors=guess", "--resamples=0"]
    assert main([*words, "--save-settings=people.csv"]) == 2
    assert main([*words, "--save-settings=s.json", "--output=s.csv"]) == 0
    fitted = predcheck.fit("people.csv", outcome="died", predictors="guess", resamples=0)
    assert_same(predcheck.evaluate("people.csv", settings="s.json"), fitted.evaluation)
    with pytest.raises(InputError, match="input file"):
        fitted.evaluation.save_settings("people.csv")


def test_later_choices_are_kept_while_the_rest_follows_a_fit_to_other_data(people):
    saved_fit(**FITS["holdout"])
    predcheck.evaluate("people.csv", settings="s.json", threshold=0.3).save_settings("later.json")
    other = people.rename(columns={"guess": "estimate", "w": "weight"}).assign(part="x")[20:]
    with pytest.raises(InputError, match=r"no column 'w'.*`weight`.*no column 'guess'.*`predictors`"):
        predcheck.evaluate(other, settings="later.json")
    answers = {"weight": "weight", "predictors": ["estimate", "centre"]}
    loaded = predcheck.evaluate(other, settings="later.json", **answers)
    direct = predcheck.fit(other, resamples=0, **FITS["holdout"] | answers)
    assert (loaded.settings.threshold, loaded.settings.split) == ((0.3,), "part_2")
    assert (
        loaded.results.query("metric == 'auc'").value.tolist() == direct.results.query("metric == 'auc'").value.tolist()
    )


def test_a_report_says_what_was_fitted_and_why_rows_were_left_out(people, tmp_path):
    people["arm"] = np.where(people.index < 160, "train", "test")
    people.loc[200, "centre"] = "Rarity"
    people.to_csv("people.csv", index=False)
    chosen = [f"id={each}" for each in people["id"][:230]]
    options = {"predictors": ["guess", "centre"], "ridge": 2, "split": "arm", "id": "id", "where": chosen}
    saved_fit(outcome="died", **options).evaluation.report("report.html")
    report = html.unescape((tmp_path / "report.html").read_text(encoding="utf-8"))
    for said in (
        "Ridge logistic regression of 'died' = '1'",
        "fitted on guess and centre (categories). Its penalty is λ = 2,",
        "Training rows are those with 'train' in 'arm'",
        "Rows read from people.csv",
        "Rows left out: no value in 'guess'",
        "Rows left out: a category of 'centre' that no training row has",
        "predcheck fit people.csv",
    ):
        assert said in report
    assert [each for each in ("no value in 'predicted'", "Rarity", "P003", "P200") if each in report] == []


@pytest.fixture
def two_models(people):
    options = {"prediction": ["old", "new"], "threshold": [0.2, 0.4], "scale": ["score", "probability"]}
    evaluation = predcheck.evaluate(people, outcome="died", weight="w", resamples=0, **options)
    evaluation.save_settings("s.json")
    return evaluation


def test_an_absent_column_is_refused_until_an_option_answers(people, two_models, command):
    renamed = people.rename(columns={"w": "weight"})
    refusal = command(renamed, "--settings=s.json", refused=True)
    assert "no column 'w'" in refusal and "--weight=none" in refusal
    assert command(renamed, "--settings=s.json", "--weight=weight")["results"] == result_rows(two_models.analysis)
    assert predcheck.evaluate(renamed, settings="s.json", weight=None).settings.weight is None
    assert command(renamed, "--settings=s.json", "--weight=none")["results"] != result_rows(two_models.analysis)


@pytest.mark.parametrize(
    ("models", "thresholds", "scales"),
    [(["new", "first"], (0.4, 0.2), ("probability", "score")), (["new"], (0.4,), ("probability",))],
)
def test_each_model_keeps_its_own_values_when_one_is_renamed_or_gone(people, two_models, models, thresholds, scales):
    settings = predcheck.evaluate(
        people.rename(columns={"old": "first"}), settings="s.json", prediction=models
    ).settings
    assert (settings.threshold, settings.scale) == (thresholds, scales)


@pytest.mark.parametrize(
    ("options", "cause", "answer"),
    [
        ({"trait": "centre", "heritability": {"west": 0.3}}, "no trait 'west'", {"heritability": {"east": 0.3}}),
        ({"where": "centre=west"}, "No row has 'west'", {"where": "centre=east"}),
        ({"join": "more.csv", "on": "id"}, "saved with a second file", {"on": None}),
        ({"only": "ids.txt", "id": "id"}, "list of the IDs", {"only": "none"}),
        ({"separator": "comma"}, "cannot be read with the saved `separator`", {"separator": "none"}),
    ],
)
def test_whatever_else_does_not_fit_is_refused_until_an_option_answers(people, options, cause, answer):
    predcheck.evaluate("people.csv", outcome="height", prediction="hunch", **options).save_settings("s.json")
    people.replace("west", "east").to_csv("other.csv", sep=";", index=False)
    with pytest.raises(InputError, match=cause):
        predcheck.evaluate("other.csv", settings="s.json")
    assert predcheck.evaluate("other.csv", settings="s.json", **answer).rows_used > 0
