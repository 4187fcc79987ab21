"""Do the intervals for diagnostic tests cover where a cell is nearly empty, or two tests seldom disagree?"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import special

from metrics import CATALOGUE, Estimate, Given
from metrics.binary import RATIOS, RESULT_CUT, BinarySample

DESIGNS = ("plain", "weights", "clusters")
SIZES = (20, 100)
_GIVEN = Given(threshold=RESULT_CUT, prevalence=0.1)
_SHARED = 0.8
"""The correlation of the two tests' latent values, which keeps discordant pairs few."""
_FOUND, _RIVAL_FINDS, _ALARMS, _UNCLEAR = 0.95, 0.88, 0.03, 0.08
_IN_CLUSTER = 2


def _studies(design: str, events: int, random: np.random.Generator) -> list[BinarySample]:
    """A test, an equal one, a less sensitive one, and the first with some results indeterminate."""
    rows, observed = 2 * events, np.repeat([1.0, 0.0], events)
    options: dict[str, Any] = {"scale": "result"}
    noise = random.normal(size=(4, rows))
    if design == "weights":
        options["weights"] = random.uniform(0.3, 3, rows)
    if design == "clusters":
        options["clusters"] = np.arange(rows) // _IN_CLUSTER
        noise = (noise + random.normal(size=noise.shape)[:, options["clusters"]]) / 2**0.5
    latent = special.ndtr(_SHARED**0.5 * noise[0] + (1 - _SHARED) ** 0.5 * noise[1:])
    calls = latent < np.where(observed == 1, [[_FOUND], [_FOUND], [_RIVAL_FINDS]], _ALARMS)
    unclear = BinarySample.of(observed, calls[0], indeterminate=random.random(rows) < _UNCLEAR, **options)
    return [*(BinarySample.of(observed, each, **options) for each in calls), unclear]


def _covers(estimate: Estimate, truth: float) -> bool | None:
    if estimate.low is None:
        return None
    return estimate.low <= truth <= (np.inf if estimate.high is None else estimate.high)


def _outcomes(studies: list[BinarySample]) -> Iterator[tuple[str, bool | None]]:
    test, equal, rival, unclear = studies
    positive, negative = _FOUND / _ALARMS, (1 - _FOUND) / (1 - _ALARMS)
    truths = {"lr_positive": positive, "lr_negative": negative, "ppv_at_prevalence": positive / (positive + 9)}
    truths |= {"youden": _FOUND - _ALARMS, "flagged_share": 0.1 * _FOUND + 0.9 * _ALARMS}
    for key, truth in truths.items():
        yield f"`{key}`", _covers(CATALOGUE["binary", key].estimate(test, _GIVEN), truth)
    for key, truth in (("indeterminate_share", _UNCLEAR), ("sensitivity_worst_case", _FOUND * (1 - _UNCLEAR))):
        yield f"`{key}`", _covers(CATALOGUE["binary", key].estimate(unclear, _GIVEN), truth)
    sensitivity, givens = CATALOGUE["binary", "sensitivity"], (replace(_GIVEN, prevalence=None),) * 2
    yield "Difference of sensitivities", _covers(sensitivity.compare(test, rival, givens), _FOUND - _RIVAL_FINDS)
    yield "Ratio of sensitivities", _covers(RATIOS["sensitivity"].compare(test, rival, givens), _FOUND / _RIVAL_FINDS)
    p_value = sensitivity.compare(test, equal, givens).p_value
    yield "McNemar's test rejects equal tests", p_value is not None and p_value < 0.05


def table(replications: int = 2000) -> list[str]:
    """Lines of Markdown. A study without an interval counts as a miss."""
    cells: dict[str, list[str]] = defaultdict(list)
    for design in DESIGNS:
        for events in SIZES:
            random, hits = np.random.default_rng([DESIGNS.index(design), events]), defaultdict[str, int](int)
            for _ in range(replications):
                for name, hit in _outcomes(_studies(design, events, random)):
                    hits[name] += bool(hit)
            for name, count in hits.items():
                cells[name].append(f"{100 * count / replications:.1f}")
    header = [f"{design.capitalize()}, {events}" for design in DESIGNS for events in SIZES]
    rows = [f"| {name} | {' | '.join(own)} |" for name, own in cells.items()]
    return [f"| % of studies, by design and events | {' | '.join(header)} |", "|---" * (len(header) + 1) + "|", *rows]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replications", type=int, default=2000)
    print("\n".join(table(parser.parse_args().replications)))
