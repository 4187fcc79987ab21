"""The one place where the results of several repeats become one."""

from collections.abc import Sequence

import numpy as np

from metrics import Estimate, over_repeats


def combined(estimates: Sequence[Estimate]) -> Estimate:
    return over_repeats(estimates)


def mean_count(counts: Sequence[float]) -> float:
    mean = float(np.mean(counts))
    return int(mean) if mean.is_integer() else mean
