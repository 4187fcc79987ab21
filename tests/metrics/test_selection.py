"""Keeping the best predicted."""

import numpy as np
import pytest

import metrics
from metrics.continuous import ContinuousSample
from metrics.continuous.selection import Selection, places


@pytest.mark.parametrize(("top", "n", "expected"), [(0.07, 100, 7), (0.071, 100, 8), (1e-9, 5, 1), (1.0, 9, 9)])
def test_places_are_counted_in_exact_arithmetic(top, n, expected):
    assert places(top, n) == places(np.float64(top), n) == expected


def test_rows_tied_at_the_boundary_share_the_places_left():
    observed, predicted = [9, 1, 7, 4, 0], [5, 3, 3, 3, 1]
    assert metrics.coincidence(observed, predicted, top=0.4, resamples=0).value == pytest.approx((1 + 1 / 3) / 2)
    assert metrics.selection_differential(observed, predicted, top=0.4, resamples=0).value == pytest.approx(6.5 - 4.2)


@pytest.mark.parametrize("lower_is_better", [False, True])
@pytest.mark.parametrize("tied", [False, True])
def test_many_fractions_at_once_equal_each_row_counted_alone(make_study, tied, lower_is_better):
    weights, tops = np.linspace(0.5, 2, 60), [0.01, 0.1, 0.11, 0.5, 0.9, 1.0]
    sample = make_study("continuous", tied).with_columns(weights=weights).sample()
    selection = Selection(sample, tops, lower_is_better)

    def held(values, kept):
        merit = -values if lower_is_better else values
        return np.clip((kept - (merit > merit[:, None]) @ weights) / ((merit == merit[:, None]) @ weights), 0, 1)

    def gain(values, shares):
        return np.average(values, weights=weights * shares) - np.average(values, weights=weights)

    for number, top in enumerate(tops):
        kept = places(top, 60) * weights.mean()
        picked, best = held(sample.predicted, kept), held(sample.observed, kept)
        assert selection.picked.shares[number][selection.picked.band] == pytest.approx(picked)
        assert selection.coincidence[number] == pytest.approx(weights @ np.minimum(picked, best) / kept)
        assert selection.differential[number] == pytest.approx(gain(sample.observed, picked))
        assert selection.expected_differential[number] == pytest.approx(gain(sample.predicted, picked))
        assert selection.best_differential[number] == pytest.approx(gain(sample.observed, best))
    assert np.isnan(selection.efficiency[-1])


def test_candidates_without_outcomes_can_be_selected():
    selection = Selection(ContinuousSample.of(None, [3, 9, 5, 1]), [0.5], lower_is_better=False)
    assert selection.picked.shares[0][selection.picked.band].tolist() == [0, 1, 1, 0]
    assert selection.picked.boundaries.tolist() == [5]
