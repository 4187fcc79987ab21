"""Several classes: `metric(observed, probabilities, weights=None, classes=None, ordered=False)`.

>>> from metrics import categorical
>>> categorical.accuracy(["a", "b"], [[0.7, 0.2, 0.1], [0.4, 0.4, 0.2]], classes=["a", "b", "c"]).value
0.75
"""

from metrics.catalogue import exports
from metrics.categorical import scores
from metrics.categorical.sample import CategoricalSample

__all__ = ["CategoricalSample", "scores"]
__getattr__, __dir__ = exports(__name__, "categorical")
