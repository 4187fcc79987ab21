"""Every section, on ordinary and on awkward data, gives blocks that can be drawn."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest

import predcheck
from predcheck.figures.binning import cloud
from predcheck.figures.chart import Density, Look
from predcheck.figures.plotly_drawing import plotly_spec
from predcheck.markup import block_html
from predcheck.sections.blocks import Cards, Download, Explorer, Figure, Grid, Text, flattened
from predcheck.sections.contents import SECTIONS

RISKS = {"prediction": ["old", "new"], "min_sensitivity": 0.9, "min_specificity": 0.9}
KINDS = {
    "binary": {"kind": "binary", "outcome": "died", "cut": "youden", "prevalence": 0.05, "heritability": 0.4, **RISKS},
    "score": {"kind": "binary", "outcome": "died", "scale": "reversed", "rule": "gt", **RISKS},
    "survival": {"outcome": "event", "time": "time", "horizon": 3, **RISKS},
    "no horizon": {"outcome": "event", "time": "time", **RISKS},
    "competing": {"outcome": "status", "event": 1, "time": "time", "horizon": 3, **RISKS},
    "continuous": {
        "kind": "continuous",
        "outcome": "height",
        "prediction": ["guess", "hunch"],
        "outcome_cut": 172,
        "whole": "new",
    },
    "LR only": {"prediction": ["guess", "hunch"], "whole": "height"},
    "classes": {
        "kind": "categorical",
        "outcome": "status",
        "classes": "0,1,2",
        "prediction": ["old", "new"],
        "liability_thresholds": "0,1",
    },
}
SHAPES = {
    "ordinary": lambda table: (table, {}),
    "weighted clusters": lambda table: (table, {"weight": "w", "cluster": "family"}),
    "counts": lambda table: (table[:40], {"count": "w"}),
    "split and repeats": lambda table: (
        table.assign(part=["train", "test"] * 120, run=table.w),
        {"split": "part", "repeat": "run"},
    ),
    "three rows": lambda table: (table.groupby("status").head(1), {}),
    "one row": lambda table: (table.query("status == 1")[:1], {}),
    "constant predictions": lambda table: (table[:60].assign(old=0.3, new=0.3, guess=170, hunch=170), {}),
    "constant outcomes": lambda table: (table[:60].assign(died=0, height=170, event=0, status=1), {}),
    "certain": lambda table: (table[:60].assign(old=table.died, new=1 - table.died, guess=table.height), {}),
}
_AT_A_CUT = (
    "explore",
    "decision",
    "precision",
    "rule_in_out",
    "sample_size",
    "curve",
    "recalibrate",
    "liability",
    "errors",
)
_NO_CONTRAST = dict.fromkeys(_AT_A_CUT, "No one has the event|Everyone has the event|No one was followed|It needs some")
_FEW = _NO_CONTRAST | {"over_time": "too few events"}
# Where the data leave nothing to show, the sections that may stop, and the reason that each must give.
UNDEFINED = {
    "three rows": {name: f"{why}|too few individuals|no finite|No observed prediction" for name, why in _FEW.items()},
    "one row": {name: f"{why}|prediction is the same" for name, why in _FEW.items()},
    "constant outcomes": _FEW,
    "constant predictions": {"decision": "too few individuals", "rule_in_out": "No observed prediction"},
    "certain": dict.fromkeys(("curve", "recalibrate"), "exactly 0 or 1") | {"rule_in_out": "No observed prediction"},
}


@pytest.mark.parametrize("min_per_mark", [1, 5])
@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("kind", KINDS)
def test_every_section_draws(cohort, monkeypatch, kind, shape, min_per_mark):
    monkeypatch.setattr("metrics.planning.SIMULATIONS", 3)
    table, options = SHAPES[shape](cohort)
    evaluation = predcheck.evaluate(table, id="id", by="centre", resamples=0, **KINDS[kind], **options)
    json.dumps(evaluation.notes)
    view = replace(evaluation.view(), min_per_mark=min_per_mark)
    for section in (each for each in SECTIONS.values() if each.applies(view)):
        blocks = section.blocks(view)
        reasons = [block.text for block in blocks if isinstance(block, Text) and "cannot be shown" in block.text]
        assert blocks, section.name
        if reasons:
            assert re.search(UNDEFINED[shape][section.name], reasons[0])
        shown = [json.dumps(block.payload(), allow_nan=False) for block in blocks if isinstance(block, Explorer)]
        for block in flattened(blocks):
            if isinstance(block, Text | Cards | Grid):
                shown.append(block_html(block))
                assert " nan" not in shown[-1] and "None" not in shown[-1], section.name
            if isinstance(block, Figure):
                shown.append(json.dumps(plotly_spec(block.chart), allow_nan=False))
            if isinstance(block, Grid | Figure | Download):
                assert block.name in section.items
                shown.append(block.data().to_csv())
        if min_per_mark > 1:
            assert not any(name in text for text in shown for name in table.id[:60]), section.name


def test_users_text_stays_text(cohort):
    name = '<img src=x onerror="1"> $a$ %{x}'
    view = predcheck.evaluate(
        cohort.rename(columns={"new": name}), outcome="died", prediction=["old", name], resamples=0
    ).view()
    blocks = list(flattened(SECTIONS["compare"].blocks(view)))
    drawn = [block_html(each) for each in blocks if isinstance(each, Text | Grid)]
    drawn += [json.dumps(plotly_spec(each.chart)) for each in blocks if isinstance(each, Figure)]
    assert all("&lt;img" in each and "<img" not in each for each in drawn)


def test_a_large_cloud_is_a_density_that_keeps_its_outliers():
    x, y = np.random.default_rng(1).normal(size=(2, 200_000))
    x[7], y[11] = 40, -25
    sample = predcheck.evaluate({"y": y, "p": x}, outcome="y", prediction="p").view().sample
    density, points = cloud("Rows", x, y, sample.design, Look("#000000"), None, 1)
    assert isinstance(density, Density)
    assert len(points.x) <= 3000
    assert (points.x.max(), points.y.min()) == (40, -25)


def test_the_slider_starts_where_as_many_are_flagged_as_have_the_event(cohort):
    view = predcheck.evaluate(cohort, outcome="died", prediction="new").view()
    payload = SECTIONS["explore"].blocks(view)[0].payload()
    assert (cohort.new >= payload["values"][payload["index"]]).sum() == cohort.died.sum()
    flagged = cohort.new.to_numpy() >= np.array(payload["values"])[:, None]
    assert payload["columns"]["tp"] == (flagged @ cohort.died.to_numpy()).tolist()
