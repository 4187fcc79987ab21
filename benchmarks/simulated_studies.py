"""The studies that the coverage simulation draws, under each of its conditions."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import special

from metrics import Given, Metric
from metrics.arrays import Floats
from metrics.binary import BinarySample
from metrics.categorical import CategoricalSample
from metrics.continuous import ContinuousSample
from metrics.sample import Sample
from metrics.survival import SurvivalSample

CLUSTER_SIZE = 4
FAMILY_SIZE = 5
LARGE_GROUPS = 4
HORIZON = 5.0
GIVEN = Given(
    threshold=0.3,
    prevalence=0.1,
    heritability=0.6,
    top=0.2,
    across_groups=True,
    parameters=0,
    genetic_variance=2.0,
    min_sensitivity=0.7,
    min_specificity=0.7,
)
UNEQUAL_MODELS = "one better"
RATES = {"rate 10%": 0.1, "rate 1%": 0.01, "case-control": 0.02}
WITHIN_GROUPS = ("few groups", "families")
_SHARED = ("plain", "ties", "weights", "clusters", UNEQUAL_MODELS)
CONDITIONS = {
    "binary": (*_SHARED, "rare", *RATES),
    "continuous": (*_SHARED, "skewed", "unequal errors", "score", "deviation", *WITHIN_GROUPS),
    "survival": (*_SHARED, "rare", "censored", "competing", *RATES),
    "categorical": (*_SHARED, "proportions"),
}


def given_for(metric: Metric, condition: str) -> Given:
    threshold = 0.02 if condition in ("rare", "case-control") else GIVEN.threshold
    if condition in RATES:
        return replace(GIVEN, prevalence=RATES[condition], threshold=threshold)
    return replace(
        GIVEN,
        prevalence=GIVEN.prevalence if "prevalence" in metric.needs else None,
        threshold=threshold,
        across_groups=condition not in WITHIN_GROUPS,
    )


def is_studied(metric: Metric, condition: str) -> bool:
    """A population rate and groups are tried only on the metrics that they change."""
    if metric.no_interval:
        return False
    if condition in RATES:
        return "prevalence" in metric.takes
    return condition not in WITHIN_GROUPS or "across_groups" in metric.takes or "groups" in metric.needs


class Study:
    """Individuals with a true signal, and two models of it.

    The method for each kind of outcome draws the outcomes. It returns the two models' samples, in each of the forms
    that between them reach every metric of that kind.
    """

    def __init__(self, condition: str, rows: int, size: int, random: np.random.Generator) -> None:
        """`size` is that of the study, whose groups a population must match, since gains depend on their size."""
        self.condition, self.rows, self.random = condition, rows, random
        self.group_size = FAMILY_SIZE if condition == "families" else size // LARGE_GROUPS
        self.clusters = np.arange(rows) // CLUSTER_SIZE if condition == "clusters" else None
        self.signal = self._normal()
        self.scores = [0.9 * self.signal + random.normal(0, 0.3, rows) for _ in range(2)]
        if condition == UNEQUAL_MODELS:
            self.scores[1] = 0.5 * self.signal + random.normal(0, 0.6, rows)
        if condition == "ties":
            self.scores = [np.clip(score.round(), -2, 2) for score in self.scores]
        weights = np.exp(0.2 * self.signal + random.normal(0, 0.5, rows)) if condition == "weights" else None
        self.design: dict[str, Any] = {"weights": weights, "clusters": self.clusters}

    def _normal(self) -> Floats:
        """Standard normal values, with 30% of their variance shared within a cluster."""
        own = self.random.normal(size=self.rows)
        if self.clusters is None:
            return own
        return 0.7**0.5 * own + 0.3**0.5 * self.random.normal(size=self.clusters[-1] + 1)[self.clusters]

    def binary(self) -> list[list[Sample]]:
        def risk(score: Floats) -> Floats:
            return special.expit(score - (4.4 if self.condition in ("rare", "case-control") else 1.0))

        chance = special.expit(self.signal) if self.condition == "case-control" else risk(self.signal)
        observed = special.ndtr(self._normal()) < chance
        return [
            [BinarySample.of(observed, risk(score), scale="probability", **self.design) for score in self.scores],
            [BinarySample.of(observed, score, scale="score", **self.design) for score in self.scores],
        ]

    def continuous(self) -> list[list[Sample]]:
        errors, scores = self._normal(), self.scores
        if self.condition == "skewed":
            errors = self.random.exponential(size=self.rows) - 1
        if self.condition == "unequal errors":
            errors *= np.exp(0.35 * self.signal - 0.35**2)
        observed = self.signal + 1.2 * errors
        if self.condition == "ties":
            observed = observed.round()
        whole, groups = self.signal + 0.5 * self._normal(), self.random.integers(3, size=self.rows)
        if self.condition in WITHIN_GROUPS:
            groups = np.arange(self.rows) // self.group_size
            level = self.random.normal(size=groups[-1] + 1)[groups]
            observed, scores = observed + level, [score + level for score in scores]
        options = {"whole": whole, "groups": groups, **self.design}
        if self.condition in ("score", "deviation"):
            observed, options["scale"] = observed + 10, self.condition
        return [[ContinuousSample.of(observed, score, **options) for score in scores]]

    def survival(self) -> list[list[Sample]]:
        def hazard(score: Floats) -> Floats:
            """Like all rates here, per length of the horizon."""
            return np.exp(0.8 * score - (4.2 if self.condition in ("rare", "case-control") else 1.2))

        censoring = self.random.exponential(1 / (1.6 if self.condition == "censored" else 0.3), self.rows)
        true_hazard = np.exp(0.8 * self.signal - 0.4) if self.condition == "case-control" else hazard(self.signal)
        exits = [np.minimum(censoring, 2), -special.log_ndtr(self._normal()) / true_hazard]
        if self.condition == "competing":
            exits.append(self.random.exponential(1 / 0.4, self.rows))
        follow_up, status = HORIZON * np.min(exits, axis=0), np.argmin(exits, axis=0)
        if self.condition == "ties":
            follow_up = np.ceil(follow_up)
        risks = [-np.expm1(-hazard(score)) for score in self.scores]
        return [[SurvivalSample.of(follow_up, status, risk, horizon=HORIZON, **self.design) for risk in risks]]

    def categorical(self) -> list[list[Sample]]:
        def chances(score: Floats) -> Floats:
            return special.softmax(np.outer(score, [-1, 0, 1]) + np.array([0, 0.3, 0]), axis=1)

        if self.condition == "proportions":
            observed = self.random.multinomial(5, chances(self.signal)) / 5
        else:
            luck = special.ndtr(self._normal())
            observed = (luck[:, None] > chances(self.signal).cumsum(axis=1)[:, :-1]).sum(axis=1)
        return [[CategoricalSample.of(observed, chances(s), ordered=True, **self.design) for s in self.scores]]
