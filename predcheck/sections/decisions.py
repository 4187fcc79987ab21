"""Whether acting on the predictions does good: decision curves, and bands, such as those that rule out and in."""

from collections.abc import Iterator

import numpy as np

from metrics import CATALOGUE
from metrics.binary import BinarySample, Confusion, DecisionCurve, coarse_cuts, cuts, decision_curve, risk_grid
from predcheck.analysis.band_cuts import stated_cuts
from predcheck.analysis.notes import rule_phrase
from predcheck.figures.discrimination import Series, avoided_chart, decision_chart
from predcheck.sections.bands import band_blocks, between_values, without_small_bands
from predcheck.sections.blocks import Beside, Block, Figure, Grid, Text, frame
from predcheck.sections.declaration import THRESHOLD, InReports, Tab, section
from predcheck.sections.threshold import current_threshold, source_phrase
from predcheck.sections.view import View, cell, estimate_fields, term
from predcheck.text import wording

DECISION_CAPTION = "The highest line at the risk at which you would act is the best policy."


def has_risks(view: View) -> bool:
    """Whether there are probabilities of a yes-or-no event."""
    return view.study.kind != "continuous" and view.is_yes_or_no and view.has("oe_ratio")


def _curve(view: View, highest_risk: float) -> DecisionCurve:
    return view.recall(_whole_curve, view.population, highest_risk, view.settings.rule, view.settings.level)


def _whole_curve(sample: BinarySample, highest_risk: float, rule: str, level: float) -> DecisionCurve:
    return decision_curve(sample, risk_grid(highest_risk), rule, level)


def _highest_risk(views: list[View]) -> float:
    return max(float(view.pooled.prediction.probability.max()) for view in views)


def drawn_curves(views: list[View]) -> list[tuple[Series, DecisionCurve]]:
    """On one grid of risks, thinned for each model so that no step isolates individuals."""
    drawn = []
    for view in views:
        curve, sample = _curve(view, _highest_risk(views)), view.population
        if not view.shows_individuals:
            thresholds = sample.prediction.from_probability(curve.risk)
            kept = np.isin(thresholds, coarse_cuts(sample, thresholds, view.settings.rule, view.min_per_mark))
            curve = DecisionCurve(**{name: values[kept] for name, values in vars(curve).items()})
        if len(curve.risk):
            drawn.append((Series(view.name, view.look if len(views) > 1 else view.solid_look, sample), curve))
    return drawn


def _worth(benefit: float) -> str:
    if benefit < 0:
        return "worse than treating no one"
    return f"as good as finding {wording.per_100(benefit)} events per 100 with no false alarm"


def _useful_sentence(name: str, curve: DecisionCurve) -> str:
    ranges = curve.useful_ranges()
    if not ranges:
        return f"At no threshold does acting on '{name}' beat both treating everyone and treating no one."
    low, high = max(ranges, key=lambda span: span[1] - span[0])
    elsewhere = ", and at some others" if len(ranges) > 1 else ""
    span = f"from {100 * low:g}% to {100 * high:g}%" if high > low else f"of {100 * low:g}%"
    return f"Acting on '{name}' beats both treating everyone and treating no one at thresholds {span}{elsewhere}."


@section(
    Tab(THRESHOLD, 2, "Decision curve"),
    InReports(120, "Net benefit", lambda view: not view.study.classes or view.has("tp")),
    "decision_curve interventions_avoided",
    condition=has_risks,
    per_class=True,
)
def decision(view: View) -> Iterator[Block]:
    view.pooled.require_both_classes()
    threshold = current_threshold(view)
    risk = float(view.prediction.to_probability(threshold))
    yield Text(_useful_sentence(view.name, _curve(view, _highest_risk([view]))), "lead")
    benefit, avoided = map(view.assuming(threshold=threshold).estimate, ("net_benefit", "interventions_avoided"))
    if benefit.value is not None and avoided.value is not None:
        yield Text(
            f"At the threshold, a risk of {wording.percent(risk)}, the net benefit is "
            f"{wording.with_interval(benefit)}: {_worth(benefit.value)}."
            f" Against treating everyone, it avoids a net {wording.per_100(avoided.value)} "
            "unnecessary interventions per 100."
        )
    for series, curve in drawn_curves([view]):
        caption = f"Events found less weighted false alarms, with its {view.interval_name}. {DECISION_CAPTION}"
        main = Figure("decision_curve", "Decision curve", caption, decision_chart([(series, curve)], risk, bands=True))
        caption, chart = (
            "Against treating everyone, after charging for the events missed.",
            avoided_chart(series, curve, risk),
        )
        yield Beside([main, Figure("interventions_avoided", "Unnecessary interventions avoided", caption, chart)])


