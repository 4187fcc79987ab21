"""The area under one end of the ROC curve."""

import numpy as np

from metrics.arrays import Floats, dot
from metrics.binary.ranking import declare
from metrics.binary.sample import BinarySample
from metrics.intervals.links import LOGIT
from metrics.intervals.statistic import Statistic

_LEAST_IN_PART = 10
_TOO_FEW_IN_PART = (
    f"No interval: this part of the curve rests on fewer than {_LEAST_IN_PART} individuals, so one would be too narrow."
)


def _partial_area(sample: BinarySample, floor: float, of_events: bool) -> Statistic:
    """The area where the sensitivity (`of_events`), or else the specificity, is from `floor` to 1."""
    sample.require_both_classes()
    table, design = sample.table, sample.design
    # The curve is followed in the direction in which that rate rises, and the other one falls.
    step = -1 if of_events else 1
    rising, falling = (table.tp, table.tn) if of_events else (table.tn, table.tp)
    rising_total, falling_total = rising[::step][-1], falling[::step][0]
    across, height = rising[::step] / rising_total, falling[::step] / falling_total
    first = int(np.searchsorted(across, floor, side="right"))
    at_floor = np.interp(floor, across[first - 1 : first + 1], height[first - 1 : first + 1])
    part_across, part_height = np.append(floor, across[first:]), np.append(at_floor, height[first:])
    area = min(float(np.trapezoid(part_height, part_across)), 1 - floor)
    members = sample.observed if of_events else 1 - sample.observed

    def gradient() -> Floats:
        """A score is a straight stretch of the curve. Its rows act through the share of it that is past the floor."""
        drop, width = np.zeros((2, len(across) - 1))
        drop[first - 1 :] = (part_height[:-1] + part_height[1:]) / 2 - at_floor
        width[first - 1 :] = (part_across[:-1] + part_across[1:]) / 2 - floor
        inside = (across[first] - floor) / (across[first] - across[first - 1])
        drop[first - 1] *= inside
        width[first - 1] *= inside
        level = sample.prediction.ranked.level
        as_member = (drop[::step][level] - area + at_floor * (1 - floor)) / rising_total
        return members * as_member + (1 - members) * (width[::step][level] - area) / falling_total

    is_too_few = dot(design.count, members * (design.weight > 0)) * (1 - floor) < _LEAST_IN_PART - 1e-9
    withheld = _TOO_FEW_IN_PART if is_too_few else None
    return Statistic(design.linear(area, gradient), LOGIT.scaled(1 - floor), withheld=withheld)


_PARTIAL = {"reference": "McClish 1989, Medical Decision Making 9:190", "ideal": None}


@declare(
    label="Partial AUC at high specificity",
    meaning="The area under the ROC curve where specificity is at least the required one. At best, 1 minus that.",
    formula="∫ sensitivity d(specificity), from the required specificity to 1",
    **_PARTIAL,
)
def partial_auc_specificity(sample: BinarySample, min_specificity: float) -> Statistic:
    return _partial_area(sample, min_specificity, of_events=False)


@declare(
    label="Partial AUC at high sensitivity",
    meaning="The area under the ROC curve where sensitivity is at least the required one. At best, 1 minus that.",
    formula="∫ specificity d(sensitivity), from the required sensitivity to 1",
    **_PARTIAL,
)
def partial_auc_sensitivity(sample: BinarySample, min_sensitivity: float) -> Statistic:
    return _partial_area(sample, min_sensitivity, of_events=True)
