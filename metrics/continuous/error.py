"""How far predictions are from what was measured."""

import numpy as np

from metrics.catalogue import SIZE_OF_ERROR, declarer
from metrics.continuous.sample import ContinuousSample
from metrics.errors import Undefined
from metrics.intervals.links import LOG, LOGIT, SHORTFALL
from metrics.intervals.paired import paired_t
from metrics.intervals.statistic import T_INTERVAL, Statistic

_LOSSES = "Hastie, Tibshirani and Friedman 2009, The Elements of Statistical Learning, section 7.2"
_PARTS = "Gauch, Hwang and Fick 2003, Agronomy Journal 95:1442"

declare = declarer(ContinuousSample, topic="overall", needs=("observed", "same_units"), bounds=(0, np.inf), ideal=0)


@declare(
    label="Bias",
    synonyms=("mean error",),
    meaning="Observed minus predicted, on average. Negative means that predictions are too high.",
    reading="Observed minus predicted is {value} on average; negative means that predictions are too high.",
    formula="mean(y − p)",
    pitfall="Misses in both directions cancel. Deviations from zero and scores claim no level, so they have none.",
    needs=("same_origin",),
    topic="calibration",
    bounds=(-np.inf, np.inf),
)
def bias(sample: ContinuousSample) -> Statistic:
    return Statistic(sample.shift, closed_form=T_INTERVAL)


@declare(
    label="RMSE",
    synonyms=("root mean squared error",),
    meaning="Root mean squared error: the typical size of a miss, in the outcome's units.",
    reading="A prediction typically misses by about {value}, in the outcome's units.",
    formula="√mean((y − p)²)",
    pitfall="A few large misses can make most of it; compare it with the MAE.",
)
def rmse(sample: ContinuousSample) -> Statistic:
    return Statistic(sample.squared_error**0.5, LOG)


@declare(
    label="MSE",
    synonyms=("mean squared error", "MSEP"),
    meaning="Mean squared error: the average of the squared misses.",
    formula="mean((y − p)²)",
    reference=_LOSSES,
    paired=paired_t,
)
def mse(sample: ContinuousSample) -> Statistic:
    return Statistic(sample.squared_error, LOG)


@declare(
    label="MAE",
    synonyms=("mean absolute error",),
    meaning="Mean absolute error: the average size of a miss, in the outcome's units.",
    formula="mean(|y − p|)",
    reference=_LOSSES,
    paired=paired_t,
)
def mae(sample: ContinuousSample) -> Statistic:
    error = sample.design.mean(np.abs(sample.residuals))
    if sample.prediction.scale == "deviation":
        # The shift was estimated too, and moves the error unless as many misses lie above as below.
        error += sample.shift.chain(0, -sample.design.mean(np.sign(sample.residuals)).value)
    return Statistic(error, LOG)


@declare(
    label="RMSE in standard deviations",
    meaning="The RMSE in standard deviations of the outcome. Predicting the mean for everyone scores 1.",
    formula="RMSE / sd(y)",
)
def rmse_sd(sample: ContinuousSample) -> Statistic:
    return Statistic((sample.squared_error / sample.moments.varying_outcome()) ** 0.5, LOG)


@declare(
    label="Residual SD",
    synonyms=("residual standard error",),
    meaning="The spread of the misses on the training rows, allowing for the coefficients fitted to them.",
    formula="√(Σ(y − p)² / (n − P))",
    pitfall="It applies to training rows only; on new rows use the RMSE.",
)
def residual_sd(sample: ContinuousSample, parameters: int) -> Statistic:
    freedom = sample.design.n - parameters
    if freedom <= 0:
        raise Undefined("There are no more rows than fitted coefficients.")
    return Statistic((sample.squared_error * (sample.design.n / freedom)) ** 0.5, LOG)


@declare(
    label="R² of prediction",
    synonyms=("coefficient of determination", "model efficiency"),
    meaning="How much smaller the squared error is than from predicting the mean for everyone. Negative is worse.",
    reading="The squared error is {change} than from predicting the mean.",
    formula="1 − Σ(y − p)² / Σ(y − ȳ)²",
    pitfall="It is not the squared correlation, which forgives shifted and inflated predictions.",
    reference="Kvålseth 1985, The American Statistician 39:279",
    bounds=(-np.inf, 1),
    ideal=1,
)
def r2(sample: ContinuousSample) -> Statistic:
    return Statistic(1 - sample.squared_error / sample.moments.varying_outcome(), SHORTFALL)


@declare(
    label="R² claimed",
    synonyms=("Bayesian R²", "variance-ratio R²"),
    meaning="The share of variance that the model claims to explain. Read it only beside the R² of prediction.",
    formula="var(p) / (var(p) + var(y − p))",
    pitfall="Pure noise scores above 0.",
    reference="Gelman et al. 2019, The American Statistician 73:307",
    bounds=(0, 1),
    ideal=None,
)
def r2_variance(sample: ContinuousSample) -> Statistic:
    claimed = sample.moments.predicted_variance
    total = claimed + sample.design.variance(sample.residuals)
    if not total.value:
        raise Undefined("Neither the predictions nor the outcomes vary.")
    return Statistic(claimed / total, LOGIT)


@declare(
    label="MSE from bias",
    meaning="The part of the MSE that shifting all predictions would remove.",
    formula="(ȳ − p̄)²",
    needs=("same_origin",),
    reference=_PARTS,
    no_interval=SIZE_OF_ERROR,
    compared=False,
)
def mse_bias(sample: ContinuousSample) -> float:
    return sample.shift.value**2


@declare(
    label="MSE from slope",
    meaning="The part of the MSE that shrinking or stretching the predictions would remove.",
    formula="(1 − slope)² × var(p)",
    reference=_PARTS,
    no_interval=SIZE_OF_ERROR,
    compared=False,
)
def mse_slope(sample: ContinuousSample) -> float:
    variance = sample.moments.predicted_variance.value
    return (1 - sample.moments.slope.value) ** 2 * variance if variance else 0.0


@declare(
    label="MSE from scatter",
    meaning="The part of the MSE that no shift or rescaling removes.",
    formula="(1 − r²) × var(y)",
    reference=_PARTS,
)
def mse_noise(sample: ContinuousSample) -> Statistic:
    # The line's two coefficients were fitted to these rows, which leaves less scatter than new rows would show.
    return Statistic(sample.moments.scatter, LOG.inflated(1 + 2 / sample.design.effective_units))
