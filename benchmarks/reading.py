"""How long a million-row file takes to read, beside pandas."""

import io
import timeit
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from predcheck.tables import read_table

ROWS = 1_000_000
DIALECTS = {"clean CSV": (",", "."), "semicolon, decimal-comma CSV": (";", ",")}


def measure() -> list[tuple[str, float, str, float]]:
    """For each job: its name, our seconds, the peer's name and the peer's seconds."""
    generator = np.random.default_rng(1)
    frame = pd.DataFrame(
        {
            "outcome": generator.integers(0, 2, ROWS),
            "centre": generator.choice(["north", "south", "east", "west"], ROWS),
            "old": generator.random(ROWS).round(6),
            "new": generator.random(ROWS),
        }
    )
    timings = []
    for dialect, (separator, decimal) in DIALECTS.items():
        data = frame.to_csv(index=False, sep=separator, decimal=decimal).encode()
        ours = _best_time(partial(_read_every_column, data))
        theirs = _best_time(partial(_read_with_pandas, data, separator, decimal))
        timings.append((f"Read a {dialect} of {ROWS:,} rows", ours, "pandas.read_csv", theirs))
    return timings


def _read_every_column(data: bytes) -> None:
    table = read_table(data)
    for column in ("outcome", "centre"):
        table.labels(column)
    for column in ("old", "new"):
        table.numbers(column)


def _read_with_pandas(data: bytes, separator: str, decimal: str) -> None:
    pd.read_csv(io.BytesIO(data), sep=separator, decimal=decimal)


def _best_time(job: Callable[[], None]) -> float:
    return min(timeit.repeat(job, number=1, repeat=5))


if __name__ == "__main__":
    for job, ours, peer, theirs in measure():
        print(f"{job}: {ours:.2f} s, {peer} {theirs:.2f} s")
