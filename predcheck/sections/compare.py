"""Models against each other, on the same rows."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import numpy as np

from metrics import CATALOGUE, TOPICS, Estimate, Given, Metric, Undefined
from metrics.continuous import ContinuousSample
from predcheck.analysis.estimates import Request, are_ready, estimates
from predcheck.analysis.subject import requests_for
from predcheck.figures import discrimination
from predcheck.figures.calibration import calibration_chart, calibration_line
from predcheck.figures.residuals import scatter_chart
from predcheck.sections.blocks import Beside, Block, Figure, Grid, Term, Text, frame
from predcheck.sections.decisions import DECISION_CAPTION, drawn_curves, has_risks
from predcheck.sections.declaration import COMPARE, InReports, Tab, section
from predcheck.sections.residuals import largest, rows_grid
from predcheck.sections.selection import STARTING_TOP, as_compared
from predcheck.sections.summary import headline_keys, thresholds_in_use
from predcheck.sections.threshold import current_threshold
from predcheck.sections.view import STILL_COMPUTING, View, cell, estimate_fields, remarks, side_by_side, term
from predcheck.text import wording

_RANKING = ("auc", "harrell_c", "wolbers_c", "pearson_within", "pearson", "lr_rho")
_ERROR = ("kl_divergence", "brier", "mse")


def _names(view: View, request: Request) -> tuple[str, str]:
    assert request.reference
    return view.study.titles[request.focus.model], view.study.titles[request.reference.focus.model]


def _verdict(view: View, request: Request, difference: Estimate) -> str:
    metric: Metric = request.metric
    name, reference = _names(view, request)
    if difference.value is None:
        return f"'{name}' and '{reference}' cannot be compared. {difference.note}"
    p_value = wording.p_value(difference.p_value)
    size = f"{metric.label} differs by {wording.with_interval(difference)}"
    size += "" if not p_value else f", p {p_value}" if "<" in p_value else f", p = {p_value}"
    if difference.low is None or difference.high is None:
        return f"'{name}' against '{reference}': {size}. {difference.note}"
    better, worse = ("ranks better", "ranks worse") if metric.key in _RANKING else ("errs less", "errs more")
    if difference.low <= 0 <= difference.high:
        return f"These data cannot tell whether '{name}' or '{reference}' {better}: {size}."
    is_better = (difference.value > 0) == (metric.ideal == 1)
    return f"'{name}' {better if is_better else worse} than '{reference}': {size}."


def _differences(view: View, found: dict[Request, Estimate]) -> Grid:
    rows: list[list[str]] = []
    data = []
    for request in sorted(found, key=lambda each: (each.focus.model, list(TOPICS).index(each.metric.topic))):
        name, reference = _names(view, request)
        heading: list[str] = [f"'{name}' minus '{reference}'"]
        estimate = found[request]
        if heading not in rows:
            rows.append(heading)
        size, p = wording.with_interval(estimate), wording.p_value(estimate.p_value)
        rows.append([term(request.metric), size, p, remarks([estimate])])
        names = {"model": name, "reference": reference, "metric": request.metric.key}
        data.append(names | estimate_fields(estimate) | {"p_value": estimate.p_value})
    p_value = Term("p-value", "How often equal models would differ this much by chance. Not adjusted for many tests.")
    header = ["Metric", f"Difference ({view.interval_name})", p_value, "Method and remarks"]
    return Grid("differences", "Paired differences", header, rows, frame(data), remarks=True)


def _overlays(view: View) -> Iterator[Figure]:
    peers = [each for each in view.models if each.horizon == view.horizon]
    at = f" at time {view.horizon:g}" if view.horizon else ""
    if view.is_yes_or_no:
        with suppress(Undefined):
            lines = [
                discrimination.roc_line(e.series, view.min_per_mark, current_threshold(e), e.settings.rule)
                for e in peers
            ]
            caption = "The nearer a curve comes to the top left, the better the model ranks."
            yield Figure("roc_models", f"ROC curves{at}", caption, discrimination.roc_chart(lines))
    if risks := [each for each in peers if has_risks(each)]:
        with suppress(Undefined):
            lines = [
                calibration_line(e.name, e.risks.calibration_curve, e.look, None, view.min_per_mark) for e in risks
            ]
            caption = "The nearer a curve keeps to the diagonal, the more its risks can be taken at face value."
            yield Figure("calibration_models", f"Calibration curves{at}", caption, calibration_chart(lines))
        with suppress(Undefined):
            if curves := drawn_curves(risks):
                chart = discrimination.decision_chart(curves, None, bands=False)
                yield Figure("decision_models", f"Decision curves{at}", DECISION_CAPTION, chart)


@section(
    Tab(COMPARE, 1, "Models"),
    InReports(140, "Comparison of models"),
    "models differences roc_models calibration_models decision_models",
    condition=lambda view: len(view.models) > 1,
    per_model=False,
    draws_one_repeat=True,
)
def compare(view: View) -> Iterator[Block]:
    requests = [request for each in view.models for request in each.comparisons()]
    if not are_ready(view.analysis, [*requests, *requests_for(view.models)]):
        yield STILL_COMPUTING
        return
    found = dict(zip(requests, estimates(view.analysis, requests), strict=True))
    ranking = [key for key in _RANKING if key != "pearson_within" or view.within_groups]
    for keys, role in ((ranking, "lead"), (list(_ERROR), "plain" if view.first_of(*ranking) else "lead")):
        for request in requests:
            if request.metric.key == view.at(model=request.focus.model).first_of(*keys):
                yield Text(_verdict(view, request, found[request]), role)
    if not requests:
        yield Text("Each model's risks are for another horizon, so they are shown side by side but not tested.", "lead")
    shown = list(
        dict.fromkeys(key for each in view.models for key in headline_keys(each) if each.metrics[key].compared)
    )
    views = {each.name: each for each in view.models}
    yield side_by_side("models", f"Each model, with {view.interval_name}s", "Model", views, shown[:5])
    figures = list(_overlays(view))
    yield from (Beside(figures[start : start + 2]) for start in range(0, len(figures), 2))
    yield from thresholds_in_use(view)
    if requests:
        yield _differences(view, found)


def _pair(reference: View, other: View) -> ContinuousSample:
    """One model's predictions as the outcome that the other predicts."""
    return replace(as_compared(other), outcome=as_compared(reference).prediction.ranked, whole=None)


