"""Do the 95% intervals cover, and do the paired tests hold their size? Rewrites the tables in docs/coverage.md."""

import argparse
import time
import zlib
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy import special

from metrics import Estimate, Given, Metric, applicable
from metrics.arrays import Floats
from metrics.binary import BinarySample
from metrics.categorical import CategoricalSample
from metrics.continuous import ContinuousSample
from metrics.intervals import bootstrap
from metrics.sample import Sample
from metrics.survival import SurvivalSample

PAGE = Path(__file__).parent.parent / "docs" / "coverage.md"
MARKER = "<!-- The rest of this page is written by benchmarks/coverage.py. -->"

REPLICATIONS = 1000
BOOTSTRAP_REPLICATIONS = 300
RESAMPLES = 39
"""The fewest whose extremes are exactly the 2.5% and 97.5% points."""
POPULATION = 400_000
SMALL, LARGE = 20, 100
TARGETS = {SMALL: (90, 100), LARGE: (93, 97)}
CLUSTER_SIZE = 4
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
CONDITIONS = {
    "binary": ("plain", "rare", "ties", "weights", "clusters"),
    "continuous": ("plain", "ties", "weights", "clusters"),
    "survival": ("plain", "rare", "ties", "censored", "competing", "weights", "clusters"),
    "categorical": ("plain", "proportions", "ties", "weights", "clusters"),
}


class Study:
    """Individuals with a true signal, and two equally good models of it.

    The method for each kind of outcome draws the outcomes. It returns the two models' samples, in each of the forms
    that between them reach every metric of that kind.
    """

    def __init__(self, condition: str, rows: int, random: np.random.Generator) -> None:
        self.condition, self.rows, self.random = condition, rows, random
        self.clusters = np.arange(rows) // CLUSTER_SIZE if condition == "clusters" else None
        self.signal = self._normal()
        self.scores = [0.9 * self.signal + random.normal(0, 0.3, rows) for _ in range(2)]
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
            return special.expit(score - (4.4 if self.condition == "rare" else 1.0))

        observed = special.ndtr(self._normal()) < risk(self.signal)
        return [
            [BinarySample.of(observed, risk(score), scale="probability", **self.design) for score in self.scores],
            [BinarySample.of(observed, score, scale="score", **self.design) for score in self.scores],
        ]

    def continuous(self) -> list[list[Sample]]:
        observed = self.signal + 1.2 * self._normal()
        if self.condition == "ties":
            observed = observed.round()
        whole, groups = self.signal + 0.5 * self._normal(), self.random.integers(3, size=self.rows)
        return [[ContinuousSample.of(observed, s, whole=whole, groups=groups, **self.design) for s in self.scores]]

    def survival(self) -> list[list[Sample]]:
        def hazard(score: Floats) -> Floats:
            """Like all rates here, per length of the horizon."""
            return np.exp(0.8 * score - (4.2 if self.condition == "rare" else 1.2))

        censoring = self.random.exponential(1 / (1.6 if self.condition == "censored" else 0.3), self.rows)
        exits = [np.minimum(censoring, 2), -special.log_ndtr(self._normal()) / hazard(self.signal)]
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


@dataclass
class Tally:
    trials: int = 0
    intervals: int = 0
    hits: int = 0
    resampled: bool = False

    def add(self, estimate: Estimate, truth: float, resampled: bool) -> None:
        self.trials += 1
        self.resampled |= resampled
        if estimate.low is not None and estimate.high is not None:
            self.intervals += 1
            self.hits += estimate.low <= truth <= estimate.high

    @property
    def percent(self) -> float:
        return 100 * self.hits / self.intervals

    @property
    def mostly_withheld(self) -> bool:
        return self.intervals < self.trials / 2

    def miss(self, size: int) -> float:
        """How far coverage lies below (negative) or above its target, in Monte Carlo standard errors; 0 if on it."""
        if self.mostly_withheld:
            return 0.0
        nearest = float(np.clip(self.percent, *TARGETS[size]))
        return (
            0.0
            if nearest == self.percent
            else (self.percent - nearest) / np.sqrt(nearest * (100 - nearest) / self.intervals)
        )


Cell = tuple[bool, str, str, int]
"""Whether it is a comparison, the metric's key, the condition and the size."""


def _rows_per_event(sample: Sample) -> float:
    if isinstance(sample, BinarySample | SurvivalSample):
        return sample.design.n / sample.events
    return 3 if isinstance(sample, CategoricalSample) else 1


def _as_sampled(metric: Metric, given: Given) -> Given:
    """Only a metric that needs the prevalence gets it."""
    return given if "prevalence" in metric.needs else replace(given, prevalence=None)


def _replication(
    models: list[Sample], truths: dict[Metric, float], given: Given, seed: int | None
) -> list[tuple[bool, Metric, Estimate, bool]]:
    """Each metric's interval and paired difference; those that need the bootstrap only if there is a seed for it."""
    model, rival = models
    givens = {metric: _as_sampled(metric, given) for metric in truths}
    found = [(False, metric, metric.estimate(model, givens[metric])) for metric in truths]
    found += [(True, m, m.compare(model, rival, (givens[m], givens[m]))) for m in truths if m.compared]
    found = [entry for entry in found if entry[2].value is not None]
    results = [(paired, metric, each, False) for paired, metric, each in found if not each.awaits_bootstrap]
    waiting = [entry for entry in found if entry[2].awaits_bootstrap]
    if seed is None or not waiting:
        return results
    needed = list(dict.fromkeys(metric for _, metric, _ in waiting))
    replicates = bootstrap.replicate(
        lambda design: [
            m.value(each, givens[m]) for each in (model.resampled(design), rival.resampled(design)) for m in needed
        ],
        model.design,
        RESAMPLES,
        seed,
    ).reshape(RESAMPLES, 2, -1)
    for paired, metric, estimate in waiting:
        own, other = replicates[:, :, needed.index(metric)].T
        interval = bootstrap.percentile_interval(estimate, own - other if paired else own, model.design, 0.95, paired)
        results.append((paired, metric, interval, True))
    return results


