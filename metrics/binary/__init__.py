"""Yes-or-no outcomes: `metric(observed, predicted, weights=None, **options)`.

>>> from metrics import binary
>>> binary.sensitivity([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8], threshold=0.4).value
0.5
"""

from metrics.binary import calibration, ranking, threshold
from metrics.binary.sample import BinarySample
from metrics.catalogue import CATALOGUE, Metric, exports

__all__ = ["BinarySample", "calibration", "ranking", "threshold"]
__getattr__, __dir__ = exports(__name__, "binary")


def rank_and_threshold_metrics() -> list[Metric]:
    """Those that carry over unchanged to any outcome that reduces to yes or no."""
    return [m for m in CATALOGUE.values() if m.kind == "binary" and m.topic in ("discrimination", "threshold")]
