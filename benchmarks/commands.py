"""`evaluate` with its default options, from small files to the largest allowed."""

import os
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Iterator
from functools import partial
from itertools import combinations, product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

import predcheck
from benchmarks import data
from benchmarks.targets import Job, Stopwatch, Target

MILLION = 1_000_000


def _summary(frame: pd.DataFrame) -> None:
    predcheck.evaluate(frame, **data.options(frame)).table("metrics")


def summary(stopwatch: Stopwatch) -> Iterator[Target]:
    for values, tied in (("rounded", True), ("distinct", False)):
        figures = {
            kind: stopwatch.best(partial(_summary, data.table(kind, MILLION, 5, tied)), 2) for kind in data.KINDS
        }
        yield Target(f"The Summary's full table for five models on 1,000,000 rows of {values} values", "s", 3, figures)


def _peak_bytes(job: Job) -> int:
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def classes(stopwatch: Stopwatch) -> Iterator[Target]:
    times, memory = {}, {}
    for small, large in (((1000, 100), (1000, 400)), ((10_000, 10), (10_000, 40)), ((10_000, 20), (40_000, 20))):
        larger, smaller = (partial(data.evaluate, data.class_table(*size)) for size in (large, small))
        shape = "{:,} rows of {} classes, against {:,} of {}".format(*large, *small)
        times[shape], memory[shape] = stopwatch.ratio(larger, smaller), _peak_bytes(larger) / _peak_bytes(smaller)
    yield Target("Four times the rows × classes", "times as long", 5, times)
    yield Target("Four times the rows × classes", "times the memory", 5, memory)


def _shapes() -> Iterator[tuple[str, pd.DataFrame, dict[str, Any]]]:
    """A description, the rows, and any option besides those that name the columns."""
    table, labelled = data.table, data.labelled
    for kind in data.KINDS:
        yield f"{kind}, 2,000 rows, 5 models, 20 groups", labelled(table(kind, 2000, 5), by=20), {}
        yield f"{kind}, 45,000 rows, 2 models", table(kind, 45_000, 2), {}
        yield f"{kind}, 200,000 rows, 2 models", table(kind, 200_000, 2), {}
        yield (
            f"{kind}, 10,000 rows, 3 models, 4 traits, 5 repeats",
            labelled(table(kind, 10_000, 3), trait=4, repeat=5),
            {},
        )
    yield "200,000 rows, 2 models, `--top 0.1`", table("continuous", 200_000, 2), {"top": 0.1}
    yield (
        "20,000 rows, 2 models, `--top 0.1` in 50 groups",
        labelled(table("continuous", 20_000, 2), by=50),
        {"top": 0.1},
    )
    yield "20,000 rows, 2 models, a threshold and partial AUCs", table("binary", 20_000, 2), _CUTS
    for kind in ("binary", "survival"):
        yield f"{kind}, 45,000 rows, 2 models, a population rate", table(kind, 45_000, 2), {"prevalence": 0.05}
    yield "10,000 rows, 10 classes, 5 groups", labelled(data.class_table(10_000, 10), by=5), {}


_CUTS = {"threshold": 0.2, "min_sensitivity": 0.9, "min_specificity": 0.9}


def defaults(stopwatch: Stopwatch) -> Iterator[Target]:
    seconds, ratios = {}, {}
    for shape, frame, more in _shapes():
        job = partial(data.evaluate, frame, **more)
        seconds[shape], without = stopwatch.in_turns(job, partial(job, resamples=0), 2)
        ratios[shape] = seconds[shape] / without
    yield Target("The defaults, against `--resamples 0`", "times as long", 2, ratios)
    yield Target("The same jobs, of 2,000 to 200,000 rows", "s", 2, seconds)


def sizes(stopwatch: Stopwatch) -> Iterator[Target]:
    ladder, figures = (40, 3000, 15_000, 45_000, 200_000), {}
    for kind, more in (("binary", {}), ("binary", _CUTS), ("survival", {}), ("continuous", {"top": 0.1})):
        seconds = {rows: stopwatch.best(partial(data.evaluate, data.table(kind, rows, 2), **more)) for rows in ladder}
        fewer, larger = max(combinations(ladder, 2), key=lambda pair: seconds[pair[0]] / seconds[pair[1]])
        figures[", ".join([kind, *more, f"{fewer:,} against {larger:,} rows"])] = seconds[fewer] / seconds[larger]
    yield Target("Fewer rows, against more", "times as long", 1, figures)


def options(stopwatch: Stopwatch) -> Iterator[Target]:
    risks, measured = data.table("binary", MILLION), data.labelled(data.table("continuous", MILLION), by=20)
    ids = pd.Series(np.random.default_rng(1).permutation(MILLION))
    jobs = {
        "a population rate": (risks, {"prevalence": 0.05}),
        "selection within 20 groups": (measured, {"top": 0.1}),
        "unique IDs": (risks.assign(id="p" + ids.astype(str)), {}),
        "recurring IDs": (risks.assign(id="p" + (ids // 4).astype(str)), {}),
        "10 repeats": (data.labelled(risks, repeat=10), {}),
    }
    figures = {shape: stopwatch.best(partial(data.evaluate, frame, **more), 2) for shape, (frame, more) in jobs.items()}
    yield Target("One model on 1,000,000 rows with a population rate, selection, IDs or repeats", "s", 3, figures)


def _run(stopwatch: Stopwatch, *words: object) -> tuple[float, float]:
    """Seconds, and peak memory in GB, of one command."""
    start = stopwatch.now()
    process = subprocess.Popen([sys.executable, "-m", "predcheck", *map(str, words)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return stopwatch.now() - start, usage.ru_maxrss / 2**20


def _evaluate_file(stopwatch: Stopwatch, kind: str, rows: int, repeats: int = 1) -> tuple[float, float]:
    frame = data.table(kind, rows)
    words = [
        word
        for name, values in data.options(frame).items()
        for value in (values if isinstance(values, list) else [values])
        for word in (f"--{name}", value)
    ]
    with tempfile.TemporaryDirectory() as folder:
        csv.write_csv(pa.table(frame), path := Path(folder, "data.csv"))
        return min(_run(stopwatch, "evaluate", path, *words, "--format", "json") for _ in range(repeats))


def command(stopwatch: Stopwatch) -> Iterator[Target]:
    yield Target("`predcheck --help`", "s", 0.3, {"": min(_run(stopwatch, "--help")[0] for _ in range(3))})
    figures = {kind: _evaluate_file(stopwatch, kind, 1000, repeats=3)[0] for kind in data.KINDS}
    yield Target("`predcheck evaluate` on 1,000 rows, from start to end", "s", 1, figures)


def largest(stopwatch: Stopwatch) -> Iterator[Target]:
    runs = {job: _evaluate_file(stopwatch, *job) for job in product(data.KINDS, (MILLION, 10 * MILLION))}
    ratios = {kind: runs[kind, 10 * MILLION][0] / runs[kind, MILLION][0] for kind in data.KINDS}
    yield Target("The command on 10,000,000 rows, against 1,000,000", "times as long", 15, ratios)
    yield Target("Its peak memory", "GB", 4, {kind: runs[kind, 10 * MILLION][1] for kind in data.KINDS})


PARTS = {part.__name__: part for part in (summary, classes, defaults, sizes, options, command, largest)}
