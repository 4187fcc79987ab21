import numpy as np
import pytest

from predcheck import fit

PREDICTORS = ["a", "b", "site"]


def scrambled(people, rows, events):
    """Other outcomes in these rows, and wild predictors in all but the first of them."""
    changed = people.copy()
    changed.loc[rows, ["y", "years"]] += 7
    if events:
        changed.loc[rows, ["ill", "died"]] = 1 - changed.loc[rows, ["ill", "died"]]
    changed.loc[rows[1:], "b"] *= 3
    changed.loc[rows[1], "site"] = "a new site"
    return changed


@pytest.mark.parametrize("ridge", [None, "auto"])
@pytest.mark.parametrize(
    ("split", "column", "held_out"),
    [({"split": "set"}, "set", "test"), ({}, "part", "test"), ({"folds": 3}, "fold", "fold 2")],
)
def test_nothing_is_learnt_from_the_rows_being_predicted(people, outcome, ridge, split, column, held_out):
    options = {"predictors": PREDICTORS, "ridge": ridge, **split, **outcome}
    before = fit(people, **options).predictions
    rows = before.index[before[column] == held_out]
    # A random split is stratified by the events, so changing those would move it.
    changed = scrambled(people, rows, events="split" in split)
    if "folds" in split:
        changed["site"] = people.site
    assert fit(changed, **options).predictions.predicted[rows[0]] == before.predicted[rows[0]]


def test_a_fold_is_predicted_by_a_fit_to_the_other_folds(people, outcome):
    folded = fit(people, predictors=PREDICTORS, folds=4, **outcome).predictions
    assert folded.fold.value_counts().tolist() == [60] * 4
    own = folded.fold == "fold 3"
    alone = fit(people.assign(set=np.where(own, "test", "train")), predictors=PREDICTORS, split="set", **outcome)
    np.testing.assert_allclose(folded.predicted[own], alone.predictions.predicted[own], rtol=1e-6)


def test_cross_validation_sets_one_fit_to_all_rows_against_the_pooled_folds(people):
    fitted = fit(people, outcome="y", predictors="a", folds=5, resamples=0)
    mse = fitted.results.query("metric == 'mse'").set_index("part")
    assert mse.n.tolist() == [240, 240]
    assert mse.value["train"] == pytest.approx(np.polyfit(people.a, people.y, 1, full=True)[1][0] / 240)
    assert mse.value["test"] == pytest.approx(np.mean((people.y - fitted.predictions.predicted) ** 2))
    assert fitted.evaluation.rows_used == 240


def test_a_holdout_depends_on_the_seed_and_not_on_the_predictors(people):
    def parts(**options):
        return fit(people, **{"outcome": "y", "predictors": "a"} | options).predictions.part.tolist()

    assert parts().count("test") == 48
    assert parts(holdout=0.5).count("test") == 120
    assert parts() == parts(predictors="b") != parts(seed=2)
    assert parts(outcome="ill") == parts(outcome="ill", predictors="b") != parts(outcome="ill", seed=2)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("cluster", [None, "family"])
def test_rare_events_are_spread_evenly(people, seed, cluster):
    options = {"outcome": "rare", "predictors": "a", "seed": seed, "cluster": cluster}
    people["rare"] = (people.index % 24 == 0).astype(int)
    assert fit(people, **options).predictions.groupby("part").rare.sum().to_dict() == {"test": 2, "train": 8}
    assert fit(people, folds=5, **options).predictions.groupby("fold").rare.sum().tolist() == [2] * 5


def test_there_may_be_more_folds_than_events(people):
    assert fit(people[:30], outcome="ill", predictors="a", folds=30).predictions.fold.nunique() == 30


@pytest.mark.parametrize(("split", "column"), [({}, "part"), ({"folds": 5}, "fold")])
def test_clusters_stay_together(people, split, column):
    fitted = fit(people, outcome="y", predictors="a", cluster="family", **split)
    assert fitted.predictions.groupby("family")[column].nunique().max() == 1
    assert not fitted.doubts


@pytest.mark.parametrize(("split", "column"), [({}, "part"), ({"folds": 5}, "fold")])
def test_an_id_that_recurs_is_a_cluster_also_from_a_join(people, outcome, split, column):
    options = {"predictors": "a", **outcome, **split}
    expected = fit(people, cluster="family", **options).predictions[column]
    assert fit(people, id="family", **options).predictions[column].equals(expected)
    families = {"family": np.arange(60), "size": np.arange(60) % 7}
    joined = fit(people, join=families, on="family", **options).predictions
    assert joined.groupby("family")[column].nunique().max() == 1


def test_rows_without_an_id_are_kept_and_split_one_by_one(people):
    people["family"] = people.family.where(people.index >= 100)
    table = fit(people, outcome="y", predictors="a", id="family").predictions
    assert table.predicted.notna().all() and table.part[:100].nunique() == 2
    assert table.groupby("family").part.nunique().max() == 1


def test_an_individual_on_both_sides_is_pointed_out(people):
    assert "may flatter" in fit(people, outcome="y", predictors="a", id="site", split="set").doubts[0]
    assert "may flatter" in fit(people, outcome="y", predictors="a", id="family", cluster="site").doubts[0]


def test_any_value_can_mark_the_training_rows(people):
    usual = fit(people, outcome="y", predictors="a", split="set")
    coded = fit(people.assign(set=(people.set == "test") + 1), outcome="y", predictors="a", split="set", train=1)
    assert coded.predictions.predicted.equals(usual.predictions.predicted)
    assert coded.predictions.part.equals(people.set)


def test_rows_without_a_prediction_are_counted_and_named_for_all_models_alike(people):
    people.loc[[3, 200], "b"], people.loc[210, "site"], people.loc[5, "y"] = np.nan, "east", np.nan
    fitted = fit(people, outcome="y", predictors={"small": "a", "large": PREDICTORS}, split="set", id="name")
    for model in ("small", "large"):
        assert np.flatnonzero(fitted.predictions[model].isna()).tolist() == [3, 200, 210]
    assert np.flatnonzero(fitted.predictions.not_predicted.notna()).tolist() == [3, 200, 210]
    shared, missing, unseen, no_outcome = fitted.notes
    assert "share their rows" in shared
    assert missing == "2 rows were left out: no value in 'b' (rows 5, 202). By 'name': p3 and p200."
    assert "no training row has 'east' in 'site' (row 212)" in unseen
    assert "1 row (row 7)" in no_outcome


def test_a_row_whose_category_is_in_no_other_fold_is_in_neither_part(people):
    people.loc[9, "site"] = "east"
    fitted = fit(people, outcome="y", predictors=PREDICTORS, folds=3, resamples=0)
    assert np.flatnonzero(fitted.predictions.predicted.isna()).tolist() == [9]
    assert set(fitted.results.n) == {239}


def test_new_columns_replace_none_of_the_users(people):
    table = fit(people.assign(Predicted=1.5, part="x"), outcome="y", predictors="a").predictions
    assert list(table.columns[-4:]) == ["Predicted", "part", "predicted_2", "part_2"]


def test_a_predictor_that_is_constant_in_training_is_pointed_out(people):
    fitted = fit(people.assign(late=people.index > 200), outcome="y", predictors=["a", "late"], split="set")
    assert "'late'" in fitted.doubts[0]
