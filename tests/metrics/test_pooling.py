"""Summaries over groups and repeats. The comparison with metafor is in test_reference_values.py."""

import numpy as np
import pytest

from metrics import Estimate
from metrics.errors import Undefined
from metrics.intervals.links import IDENTITY, LOG
from metrics.pooling import over_repeats, random_effects


def test_ratios_are_pooled_on_the_log_scale():
    logs, errors = np.array([-0.5, 0.1, 0.4, 0.9]), np.array([0.1, 0.2, 0.1, 0.3])
    ratios, plain = (
        random_effects([Estimate(value, standard_error=error) for value, error in zip(*pair, strict=True)], link)
        for pair, link in (((np.exp(logs), errors * np.exp(logs)), LOG), ((logs, errors), IDENTITY))
    )
    assert [ratios.mean.value, *ratios.new_group] == pytest.approx(np.exp([plain.mean.value, *plain.new_group]))


def test_groups_without_an_interval_are_left_out():
    same, without = Estimate(1.0, standard_error=0.1), [Estimate(None), Estimate(5.0)]
    summary = random_effects([same] * 3 + without, IDENTITY)
    assert (summary.groups, summary.mean.value, summary.between_variance) == pytest.approx((3, 1, 0))
    with pytest.raises(Undefined, match="three"):
        random_effects([same] * 2 + without, IDENTITY)


def test_repeats_are_averaged_without_narrowing_the_interval():
    mean = over_repeats([Estimate(1, 0, 2, "t", p_value=0.05), Estimate(3, 2, 4, "t", p_value=0.05)])
    assert (mean.value, mean.low, mean.high, mean.p_value) == pytest.approx((2, 1, 3, 0.05))


def test_repeats_that_disagree_in_sign_cancel():
    assert over_repeats([Estimate(v, v - 1, v + 1, "t", p_value=0.01) for v in (-2, 2)]).p_value == pytest.approx(1)


def test_a_gap_in_one_repeat_carries_its_reason():
    whole = Estimate(1, 0, 2, "t")
    assert over_repeats([whole, Estimate(3, note="Why.")]) == Estimate(2, note="Why.")
    assert over_repeats([whole, Estimate(None, note="Why.")]) == Estimate(
        None, note="Undefined in 1 of 2 repeats. Why."
    )
