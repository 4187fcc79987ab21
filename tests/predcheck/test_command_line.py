import io

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import metrics
import predcheck
from predcheck.cli import main

BINARY = ("--outcome", "died", "--prediction", "old", "--prediction", "new")
YP = ("--outcome", "y", "--prediction", "p")


def value(output, metric, table="results", **place):
    (row,) = [r for r in output[table] if r["metric"] == metric and all(r[k] == v for k, v in place.items())]
    return row["value"]


def test_json_csv_and_python_give_the_same_numbers(command, cohort):
    words = (*BINARY, "--threshold", "0.3", "--by", "centre")
    output = command(cohort, *words)
    from_csv = pd.read_csv(io.StringIO(command(cohort, *words, "--format", "csv")))
    in_python = predcheck.evaluate(cohort, outcome="died", prediction=["old", "new"], threshold=0.3, by="centre")
    for frame in (from_csv, in_python.results):
        assert list(frame.columns) == list(output["results"][0])
        for field in ("value", "low", "high"):
            np.testing.assert_allclose(
                frame[field], np.array([row[field] for row in output["results"]], float), rtol=1e-12
            )
    assert value(output, "auc", model="new", group=None) == pytest.approx(roc_auc_score(cohort.died, cohort.new))
    assert output["scales"] == {"old": "probability", "new": "probability"}


def test_the_table_prints_the_reading_and_the_rule(command, cohort):
    text = command(cohort, *BINARY, "--scale", "survival", "--threshold", "0.3", "--rule", "gt", "--format", "table")
    assert "probability of no event" in text
    assert "flagged when < 0.3" in text
    assert "ranks backwards" in text
    assert "new minus old" in text


def test_rows_are_left_out_once_for_all_models(command):
    output = command("y,p,q\n1,.9,.8\n0,,.1\n0,.2,.3\n,.5,\n1,.6,NA\n", *YP, "--prediction", "q")
    assert (output["rows_read"], output["rows_used"]) == (5, 2)
    assert output["notes"] == [
        "1 row was left out: no value in 'y' (row 5).",
        "1 row was left out: no value in 'p' (row 3).",
        "1 row was left out: no value in 'q' (row 6).",
    ]


@pytest.mark.parametrize(
    ("text", "words", "named"),
    [
        ("y,p\n0,.1\n1,.2\n0,.3\n1,.4\n2,.5\n", (), ["'y'", "row 6", "--kind"]),
        ("y,p\n0,.1\n1,.2\n0,.3\n1,.4\n2,.5\n", ("--kind", "binary"), ["'2'", "row 6"]),
        ("y,p\na,.1\nb,.2\n", (), ["--event"]),
        ("y,p\na,.1\nb,.2\n", ("--event", "c"), ["'c'", "'a' and 'b'"]),
        ("y,p\n0,.1\n1,1.2\n", ("--scale", "probability"), ["1.2", "row 3"]),
        ("y,p\n0,.1\n1,.2\n", ("--level", "95"), ["0.95"]),
        ("y,p\n0,.1\n1,.2\n", ("--threshold", "nan"), ["--threshold"]),
        ("y,p\n0,.1\n1,.2\n", ("--cut", "best"), ["youden"]),
        ("y,p\n0,.1\n1,.2\n", ("--on", "y"), ["--join"]),
        ("y,p\n0,\n1,\n", (), ["No rows", "'p'"]),
        ("y,p,t\n0,.1,2\n1,.2,-1\n", ("--time", "t"), ["negative", "row 3"]),
        ("y,p,t\n0,.1,2\n1,.2,1\n-9,.3,3\n", ("--time", "t", "--event", "1"), ["-9", "--missing"]),
        ("y,p,t\na,.1,2\nb,.2,1\nc,.3,3\n", ("--time", "t", "--event", "a"), ["--censored"]),
        ("y,p,t\n0,.1,2\n1,.2,1\n", ("--time", "t", "--horizon", "1", "--horizon", "2"), ["--horizon"]),
        ("y,p,w\n0,.1,1\n1,.2,-1\n", ("--weight", "w"), ["negative", "row 3"]),
        ("y,p,w\n0,.1,1\n1,.2,1.5\n", ("--count", "w"), ["whole", "row 3"]),
    ],
)
def test_refusals_name_cause_place_and_remedy(command, text, words, named):
    message = command(text, *YP, *words, refused=True)
    assert message.count("\n") == 1
    assert [word for word in named if word not in message] == []


def test_a_threshold_in_other_units_is_pointed_out(command):
    output = command("y,p\n0,.1\n1,.2\n", *YP, "--threshold", "15")
    assert value(output, "tp") == 0
    assert "own units" in output["notes"][0]


def test_a_misspelt_option_is_one_message(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["evaluate", "data.csv", "--treshold", "1"])
    assert capsys.readouterr().err.count("\n") == 1


def test_an_input_file_is_never_overwritten(command, cohort, tmp_path):
    assert "overwritten" in command(cohort, *BINARY, "--report", str(tmp_path / "data.csv"), refused=True)


@pytest.mark.parametrize(
    ("name", "cells", "scale"),
    [("p", ".1 .9", "probability"), ("p", "10% 90%", "percent"), ("PRS", ".1 .9", "score"), ("p", "-1 3", "score")],
)
def test_default_scale(command, name, cells, scale):
    low, high = cells.split()
    assert command(f"y,{name}\n0,{low}\n1,{high}\n", "--outcome", "y", "--prediction", name)["scales"] == {name: scale}


def test_follow_up_from_two_dates(command):
    text = "in,out,y,p\n13/01/2020,12/01/2021,1,.9\n01/02/2020,01/02/2023,0,.1\n05/03/2020,05/03/2022,1,.5\n"
    output = command(text, *YP, "--entry", "in", "--time", "out", "--time-unit", "years", "--horizon", "1.5")
    assert value(output, "observed_risk") == pytest.approx(1 / 3)


def test_show_prints_a_section_or_a_table(command, cohort):
    assert "new risk =" in command(cohort, *BINARY, "--show", "recalibrate", "--format", "table")
    rows = command(cohort, *BINARY, "--id", "id", "--show", "recalibrated", "--show-for", "model=new")
    assert [row["original_risk"] for row in rows] == cohort.new.tolist()
    assert np.mean([row["updated_risk"] for row in rows]) == pytest.approx(cohort.died.mean())
    bands = command(cohort, *BINARY, "--bands", "0.2,0.4", "--show", "bands", "--format", "table")
    assert "None" not in bands
    assert "NaN" not in bands
    assert "sections" in command(cohort, *BINARY, "--show", "selected", refused=True)


def test_a_label_that_looks_like_a_formula_stays_text_in_csv(command, cohort):
    text = command(cohort.assign(centre="=SUM(A1)"), *BINARY, "--by", "centre", "--format", "csv")
    assert set(pd.read_csv(io.StringIO(text))["group"].dropna()) == {"'=SUM(A1)"}


def test_metrics_lists_every_key(capsys):
    assert main(["metrics"]) == 0
    listed = capsys.readouterr().out
    assert [key for _, key in metrics.CATALOGUE if f"  {key} " not in listed] == []
