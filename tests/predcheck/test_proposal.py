from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from predcheck.analysis.core import Analysis
from predcheck.examples import EXAMPLES, TEMPLATES
from predcheck.options.settings import Settings
from predcheck.proposal import propose
from predcheck.proposal.revising import revised
from predcheck.samples.sources import Data, Source
from predcheck.tables import Table


def proposed(frame):
    return propose(Table.from_frame(frame), Settings()).settings


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_an_examples_file_is_read_as_the_example_reads_it(example):
    found = propose(example.data.load(Settings()).table, Settings())
    if example.name == "simulated_tests":
        # A test and the truth are both yes or no, and no name here says which is which.
        assert found.question.answers[0].options == {"outcome": "thrombosis"}
        return
    assert found.question is None
    for name in ("kind", "outcome", "prediction", "event", "time", "horizon", "id", "cluster"):
        assert getattr(found.settings, name) == getattr(example.settings, name), name


@pytest.mark.parametrize("kind", TEMPLATES)
def test_a_template_needs_no_choices(kind):
    data = Data(Source("template.csv", TEMPLATES[kind].encode()))
    assert Analysis(data, propose(data.load(Settings()).table, Settings()).settings).study.kind == kind


def test_ids_and_covariates_are_not_predictions(cohort):
    table = cohort[["died", "old", "new"]].assign(
        patient_id=np.arange(240), age=cohort.height - 100, sex=cohort.w % 2, ldl=cohort.guess, weight=cohort.old
    )
    found = proposed(table)
    assert (found.outcome, found.prediction, found.id) == ("died", ("old", "new"), "patient_id")
    assert proposed(table.drop(columns=["old", "new"])).prediction == ()


def test_the_event_and_the_censoring_code_come_from_their_words(cohort):
    table = cohort[["time"]].assign(
        status=np.array(["alive", "relapse", "other"])[cohort.status], surv_3y=1 - cohort.new
    )
    found = proposed(table)
    assert (found.kind, found.event, found.censored) == ("survival", "relapse", ("alive",))
    assert (found.scale, found.horizon) == (("survival",), (3,))


def test_a_horizon_is_converted_or_asked_about(cohort):
    table = cohort[["event"]].assign(risk_5y=cohort.new)
    assert proposed(table.assign(days=cohort.time * 365)).horizon == (1826.25,)
    assert proposed(table.assign(time=cohort.time * 365)).horizon == (1826.25,)
    in_doubt = table.rename(columns={"risk_5y": "risk_1y"}).assign(time=cohort.time * 3)
    question = propose(Table.from_frame(in_doubt), Settings()).question
    assert [answer.options for answer in question.answers] == [{"horizon": [12]}, {"horizon": [1]}]


def test_a_stray_outcome_value_is_not_passed_over(cohort):
    table = cohort[["died", "new"]].copy()
    table.loc[3, "died"] = 2
    assert proposed(table).kind is None


def test_a_file_of_predictions_alone_gets_no_outcome(cohort):
    table = pd.DataFrame(
        {"effect": cohort.died + 1, "level": cohort.index, "solution": cohort.guess, "s.e.": cohort.old}
    )
    assert proposed(table).outcome is None


def test_proposals_follow_a_change_and_choices_stand(cohort):
    frame = cohort[["died", "height"]].assign(p_died=cohort.new, height_a=cohort.guess, height_b=cohort.hunch)
    table, chosen = Table.from_frame(frame), set()
    first = propose(table, Settings())
    second = revised(first, {"outcome": "height"}, chosen, lambda _: table)
    assert (first.settings.prediction, second.settings.kind) == (("p_died",), "continuous")
    assert second.settings.prediction == ("height_a", "height_b")
    picked = revised(second, {"prediction": ("height_b",)}, chosen, lambda _: table)
    assert revised(picked, {"missing": ("-9",)}, chosen, lambda _: table).settings == replace(
        picked.settings, missing=("-9",)
    )


def test_the_event_is_proposed_again_once_a_code_is_declared_missing(cohort):
    table = Table.from_frame(cohort[["new"]].assign(disease=np.where(cohort.index < 3, 0, cohort.died + 1)))
    found = revised(propose(table, Settings()), {"missing": ("0",)}, set(), lambda _: table).settings
    assert (found.kind, found.event) == ("binary", "2")


def test_a_split_is_recognised(cohort):
    assert proposed(cohort[["died", "new"]].assign(set=["train", "test"] * 120)).split == "set"
