import numpy as np
import pandas as pd
import pytest
from lifelines.datasets import load_rossi

from predcheck import fit
from predcheck.fitting import splits

PREDICTORS = ["a", "b", "site"]


@pytest.fixture
def counted(people):
    random = np.random.default_rng(1)
    return people.assign(n=random.integers(0, 4, 240) + 3 * people.ill, w=random.uniform(0.2, 5, 240))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"split": "set", "ridge": 30},
        {"ridge": "auto", "weight": "w"},
        {"folds": 3, "by": "site"},
        {"cluster": "family", "ridge": "auto"},
    ],
)
def test_a_count_of_k_equals_k_rows(counted, outcome, options):
    options = {"predictors": PREDICTORS, "resamples": 0, **outcome, **options}
    short, long = fit(counted, count="n", **options), fit(counted.loc[counted.index.repeat(counted.n)], **options)
    for frame in ("models", "coefficients", "results"):
        ours, expected = (getattr(each, frame).select_dtypes("number") for each in (short, long))
        pd.testing.assert_frame_equal(ours, expected, rtol=1e-4, atol=1e-7)
    assert short.predictions.groupby("name").n.sum().to_dict() == dict(zip(counted.name, counted.n, strict=True))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        # R 4, survival 3.5: lm, glm and coxph on age + fin + prio, with weights = w
        ({"outcome": "week"}, [42.6916313129, 0.1850382398, 1.7069204984, -0.7532997138]),
        ({"outcome": "arrest"}, [0.70673337011, -0.08056416224, -0.36957063481, 0.11708414498]),
        ({"outcome": "arrest", "time": "week"}, [-0.07085923817, -0.31867368186, 0.10325076638]),
    ],
)
def test_weighted_coefficients_equal_those_of_r(options, expected):
    rossi = load_rossi().assign(w=1 + np.arange(432) % 3 / 2)
    fitted = fit(rossi, predictors=["age", "fin", "prio"], weight="w", folds=2, **options)
    assert fitted.coefficients.coefficient.tolist() == pytest.approx(expected)


@pytest.mark.parametrize("ridge", [None, 30, "auto"])
def test_only_the_ratios_of_weights_matter(counted, outcome, ridge):
    options = {"predictors": PREDICTORS, "weight": "w", "ridge": ridge, **outcome}
    usual, scaled = (fit(counted.assign(w=counted.w * unit), **options).predictions.predicted for unit in (1, 1e4))
    np.testing.assert_allclose(usual, scaled, rtol=1e-6)


def test_weights_and_groups_reach_the_evaluation(counted):
    fitted = fit(counted, outcome="y", predictors="a", weight="w", by="site", resamples=0)
    test = fitted.predictions.query("part == 'test' and site == 'west'")
    mse = fitted.evaluation.results.query("metric == 'mse' and part == 'test' and group == 'west'").value.item()
    assert mse == pytest.approx(np.average((test.y - test.predicted) ** 2, weights=test.w))


def test_a_row_without_a_weight_is_only_predicted(counted, outcome):
    options = {"predictors": "a", "weight": "w", "split": "set", **outcome}
    fitted = fit(counted.assign(w=counted.w.where(counted.index != 5)), **options)
    assert fitted.predictions.predicted.notna().all() and "(row 7), with no value in 'w'" in fitted.notes[0]
    pd.testing.assert_frame_equal(fitted.coefficients, fit(counted.drop(5), **options).coefficients)


@pytest.mark.parametrize("split", [{}, {"folds": 4}])
def test_a_table_of_four_cells_and_a_whole_population_is_split(split):
    cells = {"x": [0, 0, 1, 1], "ill": [0, 1, 0, 1], "n": np.array([90, 10, 60, 40]) * splits._MOST_DEALT_SINGLY}
    fitted = fit(cells, outcome="ill", predictors="x", count="n", ridge="auto", **split)
    assert fitted.coefficients.coefficient[1] == pytest.approx(np.log(6), rel=0.01)
    assert fitted.predictions.groupby(["x", "ill"]).n.sum().tolist() == cells["n"].tolist()


def test_one_trait_at_a_time_is_fitted(people):
    fitted = fit(people, outcome="y", predictors="a", trait="site", where="site=west", resamples=0)
    alone = fit(people[people.site == "west"], outcome="y", predictors="a")
    assert fitted.coefficients.equals(alone.coefficients)
    assert set(fitted.results.trait) == {"west"}
