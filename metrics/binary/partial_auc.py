"""The area under one end of the ROC curve."""

import numpy as np

from metrics.arrays import Floats, dot
from metrics.binary.ranking import declare
from metrics.binary.sample import BinarySample
from metrics.intervals.statistic import Statistic

_LEAST_IN_PART = 10
_TOO_FEW_IN_PART = (
    f"No interval: this part of the curve rests on fewer than {_LEAST_IN_PART} individuals, so one would be too narrow."
)


def _partial_area(
    sample: BinarySample, members: Floats, floor: float, across: Floats, height: Floats
) -> Statistic | float:
    """The area under a curve from `floor` to 1, where `across` is an ascending share of the class of `members`."""
    first = int(np.searchsorted(across, floor, side="right"))
    at_floor = np.interp(floor, across[first - 1 : first + 1], height[first - 1 : first + 1])
    area = float(np.trapezoid(np.append(at_floor, height[first:]), np.append(floor, across[first:])))
    if dot(sample.design.count, members * (sample.design.weight > 0)) * (1 - floor) < _LEAST_IN_PART - 1e-9:
        return Statistic(sample.design.linear(area, 0.0), withheld=_TOO_FEW_IN_PART)
    return area


_PARTIAL = {"reference": "McClish 1989, Medical Decision Making 9:190", "ideal": None}


@declare(
    label="Partial AUC at high specificity",
    meaning="The area under the ROC curve where specificity is at least the required one. At best, 1 minus that.",
    formula="∫ sensitivity d(specificity), from the required specificity to 1",
    **_PARTIAL,
)
def partial_auc_specificity(sample: BinarySample, min_specificity: float) -> Statistic | float:
    sample.require_both_classes()
    table = sample.roc_table
    return _partial_area(sample, 1 - sample.observed, min_specificity, table.tn / table.tn[-1], table.tp / table.tp[0])


@declare(
    label="Partial AUC at high sensitivity",
    meaning="The area under the ROC curve where sensitivity is at least the required one. At best, 1 minus that.",
    formula="∫ specificity d(sensitivity), from the required sensitivity to 1",
    **_PARTIAL,
)
def partial_auc_sensitivity(sample: BinarySample, min_sensitivity: float) -> Statistic | float:
    sample.require_both_classes()
    table = sample.roc_table
    sensitivity, specificity = table.tp[::-1] / table.tp[0], table.tn[::-1] / table.tn[-1]
    return _partial_area(sample, sample.observed, min_sensitivity, sensitivity, specificity)
