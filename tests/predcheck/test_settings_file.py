import json
from dataclasses import asdict
from pathlib import Path

import pandas as pd
import pytest

import predcheck
from metrics import InputError
from predcheck.options.recipe import Recipe
from predcheck.options.settings_file import Saved


def test_a_file_of_version_1_opens_whole():
    """The file sets every option of that version away from its default. It must never be edited."""
    content = Path(__file__).with_name("settings_version_1.json").read_bytes()
    opened = json.loads(json.dumps(asdict(Saved.read(content).settings)))
    saved = json.loads(content)["settings"]
    # These can now have several values, so each is a list of one.
    assert {name: opened[name] for name in saved} == saved | {name: [saved[name]] for name in ("cut", "censored", "on")}


def test_a_file_that_the_first_release_saved_gives_the_same_settings():
    rows = pd.DataFrame(
        {
            "died": [0, 1, 0, 1, 1, 0, 0, 1] * 5,
            "old": [0.1, 0.8, 0.4, 0.3, 0.9, 0.2, 0.6, 0.7] * 5,
            "new": [0.2, 0.9, 0.1, 0.6, 0.8, 0.3, 0.5, 0.4] * 5,
            "w": [1, 2, 3, 4] * 10,
            "centre": ["north"] * 20 + ["south"] * 20,
        }
    )
    options = {"cut": "sensitivity=0.9", "weight": "w", "by": "centre", "prevalence": 0.1, "missing": -9, "level": 0.9}
    direct = predcheck.evaluate(rows, outcome="died", prediction=["old", "new"], seed=4, resamples=0, **options)
    loaded = predcheck.evaluate(rows, settings=Path(__file__).with_name("settings_saved_by_version_1.json"))
    assert (loaded.settings, loaded.notes) == (direct.settings, direct.notes)


def test_a_file_of_version_2_opens_whole():
    """The file sets every option of that version, values for single traits, a fit and a draft."""
    content = Path(__file__).with_name("settings_version_2.json").read_bytes()
    saved, document = Saved.read(content), json.loads(content)
    fat, milk = saved.settings.for_trait("fat"), saved.settings.for_trait("milk")
    assert (fat.heritability, fat.threshold, fat.cut, fat.lower_is_better) == (0.4, (0.5, None), (None, "youden"), True)
    assert (milk.heritability, milk.cut, milk.lower_is_better) == (0.3, ("sensitivity=0.9", "cost=4"), False)
    models = (("old", ("age",)), ("new", ("age", "stage, clinical")))
    assert saved.fit.plan.recipe == Recipe(models, ("stage, clinical",), None, None, 4, None)
    assert saved.draft.recipe == Recipe((("predicted", ("age",)),), (), 2.5, None, None, "early")
    again = json.loads(saved.written())
    again["settings"] = {name: again["settings"][name] for name in document["settings"]}
    assert again == document


@pytest.mark.parametrize(
    "damage",
    [{"fit": []}, {"fit": {"options": 1}}, {"draft": None}, {"draft": {"folds": [2]}}, {"draft": {"colour": "red"}}],
)
def test_a_damaged_fit_is_refused(damage):
    document = json.loads(Path(__file__).with_name("settings_version_2.json").read_bytes())
    with pytest.raises(InputError):
        Saved.read(json.dumps(document | damage).encode())