def simulate(kind: str, condition: str, replications: int, bootstrap_replications: int) -> dict[Cell, Tally]:
    random = np.random.default_rng(zlib.crc32(f"{kind} {condition}".encode()))
    given = replace(GIVEN, threshold=0.02) if condition == "rare" else GIVEN

    def draw(rows: int) -> list[list[Sample]]:
        return getattr(Study(condition, rows, random), kind)()

    population = [models[0] for models in draw(POPULATION)]
    truths: list[dict[Metric, float]] = []
    for sample in population:
        wanted = [m for m in applicable(sample, given) if not m.no_interval and all(m not in each for each in truths)]
        truths.append({metric: metric.value(sample, _as_sampled(metric, given)) for metric in wanted})
    tallies: dict[Cell, Tally] = defaultdict(Tally)
    for size in (SMALL, LARGE):
        rows = round(size * _rows_per_event(population[0]))
        for number in range(replications):
            seed = number if number < bootstrap_replications else None
            for models, truth in zip(draw(rows), truths, strict=True):
                for paired, metric, estimate, resampled in _replication(models, truth, given, seed):
                    tally = tallies[paired, metric.key, condition, size]
                    tally.add(estimate, 0.0 if paired else truth[metric], resampled)
    return tallies


def _shown(tally: Tally | None, size: int, paired: bool) -> str:
    if tally is None:
        return ""
    if tally.mostly_withheld:
        return "–"
    text = f"{100 - tally.percent if paired else tally.percent:.1f}"
    marks = "ᵇ" * tally.resampled + "†" * (tally.intervals < 0.9 * tally.trials)
    return (f"**{text}**" if tally.miss(size) else text) + marks


def table(kind: str, tallies: dict[Cell, Tally], paired: bool) -> list[str]:
    lines = [f"| Metric | {' | '.join(CONDITIONS[kind])} |", "|---" * (len(CONDITIONS[kind]) + 1) + "|"]
    for key in dict.fromkeys(cell[1] for cell in tallies if cell[0] == paired):
        cells = [
            " / ".join(_shown(tallies.get((paired, key, condition, size)), size, paired) for size in (SMALL, LARGE))
            for condition in CONDITIONS[kind]
        ]
        lines.append(f"| `{key}` | {' | '.join(cell.strip(' /') for cell in cells)} |")
    return lines


def totals(results: dict[str, dict[Cell, Tally]]) -> list[str]:
    lines = ["| Outcome | Cells with an interval | Too narrow | Too wide |", "|---" * 4 + "|"]
    for kind, tallies in results.items():
        for paired, name in ((False, "intervals"), (True, "paired tests")):
            misses = [t.miss(cell[3]) for cell, t in tallies.items() if cell[0] == paired and not t.mostly_withheld]
            narrow, wide = sum(miss < 0 for miss in misses), sum(miss > 0 for miss in misses)
            lines.append(f"| {kind}, {name} | {len(misses)} | {narrow} | {wide} |")
    return lines


def missed_cells(results: dict[str, dict[Cell, Tally]]) -> list[str]:
    found: dict[str, list[str]] = defaultdict(list)
    for kind, tallies in results.items():
        for (paired, key, condition, size), tally in tallies.items():
            if miss := tally.miss(size):
                place = f"{kind}, {condition}, {size} | {'size' if paired else 'coverage'}"
                shown = f"`{key}` {_shown(tally, size, paired).replace('*', '')}" + " (clear)" * bool(abs(miss) > 2)
                found[f"{place} | {'too narrow' if miss < 0 else 'too wide'}"].append(shown)
    rows = [f"| {place} | {', '.join(cells)} |" for place, cells in found.items()]
    return ["| Study | Measure | Interval | Metrics, % |", "|---" * 4 + "|", *rows]


def report(results: dict[str, dict[Cell, Tally]]) -> str:
    lines = ["## Every cell that misses", "", *totals(results), "", *missed_cells(results)]
    for kind, tallies in results.items():
        lines += ["", f"## {kind.capitalize()} outcomes", "", "Coverage, %:", "", *table(kind, tallies, False)]
        lines += ["", "Size of the paired tests, %:", "", *table(kind, tallies, True)]
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kind", choices=CONDITIONS, action="append", help="print these tables and write nothing")
    parser.add_argument("--replications", type=int, default=REPLICATIONS)
    parser.add_argument("--bootstrap-replications", type=int, default=BOOTSTRAP_REPLICATIONS)
    options = parser.parse_args()
    results: dict[str, dict[Cell, Tally]] = defaultdict(dict)
    for kind in options.kind or CONDITIONS:
        start = time.perf_counter()
        for condition in CONDITIONS[kind]:
            results[kind] |= simulate(kind, condition, options.replications, options.bootstrap_replications)
        print(f"{kind}: {time.perf_counter() - start:.0f} s", flush=True)
    if options.kind:
        print(report(results))
    else:
        introduction = PAGE.read_text(encoding="utf-8").partition(MARKER)[0]
        PAGE.write_text(f"{introduction}{MARKER}\n\n{report(results)}", encoding="utf-8")


if __name__ == "__main__":
    main()
