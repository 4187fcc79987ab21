"""Metrics of the risk by a horizon. Most are the binary formulas, on a sample weighted for censoring."""

from dataclasses import replace
from typing import Any

from metrics import binary
from metrics.binary import calibration
from metrics.calibration_curve import declare_errors
from metrics.catalogue import Metric, declarer, reduced
from metrics.intervals import standard_errors
from metrics.intervals.linear import Linear
from metrics.intervals.paired import paired_closed_form, paired_influence
from metrics.intervals.statistic import ClosedForm, Statistic
from metrics.kernels import regression
from metrics.survival.sample import SurvivalSample

declare = declarer(SurvivalSample, topic="calibration", needs=("horizon",))

_GUIDE = "McLernon et al. 2023, Annals of Internal Medicine 176:105; van Geloven et al. 2022, BMJ 377:e069249"


def _at_horizon(metric: Metric, **changes: Any) -> None:
    """Without a formula of its own, the binary one is applied to the sample at the horizon."""
    shared = {"paired": paired_influence, "formula": f"{metric.formula}, with rows weighted 1/G for censoring"}
    if "compute" not in changes:
        shared["reduce"] = lambda sample: sample.at_horizon
    reduced(metric, SurvivalSample, "horizon", **(shared | changes))


def _auc(sample: SurvivalSample) -> Statistic:
    return replace(binary.ranking.auc.compute(sample.at_horizon), closed_form=calibration.INFLUENCE)


def _brier(sample: SurvivalSample) -> Statistic:
    return Statistic(calibration.squared_error(sample.at_horizon), closed_form=calibration.INFLUENCE)


def _mean_risk(sample: SurvivalSample) -> Linear:
    return sample.design.mean(sample.prediction.probability)


def _oe_ratio(sample: SurvivalSample) -> Statistic:
    return calibration.observed_over_expected(sample.at_horizon.event_rate, _mean_risk(sample))


def _bias(sample: SurvivalSample) -> Statistic:
    return Statistic(sample.at_horizon.event_rate - _mean_risk(sample), closed_form=calibration.INFLUENCE)


def _calibration_slope(sample: SurvivalSample) -> Statistic:
    covariate, design = sample.log_hazards(), sample.design
    if sample.competing:
        fit = regression.fit(
            regression.log_hazard_least_squares,
            sample.pseudo_values,
            design.weight,
            covariates=covariate,
            least_information=1e-14,
        )
        slope = design.linear(fit.coefficients[1], lambda: fit.influence(1))
        return Statistic(slope, closed_form=ClosedForm("sandwich", standard_errors.jackknife))
    cox = sample.cox_until_horizon(covariate[None])
    slope = design.linear(cox.coefficients[0], lambda: cox.influence[0])
    return Statistic(slope, closed_form=calibration.wald(cox.standard_errors[0]))


for _metric in binary.rank_and_threshold_metrics():
    if _metric is not binary.ranking.auc:
        _at_horizon(_metric)
        continue
    _at_horizon(
        _metric,
        compute=_auc,
        paired=paired_closed_form,
        label="AUC at the horizon",
        synonyms=("time-dependent AUC", "cumulative/dynamic AUC"),
        reading="In {per_100} of 100 pairs of one individual with the event by the horizon and one without, the "
        "predictions point to the right one.",
        reference="Blanche, Dartigues and Jacqmin-Gadda 2013, Statistics in Medicine 32:5381",
    )


@declare(
    label="Observed risk",
    synonyms=("cumulative incidence",),
    meaning="The share who have the event by the horizon, allowing for censoring and competing events.",
    reading="{percent} have the event by the horizon.",
    formula="1 − Kaplan-Meier at h; Aalen-Johansen under competing risks",
    pitfall="1 − Kaplan-Meier overstates the risk where other events compete.",
    reference="Kaplan and Meier 1958, Journal of the American Statistical Association 53:457",
    bounds=(0, 1),
    compared=False,
)
def observed_risk(sample: SurvivalSample) -> Statistic | float:
    return calibration.event_rate.compute(sample.at_horizon)


_at_horizon(calibration.oe_ratio, compute=_oe_ratio, formula="observed risk / mean(p)", reference=_GUIDE)
_at_horizon(calibration.bias, compute=_bias, formula="observed risk − mean(p)", reference=_GUIDE)
_at_horizon(
    calibration.calibration_slope,
    compute=_calibration_slope,
    formula="Cox regression on ln(−ln(1 − p)) with follow-up cut at h; under competing risks, least squares of "
    "pseudo-values with that link",
    reference=_GUIDE,
)
declare_errors(
    declarer(SurvivalSample, topic="calibration", needs=("horizon", "probability")),
    "from a Cox model on a restricted cubic spline of ln(−ln(1 − p)); under competing risks, loess of pseudo-values",
)
_at_horizon(
    calibration.brier,
    compute=_brier,
    paired=paired_closed_form,
    reference="Gerds and Schumacher 2006, Biometrical Journal 48:1029",
)
_at_horizon(calibration.scaled_brier)
