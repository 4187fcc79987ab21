"""Metrics of the decision made at one threshold."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from metrics.binary.confusion import DENOMINATORS, Confusion
from metrics.binary.few_errors import PairedRate, likelihood_ratio, predictive_value, share_of_population, youden_index
from metrics.binary.sample import BinarySample
from metrics.catalogue import Metric, declarer
from metrics.errors import Undefined
from metrics.given import Given
from metrics.intervals import standard_errors
from metrics.intervals.links import FISHER, LOG, LOGIT
from metrics.intervals.statistic import ClosedForm, Statistic
from metrics.sample import remembered

declare = declarer(BinarySample, topic="threshold")

_DELTA = ClosedForm("delta method", standard_errors.jackknife)
_PROPORTION = {"bounds": (0, 1), "ideal": 1, "reference": "Altman and Bland 1994, BMJ 308:1552 and 309:102"}
_DEPENDS_ON_RATE = (
    "It holds only where the event is as common as in this sample. Give a prevalence to get the population's."
)
_RATIOS = "Simel, Samsa and Matchar 1991, Journal of Clinical Epidemiology 44:763"
_EMPTY_CELL = "No interval: a cell of the table is empty."
PAIRED_RATES = {
    "sensitivity": PairedRate(among_events=True, of_flagged=True),
    "specificity": PairedRate(among_events=False, of_flagged=False),
    "type1_error": PairedRate(among_events=False, of_flagged=True),
    "false_negative_rate": PairedRate(among_events=True, of_flagged=False),
}

_table = remembered(Confusion.at)


def _cell(key: str, label: str, synonym: str, meaning: str) -> None:
    shared = {"bounds": (0, np.inf), "compared": False, "no_interval": "A count has none."}

    @declare(key, label=label, synonyms=(synonym,), meaning=meaning, formula=key.upper(), **shared)
    def count(sample: BinarySample, threshold: float, rule: str = "ge") -> float:
        return getattr(_table(sample, threshold, rule), key).value


def _rate(key: str, label: str, meaning: str, formula: str, **declaration: Any) -> Metric:
    if key in PAIRED_RATES:
        declaration["own_comparison"] = PAIRED_RATES[key].difference

    @declare(key, label=label, meaning=meaning, formula=formula, **(_PROPORTION | declaration))
    def rate(sample: BinarySample, threshold: float, rule: str = "ge") -> Statistic:
        table = _table(sample, threshold, rule)
        return Statistic(getattr(table, key), trials=getattr(table, DENOMINATORS[key]))

    return rate


_cell("tp", "Found", "true positives", "Those who have the event and are flagged.")
_cell("fp", "False alarms", "false positives", "Those who do not have the event but are flagged.")
_cell("fn", "Missed", "false negatives", "Those who have the event but are not flagged.")
_cell("tn", "Cleared", "true negatives", "Those who do not have the event and are not flagged.")

sensitivity = _rate(
    "sensitivity",
    "Sensitivity",
    "Of those with the event, the share who are flagged.",
    "TP / (TP + FN)",
    reading="Of 100 with the event, {per_100} are found.",
    synonyms=("recall", "true positive rate", "power"),
    pitfall="Flagging everyone makes it 1; read it with the specificity.",
)
specificity = _rate(
    "specificity",
    "Specificity",
    "Of those without the event, the share who are not flagged.",
    "TN / (TN + FP)",
    reading="Of 100 without the event, {per_100} are cleared.",
    synonyms=("true negative rate",),
    pitfall="Flagging no one makes it 1; read it with the sensitivity.",
)
ppv = _rate(
    "ppv",
    "PPV",
    "Positive predictive value: of those flagged, the share who have the event.",
    "TP / (TP + FP)",
    reading="Of 100 who are flagged, {per_100} have the event.",
    synonyms=("positive predictive value", "precision"),
    pitfall=_DEPENDS_ON_RATE,
)
npv = _rate(
    "npv",
    "NPV",
    "Negative predictive value: of those not flagged, the share who do not have the event.",
    "TN / (TN + FN)",
    reading="Of 100 who are not flagged, {per_100} do not have the event.",
    synonyms=("negative predictive value",),
    pitfall=_DEPENDS_ON_RATE,
)
type1_error = _rate(
    "type1_error",
    "Type I error",
    "Of those without the event, the share who are flagged: 1 − specificity.",
    "FP / (FP + TN)",
    synonyms=("false positive rate",),
    pitfall="It is not the share of alarms that are false; that is 1 − PPV.",
    ideal=0,
)
false_negative_rate = _rate(
    "false_negative_rate",
    "False negative rate",
    "Of those with the event, the share who are missed: 1 − sensitivity.",
    "FN / (FN + TP)",
    synonyms=("type II error", "miss rate"),
    ideal=0,
)

RATIOS = {
    rate.key: replace(
        rate,
        key=f"{rate.key}_ratio",
        label=f"Ratio of {plural}",
        meaning=f"This test's {rate.key} divided by the reference's. 1 means that they are equal.",
        pitfall="Its p-value is that of the difference.",
        bounds=(0, np.inf),
        ideal=None,
        own_comparison=PAIRED_RATES[rate.key].ratio,
    )
    for rate, plural in ((sensitivity, "sensitivities"), (specificity, "specificities"))
}
"""Only for `compare`, which then gives the model's rate over the reference's."""


@declare(
    label="Share flagged",
    meaning="The share of everyone who is flagged.",
    formula="(TP + FP) / n",
    bounds=(0, 1),
    at_edge=share_of_population,
)
def flagged_share(
    sample: BinarySample, threshold: float, rule: str = "ge", prevalence: float | None = None
) -> Statistic:
    sample = sample.at_prevalence(prevalence)
    table = _table(sample, threshold, rule)
    # A class whose calls are all alike shows no variation, though its rate is uncertain.
    hides_error = prevalence is not None and not all(getattr(table, key).value for key in ("tp", "fp", "fn", "tn"))
    return Statistic(table.flagged_share, trials=table.total, withheld=_EMPTY_CELL if hides_error else None)


@declare(
    label="Positive likelihood ratio",
    synonyms=("LR+",),
    meaning="How many times being flagged multiplies the odds of the event.",
    formula="sensitivity / (1 − specificity)",
    reference=_RATIOS,
    bounds=(0, np.inf),
    at_edge=partial(likelihood_ratio, of_flagged=True),
)
def lr_positive(sample: BinarySample, threshold: float, rule: str = "ge") -> Statistic:
    return Statistic(_table(sample, threshold, rule).lr_positive, LOG, _DELTA)


@declare(
    label="Negative likelihood ratio",
    synonyms=("LR−",),
    meaning="How many times not being flagged multiplies the odds of the event. Smaller is better.",
    formula="(1 − sensitivity) / specificity",
    reference=_RATIOS,
    bounds=(0, np.inf),
    ideal=0,
    at_edge=partial(likelihood_ratio, of_flagged=False),
)
def lr_negative(sample: BinarySample, threshold: float, rule: str = "ge") -> Statistic:
    return Statistic(_table(sample, threshold, rule).lr_negative, LOG, _DELTA)


@declare(
    label="Youden's index",
    meaning="Sensitivity plus specificity minus 1. A coin toss scores 0.",
    formula="sensitivity + specificity − 1",
    pitfall="Its best cut weighs a miss against a false alarm by how rare the event is, not by their real costs.",
    reference="Youden 1950, Cancer 3:32",
    bounds=(-1, 1),
    ideal=1,
    at_edge=youden_index,
)
def youden(sample: BinarySample, threshold: float, rule: str = "ge") -> Statistic:
    return Statistic(_table(sample, threshold, rule).youden, FISHER)


@declare(
    label="Matthews correlation",
    synonyms=("MCC", "phi"),
    meaning="The correlation between being flagged and having the event.",
    formula="(TP × TN − FP × FN) / √((TP + FP)(TP + FN)(TN + FP)(TN + FN))",
    reference="Matthews 1975, Biochimica et Biophysica Acta 405:442",
    bounds=(-1, 1),
    ideal=1,
)
def mcc(sample: BinarySample, threshold: float, rule: str = "ge", prevalence: float | None = None) -> Statistic:
    table = _table(sample.at_prevalence(prevalence), threshold, rule)
    # An empty cell has no variance, though a single error there could stand for many in the population.
    is_too_sure = prevalence is not None and 0 in (table.fp.value, table.fn.value)
    return Statistic(table.mcc.within(-1, 1), FISHER, withheld=_EMPTY_CELL if is_too_sure else None)


@declare(
    label="PPV in the population",
    meaning="The PPV where the event has the prevalence that you gave.",
    formula="K × sensitivity / (K × sensitivity + (1 − K)(1 − specificity))",
    at_edge=partial(predictive_value, of_flagged=True),
    **_PROPORTION,
)
def ppv_at_prevalence(sample: BinarySample, threshold: float, prevalence: float, rule: str = "ge") -> Statistic:
    return Statistic(_table(sample, threshold, rule).at_prevalence(prevalence).ppv, LOGIT)


@declare(
    label="NPV in the population",
    meaning="The NPV where the event has the prevalence that you gave.",
    formula="(1 − K) × specificity / ((1 − K) × specificity + K(1 − sensitivity))",
    at_edge=partial(predictive_value, of_flagged=False),
    **_PROPORTION,
)
def npv_at_prevalence(sample: BinarySample, threshold: float, prevalence: float, rule: str = "ge") -> Statistic:
    return Statistic(_table(sample, threshold, rule).at_prevalence(prevalence).npv, LOGIT)


def _threshold_risk(sample: BinarySample, threshold: float) -> np.float64:
    risk = np.float64(sample.prediction.to_probability(threshold))
    if not 0 <= risk < 1:
        raise Undefined("The threshold must be a risk from 0 to below 1.")
    return risk


def _require_common_risk(samples: tuple[Any, Any], givens: tuple[Given, Given]) -> None:
    first, second = (
        float(sample.prediction.to_probability(given.threshold)) for sample, given in zip(samples, givens, strict=True)
    )
    # The tolerance lets a threshold typed as log-odds meet the same risk typed as a percentage.
    if not math.isclose(first / (1 - first), second / (1 - second), rel_tol=1e-3):
        raise Undefined(
            f"Not compared: the thresholds are risks of {100 * first:.4g}% and {100 * second:.4g}%, which put "
            "different prices on a false alarm. Give both models the same threshold."
        )


@declare(
    label="Net benefit",
    meaning="Events found per individual, less the false alarms weighed by the odds of the threshold.",
    formula="TP/n − FP/n × t/(1 − t)",
    pitfall="Compare it with treating everyone and treating no one; do not choose the threshold that maximises it.",
    reference="Vickers and Elkin 2006, Medical Decision Making 26:565",
    needs=("probability",),
    check_comparable=_require_common_risk,
    bounds=(-np.inf, 1),
)
def net_benefit(sample: BinarySample, threshold: float, rule: str = "ge", prevalence: float | None = None) -> Statistic:
    sample = sample.at_prevalence(prevalence)
    return Statistic(_table(sample, threshold, rule).net_benefit(_threshold_risk(sample, threshold)))


@declare(
    label="Interventions avoided",
    meaning="Unnecessary interventions avoided per individual against treating everyone, after charging for misses.",
    formula="TN/n − FN/n × (1 − t)/t",
    reference="Vickers, van Calster and Steyerberg 2019, Diagnostic and Prognostic Research 3:18",
    needs=("probability",),
    check_comparable=_require_common_risk,
    bounds=(-np.inf, 1),
)
def interventions_avoided(
    sample: BinarySample, threshold: float, rule: str = "ge", prevalence: float | None = None
) -> Statistic:
    sample = sample.at_prevalence(prevalence)
    return Statistic(_table(sample, threshold, rule).interventions_avoided(_threshold_risk(sample, threshold)))
