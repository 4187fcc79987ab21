"""The one place where the results of several repeats become one."""

from collections.abc import Mapping, Sequence

import numpy as np

from metrics import Floats, over_repeats

combined = over_repeats


def mean_count(counts: Sequence[float]) -> float:
    mean = float(np.mean(counts))
    return int(mean) if mean.is_integer() else mean


def mean_columns(tables: Sequence[Mapping[str, Floats]]) -> dict[str, Floats]:
    """For what a slider looks up. As with `combined`, a value is undefined if it is so in any repeat."""
    if len(tables) == 1:
        return dict(tables[0])
    return {key: np.mean([table[key] for table in tables], axis=0) for key in tables[0]}
