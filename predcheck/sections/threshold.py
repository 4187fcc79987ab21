"""The decision made at a threshold: the live explorer, and the tables that stand in for it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from metrics import CATALOGUE, Floats, Given, quantiles
from metrics.binary import CELLS, RATES, Confusion, cuts, operating_points, per_thousand
from predcheck.analysis import repeats
from predcheck.analysis.notes import rule_sentence, rule_sign, threshold_text
from predcheck.analysis.thresholds import cut_source, optimism
from predcheck.figures import discrimination
from predcheck.figures.chart import GREY, Look, Points
from predcheck.figures.discrimination import WITH_EVENT, WITHOUT_EVENT, Series, visible_cuts
from predcheck.sections.blocks import Beside, Block, Download, Explorer, Figure, Grid, Term, Text, frame
from predcheck.sections.declaration import THRESHOLD, InReports, Tab, kind_is, section
from predcheck.sections.indeterminate import indeterminate_blocks
from predcheck.sections.payload import bars_payload, json_numbers, origin_payload, term_payload
from predcheck.sections.view import STILL_COMPUTING, View, cell, estimate_fields, term
from predcheck.text import wording
from predcheck.text.spreadsheet import Frame, as_frame

_SHOWN = (*RATES, "type1_error", "false_negative_rate", "lr_positive", "lr_negative")
_IN_POPULATION = ("ppv_at_prevalence", "npv_at_prevalence")


def current_threshold(view: View) -> float:
    """The user's threshold; until there is one, the cut that flags as many as have the event."""
    given = view.given.threshold
    return view.choose_cut(cuts.Goal("event_rate")) if given is None else given


def event_phrase(view: View) -> str:
    if view.focus.target:
        return f"class '{view.focus.target.name}'"
    if view.study.trials:
        return f"the event counted in '{view.settings.outcome}'"
    if view.study.kind == "continuous":
        return f"'{view.settings.outcome}' of {wording.exact(view.settings.outcome_cut or 0)} or more"
    return f"'{view.settings.outcome}' = '{view.study.event}'" + (f" by time {view.horizon:g}" if view.horizon else "")


def source_phrase(view: View) -> str:
    """The rows on which a cut is chosen, which may be more, or other, than those in view."""
    part = cut_source(view.study, view.focus).part
    rows = f"the '{part}' rows" if part else "these data"
    return rows if view.focus.group is None else f"{rows if part else 'the rows'} of all groups together"


def threshold_origin(view: View) -> str:
    """Whether the threshold was given beforehand or chosen on these data."""
    if view.given.threshold is None:
        among = "the population" if view.option("prevalence") else source_phrase(view)
        return f"No threshold has been chosen; the one shown flags as many as have the event in {among}."
    if not (goal := view.goal):
        if view.settings.threshold_explored:
            return "The threshold was chosen after seeing these data, so its performance may be optimistic."
        return "The threshold was given beforehand."
    if not goal.uses_outcomes(view.binary):
        return f"The threshold follows from counting a miss as {goal.value:g} false alarms, not from these data."
    aim = {
        "event_rate": "flag as many as have the event",
        "youden": "maximise Youden's index",
        "cost": f"minimise the cost when a miss counts as {goal.value:g} false alarms",
    }.get(goal.name, f"reach a {goal.name} of {100 * goal.value:g}%")
    there = "" if cut_source(view.study, view.focus).cell == view.focus.cell else " there"
    return f"The threshold was chosen on {source_phrase(view)}, to {aim}{there}."


def _operating_points(view: View, thresholds: Floats, exact_at: float | None) -> dict[str, Floats]:
    choices = view.settings.rule, view.settings.level, view.option("prevalence"), exact_at
    points = repeats.mean_columns([operating_points(each.binary, thresholds, *choices) for each in view.repeats])
    return points | {"threshold": thresholds, "exact": np.floor(points["exact"])}


