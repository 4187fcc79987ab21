import numpy as np
import pandas as pd
import pytest

import predcheck
from metrics import CENSORED, COMPETING, EVENT
from predcheck.text.messages import Message


def roles(statuses, column="status", **options):
    random = np.random.default_rng(1)
    table = pd.DataFrame(
        {column: statuses, "t": random.exponential(size=len(statuses)), "r": random.random(len(statuses))}
    )
    evaluation = predcheck.evaluate(table, outcome=column, time="t", prediction="r", scale="score", **options)
    return evaluation.analysis.study.status_roles


def answers(*arguments, **options):
    with pytest.raises(predcheck.InputError) as refusal:
        roles(*arguments, **options)
    return [(each.option, each.value) for each in Message(refusal.value.message).named]


def test_several_statuses_can_mean_censored():
    found = roles(["dead", "alive", "lost", "transplant"] * 5, event="dead", censored=["alive", "lost"])
    assert found == {"dead": EVENT, "alive": CENSORED, "lost": CENSORED, "transplant": COMPETING}


@pytest.mark.parametrize(
    "stray", ["Lost to follow-up", "withdrew consent", "moved away", "99", "unknown", "relaspe", "<b>relapse</b>", "0"]
)
def test_a_doubtful_status_is_asked_about_and_each_answer_settles_it(stray):
    statuses, options = ["relapse", "well"] * 10 + [stray], {"event": "relapse", "censored": ["well"]}
    assert answers(statuses, **options) == [("censored", stray), ("competing", stray), ("missing", f"status={stray}")]
    assert roles(statuses, **options | {"censored": ["well", stray]})[stray] == CENSORED
    assert roles(statuses, **options, competing=stray)[stray] == COMPETING
    assert stray not in roles(statuses, **options, missing=f"status={stray}")


@pytest.mark.parametrize(
    ("event", "other"), [("cause1", "cause2"), ("cancer death", "non-cancer death"), ("1", "2"), ("relapse", "died")]
)
def test_other_statuses_compete_unasked(event, other):
    assert roles([event, "0"] * 10 + [other], event=event)[other] == COMPETING


@pytest.mark.parametrize("column", ["censored", "CNSR", "is_alive", "Survived5y"])
def test_a_flag_named_for_censoring_needs_the_event(column):
    assert answers([0, 1] * 5, column) == [("event", "0"), ("event", "1")]
    assert roles([0, 1] * 5, column, event=0) == roles([0, 1] * 5, column, censored=1) == {"0": EVENT, "1": CENSORED}


def test_a_status_has_one_role():
    assert answers([0, 1, 2] * 4, censored=[0, 2], competing=2, event=1) == [("censored", None), ("competing", None)]
