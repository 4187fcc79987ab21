"""Against R 4 with survival 3.5, against scikit-learn, and against algebra.

R's numbers are for lifelines' copy of Rossi's data, whose times are heavily tied:

    d$g = factor(pmin(d$prio, 3)); test = seq_len(432) %% 4 == 1; a = d[!test, ]; b = d[test, ][1:3, ]
"""

import numpy as np
import pandas as pd
import pytest
from lifelines.datasets import load_rossi
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from predcheck import fit
from predcheck.fitting import procedure

COX = {"outcome": "arrest", "time": "week"}


@pytest.fixture(scope="module")
def rossi():
    data = load_rossi()
    return data.assign(g=data.prio.clip(upper=3), part=np.where(data.index % 4, "train", "test"))


@pytest.mark.parametrize(
    ("options", "freedom", "expected"),
    [
        # predict(lm(week ~ age + fin + g, a), b)
        ({"outcome": "week"}, 6, [44.52901134, 43.00607411, 43.57717557]),
        # predict(glm(arrest ~ age + fin + g, binomial, a), b, type = "response")
        ({"outcome": "arrest"}, 6, [0.2756452849, 0.4309870770, 0.3691295097]),
        # 1 - summary(survfit(coxph(Surv(week, arrest) ~ age + fin + g, a), b), times = 30)$surv
        (COX | {"horizon": 30}, 5, [0.144676268, 0.2425277821, 0.200587012]),
    ],
)
@pytest.mark.parametrize("rows_for_lifelines", [0, 1000])
def test_predictions_equal_those_of_r(rossi, options, freedom, expected, rows_for_lifelines, monkeypatch):
    monkeypatch.setattr(procedure, "_FEW_ROWS", rows_for_lifelines)
    fitted = fit(rossi, predictors=["age", "fin", "g"], categories="g", split="part", **options)
    assert fitted.predictions.predicted[[0, 4, 8]].tolist() == pytest.approx(expected, rel=1e-7)
    assert fitted.models.degrees_of_freedom.tolist() == [freedom]


def test_a_strong_effect_that_lifelines_overshoots_is_still_fitted(monkeypatch):
    def coefficients(seed):
        random = np.random.default_rng(seed)
        x = random.standard_t(2, 40)
        order = pd.Series(np.log(random.exponential(size=40)) - 3 * x).rank()
        return fit({"x": x, "week": order, "arrest": np.ones(40)}, predictors="x", **COX).coefficients.coefficient[0]

    usual = [coefficients(seed) for seed in range(12)]
    monkeypatch.setattr(procedure, "_FEW_ROWS", 0)
    assert usual == pytest.approx([coefficients(seed) for seed in range(12)], rel=1e-5)


def test_ridge_cox_equals_that_of_r(rossi):
    # coxph(Surv(week, arrest) ~ ridge(age, fin, prio, theta = 40, scale = FALSE), a), on columns scaled to an SD of 1
    fitted = fit(rossi, predictors=["age", "fin", "prio"], split="part", ridge=40, **COX)
    assert fitted.coefficients.coefficient.tolist() == pytest.approx([-0.0423460806, -0.12732255022, 0.05218945224])
    assert fitted.models.degrees_of_freedom[0] == pytest.approx(1.981330751)
    assert fitted.settings.scale == ("score",)


def test_ridge_equals_that_of_scikit_learn(people):
    x, training = people[["a", "b"]], people.set == "train"
    options = {"predictors": ["a", "b"], "split": "set", "ridge": 25}
    linear = make_pipeline(StandardScaler(), Ridge(25)).fit(x[training], people.y[training])
    logistic = make_pipeline(StandardScaler(), LogisticRegression(C=1 / 25, tol=1e-10))
    logistic.fit(x[training], people.ill[training])
    np.testing.assert_allclose(fit(people, outcome="y", **options).predictions.predicted, linear.predict(x))
    risks = fit(people, outcome="ill", **options).predictions.predicted
    np.testing.assert_allclose(risks, logistic.predict_proba(x)[:, 1], atol=1e-6)


def test_effective_degrees_of_freedom_are_the_trace_of_the_hat_matrix(people):
    x = StandardScaler().fit_transform(people[["a", "b"]][:180])
    trace = 1 + np.trace(x @ np.linalg.solve(x.T @ x + 90 * np.eye(2), x.T))
    fitted = fit(people, outcome="y", predictors=["a", "b"], split="set", ridge=90)
    assert fitted.models.degrees_of_freedom[0] == pytest.approx(trace)


def test_a_line_worked_by_hand():
    table = {"x": [0, 1, 2, 3, 4, 5], "y": [0.5, 2.5, 2.5, 4.5, 6, 6], "set": ["train"] * 4 + ["test"] * 2}
    fitted = fit(table, outcome="y", predictors="x", split="set", resamples=0)
    assert fitted.coefficients.coefficient.tolist() == pytest.approx([0.7, 1.2])
    values = fitted.results.set_index(["part", "metric"]).value
    assert values["train", "residual_sd"] == pytest.approx(np.sqrt(0.8 / 2))
    assert values["test", "rmse"] == pytest.approx(np.sqrt((0.5**2 + 0.7**2) / 2))


@pytest.mark.parametrize("ridge", [None, 30])
def test_units_and_the_names_of_categories_change_no_prediction(people, outcome, ridge):
    options = {"predictors": ["a", "b", "site"], "split": "set", "ridge": ridge, **outcome}
    other = people.assign(b=1e9 + 1e6 * people.b, site=people.site.replace("north", "zenith"))
    np.testing.assert_allclose(*(fit(each, **options).predictions.predicted for each in (people, other)), atol=1e-8)


def test_a_tuned_ridge_learns_from_more_predictors_than_rows():
    random = np.random.default_rng(2)
    markers = pd.DataFrame(random.normal(size=(150, 6)) @ random.normal(size=(6, 200)) + random.normal(size=(150, 200)))
    markers = markers.add_prefix("m")
    table = markers.assign(y=markers.sum(axis=1) / 30 + random.normal(size=150), noise=random.normal(size=150))
    real, noise = (fit(table, outcome=y, predictors=markers.columns, ridge="auto") for y in ("y", "noise"))
    test = real.predictions.query("part == 'test'")
    assert test.y.corr(test.predicted) > 0.5
    assert noise.models.degrees_of_freedom[0] < real.models.degrees_of_freedom[0] < 60
