"""Metrics of the decision made at one threshold."""

from typing import Any

import numpy as np

from metrics.binary.confusion import DENOMINATORS, Confusion
from metrics.binary.sample import BinarySample
from metrics.catalogue import Metric, declarer
from metrics.errors import Undefined
from metrics.intervals import standard_errors
from metrics.intervals.links import FISHER, LOG, LOGIT
from metrics.intervals.statistic import ClosedForm, Statistic
from metrics.sample import remembered

declare = declarer(BinarySample, topic="threshold")

_DELTA = ClosedForm("delta method", standard_errors.jackknife)
_PROPORTION = {"bounds": (0, 1), "ideal": 1, "reference": "Altman and Bland 1994, BMJ 308:1552 and 309:102"}
_DEPENDS_ON_RATE = "It holds only where the event is as common as in this sample, so not for case-control data."
_RATIOS = "Simel, Samsa and Matchar 1991, Journal of Clinical Epidemiology 44:763"
_DECISION_CURVE = "Vickers and Elkin 2006, Medical Decision Making 26:565"


_table = remembered(Confusion.at)


def _cell(key: str, label: str, synonym: str, meaning: str) -> None:
    shared = {"bounds": (0, np.inf), "compared": False, "no_interval": "A count has none."}

    @declare(key, label=label, synonyms=(synonym,), meaning=meaning, formula=key.upper(), **shared)
    def count(sample: BinarySample, threshold: float, rule: str = "ge") -> float:
        return getattr(_table(sample, threshold, rule), key).value


def _rate(key: str, label: str, meaning: str, formula: str, **declaration: Any) -> Metric:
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
    synonyms=("recall", "true positive rate", "power"),
    pitfall="Flagging everyone makes it 1; read it with the specificity.",
)
specificity = _rate(
    "specificity",
    "Specificity",
    "Of those without the event, the share who are not flagged.",
    "TN / (TN + FP)",
    synonyms=("true negative rate",),
    pitfall="Flagging no one makes it 1; read it with the sensitivity.",
)
ppv = _rate(
    "ppv",
    "PPV",
    "Positive predictive value: of those flagged, the share who have the event.",
    "TP / (TP + FP)",
    synonyms=("positive predictive value", "precision"),
    pitfall=_DEPENDS_ON_RATE,
)
npv = _rate(
    "npv",
    "NPV",
    "Negative predictive value: of those not flagged, the share who do not have the event.",
    "TN / (TN + FN)",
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
flagged_share = _rate(
    "flagged_share", "Share flagged", "The share of everyone who is flagged.", "(TP + FP) / n", ideal=None
)


@declare(
    label="Positive likelihood ratio",
    synonyms=("LR+",),
    meaning="How many times being flagged multiplies the odds of the event.",
    formula="sensitivity / (1 − specificity)",
    reference=_RATIOS,
    bounds=(0, np.inf),
)
def lr_positive(sample: BinarySample, threshold: float, rule: str = "ge") -> Statistic:
    return Statistic(_table(sample, threshold, rule).lr_positive, LOG, _DELTA if sample.design.is_simple else None)


@declare(
    label="Negative likelihood ratio",
    synonyms=("LR−",),
    meaning="How many times not being flagged multiplies the odds of the event. Smaller is better.",
    formula="(1 − sensitivity) / specificity",
    reference=_RATIOS,
    bounds=(0, np.inf),
    ideal=0,
)
def lr_negative(sample: BinarySample, threshold: float, rule: str = "ge") -> Statistic:
    return Statistic(_table(sample, threshold, rule).lr_negative, LOG, _DELTA if sample.design.is_simple else None)


@declare(
    label="Youden's index",
    meaning="Sensitivity plus specificity minus 1. A coin toss scores 0.",
    formula="sensitivity + specificity − 1",
    pitfall="Its best cut weighs a miss against a false alarm by how rare the event is, not by their real costs.",
    reference="Youden 1950, Cancer 3:32",
    bounds=(-1, 1),
    ideal=1,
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
def mcc(sample: BinarySample, threshold: float, rule: str = "ge") -> Statistic:
    return Statistic(_table(sample, threshold, rule).mcc.within(-1, 1), FISHER)


@declare(
    label="PPV in the population",
    meaning="The PPV where the event has the prevalence that you gave.",
    formula="K × sensitivity / (K × sensitivity + (1 − K)(1 − specificity))",
    **_PROPORTION,
)
def ppv_at_prevalence(sample: BinarySample, threshold: float, prevalence: float, rule: str = "ge") -> Statistic:
    return Statistic(_table(sample, threshold, rule).at_prevalence(prevalence).ppv, LOGIT)


@declare(
    label="NPV in the population",
    meaning="The NPV where the event has the prevalence that you gave.",
    formula="(1 − K) × specificity / ((1 − K) × specificity + K(1 − sensitivity))",
    **_PROPORTION,
)
def npv_at_prevalence(sample: BinarySample, threshold: float, prevalence: float, rule: str = "ge") -> Statistic:
    return Statistic(_table(sample, threshold, rule).at_prevalence(prevalence).npv, LOGIT)


def _threshold_risk(sample: BinarySample, threshold: float) -> np.float64:
    risk = np.float64(sample.prediction.to_probability(threshold))
    if not 0 <= risk < 1:
        raise Undefined("The threshold must be a risk from 0 to below 1.")
    return risk


@declare(
    label="Net benefit",
    meaning="Events found per individual, less the false alarms weighed by the odds of the threshold.",
    formula="TP/n − FP/n × t/(1 − t)",
    pitfall="Compare it with treating everyone and treating no one; do not choose the threshold that maximises it.",
    reference=_DECISION_CURVE,
    needs=("probability",),
    bounds=(-np.inf, 1),
)
def net_benefit(sample: BinarySample, threshold: float, rule: str = "ge") -> Statistic:
    return Statistic(_table(sample, threshold, rule).net_benefit(_threshold_risk(sample, threshold)))


@declare(
    label="Interventions avoided",
    meaning="Unnecessary interventions avoided per individual against treating everyone, after charging for misses.",
    formula="TN/n − FN/n × (1 − t)/t",
    reference=_DECISION_CURVE,
    needs=("probability",),
    bounds=(-np.inf, 1),
)
def interventions_avoided(sample: BinarySample, threshold: float, rule: str = "ge") -> Statistic:
    return Statistic(_table(sample, threshold, rule).interventions_avoided(_threshold_risk(sample, threshold)))
