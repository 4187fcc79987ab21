"""The few numbers that matter, then all of them."""

from collections.abc import Iterator

from metrics import TOPICS
from metrics.binary import CELLS
from predcheck.analysis.estimates import are_ready
from predcheck.analysis.notes import doubts, rule_sentence, scale_sentence
from predcheck.analysis.subject import requests_for
from predcheck.sections.blocks import Block, Grid, Text, frame
from predcheck.sections.calibration import calibration_faults
from predcheck.sections.declaration import SUMMARY, InReports, Tab, section
from predcheck.sections.threshold import event_phrase
from predcheck.sections.view import STILL_COMPUTING, View, estimate_fields, estimates_of, remarks, side_by_side, term
from predcheck.text import wording

_HEADLINES = {
    "binary": ("auc", "oe_ratio", "calibration_slope", "scaled_brier", "or_per_sd", "r2_liability", "event_rate"),
    "survival": ("harrell_c", "wolbers_c", "auc", "oe_ratio", "calibration_slope", "observed_risk"),
    "continuous": ("pearson", "genetic_accuracy", "slope", "rmse", "bias", "r2", "r2_correlation", "spearman"),
    "categorical": ("auc", "accuracy", "kl_divergence", "rps", "brier", "balanced_accuracy", "kappa", "kappa_weighted"),
}
_WITHIN_GROUPS = ("pearson_within", "genetic_accuracy", "slope_within", "rmse", "bias")
_OF_THE_OUTCOME = ("event_rate", "observed_risk")
LR_KEYS = ("lr_bias", "lr_dispersion", "lr_rho", "lr_accuracy")


def headline_keys(view: View) -> list[str]:
    # Differences between groups would flatter a pooled correlation, slope and R².
    wanted: tuple[str, ...] = _WITHIN_GROUPS if view.within_groups else _HEADLINES[view.sample.kind]
    if view.is_result and view.has("tp"):
        predictive = ("ppv_at_prevalence", "npv_at_prevalence") if view.option("prevalence") else ("ppv", "npv")
        wanted = ("sensitivity", "specificity", *predictive, "indeterminate_share", "event_rate")
    elif view.only_ranks:
        wanted = (
            "harrell_c",
            "wolbers_c",
            "auc",
            "sensitivity",
            "specificity",
            "indeterminate_share",
            *_OF_THE_OUTCOME,
        )
    return [key for key in wanted if view.has(key)][:5] or [key for key in LR_KEYS if view.has(key)]


def thresholds_in_use(view: View) -> Iterator[Text]:
    thresholds = {each: each.given.threshold for each in view.models if not each.is_result}
    if rules := [rule_sentence(each, at) for each, at in thresholds.items() if at is not None]:
        lacking = [f"'{each.name}' has no threshold." for each, at in thresholds.items() if at is None]
        yield Text(" ".join([*rules, *lacking]), "aside")


def sample_phrase(view: View) -> str:
    """Such as "686 individuals, 299 with the event by time 5"."""
    n, events = view.size
    by = f" by time {view.horizon:g}" if view.horizon else ""
    if view.study.kind == "continuous" and view.is_yes_or_no:
        by = f" ({event_phrase(view)})"
    noun = "rows" if view.sample.design.clusters is not None else "individuals"
    part = "" if view.focus.part is None else f" of the part '{view.focus.part}'"
    if view.has("indeterminate_share"):
        noun += " with a clear result"
    return f"{wording.whole(n)} {noun}{part}" + (
        "" if events is None else f", {wording.whole(events)} with the event{by}"
    )


def _heading(topic: str, keys: list[str], models: list[View]) -> str:
    if topic == "threshold" and all(each.is_result for each in models):
        return "Accuracy of the test"
    return "The sample" if set(keys) <= set(_OF_THE_OUTCOME) else TOPICS[topic].heading


def _full_table(view: View) -> Grid:
    models = view.models
    metrics = {key: metric for each in models for key, metric in each.metrics.items()}
    found = estimates_of([(each, key) for each in models for key in metrics])
    rows: list[list[str]] = []
    for name in TOPICS:
        keys = [key for key, metric in metrics.items() if metric.topic == name]
        if keys:
            rows.append([_heading(name, keys, models)])
        for key in keys:
            own = [found.get((each, key)) for each in models]
            is_count = key in CELLS
            values = [
                "" if each is None else wording.whole(each.value) if is_count else wording.with_interval(each)
                for each in own
            ]
            rows.append([term(metrics[key]), *values, remarks(own)])
    data = [{"model": each.name, "metric": key, **estimate_fields(estimate)} for (each, key), estimate in found.items()]
    header = ["Metric", *view.study.titles, "Interval method and remarks"]
    return Grid("metrics", f"All results, with {view.interval_name}s", header, rows, frame(data), remarks=True)


def training_and_test(view: View) -> Iterator[Block]:
    parts = view.study.parts_of(view.focus.trait)
    views = {}
    for each in view.models:
        fitted = each.option("parameters")
        for part in parts:
            at = each.at(part=part, group=None, repeat=0)
            freedom = f", {fitted} degrees of freedom" if fitted and part in view.study.training else ""
            views[f"{each.name}: {part} (n = {wording.whole(at.size[0])}{freedom})"] = at
    keys = ["residual_sd", "rmse", "r2", "pearson"] if view.has("rmse") else headline_keys(view)[:4]
    yield side_by_side(
        "parts", "Training against test" if view.study.training else "Each part", "Model and part", views, keys
    )
    if view.study.training:
        yield Text(
            "Results on training rows flatter a model, the more so the more it has fitted. Go by the test rows.",
            "aside",
        )


def _traits(view: View) -> Grid:
    views = {}
    for trait in view.study.traits:
        has_part = view.focus.part in view.study.parts_of(trait)
        part = view.focus.part if has_part else view.study.first_focus(trait).part
        views[str(trait)] = view.at(trait=trait, part=part, group=None, repeat=0)
    return side_by_side("traits", f"Each trait, for '{view.name}'", "Trait", views, headline_keys(view))


@section(Tab(SUMMARY, 1, "Results"), InReports(10, "Main results"), "metrics parts traits")
def summary(view: View) -> Iterator[Block]:
    faults = calibration_faults(view) if view.has("oe_ratio") else ""
    yield Text(f"'{view.name}' on {sample_phrase(view)}." + (f" Its risks are {faults}." if faults else ""), "lead")
    yield view.cards(headline_keys(view))
    if not are_ready(view.analysis, requests_for(view.models)):
        yield STILL_COMPUTING
        return
    if view.has("indeterminate_share"):
        share = wording.percent(view.estimate("indeterminate_share").value)
        yield Text(f"{share} of the results of '{view.name}' are indeterminate, and left out of its rates.", "doubt")
    if view.within_groups:
        yield Text(
            f"Accuracy and selection are measured within the groups of {wording.quoted(view.settings.by)}. The pooled "
            f"correlation, {wording.value_of(view.estimate('pearson'))}, also counts the differences between them.",
            "aside",
        )
    yield from (Text(said, "aside") for said in map(scale_sentence, view.models) if said)
    yield from (Text(doubt, "doubt") for doubt in doubts(view))
    if view.study.kind == "survival" and view.horizon is None:
        yield Text(
            "For results at a fixed time, give a horizon: for predicted risks, the time that they refer to.", "aside"
        )
    if view.settings.split:
        yield from training_and_test(view)
    if view.settings.trait:
        yield _traits(view)
    yield _full_table(view)
    yield from thresholds_in_use(view)
