"""Times to an event: `metric(time, event, risk, weights=None, horizon=None, **options)`.

>>> from metrics import survival
>>> survival.harrell_c([1, 2, 3, 4], [1, 1, 0, 1], [0.9, 0.3, 0.5, 0.1]).value
0.8
"""

from metrics.catalogue import exports
from metrics.survival import concordance, horizon
from metrics.survival.pair_counts import censoring_weighted_pairs, harrell_pairs
from metrics.survival.sample import SurvivalSample

__all__ = ["SurvivalSample", "censoring_weighted_pairs", "concordance", "harrell_pairs", "horizon"]
__getattr__, __dir__ = exports(__name__, "survival")
