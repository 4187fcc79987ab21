"""The one place where the results of several repeats become one."""

from collections.abc import Sequence

import numpy as np

from metrics import over_repeats

combined = over_repeats


def mean_count(counts: Sequence[float]) -> float:
    mean = float(np.mean(counts))
    return int(mean) if mean.is_integer() else mean
