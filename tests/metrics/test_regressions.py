"""Against R 4 with survival 3.5: lm, glm and coxph on age + fin + prio in Rossi's data, with weights 1, 1.5, 2"""

import numpy as np
import pytest
from lifelines.datasets import load_rossi

from metrics import Ranked, cox, regression

ROSSI = load_rossi().astype(float)
COVARIATES = ROSSI[["age", "fin", "prio"]].to_numpy().T
WEIGHT, ONES = 1 + np.arange(432) % 3 / 2, np.ones(432)
WEEK, ARREST = ROSSI.week.to_numpy(), ROSSI.arrest.to_numpy()


def test_linear_regression_equals_that_of_r():
    fit = regression.fit(regression.least_squares, WEEK, WEIGHT, covariates=COVARIATES)
    assert fit.coefficients == pytest.approx([42.6916313129, 0.1850382398, 1.7069204984, -0.7532997138])
    assert fit.standard_errors == pytest.approx([0.174746029445, 0.006464114165, 0.078786893143, 0.013672922144])


def test_logistic_regression_equals_that_of_r():
    fit = regression.fit(regression.logistic, ARREST, WEIGHT, covariates=COVARIATES)
    assert fit.coefficients == pytest.approx([0.70673337011, -0.08056416224, -0.36957063481, 0.11708414498])
    assert fit.standard_errors == pytest.approx([0.47382490426, 0.01911866879, 0.18578476718, 0.02987095925])


def test_cox_regression_equals_that_of_r():
    fit = cox.Cox(Ranked(WEEK), ARREST == 1, COVARIATES, WEIGHT, ONES)
    assert fit.coefficients == pytest.approx([-0.07085923817, -0.31867368186, 0.10325076638])
    assert fit.standard_errors == pytest.approx([0.01721074567, 0.15514345824, 0.02190447841])
    sets = cox.RiskSets.of(Ranked(WEEK), ARREST == 1, WEIGHT, ONES)
    assert cox.CoxState(sets, WEIGHT, fit.coefficients @ COVARIATES).log_likelihood() == pytest.approx(-1061.394578)


def test_influence_is_how_a_weight_moves_each_coefficient():
    moved = WEIGHT + 1e-4 * (np.arange(432) == 7)
    before, after = (regression.fit(regression.logistic, ARREST, w, covariates=COVARIATES) for w in (WEIGHT, moved))
    expected = (after.coefficients - before.coefficients) / 1e-4
    assert [before.influence(which)[7] for which in range(4)] == pytest.approx(expected, rel=1e-3)
