"""Every way in reads a file alike, in any order of its rows and columns, and rightly or not at all."""

import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import predcheck
from predcheck.api.unaided import Doubt
from predcheck.dashboard.workspace import Workspace
from predcheck.options.settings import Settings
from predcheck.proposal import propose, sampling
from predcheck.samples.sources import Source
from predcheck.tables import Table
from tests.predcheck import made_up

FILES = {
    "call first": "y_pred=call, y_test=y, y_score=p",
    "both classes": "pred=call:No/Yes, obs=y:No/Yes, No=not_p, Yes=p, rowIndex=row",
    "two models": "id, age, sex, died=y, risk_old=q, risk_new=p, lower=p_low, upper=p_high",
    "follow-up": "id, pack_years=days, years=time, event=status, risk_5y=risk, group=band",
    "measurement": "line=id, yield=value, gblup=fit, rkhs=other_fit, residual=error",
    "classes": "truth=class:a/b/c, p_a=class_0, p_b=class_1, p_c=class_2, guess=class_called:a/b/c",
    "which outcome": "id, died=y, relapse=status, risk=p",
    "which event": "id, outcome=y:ash/oak, prob=p",
    "which prediction": "id, outcome=y, alpha1=marker, beta2=fit",
    "a marker": "id, outcome=y, methylation=share",
    "censoring flag": "time, censored=status, lp=logit",
}


def on_dashboard(frame):
    workspace = Workspace()
    workspace.open(Source("data.csv", frame.to_csv(index=False).encode()))
    return workspace


@pytest.mark.parametrize("name", FILES)
def test_the_dashboard_the_command_line_and_python_read_alike(command, name):
    frame = made_up.table(FILES[name])
    workspace, options = on_dashboard(frame), {}
    while question := workspace.question:
        with pytest.raises(Doubt) as doubt:
            predcheck.evaluate(frame, **options)
        assert doubt.value.question.text == question.text
        assert options or question.text in command(frame, refused=True)
        options |= doubt.value.question.answers[0].options
        workspace.answer(question.answers[0])
    evaluation = predcheck.evaluate(frame, **options)
    assert evaluation.settings == workspace.settings
    explicit = command(frame, *shlex.split(evaluation.command)[3:])
    assert explicit["read_as"] == evaluation.read_as
    assert options or command(frame)["results"] == explicit["results"]


def without_order(proposal):
    settings, question = proposal.settings, proposal.question
    in_order = settings.for_predictions(tuple(sorted(settings.prediction)))
    columns = tuple(",".join(sorted(name.split(","))) for name in in_order.prediction)
    answers = question and (question.text, {answer.label for answer in question.answers})
    return replace(in_order, prediction=columns), answers, {offer.label for offer in proposal.offers}


def shuffled(frame, random):
    return frame.iloc[random.permutation(len(frame)), random.permutation(frame.shape[1])]


@pytest.mark.parametrize("name", FILES)
def test_the_order_of_rows_and_columns_changes_no_proposal(name):
    frame, random = made_up.table(FILES[name]), np.random.default_rng(0)
    frames = [frame, frame.sort_values(list(frame)[::-1]), shuffled(frame, random), shuffled(frame, random)]
    first, *others = (without_order(propose(Table.from_frame(each), Settings())) for each in frames)
    assert others == [first] * 3


def test_the_part_of_a_large_table_that_is_looked_at_does_not_depend_on_order():
    random, n = np.random.default_rng(1), 2 * sampling.MOST_ROWS
    snps = pd.DataFrame(random.integers(0, 3, (n, 150))).add_prefix("snp")
    frame = pd.concat([made_up.table("id, wheeze=y, pred=p", n=n), snps], axis=1)
    tables = [Table.from_frame(each) for each in (frame, shuffled(frame, random))]
    first, second = (sampling.sample_of(each, sampling.likeliest_columns(each, ())).to_frame() for each in tables)
    assert first.shape == (sampling.MOST_ROWS, sampling.MOST_COLUMNS)
    assert first.equals(second)
    assert {"wheeze", "pred"} <= set(first)


