"""Statistics for judging predictions: arrays in, an estimate with its interval out.

Each key of the catalogue is a function. One that several kinds of outcome share is, at this level, the binary one.

>>> import metrics
>>> estimate = metrics.auc([0, 0, 0, 1, 1, 1], [0.1, 0.2, 0.5, 0.4, 0.7, 0.9])
>>> round(estimate.value, 3), round(estimate.low, 3), round(estimate.high, 3)
(0.889, 0.261, 0.995)
"""

from metrics import binary, categorical, continuous, genetics, survival
from metrics.catalogue import CATALOGUE, Metric, applicable, exports
from metrics.errors import InputError
from metrics.estimate import Estimate
from metrics.given import Given

KINDS = ("binary", "continuous", "survival", "categorical")

__all__ = [
    "CATALOGUE",
    "KINDS",
    "Estimate",
    "Given",
    "InputError",
    "Metric",
    "applicable",
    "binary",
    "categorical",
    "continuous",
    "genetics",
    "survival",
]
__getattr__, __dir__ = exports(__name__, "binary", "survival", "continuous", "categorical")