@section(
    Tab(COMPARE, 2, "Rankings"),
    InReports(150, "Agreement of rankings"),
    "agreement model_scatter movers",
    condition=lambda view: len(view.models) > 1 and view.study.kind == "continuous",
    per_model=False,
    draws_one_repeat=True,
)
def rankings(view: View) -> Iterator[Block]:
    settings, (reference, *others) = view.settings, view.models
    given = Given(top=settings.top or STARTING_TOP, lower_is_better=settings.lower_is_better)
    found = []
    for first, second in combinations(view.models, 2):
        pair = _pair(first, second)
        agreement = CATALOGUE["continuous", "spearman"].estimate(pair, given, settings.level)
        found.append(
            (first.name, second.name, agreement, CATALOGUE["continuous", "coincidence"].estimate(pair, given).value)
        )
    other = view if view.focus.model else others[0]
    *_, agreement, overlap = found[other.focus.model - 1]
    within = " within groups" if view.within_groups else ""
    top = f"top {100 * (given.top or 0):g}%"
    yield Text(
        f"'{other.name}' and '{reference.name}' share {wording.percent(overlap)} of their {top}{within}, and their "
        f"ranks correlate at {wording.value_of(agreement)}.",
        "lead",
    )
    header = [
        "Models",
        Term("Rank correlation", "Spearman's correlation between the two models' predictions."),
        Term(f"Overlap of the {top}", "The share of one model's top list that is also in the other's."),
    ]
    rows = [[f"{a} and {b}", cell(estimate), wording.percent(share)] for a, b, estimate, share in found]
    data = frame(
        ((a, b, each.value, each.low, each.high, share) for a, b, each, share in found),
        ["model", "other", "spearman", "low", "high", "overlap"],
    )
    yield Grid("agreement", "Agreement between models", header, rows, data)
    chart = scatter_chart(
        _pair(reference, other), other.solid_look, view.names_of, view.min_per_mark, (other.name, reference.name)
    )
    blocks: list[Block] = [
        Figure("model_scatter", "One model against the other", "Points far from the rest change rank most.", chart)
    ]
    if view.shows_individuals:
        count = view.sample.design.count
        ranks = {
            f"Rank by {each.name}": as_compared(each).prediction.ranked.mid_ranks(count) for each in (reference, other)
        }
        ranks = {name: (rank if settings.lower_is_better else count.sum() - rank) + 0.5 for name, rank in ranks.items()}
        moves = np.abs(np.subtract(*ranks.values()))
        blocks.append(rows_grid(view, "movers", "Who moves most (rank 1 is best)", largest(moves), ranks))
    yield Beside(blocks)
