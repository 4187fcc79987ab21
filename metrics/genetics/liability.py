"""How much of the liability to a binary trait a score explains."""

import numpy as np
from scipy import special

from metrics.binary.ranking import area_under_curve
from metrics.binary.sample import BinarySample, require_uncertain
from metrics.catalogue import declarer
from metrics.continuous.moments import Moments
from metrics.errors import Undefined
from metrics.genetics.threshold_model import ThresholdModel, normal_density
from metrics.intervals.linear import Linear
from metrics.intervals.links import LOG, SHARE_OF_VARIANCE, SQUARE_ROOT
from metrics.intervals.standard_errors import StandardError
from metrics.intervals.statistic import ClosedForm, Statistic

declare = declarer(BinarySample, topic="liability", bounds=(0, np.inf))

_WRONG_WAY = "The predictions point the wrong way, so they explain nothing."
_LEE = "Lee et al. 2012, Genetic Epidemiology 36:214"
_WRAY = "Wray et al. 2010, PLoS Genetics 6:e1000864"


def liability_heritability(prevalence: float, heritability: float, scale: str) -> float:
    if scale == "observed":
        heritability = float(ThresholdModel(prevalence).to_liability(heritability))
    if heritability > 1:
        raise Undefined(f"On the liability scale this heritability would be {heritability:.2f}, which is above 1.")
    return heritability


def _probit_variance(sample: BinarySample) -> Linear:
    require_uncertain(sample.prediction)
    return sample.design.variance(sample.prediction.probit)


@declare(
    label="Odds ratio per SD",
    meaning="How many times the odds of the event multiply with each standard deviation of the score.",
    reading="Each standard deviation of the score multiplies the odds of the event by {value}.",
    formula="exp(b × sd(p)), where b is the slope of a logistic regression of y on the score",
    pitfall="The standard deviation is that of this sample, which extra cases widen.",
    reference="Wand et al. 2021, Nature 591:211",
    needs=("score",),
)
def or_per_sd(sample: BinarySample) -> Statistic:
    fit = sample.slope_fit
    deviation = sample.design.variance(sample.prediction.values) ** 0.5
    ratio = (sample.coefficient(fit, 1) * deviation).exp()
    size = ratio.value * fit.standard_errors[1] * deviation.value
    return Statistic(ratio, LOG, ClosedForm("Wald", lambda _: StandardError(size)))


@declare(
    label="Probit R², claimed",
    synonyms=("McKelvey-Zavoina R²",),
    meaning="The share of liability variance that the model claims. It never looks at the outcomes.",
    formula="var(η) / (var(η) + 1), with η = Φ⁻¹(p)",
    pitfall="An overconfident model claims more; compare it with the supported one.",
    reference=_LEE,
    needs=("probability",),
    bounds=(0, 1),
)
def r2_probit(sample: BinarySample) -> Statistic:
    variance = _probit_variance(sample)
    return Statistic(variance / (variance + 1), SHARE_OF_VARIANCE)


@declare(
    label="Probit R², supported",
    meaning="The share of liability variance that the outcomes bear out.",
    formula="var(bη) / (var(bη) + 1), where b is the slope of a probit regression of y on η = Φ⁻¹(p)",
    pitfall="It is not corrected for case-control sampling; the liability R² is.",
    reference=_LEE,
    needs=("probability",),
    bounds=(0, 1),
    ideal=1,
)
def r2_probit_refit(sample: BinarySample) -> Statistic:
    slope = sample.coefficient(sample.probit_fit, 1)
    if slope.value < 0:
        raise Undefined(_WRONG_WAY)
    variance = slope**2 * _probit_variance(sample)
    return Statistic(variance / (variance + 1), SHARE_OF_VARIANCE)


def _liability_r2(sample: BinarySample, prevalence: float) -> Linear:
    sample.require_both_classes()
    prediction = sample.prediction
    if prediction.is_probability:
        require_uncertain(prediction)
    score = prediction.probit if prediction.is_probability else prediction.ranked.values
    correlation = Moments(sample.design, sample.observed, score).correlation
    if correlation.value < 0:
        raise Undefined(_WRONG_WAY)
    explained = ThresholdModel(prevalence).liability_r2(correlation**2, sample.event_rate)
    if explained.value < 0:
        raise Undefined("The score separates cases from controls more than a normal liability allows.")
    return explained


@declare(
    label="Liability R²",
    meaning="The share of liability variance that the score explains in the population, allowing for extra cases.",
    reading="The score explains {percent} of the variance in liability in the population.",
    formula="C × R² / (1 + C × θ × R²), with R² the squared correlation of y and the score",
    pitfall="It depends on the prevalence that you give, which is taken as exact.",
    reference=_LEE,
    ideal=1,
)
def r2_liability(sample: BinarySample, prevalence: float) -> Statistic:
    return Statistic(_liability_r2(sample, prevalence), SQUARE_ROOT)


@declare(
    label="Liability R² from the AUC",
    meaning="The share of liability variance that a normal score with this AUC would explain.",
    formula="2Q² / ((i − v)² + Q²(i(i − T) + v(v − T))), with Q = Φ⁻¹(AUC)",
    reference=_WRAY,
    ideal=1,
)
def r2_from_auc(sample: BinarySample, prevalence: float) -> Statistic:
    area = area_under_curve(sample)
    if area.value < 0.5:
        raise Undefined(_WRONG_WAY)
    probit = special.ndtri(area.value)
    model = ThresholdModel(prevalence)
    return Statistic(model.explained_by(area.chain(probit, 1 / normal_density(probit))), SQUARE_ROOT)


@declare(
    label="Highest possible AUC",
    meaning="The AUC of a score that knew all genetic risk, at this heritability and prevalence.",
    reading="No genetic score can pass this AUC, at the heritability and prevalence given.",
    formula="Φ((i − v)h² / √(h²(2 − h² i(i − T) − h² v(v − T))))",
    pitfall="A model that also uses age, sex or environment can pass it.",
    reference=_WRAY,
    bounds=(0.5, 1),
    no_interval="No interval: it follows from the heritability and prevalence given, not from the rows.",
    compared=False,
)
def auc_max(_: BinarySample, prevalence: float, heritability: float, heritability_scale: str = "liability") -> float:
    return ThresholdModel(prevalence).highest_auc(liability_heritability(prevalence, heritability, heritability_scale))


@declare(
    label="Genetic variance explained",
    meaning="The liability R² as a share of the heritability.",
    reading="The score captures {percent} of the genetic variance.",
    formula="liability R² / h²",
    reference=_WRAY,
    ideal=1,
)
def genetic_variance_explained(
    sample: BinarySample, prevalence: float, heritability: float, heritability_scale: str = "liability"
) -> Statistic:
    explained = _liability_r2(sample, prevalence)
    return Statistic(explained / liability_heritability(prevalence, heritability, heritability_scale), SQUARE_ROOT)
