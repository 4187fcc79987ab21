"""Each report of 10,000 rows, from the command to the file, with default options."""

import subprocess
import sys
import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import special

from predcheck.reports import FORMATS

ROWS = 10_000
TARGET_SECONDS = 4.0


def _models(count: int) -> str:
    return " ".join(f"--prediction risk_{number}" for number in range(count))


def _classes(count: int) -> str:
    columns = ",".join(f"{count}_{number}" for number in range(count))
    return f"--outcome class_of_{count} --kind categorical --prediction {columns} --classes {columns}"


_SURVIVAL = "--outcome status --time years --horizon 3"
ANALYSES = {
    "binary, 1 model": f"--outcome died {_models(1)}",
    "binary, 2 models": f"--outcome died {_models(2)}",
    "binary, 2 models, 20 groups": f"--outcome died {_models(2)} --by centre",
    "binary, 5 models, 20 groups": f"--outcome died {_models(5)} --by centre",
    "continuous, 1 model": f"--outcome weight {_models(1)}",
    "continuous, 5 models, 20 groups": f"--outcome weight {_models(5)} --by centre",
    "survival, 1 model": f"{_SURVIVAL} {_models(1)}",
    "survival, 5 models, 20 groups": f"{_SURVIVAL} {_models(5)} --by centre",
    "3 classes": _classes(3),
    "10 classes": _classes(10),
}


def _rows() -> pd.DataFrame:
    generator = np.random.default_rng(1)
    signal = generator.normal(size=ROWS)
    event_time, last_seen = generator.exponential(8 * np.exp(-signal)), generator.uniform(1, 10, ROWS)
    columns = {
        "died": generator.binomial(1, special.expit(signal - 1)),
        "weight": signal + generator.normal(size=ROWS),
        "years": np.minimum(event_time, last_seen),
        "status": (event_time <= last_seen).astype(int),
        "centre": generator.integers(20, size=ROWS),
    }
    for number in range(5):
        columns[f"risk_{number}"] = special.expit(signal - 1 + generator.normal(0, number / 4, ROWS))
    for count in (3, 10):
        names = np.array([f"{count}_{number}" for number in range(count)])
        chances = special.softmax(np.outer(signal, np.linspace(-1, 1, count)), axis=1)
        columns[f"class_of_{count}"] = names[generator.multinomial(1, chances).argmax(axis=1)]
        columns |= dict(zip(names, chances.T, strict=True))
    return pd.DataFrame(columns)


def measure(*more: str) -> list[tuple[str, float, str, float]]:
    """For each job: its name, our seconds, "target" and the target's seconds. `more` is added to each command."""
    timings = []
    with tempfile.TemporaryDirectory() as folder:
        _rows().to_csv(data := Path(folder, "data.csv"), index=False)
        for shape, options in ANALYSES.items():
            for extension in FORMATS:
                words = ["evaluate", data, *options.split(), *more, "--report", Path(folder, f"report{extension}")]
                command = [sys.executable, "-m", "predcheck", *words]
                seconds = timeit.timeit(partial(subprocess.run, command, check=True, capture_output=True), number=1)
                timings.append((f"A {extension} report of {ROWS:,} rows: {shape}", seconds, "target", TARGET_SECONDS))
    return timings


if __name__ == "__main__":
    for job, ours, _, target in measure(*sys.argv[1:]):
        print(f"{job}: {ours:.2f} s, target {target:g} s")
