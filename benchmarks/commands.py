"""The command line and the Python API, from small files to the largest allowed."""

import itertools
import os
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.metrics import mean_absolute_error, mean_squared_error, r2_score

import predcheck
from benchmarks import data
from metrics import applicable

SIZES = (1000, 100_000, 1_000_000)


def _run(*words: object) -> tuple[float, float]:
    """Seconds, and peak memory in GB, of one command."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "predcheck", *map(str, words)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return time.perf_counter() - start, usage.ru_maxrss / 2**20


def _command(frame: pd.DataFrame, *more: object, repeats: int = 1) -> tuple[float, float]:
    words = [
        word
        for name, values in data.options(frame).items()
        for value in (values if isinstance(values, list) else [values])
        for word in (f"--{name}", value)
    ]
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder, "data.csv"), index=False)
        return min(_run("evaluate", path, *words, "--format", "json", *more) for _ in range(repeats))


def _results(frame: pd.DataFrame, **more: object) -> None:
    evaluation = predcheck.evaluate(frame, **data.options(frame), **more)
    len(evaluation.results), len(evaluation.comparisons)


def _groupby_loop(frame: pd.DataFrame) -> None:
    for rows in (frame, *(rows for _, rows in frame.groupby("group"))):
        observed, predicted = rows["observed"], rows["predicted_1"]
        stats.pearsonr(observed, predicted).confidence_interval()
        for statistic in (stats.spearmanr, stats.linregress, mean_squared_error, mean_absolute_error, r2_score):
            statistic(observed, predicted)


def measure() -> list[tuple[str, float, str, float]]:
    timings = [
        ("`predcheck --help`", min(_run("--help")[0] for _ in range(5)), "target", 0.3),
        (
            "`evaluate --resamples 0`, 1,000 rows",
            _command(data.table("binary", 1000), "--resamples", 0, repeats=5)[0],
            "target",
            1.0,
        ),
    ]
    grouped = data.table("continuous", 1_000_000).assign(group=np.random.default_rng(1).integers(200, size=1_000_000))
    ours, theirs = (
        min(timeit.repeat(job, number=1, repeat=3))
        for job in (partial(_results, grouped, by="group"), partial(_groupby_loop, grouped))
    )
    timings.append(
        ("`predcheck.evaluate`, 1,000,000 rows pooled and in 200 groups", ours, "pandas groupby loop", theirs)
    )
    return timings


def _slowest_metric(frame: pd.DataFrame) -> str:
    """Each public function on a sample of its own, so that none profits from another's sorting."""
    view = predcheck.evaluate(frame, **data.options(frame), resamples=0).view()
    given, rows = view.given, np.arange(len(frame))
    seconds = {
        metric.key: timeit.timeit(partial(metric.estimate, view.sample.subset(rows), given), number=1)
        for metric in applicable(view.sample, given)
    }
    slowest = max(seconds, key=seconds.__getitem__)
    return f"{seconds[slowest]:.3f} (`{slowest}`)"


def tables() -> dict[str, list[list[str]]]:
    wide = [["Outcome", "Rows", "Predictions", "Command", "Python", "Slowest single metric"]]
    for kind, rows, (shape, (models, tied)) in itertools.product(data.KINDS, SIZES, data.SHAPES.items()):
        frame = data.table(kind, rows, models, tied)
        seconds = _command(frame, "--resamples", 0)[0], timeit.timeit(partial(_results, frame, resamples=0), number=1)
        wide.append([kind, f"{rows:,}", shape, *(f"{each:.2f}" for each in seconds), _slowest_metric(frame)])
    resampled = [["Outcome", "Command"]]
    resampled += [[kind, f"{_command(data.table(kind, 10_000, 2))[0]:.1f}"] for kind in data.KINDS]
    largest = [["Outcome", "1,000,000 rows", "10,000,000 rows", "Ratio (target 15)", "Peak GB (target 4)"]]
    for kind in data.KINDS:
        (small, _), (large, memory) = (_command(data.table(kind, rows), "--resamples", 0) for rows in (10**6, 10**7))
        largest.append([kind, f"{small:.1f}", f"{large:.1f}", f"{large / small:.1f}", f"{memory:.1f}"])
    return {
        "All results and comparisons without the bootstrap, in seconds": wide,
        "Two models on 10,000 rows with the default bootstrap, refits included, in seconds": resampled,
        "The largest input, by command, in seconds": largest,
    }