def _zones_sentence(view: View, out: float, into: float) -> str:
    cleared, flagged = Confusion.along(view.population, np.array([out, into]), view.settings.rule).flagged_share
    if flagged >= cleared:
        return "The two cuts leave no one between them: one threshold meets both requirements."
    return (
        f"Two cuts rule out {wording.percent(1 - cleared)} and rule in {wording.percent(flagged)}, "
        f"which leaves {wording.percent(cleared - flagged)} between them."
    )


def _chosen_cuts(view: View) -> dict[str, float]:
    required = {
        "Rule out": ("sensitivity", view.settings.min_sensitivity),
        "Rule in": ("specificity", view.settings.min_specificity),
    }
    return {
        purpose: view.choose_cut(cuts.Goal(name, value))
        for purpose, (name, value) in required.items()
        if value is not None
    }


def _two_cuts(view: View, chosen: dict[str, float]) -> Iterator[Block]:
    predictive = ("ppv_at_prevalence", "npv_at_prevalence") if view.option("prevalence") else ("ppv", "npv")
    keys = ("flagged_share", "sensitivity", "specificity", *predictive, "lr_positive", "lr_negative")
    metrics = [CATALOGUE["binary", key] for key in keys]
    found = {
        (m, purpose): view.assuming(threshold=at).estimate(m.key) for m in metrics for purpose, at in chosen.items()
    }
    rows: list[list[str]] = [["Flagged when", *(rule_phrase(view, at) for at in chosen.values())]]
    rows += [[term(metric), *(cell(found[metric, purpose]) for purpose in chosen)] for metric in metrics]
    data = [
        {"cut": purpose, "threshold": chosen[purpose], "metric": metric.key, **estimate_fields(estimate)}
        for (metric, purpose), estimate in found.items()
    ]
    yield Grid("two_cuts", f"At each cut, with {view.interval_name}s", ["", *chosen], rows, frame(data))
    yield Text(
        "Those not flagged by the rule-out cut are ruled out; those flagged by the rule-in cut are ruled in. The cuts "
        f"were chosen on {source_phrase(view)}, so expect a little less elsewhere.",
        "aside",
    )


def _is_asked_for(view: View) -> bool:
    return any(view.option(name) for name in ("bands", "min_sensitivity", "min_specificity"))


@section(
    Tab(THRESHOLD, 4, "Bands"),
    InReports(90, "Bands", _is_asked_for),
    "bands band_risks two_cuts",
    condition=lambda view: view.is_yes_or_no and not view.is_result,
    is_about=("bands", "min_sensitivity", "min_specificity"),
    per_class=True,
)
def rule_in_out(view: View) -> Iterator[Block]:
    if stated := stated_cuts(view.study, view.focus, view.settings):
        yield from band_blocks(view, stated)
    chosen = _chosen_cuts(view)
    if not (stated or chosen):
        how = "Give cut points, or the sensitivity needed to rule the event out and the specificity to rule it in."
        if steps := between_values(view):
            yield from band_blocks(view, steps)
            yield Text(f"Each value has a band of its own. {how}", "aside")
        else:
            yield Text(how, "lead")
    if not chosen:
        return
    in_order = tuple(sorted(set(chosen.values()), reverse=view.prediction.direction < 0))
    if without_small_bands(view, in_order) != in_order:
        yield Text("Cuts that rule out or in are left out, since they set fewer than 5 individuals apart.", "aside")
    else:
        if len(chosen) == 2:
            yield Text(_zones_sentence(view, *chosen.values()), "plain" if stated else "lead")
        # Cuts that cross leave no band of doubt between them.
        if not stated and in_order[0] == next(iter(chosen.values())):
            yield from band_blocks(view, in_order, has_lead=len(chosen) == 1)
        yield from _two_cuts(view, chosen)
    ends = ("sensitivity", "specificity")
    yield view.cards(f"partial_auc_{end}{form}" for end in ends for form in ("", "_standardised"))
