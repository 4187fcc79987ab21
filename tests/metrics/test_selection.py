"""Keeping the best predicted."""

import numpy as np
import pytest
from scipy import stats

import metrics
from metrics import CATALOGUE, Given
from metrics.continuous import ContinuousSample
from metrics.continuous.selection import Selection, places


@pytest.mark.parametrize(("top", "n", "expected"), [(0.07, 100, 7), (0.071, 100, 8), (1e-9, 5, 1), (1.0, 9, 9)])
def test_places_are_counted_in_exact_arithmetic(top, n, expected):
    assert places(top, n) == places(np.float64(top), n) == expected


def test_rows_tied_at_the_boundary_share_the_places_left():
    observed, predicted = [9, 1, 7, 4, 0], [5, 3, 3, 3, 1]
    assert metrics.coincidence(observed, predicted, top=0.4).value == pytest.approx((1 + 1 / 3) / 2)
    assert metrics.selection_differential(observed, predicted, top=0.4).value == pytest.approx(6.5 - 4.2)


@pytest.mark.parametrize("groups", [1, 3, 25])
@pytest.mark.parametrize("lower_is_better", [False, True])
@pytest.mark.parametrize("tied", [False, True])
def test_many_fractions_at_once_equal_each_row_counted_alone(make_study, tied, lower_is_better, groups):
    weights, tops = np.linspace(0.5, 2, 60), [0.01, 0.1, 0.11, 0.5, 0.9, 1.0]
    group = np.random.default_rng(1).integers(groups, size=60)
    sample = make_study("continuous", tied).with_columns(weights=weights, groups=group).sample()
    selection, peers = Selection(sample, tops, lower_is_better, False), group == group[:, None]

    def held(values, kept):
        merit = -values if lower_is_better else values
        ahead, level = (peers & (merit > merit[:, None])) @ weights, (peers & (merit == merit[:, None])) @ weights
        return np.clip((kept - ahead) / level, 0, 1)

    def gain(values, shares):
        return np.average(values - peers @ (weights * values) / (peers @ weights), weights=weights * shares)

    for number, top in enumerate(tops):
        fraction = np.array([places(top, size) / size for size in peers.sum(axis=1)])
        picked, best = (held(values, fraction * (peers @ weights)) for values in (sample.predicted, sample.observed))
        assert selection.picked.shares(number) == pytest.approx(picked)
        assert ((selection.selected_from <= number) == (picked > 1e-9)).all()
        assert ((selection.best_from <= number) == (best > 1e-9)).all()
        assert selection.places[number] == pytest.approx(fraction.sum())
        assert selection.chance[number] == pytest.approx(np.average(fraction, weights=weights * picked))
        assert selection.coincidence[number] == pytest.approx(weights @ np.minimum(picked, best) / (weights @ picked))
        assert selection.differential[number] == pytest.approx(gain(sample.observed, picked))
        assert selection.expected_differential[number] == pytest.approx(gain(sample.predicted, picked))
        assert selection.best_differential[number] == pytest.approx(gain(sample.observed, best))
    assert np.isnan([selection.efficiency[-1], selection.coincidence_index[-1]]).all()
    assert np.isnan(selection.picked.boundaries).all() == (groups > 1)


def test_candidates_without_outcomes_can_be_selected():
    selection = Selection(ContinuousSample.of(None, [3, 9, 5, 1]), [0.25, 0.5], lower_is_better=False)
    assert selection.selected_from.tolist() == [2, 0, 1, 2]
    assert selection.picked.boundaries.tolist() == [9, 5]


def test_a_score_promises_no_gain():
    sample = ContinuousSample.of([1, 2, 4], [3, 9, 5], scale="score")
    assert np.isnan(Selection(sample, [0.3], False).expected_differential).all()


