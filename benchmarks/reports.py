"""How long each report takes for 10,000 rows, once the intervals are computed."""

import timeit
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

import predcheck
from predcheck.reports import FORMATS, build_report

ROWS = 10_000
TARGET_SECONDS = 3.0
# Resamples are drawn before the clock starts, so their number does not affect the timings.
RESAMPLES = 100
_MODELS = ["old", "new"]
ANALYSES: dict[str, dict[str, Any]] = {
    "binary": {"outcome": "died", "prediction": _MODELS, "threshold": 0.3, "by": "centre"},
    "continuous": {"outcome": "weight", "prediction": _MODELS, "top": 0.1, "by": "centre"},
    "survival": {"outcome": "status", "time": "years", "prediction": _MODELS, "horizon": 3, "threshold": 0.3},
    "categorical": {"outcome": "grade", "kind": "categorical", "prediction": "a,b,c", "classes": "a,b,c"},
}


def _rows() -> pd.DataFrame:
    generator = np.random.default_rng(1)
    signal = generator.normal(size=ROWS)
    event_time, last_seen = generator.exponential(8 * np.exp(-signal)), generator.uniform(1, 10, ROWS)
    chances = special.softmax(np.outer(signal, [-1, 0, 1]), axis=1)
    grade = (generator.random((ROWS, 1)) > chances.cumsum(axis=1)[:, :2]).sum(axis=1)
    return pd.DataFrame(
        {
            "died": generator.binomial(1, special.expit(signal - 1)),
            "weight": signal + generator.normal(size=ROWS),
            "years": np.minimum(event_time, last_seen),
            "status": (event_time <= last_seen).astype(int),
            "grade": np.array(["a", "b", "c"])[grade],
            "centre": generator.choice(["north", "south", "east", "west"], ROWS),
            "old": special.expit(signal - 1 + generator.normal(size=ROWS)),
            "new": special.expit(signal - 1),
            **dict(zip("abc", chances.T, strict=True)),
        }
    )


def measure() -> list[tuple[str, float, str, float]]:
    """For each job: its name, our seconds, "target" and the target's seconds."""
    rows, timings = _rows(), []
    for kind, options in ANALYSES.items():
        evaluation = predcheck.evaluate(rows, resamples=RESAMPLES, **options)
        _ = evaluation.results, evaluation.comparisons
        for extension in FORMATS:
            seconds = timeit.timeit(partial(build_report, evaluation.analysis, extension), number=1)
            timings.append((f"Write a {kind} {extension} report of {ROWS:,} rows", seconds, "target", TARGET_SECONDS))
    return timings


if __name__ == "__main__":
    for job, ours, _, target in measure():
        print(f"{job}: {ours:.2f} s, target {target:g} s")
