"""Ranges of a prediction. Each is judged as a test that flags those who are in it, and gets such a test's intervals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from metrics.arrays import Ints, dot
from metrics.binary import threshold
from metrics.binary.sample import BinarySample
from metrics.estimate import Estimate
from metrics.given import Given
from metrics.intervals.design import Design
from metrics.scales import RESULT_CUT, Prediction

NO_ONE = Estimate(None, note="No one is in this band.")


@dataclass(frozen=True)
class Band:
    n: float
    events: float
    """Like `n`, a count of individuals, without weights."""
    share: Estimate
    observed_risk: Estimate
    likelihood_ratio: Estimate
    expected_risk: float | None


def band_of_rows(sample: BinarySample, cuts: Sequence[float], rule: str) -> Ints:
    """How many of the cuts flag each row. Band 0 is the one least suggestive of the event."""
    found = np.zeros(sample.design.rows, np.intp)
    for cut in cuts:
        found += sample.flagged(cut, rule)
    return found


def bands(
    sample: BinarySample,
    cuts: Sequence[float],
    rule: str = "ge",
    prevalence: float | None = None,
    level: float = 0.95,
    risks_over: Design | None = None,
) -> list[Band]:
    """`risks_over` weights the predicted risks, where the sample's own weights leave out the censored."""
    sample.require_both_classes()
    band, count = band_of_rows(sample, cuts, rule), sample.design.count
    weight = (risks_over or sample.at_prevalence(prevalence).design).weight
    given = Given(threshold=RESULT_CUT, prevalence=prevalence)
    risk = threshold.ppv if prevalence is None else threshold.ppv_at_prevalence

    def described(number: int) -> Band:
        inside = (band == number).astype(float)
        if not (n := float(dot(count, inside))):
            return Band(0, 0, Estimate(0.0), NO_ONE, NO_ONE, None)
        as_test = replace(sample, prediction=Prediction(inside, "result"), origin=None)
        share, observed, ratio = (
            metric.estimate(as_test, given, level) for metric in (threshold.flagged_share, risk, threshold.lr_positive)
        )
        expected = None
        if sample.prediction.is_probability and (total := dot(weight, inside)):
            expected = float(dot(weight * inside, sample.prediction.probability) / total)
        return Band(n, float(dot(count * inside, sample.observed)), share, observed, ratio, expected)

    return [described(number) for number in range(len(cuts) + 1)]