def explorer_payload(view: View, threshold: float) -> dict[str, Any]:
    sample, settings = view.pooled, view.settings
    thresholds = np.array([threshold])
    if not view.is_result:
        thresholds = visible_cuts(sample, settings.rule, view.min_per_mark, threshold)
    points = _operating_points(view, thresholds, threshold)
    picture = per_thousand(Confusion.along(view.population, thresholds, settings.rule))
    shown = {
        key: json_numbers(values, 4 if key in CELLS else 6) for key, values in points.items() if key != "threshold"
    }
    keys = (*CELLS, *_SHOWN, *_IN_POPULATION, "event_rate", "auc")
    return {
        "type": "threshold",
        **origin_payload(view),
        "model": view.name,
        "sign": rule_sign(view),
        "isShare": sample.prediction.scale in ("probability", "survival"),
        "event": event_phrase(view),
        "intervalName": view.interval_name,
        "auc": wording.with_interval(view.estimate("auc")),
        "eventRate": float(sample.event_rate.value),
        "prevalence": view.option("prevalence"),
        "cut": view.option("cut"),
        "values": thresholds.tolist(),
        "labels": [[value, label] for value, label in sample.prediction.named_values.items()],
        "isRating": sample.prediction.is_rating,
        "answer": None,
        "rows": _row_names(view),
        "index": int(np.searchsorted(thresholds, threshold)),
        "columns": shown | {f"{key}_per_1000": json_numbers(values, 0) for key, values in picture.items()},
        "bars": bars_payload(discrimination.class_bars(sample, sample.prediction.values, view.look, view.min_per_mark)),
        "terms": {key: term_payload(term(CATALOGUE["binary", key])) for key in keys},
    }


def _row_names(view: View) -> list[str]:
    if not view.is_result:
        return ["Flagged", "Not flagged"]
    negative, positive = view.prediction.labels
    return ["Positive", "Negative"] if positive.isdigit() else [positive, negative]


def _numbers(view: View, keys: Sequence[str]) -> Callable[[], Frame]:
    threshold = view.given.threshold
    at = {} if view.is_result or threshold is None else {"threshold": view.threshold_label(threshold) or threshold}
    return frame({"metric": key, **at, **estimate_fields(view.estimate(key))} for key in keys if view.has(key))


def confusion_grid(view: View) -> Grid:
    tp, fp, fn, tn = (wording.whole(view.estimate(key).value) for key in CELLS)
    flagged, cleared = _row_names(view)
    data = _numbers(view, (*CELLS, *_SHOWN, *_IN_POPULATION))
    cells = [[flagged, tp, fp], [cleared, fn, tn]]
    return Grid("confusion", "Confusion table", ["", WITH_EVENT, WITHOUT_EVENT], cells, data)


def rates_grid(view: View, title: str, *more: str) -> Grid:
    keys = [key for key in (*_SHOWN, *_IN_POPULATION, *more) if view.has(key)]
    rates: list[list[str]] = [[term(CATALOGUE["binary", key]), cell(view.estimate(key))] for key in keys]
    return Grid("rates", title, ["Metric", f"Value ({view.interval_name})"], rates, _numbers(view, (*CELLS, *keys)))


def weighted_remark(view: View) -> str:
    return "" if view.binary.design.weights is None else "Counts are weighted estimates, so need not be whole."


def _at_threshold(view: View, threshold: float) -> Iterator[Block]:
    view, rule = view.assuming(threshold=threshold), view.settings.rule
    found = {key: view.estimate(key) for key in ("sensitivity", "type1_error")}
    yield Text(
        f"{rule_sentence(view, threshold)} That finds {wording.percent(found['sensitivity'].value)} of those with the "
        f"event, and flags {wording.percent(found['type1_error'].value)} of those without.",
        "lead",
    )
    yield confusion_grid(view)
    yield rates_grid(view, "At this threshold")
    series = replace(view.series, look=view.solid_look)
    at = [found[key].value or 0.0 for key in ("type1_error", "sensitivity")]
    marker = Points(
        f"Threshold {threshold_text(view, threshold)}", at[:1], at[1:], Look(GREY, marker="diamond"), size=12
    )
    roc = discrimination.roc_chart([discrimination.roc_line(series, view.min_per_mark, threshold, rule), marker])
    caption = f"Each point is one threshold. AUC {wording.with_interval(view.estimate('auc'))}."
    spread = discrimination.distribution_chart(series, threshold, view.min_per_mark, rule)
    overlap = Figure(
        "distributions", "Predictions in each class", "The less they overlap, the better the ranking.", spread
    )
    yield Beside([Figure("roc", "ROC curve", caption, roc), overlap])