def families(seed, groups, size):
    random = np.random.default_rng(seed)
    predicted, noise = random.normal(size=(2, groups * size))
    return ContinuousSample.of(predicted + noise, predicted, groups=np.arange(groups * size) // size)


@pytest.mark.parametrize("key", ["coincidence", "coincidence_index", "selection_differential", "selection_efficiency"])
def test_many_small_groups_are_the_units_of_the_interval(key):
    metric, given = CATALOGUE["continuous", key], Given(top=0.2)
    truth = metric.value(families(0, 20_000, 5), given)
    found = [metric.estimate(families(seed, 60, 5), given) for seed in range(1, 201)]
    assert 0.91 < np.mean([each.low <= truth <= each.high for each in found]) < 0.99


def test_the_gain_in_many_small_groups_has_the_t_interval_of_their_gains():
    sample = families(0, 12, 4)
    observed, predicted = sample.observed.reshape(12, 4), sample.predicted.reshape(12, 4)
    gains = observed[np.arange(12), predicted.argmax(axis=1)] - observed.mean(axis=1)
    found = metrics.selection_differential.estimate(sample, Given(top=0.25))
    assert (found.value, found.standard_error) == pytest.approx((gains.mean(), gains.std(ddof=1) / 12**0.5))


KEYS = ["coincidence", "coincidence_index", "selection_differential", "selection_efficiency"]


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("lower_is_better", [False, True])
@pytest.mark.parametrize("top", [0.3, 0.7])
def test_within_a_large_tie_the_influence_is_the_exact_derivative(key, lower_is_better, top):
    random = np.random.default_rng(2)
    observed, predicted = np.repeat([0.0, 1, 3], 3), np.tile([0.0, 1, 2], 3)
    counts = 1e14 * np.array([10, 6, 3, 7, 40, 5, 4, 7, 11])
    weights, metric = random.uniform(0.9, 1.1, 9), CATALOGUE["continuous", key]
    given = Given(top=top, lower_is_better=lower_is_better)

    def sample(weights):
        return ContinuousSample.of(observed, predicted, weights, counts=counts)

    changes = [
        metric.value(sample(weights + step), given) - metric.value(sample(weights - step), given)
        for step in 1e-6 * np.eye(9)
    ]
    gradient = metric._statistic(sample(weights), given)[1].linear.gradient()
    assert gradient * counts == pytest.approx(np.array(changes) / 2e-6, abs=1e-6)


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize(("groups", "size", "is_clustered"), [(1, 300, False), (4, 60, False), (60, 5, True)])
def test_standard_errors_match_the_spread_between_samples(key, groups, size, is_clustered):
    metric, given = CATALOGUE["continuous", key], Given(top=0.2)
    clusters = np.arange(groups * size) % 100 if is_clustered else None
    found = [
        metric.estimate(ContinuousSample.of(s.observed, s.predicted, groups=s.groups, clusters=clusters), given)
        for s in (families(seed, groups, size) for seed in range(200))
    ]
    spread = np.std([each.value for each in found])
    assert np.mean([each.standard_error for each in found]) == pytest.approx(spread, rel=0.15)


def test_no_overlap_at_all_has_wilsons_interval():
    found = metrics.coincidence(np.arange(50), -np.arange(50), top=0.2)
    pull = stats.t.ppf(0.975, 49) ** 2
    assert (found.value, found.low, found.high) == pytest.approx((0, 0, pull / (10 + pull)))


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("top", [0.1, 0.9])
def test_two_individuals_on_one_side_give_no_interval(key, top):
    found = CATALOGUE["continuous", key].estimate(families(0, 1, 20), Given(top=top))
    assert found.low is None
    assert "fewer than 3" in found.note


def test_gains_in_many_small_groups_are_compared_group_by_group():
    model = families(0, 30, 4)
    rival = ContinuousSample.of(model.observed, families(1, 30, 4).predicted, groups=model.groups)
    first, second = (
        model.observed.reshape(30, 4)[np.arange(30), each.predicted.reshape(30, 4).argmax(axis=1)]
        for each in (model, rival)
    )
    found = metrics.selection_differential.compare(model, rival, (Given(top=0.25), Given(top=0.25)))
    assert found.p_value == pytest.approx(stats.ttest_rel(first, second).pvalue)
