import numpy as np
import pytest

from predcheck.analysis import Analysis
from predcheck.examples import EXAMPLES, TEMPLATES
from predcheck.proposal import propose
from predcheck.settings import Settings
from predcheck.sources import Data, Source
from predcheck.tables import Table


def proposed(frame):
    return propose(Table.from_frame(frame), Settings())


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_an_examples_file_is_read_as_the_example_reads_it(example):
    found = propose(example.data.load(Settings()).table, Settings())
    for name in ("kind", "outcome", "prediction", "event", "time", "horizon", "id", "cluster"):
        assert getattr(found, name) == getattr(example.settings, name), name


@pytest.mark.parametrize("kind", TEMPLATES)
def test_a_template_needs_no_choices(kind):
    data = Data(Source("template.csv", TEMPLATES[kind].encode()))
    assert Analysis(data, propose(data.load(Settings()).table, Settings())).study.kind == kind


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
    assert (found.kind, found.event, found.censored) == ("survival", "relapse", "alive")
    assert (found.scale, found.horizon) == (("survival",), (3,))


def test_a_horizon_is_converted_or_left_open_when_times_are_in_other_units(cohort):
    table = cohort[["event"]].assign(risk_5y=cohort.new)
    assert proposed(table.assign(days=cohort.time * 365)).horizon == (1826.25,)
    assert proposed(table.assign(time=cohort.time * 365)).horizon == ()


def test_a_stray_outcome_value_is_not_passed_over(cohort):
    table = cohort[["died", "new"]].copy()
    table.loc[3, "died"] = 2
    assert proposed(table).kind is None


def test_a_split_is_recognised(cohort):
    assert proposed(cohort[["died", "new"]].assign(set=["train", "test"] * 120)).split == "set"
