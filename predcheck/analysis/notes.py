"""How the data were read, and the doubts that the user should hear of."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from metrics import BOUNDS, CATALOGUE, CENSORED, COMPETING, Undefined, still_followed
from metrics.binary import Goal
from predcheck.analysis.core import Analysis
from predcheck.options.settings import OPTIONS
from predcheck.samples import Focus
from predcheck.samples.predictions import MEANINGS
from predcheck.samples.strata import is_training
from predcheck.text.wording import exact, listing, number, quoted, whole

_FEW_AT_RISK = 10
_FEW_CLUSTERS = 20
_APPLIES_TO = {
    ("event", "scale"): ("binary", "survival"),
    ("censored", "time", "entry", "horizon"): ("survival",),
    ("classes", "ordered", "liability_thresholds"): ("categorical",),
    ("outcome_cut", "top", "lower_is_better", "whole", "genetic_variance", "parameters"): ("continuous",),
    ("heritability",): ("binary", "continuous"),
}
_RANK_METRICS = ("harrell_c", "wolbers_c", "auc", "pearson")


def reading_sentence(analysis: Analysis) -> str:
    study, settings = analysis.study, analysis.settings
    outcome, models = f"'{settings.outcome}'", quoted(study.models)
    if study.kind == "continuous":
        observed = [f"{outcome} as a measurement"] * (settings.outcome is not None)
        whole_data = [f"'{settings.whole}' as breeding values from the whole data"] * (settings.whole is not None)
        return f"Reading {listing([*observed, *whole_data, f'{models} as predicted values'])}."
    if study.kind == "categorical":
        sample = study.sample(study.first_focus())
        what = "proportions of the" if sample.proportions else "one of the"
        source = "liabilities" if settings.liability_thresholds else "their probabilities"
        order = "ordered " * sample.ordered
        return f"Reading {outcome} as {what} {order}classes {quoted(study.classes, 12)}, and {models} as {source}."
    meanings: dict[str, list[str]] = {}
    for model, name in enumerate(study.models):
        horizon = analysis.horizon(model)
        meanings.setdefault(MEANINGS[analysis.scale(model)] + (f" by time {horizon:g}" if horizon else ""), []).append(
            name
        )
    predictions = "; ".join(f"{quoted(names)} as {meaning}" for meaning, names in meanings.items())
    if study.kind == "binary":
        return f"Reading {outcome} as yes or no, with '{study.event}' as the event, and {predictions}."
    roles = [f"'{study.event}' means the event"]
    for role, meaning in ((CENSORED, "means censored"), (COMPETING, "means a competing event")):
        if codes := [code for code, each in study.status_roles.items() if each == role]:
            roles.append(f"{' or '.join(quoted([code]) for code in codes)} {meaning}")
    time = (
        f"the {settings.time_unit} from '{settings.entry}' to '{settings.time}'"
        if settings.entry
        else f"'{settings.time}'"
    )
    return f"Reading {time} as follow-up time, {outcome} as status ({', '.join(roles)}), and {predictions}."


def rule_sentence(analysis: Analysis, focus: Focus, threshold: float) -> str:
    return f"Flagged: '{analysis.study.titles[focus.model]}' {rule_sign(analysis, focus)} {exact(threshold)}."


def rule_sign(analysis: Analysis, focus: Focus) -> str:
    signs = {("ge", 1): "≥", ("gt", 1): ">", ("ge", -1): "≤", ("gt", -1): "<"}
    return signs[analysis.settings.rule, analysis.study.sample(focus).prediction.direction]


def data_notes(analysis: Analysis) -> list[str]:
    """What happened to the rows."""
    study = analysis.study
    return [*study.table.notes, *(each.sentence() for each in study.left_out), *study.notes]


def _unused_options(analysis: Analysis) -> Iterator[str]:
    study, settings = analysis.study, analysis.settings
    changed = {option.name for option, _ in settings.changed()}
    for names, kinds in _APPLIES_TO.items():
        if study.kind not in kinds and (unused := [OPTIONS[name].flag for name in names if name in changed]):
            yield f"Not used, since the outcome is {study.kind}: {listing(unused)}."
    needs = {"continuous": "--outcome-cut", "survival": "--horizon"}.get(study.kind)
    if needs and changed & {"threshold", "cut"} and not analysis.has_threshold_metrics(study.first_focus()):
        yield f"A threshold needs {needs} too, so there are no threshold metrics."
    if study.kind == "binary" and "heritability" in changed and "prevalence" not in changed:
        yield "The heritability of a yes-or-no trait needs --prevalence too."
    if "parameters" in changed and not any(is_training(part) for _, part, _ in study.cells):
        yield "There is no residual SD, since no part of the split is named as the training part (such as 'train')."


def _about_the_rows(analysis: Analysis, focus: Focus) -> Iterator[str]:
    study, settings = analysis.study, analysis.settings
    design = study.sample(focus).design
    if settings.cluster and design.units < _FEW_CLUSTERS:
        yield f"There are only {whole(design.units)} clusters, so the intervals are themselves uncertain."
    if (
        settings.id
        and not settings.cluster
        and analysis.remember(("recurs", focus), lambda: _ids_recur(analysis, focus))
    ):
        yield (
            f"IDs in '{settings.id}' recur, but the rows are taken as independent, so intervals may be too narrow. "
            "Name that column with --cluster to allow for it."
        )
    if len(repeats := study.repeats(focus)) > 1:
        yield f"Results are means over {len(repeats)} repeats. Repeats add no individuals, so they narrow no interval."


def _ids_recur(analysis: Analysis, focus: Focus) -> bool:
    study = analysis.study
    codes = study.table.column(analysis.settings.id or "").distinct_texts()[0][study.used[study.rows(focus)]]
    return bool(np.bincount(codes[codes >= 0], minlength=1).max() > 1)


def is_deviation_from_zero(analysis: Analysis, focus: Focus) -> bool:
    """Whether predictions centre on 0, as breeding values do, beside outcomes that plainly do not."""
    if analysis.study.kind != "continuous" or analysis.settings.outcome is None:
        return False
    with np.errstate(all="ignore"):
        moments = analysis.study.sample(focus).moments
        spread = moments.observed_variance.value**0.5
    observed, predicted = abs(moments.observed_mean.value), abs(moments.predicted_mean.value)
    return bool(observed > spread > 0 and predicted < min(spread, observed / 4))


def pooling_sentence(analysis: Analysis, focus: Focus) -> str | None:
    """Says so where differences between groups make much of the pooled correlation."""
    if "pearson_within" not in {metric.key for metric in analysis.metrics(focus)}:
        return None
    pooled, within = (
        analysis.estimate(CATALOGUE["continuous", key], focus).value for key in ("pearson", "pearson_within")
    )
    if pooled is None or within is None or pooled < 0.1 or within > 0.85 * pooled:
        return None
    extent = "most" if max(within, 0) ** 2 < pooled**2 / 2 else "part"
    return (
        f"Differences between the groups make {extent} of the pooled correlation of "
        f"'{analysis.study.models[focus.model]}': {number(pooled, 2)} overall, but {number(within, 2)} within groups. "
        "For choosing among individuals of one group, the second counts."
    )


def _threshold_out_of_range(analysis: Analysis, focus: Focus) -> str | None:
    threshold = analysis.settings.for_model("threshold", focus.model)
    scale = "probability" if analysis.study.classes else analysis.scale(focus.model)
    if threshold is None or scale not in BOUNDS or BOUNDS[scale][0] <= threshold <= BOUNDS[scale][1]:
        return None
    return (
        f"The threshold {exact(threshold)} lies outside the {scale} scale of '{analysis.study.titles[focus.model]}' "
        f"({BOUNDS[scale][0]} to {BOUNDS[scale][1]}). Give it in the column's own units."
    )


def _about_a_model(analysis: Analysis, focus: Focus) -> Iterator[str | None]:
    name, sample = analysis.study.models[focus.model], analysis.study.sample(focus)
    metrics = {metric.key: metric for metric in analysis.metrics(focus)}
    if name == analysis.settings.outcome:
        yield f"'{name}' is both the outcome and a prediction, so its results are perfect by construction."
    yield _threshold_out_of_range(analysis, focus)
    if ranking := next((metrics[key] for key in _RANK_METRICS if key in metrics), None):
        value = analysis.estimate(ranking, focus).value
        if value is not None and value < sum(ranking.bounds) / 2:
            remedy = "the sign of the predictions" if analysis.study.kind == "continuous" else "--event and --scale"
            yield f"'{name}' ranks backwards: its {ranking.label} is {number(value)}. Check {remedy}."
    if is_deviation_from_zero(analysis, focus):
        yield (
            f"'{name}' looks like deviations from zero, as breeding values are, while the outcome is not. Bias, MSE "
            "and R² then mean little; correlation, slope and selection still hold."
        )
    yield pooling_sentence(analysis, focus)
    if "genetic_accuracy" in metrics and (analysis.estimate(metrics["genetic_accuracy"], focus).value or 0) > 1:
        yield "An accuracy above 1 cannot be true: the heritability is too low, or pooling inflates the correlation."
    if horizon := analysis.horizon(focus.model):
        followed = still_followed(sample, np.array([horizon]))[0]
        if not followed:
            yield f"No one was followed until the horizon of {horizon:g}. Check that it is in the units of the times."
        elif followed < _FEW_AT_RISK:
            yield f"Only {whole(followed)} are still followed at the horizon of {horizon:g}, too few to rely on."
    if analysis.settings.cut and analysis.has_threshold_metrics(focus):
        try:
            analysis.choose_cut(focus, Goal.parse(analysis.settings.cut))
        except Undefined as reason:
            yield f"No threshold could be chosen for '{name}'. {reason}"


def doubts(analysis: Analysis, focus: Focus) -> list[str]:
    """About one trait, part and group, for every model."""
    focus = replace(focus, model=0, repeat=0, target=None)
    models = [replace(focus, model=model) for model in range(len(analysis.study.models))]
    about_models = (note for each in models for note in _about_a_model(analysis, each))
    return list(
        dict.fromkeys(filter(None, [*about_models, *_about_the_rows(analysis, focus), *_unused_options(analysis)]))
    )


def all_notes(analysis: Analysis) -> list[str]:
    strata = [Focus(0, *cell) for cell in analysis.study.cells if cell[2] is None]
    found = {focus: doubts(analysis, focus) for focus in strata}
    notes = data_notes(analysis)
    for focus, own in found.items():
        place = ", ".join(filter(None, (focus.trait, focus.part)))
        notes += [note if all(note in each for each in found.values()) else f"{place}: {note}" for note in own]
    return list(dict.fromkeys(notes))
