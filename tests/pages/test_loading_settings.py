"""Loading saved settings in the dashboard, driven without a browser."""

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import predcheck
from predcheck.dashboard import browsers, fit_tab, server
from predcheck.dashboard.bench import saved_choices
from predcheck.saved.saving import save
from predcheck.text import wording
from tests.pages.test_pages import press, text, upload, visit


@pytest.fixture
def rows():
    random = np.random.default_rng(2)
    age = random.normal(size=150).round(3)
    return pd.DataFrame(
        {
            "id": [f"P{row}" for row in range(150)],
            "died": (age + random.logistic(size=150) > 0).astype(int),
            "age": age,
            "old": random.random(150).round(3),
            "new": (1 / (1 + np.exp(-age))).round(3),
            "w": random.integers(1, 4, 150),
            "trait": ["fat", "milk"] * 75,
        }
    )


@pytest.fixture
def start(monkeypatch):
    """Opens a new session. Gives it with its workspace."""
    monkeypatch.setattr(fit_tab, "_SECONDS_WAITED", 60)
    seen, current = [], browsers.current
    monkeypatch.setattr(browsers, "current", lambda: seen.append(current()) or seen[-1])
    return lambda: (AppTest.from_file(str(server.SCRIPT), default_timeout=120).run(), seen[-1])


def bring(app, frame, label="A table"):
    return upload(app, frame.to_csv(index=False).encode(), label=label)


def load(app, saved):
    content = saved if isinstance(saved, str) else save(saved.settings, saved.analysis.data)
    return upload(app, content.encode(), "s.json", "Load a settings")


def answer(app, *choices):
    for number, choice in enumerate(choices):
        box = [each for each in app.selectbox if each.label.endswith("takes its place")][number]
        box.set_value(box.options.index(choice) - 1).run()
    return text(press(app, "Apply the settings"))


def on_fit_tab(app):
    app.session_state["tabs-Data"] = "Fit a model"
    return text(app.run())


def test_settings_wait_for_both_files(start, rows):
    first, second = rows[["id", "died"]], rows[["id", "old", "new"]][::-1]
    saved = predcheck.evaluate(first, join=second, on="id", outcome="died", prediction="new", threshold=0.3)
    app, workspace = start()
    assert "Now bring the first of their files" in load(app, saved)
    assert "wait for the second file" in bring(app, first)
    assert "The settings in s.json are applied" in bring(app, second, "The second file")
    assert workspace.settings == saved.settings


def test_renamed_columns_are_asked_about_before_any_result(start, rows):
    options = {"prediction": ["old", "new"], "cut": ["youden", None], "threshold": [None, 0.4], "by": "trait"}
    saved = predcheck.evaluate(rows, outcome="died", weight="w", **options)
    app, workspace = start()
    bring(app, rows.rename(columns={"new": "risk", "w": "kilos"}).drop(columns="trait"))
    workspace.set_options(threshold=0.7)
    assert "no column 'w', which the settings use for “Weight”" in load(app, saved)
    assert "do not fit these data yet" in visit(app, "Summary")
    visit(app, "Data")
    assert "'kilos' takes the place of 'w'" in answer(app, "risk", "None: do without", "kilos")
    settings = workspace.view().analysis.settings
    assert (settings.prediction, settings.weight, settings.by) == (("old", "risk"), "kilos", ())
    assert (settings.cut, settings.threshold) == (("youden", None), (None, 0.4))


def test_a_trait_that_is_gone_is_asked_about(start, rows):
    saved = predcheck.evaluate(rows, outcome="age", prediction="new", trait="trait", heritability={"fat": 0.3})
    app, workspace = start()
    load(app, saved)
    assert "no trait 'fat'" in bring(app, rows.replace("fat", "butterfat"))
    answer(app, "butterfat")
    assert workspace.view().analysis.settings.by_trait == (("heritability", "butterfat", 0.3),)


def test_a_fit_that_was_sent_comes_back_with_its_form_and_later_choices(start, rows):
    app, workspace = start()
    bring(app, rows)
    on_fit_tab(app)
    app.multiselect(key="fit-model-0").set_value(["age", "old"])
    on_fit_tab(app)
    drafted, plan = saved_choices(workspace), workspace.notes["fit"].draft.plan()
    next(each for each in app.button if each.label.startswith("Use these predictions")).click()
    on_fit_tab(app)
    workspace.set_options(threshold=0.35)
    sent, settings, auc = saved_choices(workspace), workspace.settings, workspace.view().estimate("auc").value

    app, workspace = start()
    load(app, sent)
    assert "The saved model was fitted again" in bring(app, rows)
    assert (workspace.settings, workspace.view().estimate("auc").value) == (settings, auc)
    assert f"{wording.number(auc)} on test rows" in on_fit_tab(app)

    app, workspace = start()
    bring(app, rows)
    load(app, drafted)
    assert f"{wording.number(auc)} on test rows" in on_fit_tab(app)
    assert workspace.notes["fit"].draft.plan() == plan and workspace.data.first.fitted is None


def test_a_renamed_predictor_is_asked_about(start, rows):
    saved = predcheck.fit(rows, outcome="died", predictors="age", weight="w").evaluation
    app, workspace = start()
    load(app, saved)
    assert "“Predictors”" in bring(app, rows.rename(columns={"age": "years"}))
    assert "cannot be a predictor too" in answer(app, "died")
    press(app, "Change my answers")
    answer(app, "years")
    assert workspace.view().estimate("auc") == saved.view().estimate("auc")


def test_a_fit_that_is_refused_is_mended_in_its_tab_and_loses_no_choice(start, rows, tmp_path):
    predcheck.fit(rows, outcome="died", predictors=["age", "old"]).evaluation.save_settings(path := tmp_path / "s.json")
    app, workspace = start()
    load(app, predcheck.evaluate(rows, settings=path, threshold=0.35))
    assert "collinear" in bring(app, rows.assign(old=2 * rows["age"]))
    press(app, "Settle this in “Fit a model”")
    on_fit_tab(app)
    app.multiselect(key="fit-model-0").set_value(["age"])
    on_fit_tab(app)
    next(each for each in app.button if each.label.startswith("Use these predictions")).click()
    on_fit_tab(app)
    assert workspace.view().analysis.settings.threshold == (0.35,)