# For each kind: the outcome and time, the columns that may stand for the model, and all that may be added.
CLEAN = {
    "binary": ("y", None, ["p", "percent", "logit"]),
    "continuous": ("value", None, ["fit", "deviation"]),
    "survival": ("status", "time", ["risk", "logit", "survival"]),
}
DERIVED = {
    "binary": ["not_p", "percent", "logit", "call", "correct", "confidence", "band", "p_low p_high", "p_error", "se"],
    "continuous": ["deviation", "fit_low fit_high", "error", "size_of_error", "se", "band"],
    "survival": ["logit", "survival", "band", "call", "se"],
}
COVARIATES = ["id", "row", "fold", "age", "sex", "flag", "noise", "share", "days", "marker"]
NAMES = {
    "y": ["outcome", "y_true", "died", "label", "stroke", "class"],
    "p": ["pred", "probability", "risk", "xgboost", "score"],
    "not_p": ["prob_0", "p0"],
    "percent": ["risk_pct"],
    "logit": ["lp", "logit"],
    "call": ["label", "class", "y_pred", "result", "status"],
    "confidence": ["confidence", "pred_score"],
    "band": ["risk_group", "class"],
    "p_low": ["pred_lower", "pred_a"],
    "p_high": ["pred_upper", "pred_b"],
    "value": ["observed", "yield", "y", "price"],
    "fit": ["predicted", "gebv", "fitted", "rf"],
    "error": ["residual", "response", "e"],
    "status": ["status", "event", "dead"],
    "time": ["time", "months", "futime"],
    "risk": ["risk", "pred", "score"],
    "survival": ["surv"],
    "flag": ["hpv_status", "diabetes", "smoker"],
    "days": ["los_days", "pack_years"],
    "marker": ["crp", "ldl"],
    "share": ["purity", "fraction"],
}


def cluttered(kind, seed):
    """A table, and what each of its columns really is."""
    random = np.random.default_rng(seed)
    outcome, time, models = CLEAN[kind]
    added = [name for names in (*DERIVED[kind], *COVARIATES) if random.random() < 0.35 for name in names.split()]
    nameless, sources = random.choice([0, 0.3, 1], p=[0.4, 0.4, 0.2]), {}
    for number, column in enumerate(filter(None, [outcome, time, models[0], *added])):
        name = str(random.choice(NAMES.get(column, [column])))
        sources[f"v{number}" if name in sources or random.random() < nameless else name] = column
    frame = made_up.columns(seed)[list(sources.values())].set_axis(list(sources), axis=1)
    return shuffled(frame, random), sources


def misreading(kind, seed):
    """None for a right reading, and "asked" for a question."""
    frame, sources = cluttered(kind, seed)
    proposal = propose(Table.from_frame(frame), Settings())
    if proposal.question:
        return "asked"
    found, (outcome, time, models) = proposal.settings, CLEAN[kind]
    read = [sources[name] for name in found.prediction]
    is_turned = found.for_model("scale", 0) in ("survival", "reversed")
    is_right = (
        (found.kind, sources[found.outcome], sources.get(found.time)) == (kind, outcome, time)
        and found.event in (None, "1")
        and len(read) == 1
        and read[0] in (*models, "not_p")
        and is_turned == (read[0] in ("not_p", "survival"))
        and not any((found.by, found.trait, found.split, found.models, found.count, found.weight, found.repeat))
    )
    return None if is_right else f"{sources} as {found.as_written()}"


@pytest.mark.parametrize("kind", CLEAN)
def test_a_cluttered_table_is_read_rightly_or_asked_about(kind):
    found = [misreading(kind, seed) for seed in range(60)]
    assert set(found) <= {None, "asked"}
    assert found.count(None) >= 20