def _optimism(view: View) -> Iterator[Block]:
    goal, settings = view.goal, view.settings
    is_chosen_here = cut_source(view.study, view.focus).cell == view.focus.cell and view.has("tp")
    if not (goal and goal.uses_outcomes(view.binary) and is_chosen_here and settings.resamples):
        return
    given = Given(rule=settings.rule, outcome_cut=settings.outcome_cut, prevalence=view.option("prevalence"))
    choice = tuple(view.study.samples(view.focus)), given, goal, settings.resamples, settings.seed
    gaps = view.in_background("Choosing the cut again in each resample", optimism, *choice)
    if gaps is None:
        yield STILL_COMPUTING
        return
    values = []
    for key, gap in gaps.items():
        apparent = view.estimate(key).value
        values.append((key, apparent, None if apparent is None or gap.value is None else apparent - gap.value))
    if any(corrected is not None for *_, corrected in values):
        rows = [[term(CATALOGUE["binary", key]), *map(wording.number, numbers)] for key, *numbers in values]
        corrected = Term("Expected in new data", "The apparent value less the bootstrap estimate of its optimism.")
        data = frame(values, ["metric", "apparent", "corrected"])
        yield Grid(
            "optimism", "A cut chosen on these data flatters them", ["Metric", "Apparent", corrected], rows, data
        )
    for reason in dict.fromkeys(gap.note for gap in gaps.values() if gap.value is None):
        yield Text(f"How far a cut chosen on these data flatters them cannot be estimated in full. {reason}", "doubt")


def _all_thresholds(view: View) -> Frame:
    thresholds = np.sort(view.pooled.prediction.distinct)
    if not view.shows_individuals:
        thresholds = visible_cuts(view.pooled, view.settings.rule, view.min_per_mark, current_threshold(view))
    thresholds = thresholds[view.pooled.prediction.can_cut(thresholds, view.settings.rule)]
    points: dict[str, Any] = _operating_points(view, thresholds, None)
    if labels := view.pooled.prediction.named_values:
        points["threshold"] = [labels.get(each, each) for each in thresholds.tolist()]
    exact = points.pop("exact") > 0
    limits = {key: np.where(exact, values, np.nan) for key, values in points.items() if key.endswith(("_low", "_high"))}
    return as_frame({"flagged_when": rule_sign(view), **points, **limits})


def _is_worth_a_slider(view: View) -> bool:
    """Cumulative cuts of ordered classes get one of their own only where there is a threshold to judge."""
    return view.is_yes_or_no and (view.has("tp") or not (view.focus.target and view.focus.target.and_above))


@section(
    Tab(THRESHOLD, 1, "Explore"),
    InReports(80, "ROC curve and threshold", _is_worth_a_slider),
    "roc distributions confusion rates optimism thresholds indeterminate worst_case",
    condition=lambda view: (view.is_yes_or_no and not view.is_result) or view.has("pearson"),
    is_about=("outcome_cut",),
    per_class=True,
)
def explore(view: View) -> Iterator[Block]:
    if not view.is_yes_or_no:
        yield Text("Choose a cut on the outcome: values of that or more then count as the event.", "lead")
        sample = view.measured
        quartiles = quantiles(sample.observed, sample.design.weight, sample.design.n, [0.25, 0.5, 0.75])
        yield Text(f"The quartiles of '{view.settings.outcome}' are {wording.listing(map(wording.number, quartiles))}.")
        return
    for repeat in view.repeats:
        repeat.binary.require_both_classes()
    threshold = current_threshold(view)
    yield Explorer(cache(lambda: explorer_payload(view, threshold)), list(_at_threshold(view, threshold)))
    yield Text(f"{threshold_origin(view)} {weighted_remark(view)}".strip(), "aside")
    yield from indeterminate_blocks(view.assuming(threshold=threshold))
    yield from _optimism(view)
    yield Download("thresholds", "Table of all thresholds", lambda: _all_thresholds(view))


@section(
    Tab(THRESHOLD, 3, "Precision-recall"),
    InReports(100, "Precision and recall", kind_is("binary")),
    "precision_recall",
    condition=lambda view: view.has("average_precision"),
    per_class=True,
)
def precision(view: View) -> Iterator[Block]:
    series = Series(view.name, view.solid_look, view.population)
    chart = discrimination.precision_recall_chart(
        series, view.min_per_mark, None if view.shows_individuals else current_threshold(view), view.settings.rule
    )
    average, chance = view.estimate("average_precision").value, float(view.population.event_rate.value)
    yield Text(
        f"Averaged over all levels of sensitivity, {wording.percent(average)} of those flagged have the event. "
        f"Flagging at random would give {wording.percent(chance)}.",
        "lead",
    )
    caption = "How many of those flagged have the event (precision), as more of the events are found (recall)."
    yield Beside(
        [Figure("precision_recall", "Precision-recall curve", caption, chart), view.cards(["average_precision"])]
    )
