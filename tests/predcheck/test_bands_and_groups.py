"""Bands, the test of the AUC between groups, and events out of n. Numbers from R name their function."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import predcheck
from predcheck.reports import build_report
from predcheck.sections.blocks import Grid, Text
from predcheck.sections.contents import SECTIONS

SCORE = {"outcome": "ill", "prediction": "marker", "scale": "score"}


@pytest.fixture
def rows():
    index = np.arange(120)
    ill, site = (index * 7 % 10 < 4).astype(int), index % 3
    marker = index * 37 % 23 + ill * (4 + 3 * site)
    table = {"ill": ill, "site": site, "marker": marker, "risk": (marker + 1) / 40, "w": 1 + index % 4}
    return pd.DataFrame(table | {"years": 1 + index * 11 % 7, "pair": index // 3})


def refusal(rows, **options):
    with pytest.raises(predcheck.InputError) as raised:
        predcheck.evaluate(rows, **options)
    return str(raised.value)


def test_a_band_equals_epi_tests(rows):
    band = predcheck.evaluate(rows, **SCORE, bands=[18, 10]).table("bands").iloc[1]
    assert (band["band"], band["n"], band["events"]) == ("≥ 10 and < 18", 40, 16)
    assert band.filter(regex="risk(_low|_high)?$")[:3].tolist() == pytest.approx([0.4, 0.2634832568, 0.5540410634])
    assert band.filter(regex="ratio(_low|_high)?$").tolist() == pytest.approx([1, 0.5966074854, 1.6761439045])


def test_a_band_with_an_empty_cell_keeps_a_limit(rows):
    lowest, _, highest, empty = predcheck.evaluate(rows, **SCORE, bands="4,23,99").table("bands").itertuples()
    assert lowest.likelihood_ratio == lowest.likelihood_ratio_low == 0 < lowest.likelihood_ratio_high < 1
    assert 1 < highest.likelihood_ratio_low < highest.likelihood_ratio == np.inf
    assert empty.n == 0


def test_weighted_bands_at_a_population_rate_by_hand(rows):
    found = predcheck.evaluate(rows, outcome="ill", prediction="risk", weight="w", prevalence=0.1, bands="0,3; 50%")
    weight = rows.w / rows.groupby("ill").w.transform("sum") * np.where(rows.ill, 0.1, 0.9)
    band = np.searchsorted([0.3, 0.5], rows.risk, side="right")
    share, events, expected = (np.bincount(band, weight * each) for each in (1, rows.ill, rows.risk))
    by_hand = [share, events / share, expected / share, 9 * events / (share - events)]
    table = found.table("bands")[["share", "observed_risk", "expected_risk", "likelihood_ratio"]]
    np.testing.assert_allclose(table.T, by_hand)


def test_a_ratings_bands_are_named_by_its_labels_and_by_the_population(rows):
    rows["grade"] = np.array(["2", "4a", "4b", "5"])[np.digitize(rows.marker, [8, 15, 22])]
    options = {"prediction": "grade", "levels": "2,4a,4b,5", "bands": "4a,5", "prevalence": 0.05}
    found = predcheck.evaluate(rows, outcome="ill", **options)
    assert found.table("bands")["from"].tolist()[1:] == ["4a", "5"]
    grid = next(each for each in SECTIONS["rule_in_out"].blocks(found.view()) if isinstance(each, Grid))
    assert "Risk in the population" in grid.header and "Observed risk" not in grid.header


def test_bands_at_a_horizon_add_up_to_the_overall_risks(rows):
    options = {"outcome": "ill", "time": "years", "horizon": 4, "prediction": "risk", "threshold": 0.5}
    evaluation = predcheck.evaluate(rows, **options, bands=[0.3, 0.5])
    table, overall = evaluation.table("bands"), evaluation.results.set_index("metric").value
    assert table.share @ table.observed_risk == pytest.approx(overall["observed_risk"])
    assert table.n @ table.expected_risk / 120 == pytest.approx(rows.risk.mean())
    assert table.observed_risk.iloc[-1] == pytest.approx(overall["ppv"])


def test_cuts_differ_by_model_and_trait_and_follow_the_direction(rows):
    rows = rows.assign(negated=-rows.marker, trait=np.where(rows.site, "a", "b"))
    options = {"prediction": ["marker", "negated"], "scale": ["score", "reversed"], "trait": "trait", "outcome": "ill"}
    evaluation = predcheck.evaluate(rows, **options, bands={"a": [[10, 18], [-10, -18]], "b": [12]})
    up, down = (evaluation.table("bands", model=model, trait="a") for model in ("marker", "negated"))
    assert down.band.tolist() == ["> -10", "≤ -10 and > -18", "≤ -18"]
    assert up.likelihood_ratio.tolist() == down.likelihood_ratio.tolist()
    assert evaluation.table("bands", trait="b").band.tolist() == ["< 12", "≥ 12"]


@pytest.mark.parametrize(("cuts", "said"), [("5,20", "runs from 0 to 1"), ("0,1,0,3", "runs from"), ("low", "numbers")])
def test_cuts_that_cannot_be_meant_are_refused(rows, cuts, said):
    assert said in refusal(rows, outcome="ill", prediction="risk", bands=cuts)


def test_a_report_joins_a_small_band_to_its_neighbour(rows):
    page = predcheck.evaluate(rows, **SCORE, bands="10,11,18").view()

    def sizes(view):
        blocks = SECTIONS["rule_in_out"].blocks(view)
        return next(block for block in blocks if isinstance(block, Grid)).data().n.tolist()

    shown = sizes(page)
    reported = sizes(replace(page, min_per_mark=min(shown) + 1))
    assert len(reported) == len(shown) - 1
    assert sum(reported) == 120
    assert min(reported) > min(shown)


def test_two_groups_equal_roc_test(rows):
    (found,) = predcheck.evaluate(rows[rows.site < 2], **SCORE, by="site").table("auc_test").itertuples()
    assert [found.statistic, found.df, found.p_value] == pytest.approx([1.2880933475, 75.2637682409, 0.2016596075])


def test_three_groups_equal_the_q_of_rma_on_delong_variances(rows):
    (found,) = predcheck.evaluate(rows, **SCORE, by="site").table("auc_test").itertuples()
    assert [found.statistic, found.df, found.p_value] == pytest.approx([4.96402505908, 2, 0.08357485935])


def test_three_weighted_groups_are_referred_to_welchs_f(rows):
    evaluation = predcheck.evaluate(rows, **SCORE, by="site", weight="w")
    (found,) = evaluation.table("auc_test").itertuples()
    aucs = [group.estimate("auc") for group in evaluation.view().groups]
    value, error = np.array([(each.value, each.standard_error) for each in aucs]).T
    logit, weight = np.log(value / (1 - value)), (value * (1 - value) / error) ** 2
    q = weight @ (logit - np.average(logit, weights=weight)) ** 2
    assert 2 < found.df_denominator < 117
    assert found.statistic == pytest.approx(q / 2 / (1 + 2 / (3 * found.df_denominator)))


def test_groups_that_share_their_individuals_give_the_paired_test(rows):
    rows = rows.assign(second=rows.marker + np.arange(120) * 5 % 11, person=np.arange(120))
    stacked = rows.melt(["ill", "person"], ["marker", "second"], "scan", "reading")
    evaluation = predcheck.evaluate(stacked, **SCORE | {"prediction": "reading"}, by="scan", id="person")
    (found,) = evaluation.table("auc_test").itertuples()
    paired = predcheck.evaluate(rows, **SCORE | {"prediction": ["marker", "second"]}, cluster="person").comparisons
    # Each group's own variance is DeLong's, whose small-sample factor differs a little from that for clusters.
    assert found.p_value == pytest.approx(paired.set_index("metric").p_value["auc"], abs=0.005)
    assert found.p_value == pytest.approx(2 * stats.t.sf(abs(found.statistic), 119))


def test_too_few_clusters_across_groups_give_a_reason(rows):
    view = predcheck.evaluate(rows.assign(ward=rows.pair % 7), **SCORE, by="site", cluster="ward").view()
    texts = [block.text for block in SECTIONS["by_group"].blocks(view) if isinstance(block, Text)]
    assert any("Clusters span the groups, and 7 are too few" in text for text in texts)


def test_a_report_states_the_methods(rows):
    page = build_report(predcheck.evaluate(rows, **SCORE, by="site", bands="10,18").analysis, ".html").decode()
    assert "referred to the chi-squared distribution" in page
    assert "cut points that were given (10,18)" in page


@pytest.mark.parametrize("more", [{}, {"by": "site", "weight": "w"}, {"cluster": "w", "prevalence": 0.1}])
def test_events_out_of_n_equal_the_individuals(rows, more):
    rows["risk"] = rows.risk.round(1).clip(0.1, 0.9)
    counted = rows.groupby(["risk", "site", "w"]).ill.agg(events="sum", n="size").reset_index(drop=False)
    options = {"prediction": "risk", "threshold": 0.4, **more}
    found = predcheck.evaluate(counted.assign(row=counted.index), outcome="events", trials="n", id="row", **options)
    expanded = predcheck.evaluate(rows, outcome="ill", **options)
    assert found.rows_used == len(counted)
    assert found.table("recalibrated").original_risk.tolist() == counted.risk.tolist()
    assert not any(isinstance(block, Grid) for block in SECTIONS["errors"].blocks(found.view()))
    pd.testing.assert_frame_equal(found.results, expanded.results, rtol=1e-6)


@pytest.mark.parametrize(
    ("events", "n", "said"),
    [(5, 4, "more events than"), (0.5, 4, "not a share"), (1, 4.5, "whole numbers"), (-1, 4, "negative")],
)
def test_impossible_events_out_of_n_are_refused(events, n, said):
    table = pd.DataFrame({"events": [1, events, 3], "n": [9, n, 7], "risk": [0.1, 0.2, 0.3]})
    assert said in refusal(table, outcome="events", trials="n", prediction="risk")
