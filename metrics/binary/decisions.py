"""Net benefit over a range of risk thresholds, against treating everyone and treating no one."""

from dataclasses import dataclass

import numpy as np

from metrics.arrays import Floats
from metrics.binary import threshold
from metrics.binary.confusion import Confusion
from metrics.binary.sample import BinarySample
from metrics.binary.threshold_table import anchors, exact_limits, round_grid


@dataclass(frozen=True)
class DecisionCurve:
    risk: Floats
    net_benefit: Floats
    low: Floats
    high: Floats
    treat_all: Floats
    avoided: Floats

    def useful_ranges(self) -> list[tuple[float, float]]:
        """The runs of thresholds over which the model beats both treating everyone and treating no one."""
        wins = self.net_benefit > np.maximum(self.treat_all, 0) + 1e-12
        edges = np.flatnonzero(np.diff(wins, prepend=False, append=False))
        return [(float(self.risk[a]), float(self.risk[b - 1])) for a, b in zip(edges[::2], edges[1::2], strict=True)]


def risk_grid(highest_risk: float) -> Floats:
    """Round thresholds up to a little past the highest predicted risk, where net benefit has fallen to 0."""
    grid = round_grid(0, min(max(highest_risk * 1.05, 1e-6), 0.99), 100)
    return grid[grid > 0]


def decision_curve(sample: BinarySample, risk: Floats, rule: str = "ge", level: float = 0.95) -> DecisionCurve:
    cuts = sample.prediction.from_probability(risk)
    table = Confusion.along(sample, cuts, rule)
    benefit = table.net_benefit(risk)
    exact = anchors(sample, len(risk))
    margins = np.nan_to_num(exact_limits(threshold.net_benefit, sample, cuts[exact], rule, level) - benefit[exact])
    low, high = (benefit + np.interp(risk, risk[exact], margin) for margin in margins)
    everyone = Confusion(table.events, table.non_events, 0, 0)
    return DecisionCurve(risk, benefit, low, high, everyone.net_benefit(risk), table.interventions_avoided(risk))
