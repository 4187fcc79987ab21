"""Whether predicted risks are right, and how to update them."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from metrics import CATALOGUE, Estimate, Given, Undefined
from metrics.binary import FOLDS, Recalibration, cross_validated
from predcheck.figures.calibration import calibration_chart, calibration_line, full_calibration_chart
from predcheck.figures.chart import NEUTRAL
from predcheck.sections.blocks import Beside, Block, Download, Figure, Grid, Text, frame
from predcheck.sections.declaration import CALIBRATION, InReports, Tab, is_set, section
from predcheck.sections.view import STILL_COMPUTING, View, cell, estimate_fields, term
from predcheck.text import wording
from predcheck.text.spreadsheet import Frame, as_frame

_KEYS = ("oe_ratio", "calibration_intercept", "calibration_slope", "ici", "brier")


def _side_of_one(estimate: Estimate, below: str, above: str) -> str | None:
    if estimate.low is None or estimate.high is None:
        return None
    return below if estimate.high < 1 else above if estimate.low > 1 else None


def calibration_faults(view: View) -> str:
    """Only those that the intervals support."""
    if (steepest := view.estimate("calibration_slope").high) is not None and steepest < 0:
        return "backwards: the higher the risk, the rarer the event"
    shift = _side_of_one(view.estimate("oe_ratio"), "too high overall", "too low overall")
    stretch = _side_of_one(view.estimate("calibration_slope"), "too extreme", "too cautious")
    return wording.listing(filter(None, (shift, stretch)))


def _verdict(view: View) -> str:
    if faults := calibration_faults(view):
        return f"The risks from '{view.name}' are {faults}."
    if view.estimate("oe_ratio").low is None or view.estimate("calibration_slope").low is None:
        return f"These data cannot settle whether the risks from '{view.name}' are right."
    return f"These data show no clear shift or stretch in the risks from '{view.name}'; see the curve for local faults."


def _curve(view: View) -> Figure:
    chart = view.recall(full_calibration_chart, view.risks, view.look, view.settings.level, view.min_per_mark)
    caption = (
        f"Below the diagonal, risks are too high; above it, too low. The band and bars are {view.interval_name}s. "
        "The strip beneath shows where the predictions lie."
    )
    return Figure(
        "calibration", "Calibration curve" + (f" at time {view.horizon:g}" if view.horizon else ""), caption, chart
    )


@section(
    Tab(CALIBRATION, 1, "Curve"),
    InReports(110, "Calibration", lambda view: view.has("oe_ratio")),
    "calibration",
    condition=lambda view: view.study.kind != "continuous" and not (view.only_ranks or view.names_classes),
    per_class=True,
    draws_one_repeat=True,
)
def curve(view: View) -> Iterator[Block]:
    if not view.prediction.is_probability:
        yield Text(f"'{view.name}' is read as a score, so it has no calibration.", "lead")
        yield Text(
            "Calibration asks whether 20 of 100 people given a risk of 20% have the event. A score ranks people but "
            "promises no risk to check. If these values are probabilities, percentages or log-odds, change their scale."
        )
        return
    if view.study.kind == "survival" and view.horizon is None:
        yield Text(
            "A risk is a risk by some time. Give the horizon that these risks refer to, under the options.", "lead"
        )
        return
    yield Text(_verdict(view), "lead")
    cards = view.cards(_KEYS)
    try:
        yield Beside([_curve(view), cards])
    except Undefined:
        yield cards
        raise


def _updated_rows(view: View, update: Recalibration) -> Frame:
    prediction, listed = view.prediction, view.study.listed_positions(view.focus)
    return as_frame(
        {
            "id": view.names_of(listed),
            "original_risk": prediction.probability[listed],
            "updated_risk": special.expit(update.log_odds(prediction))[listed],
        }
    )


@section(
    Tab(CALIBRATION, 2, "Recalibrate"),
    InReports(170, "Recalibration", is_set("recalibrate")),
    "recalibration recalibration_curve recalibration_formula recalibrated",
    condition=lambda view: view.study.kind == "binary" and view.has("brier"),
    is_about=("recalibrate",),
    draws_one_repeat=True,
)
def recalibrate(view: View) -> Iterator[Block]:
    settings, with_slope = view.settings, view.settings.recalibrate == "slope"
    sample = view.binary.at_prevalence(view.option("prevalence"))
    update = Recalibration.fit(sample, with_slope)
    examples = sample.design.mean(view.prediction.probability).value * np.array([0.5, 1.0])
    examples = np.array([float(f"{risk:.1g}") for risk in examples]).clip(max=0.9)
    updated = special.expit(update.intercept + update.slope * special.logit(examples))
    changes = dict.fromkeys(
        f"{wording.percent(a)} becomes {wording.percent(b)}" for a, b in zip(examples, updated, strict=True)
    )
    yield Text(f"Updated to these data, a risk of {wording.listing(changes)}.", "lead")
    intercept, slope = wording.number(update.intercept, 4), wording.number(update.slope, 4)
    yield Text(f"new risk = 1 / (1 + exp(−({intercept} + {slope} × ln(risk / (1 − risk)))))", "formula")
    yield Download("recalibration_formula", "The formula's coefficients", frame([vars(update)]))
    if view.shows_individuals:
        yield Download("recalibrated", "Updated predictions", lambda: _updated_rows(view, update))
    tested = view.in_background("Cross-validating the update", cross_validated, sample, with_slope, settings.seed)
    if tested is None:
        yield STILL_COMPUTING
        return
    samples = {"Original": sample, "Updated": tested}
    metrics = [CATALOGUE["binary", key] for key in _KEYS]
    found = {(m, label): m.estimate(each, Given(), settings.level) for m in metrics for label, each in samples.items()}
    rows = [[term(metric), *(cell(found[metric, label]) for label in samples)] for metric in metrics]
    data = frame({"predictions": label, "metric": m.key, **estimate_fields(each)} for (m, label), each in found.items())
    lines = [
        calibration_line(label, each.calibration_curve, look, None, view.min_per_mark)
        for (label, each), look in zip(samples.items(), (NEUTRAL, view.solid_look), strict=True)
    ]
    caption = f"Each row was updated by a fit to the other {FOLDS - 1} of {FOLDS} folds."
    table = Grid("recalibration", "Before and after, cross-validated", ["Metric", *samples], rows, data)
    yield Beside(
        [table, Figure("recalibration_curve", "Calibration before and after", caption, calibration_chart(lines))]
    )
    yield Text(
        "This develops a new model, so it is not part of the validation: the other results use the original risks. The "
        "update was learnt from this population, and needs validating before use in another.",
        "aside",
    )
