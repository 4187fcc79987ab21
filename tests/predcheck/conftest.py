import json

import numpy as np
import pandas as pd
import pytest

from predcheck.cli import main


@pytest.fixture
def cohort():
    """Every kind of outcome for 240 made-up people, with two models."""
    random = np.random.default_rng(7)
    n = 240
    signal = random.normal(size=n)
    old, new = (1 / (1 + np.exp(0.8 - signal - random.normal(0, noise, n))) for noise in (1.0, 0.3))
    times = np.array([random.uniform(1, 9, n), random.exponential(5 * np.exp(-signal)), random.exponential(12, n)])
    return pd.DataFrame(
        {
            "id": [f"P{row:03d}" for row in range(n)],
            "died": (random.random(n) < 1 / (1 + np.exp(0.8 - signal))).astype(int),
            "height": (170 + 5 * signal + random.normal(0, 4, n)).round(2),
            "time": times.min(axis=0).round(2),
            "status": times.argmin(axis=0),
            "event": (times.argmin(axis=0) == 1).astype(int),
            "old": old.round(4),
            "new": new.round(4),
            "guess": (170 + 5 * signal + random.normal(0, 2, n)).round(2),
            "hunch": (170 + 3 * signal + random.normal(0, 3, n)).round(2),
            "centre": random.choice(["north", "south", "west"], n),
            "family": np.arange(n) // 4,
            "w": random.integers(1, 4, n),
        }
    )


@pytest.fixture
def command(capsys, tmp_path):
    """Runs `predcheck evaluate` on a frame or on text; gives the parsed JSON, other output, or the refusal."""

    def run(table, *words, refused=False):
        path = tmp_path / "data.csv"
        path.write_text(table if isinstance(table, str) else table.to_csv(index=False), encoding="utf-8")
        usual = [word for pair in (("--format", "json"), ("--resamples", "0")) if pair[0] not in words for word in pair]
        status = main(["evaluate", str(path), *usual, *words])
        output, errors = capsys.readouterr()
        assert status == (2 if refused else 0), errors
        return errors if refused else output if "--format" in words else json.loads(output)

    return run
