"""Choices made in any order, with detours, end in the same analysis; and no refusal on the way is a dead end."""

import random

import pytest

from metrics import InputError
from predcheck.dashboard import answers, file_form
from predcheck.dashboard.workspace import Workspace
from predcheck.options.declaration import Stage
from predcheck.options.settings import OPTIONS
from predcheck.samples import Focus
from predcheck.samples.sources import Source

# The first choices name what the others are about: the outcome, its traits and the models.
STUDIES = {
    "binary": (
        {"outcome": "died", "kind": "binary", "prediction": ("old", "new"), "trait": None},
        [
            ("data", {"by": ("sex",)}),
            ("data", {"weight": "w"}),
            ("data", {"cluster": "family"}),
            ("data", {"split": "set"}),
            ("data", {"event": "0"}),
            ("data", {"scale": ("survival",)}),
            ("data", {"where": ("centre=north", "centre=west")}),
            ("data", {"level": 0.9}),
            ("explorer", {"threshold": 0.3, "target": [0, None]}),
            ("explorer", {"cut": "youden", "target": [1, None]}),
            ("explorer", {"prevalence": 0.1, "target": [0, None]}),
            (Focus(), {"min_sensitivity": 0.9}),
            (Focus(), {"rule": "gt"}),
        ],
    ),
    "traits": (
        {"outcome": "height", "prediction": ("guess", "hunch"), "trait": "sex"},
        [
            ("data", {"by": ("centre",)}),
            ("data", {"split": None}),
            ("data", {"id": "family"}),
            ("data", {"missing": ("170",)}),
            ("explorer", {"top": 0.2, "target": [0, "f"]}),
            ("explorer", {"threshold": 171, "target": [1, "m"]}),
            (Focus(trait="m"), {"outcome_cut": 172.0}),
            (Focus(trait="m"), {"lower_is_better": True}),
            (Focus(trait="f"), {"heritability": 0.3}),
            (Focus(trait="m"), {"heritability": 0.5}),
            (Focus(), {"across_groups": True}),
        ],
    ),
}
# Each is made and then taken back.
DETOURS = [("outcome", "girth"), ("outcome", "ill"), ("count", "height"), ("repeat", "centre"), ("split", "centre"),
           ("trait", "centre"), ("level", 95.0), ("header_row", 500), ("where", ("sex=f",))]  # fmt: skip
REFUSED = [{"top": 1.5}, {"prevalence": "many"}, {"cut": "best"}, {"threshold": 0.1, "target": [7, None]}]


def refusal_of(workspace):
    try:
        workspace.view()
    except InputError as refusal:
        return refusal
    return None


def walk(people, study, seed):
    first, choices = STUDIES[study]
    workspace, chance = Workspace(), random.Random(seed)
    workspace.open(Source("people.csv", people.to_csv(index=False).encode()))
    for name, value in first.items():
        workspace.change_reading(**{name: value})
    for where, values in chance.sample(choices, len(choices)) if seed else choices:
        if where == "data":
            workspace.change_reading(**values)
        elif where == "explorer":
            workspace.choose_in_explorer(values)
        else:
            workspace.set_options(where, **values)
        assert (workspace.messages, refusal_of(workspace)) == ([], None)
        if seed and chance.random() < 0.6:
            name, value = chance.choice(DETOURS)
            before = getattr(workspace.settings, name)
            workspace.change_reading(**{name: value})
            check_that_it_can_be_settled(workspace, name)
            workspace.change_reading(**{name: before})
        if seed and chance.random() < 0.2:
            before = workspace.settings
            workspace.choose_in_explorer(chance.choice(REFUSED))
            assert workspace.settings == before
            workspace.messages.clear()
    return workspace.settings


def check_that_it_can_be_settled(workspace, changed):
    """The Data page has a field for each option of reading and sampling, and offers to remove any other it names."""
    if refusal := refusal_of(workspace):
        named = [OPTIONS[each.option] for each in getattr(refusal.message, "named", [])]
        assert OPTIONS[changed].stage <= Stage.SAMPLE or OPTIONS[changed] in named
        assert all(each.stage <= Stage.SAMPLE or answers.can_remove(workspace, each.name) for each in named)


@pytest.mark.parametrize("seed", range(1, 13))
@pytest.mark.parametrize("study", STUDIES)
def test_any_order_ends_in_the_same_settings(people, study, seed):
    assert walk(people, study, seed) == walk(people, study, 0)


def test_each_choice_goes_to_its_own_model_and_trait(people):
    binary, traits = walk(people, "binary", 0), walk(people, "traits", 0)
    assert (binary.threshold, binary.cut) == ((0.3, None), (None, "youden"))
    female, male = traits.for_trait("f"), traits.for_trait("m")
    assert (female.heritability, female.lower_is_better, female.top, female.threshold) == (0.3, False, 0.2, ())
    assert (male.heritability, male.lower_is_better, male.top, male.threshold) == (0.5, True, None, (None, 171))


def test_what_describes_a_trait_stays_with_its_outcome(people):
    workspace = Workspace()
    workspace.open(Source("people.csv", people[["height", "girth", "guess"]].to_csv(index=False).encode()))
    workspace.change_reading(outcome="height", prediction=("guess",))
    workspace.set_options(lower_is_better=True, heritability=0.3)
    workspace.change_reading(outcome="girth")
    assert (workspace.settings.lower_is_better, workspace.settings.heritability) == (False, None)
    workspace.change_reading(outcome="height")
    assert (workspace.settings.lower_is_better, workspace.settings.heritability) == (True, 0.3)


def test_an_outcome_that_had_no_predictions_gets_those_of_a_second_file(people):
    def file(*columns):
        table = people.assign(animal=[f"C{row}" for row in range(len(people))], gebv=people.guess)
        return Source(f"{columns[0]}.csv", table[["animal", *columns]].to_csv(index=False).encode())

    workspace = Workspace()
    workspace.open(file("height"))
    workspace.change_reading(outcome="height")
    workspace.change_reading(outcome=None)
    file_form.add_file(workspace, file("gebv"))
    workspace.change_reading(outcome="height")
    assert workspace.settings.prediction == ("gebv",)


def test_a_threshold_can_be_cleared(people):
    workspace = Workspace()
    workspace.open(Source("people.csv", people[["died", "new"]].to_csv(index=False).encode()))
    start = workspace.settings
    workspace.choose_in_explorer({"threshold": 0.2})
    assert (workspace.settings.threshold, workspace.settings.threshold_explored) == ((0.2,), True)
    workspace.choose_in_explorer({"threshold": None})
    assert workspace.settings == start
