"""Two tests on the same individuals, where at least one is a result."""

from collections.abc import Iterator

import numpy as np

from metrics import Estimate
from metrics.binary import PAIRED_RATES
from predcheck.analysis import repeats
from predcheck.analysis.estimates import Request
from predcheck.analysis.notes import rule_phrase
from predcheck.figures.chart import Points
from predcheck.sections.blocks import Block, Grid, Text, frame
from predcheck.sections.view import View
from predcheck.text import wording

_RATES = {"sensitivity": "sensitive", "specificity": "specific"}
_CELLS = ("both", "only_model", "only_reference", "neither")


def _named(view: View) -> str:
    threshold = view.given.threshold
    return f"'{view.name}'" if view.is_result or threshold is None else f"'{view.name}' {rule_phrase(view, threshold)}"


def _in_points(estimate: Estimate) -> str:
    value, low, high = (
        None if each is None else f"{100 * each:+z.1f}".replace("-", "−")
        for each in (estimate.value, estimate.low, estimate.high)
    )
    p_value = wording.p_value(estimate.p_value)
    details = [low and f"{low} to {high}", p_value and (f"p {p_value}" if "<" in p_value else f"p = {p_value}")]
    return f"{value} points" + (f" ({', '.join(filter(None, details))})" if low else "")


def _verdict(key: str, difference: Estimate) -> str:
    if difference.value is None:
        return f"has no {key} to compare ({(difference.note or '').rstrip('.')})"
    size = _in_points(difference)
    if difference.low is None or difference.high is None:
        return f"differs in {key} by {size}, with no interval"
    if difference.low <= 0 <= difference.high:
        return f"may be more or less {_RATES[key]}, at {size}"
    return f"is {'more' if difference.value > 0 else 'less'} {_RATES[key]}, at {size}"


def verdicts(model: View, reference: View, found: dict[Request, Estimate]) -> Iterator[Text]:
    if lacking := [each for each in (model, reference) if not each.has("sensitivity")]:
        pair = f"'{model.name}' with '{reference.name}'"
        yield Text(
            f"To compare the sensitivity and specificity of {pair}, give '{lacking[0].name}' a threshold.", "lead"
        )
        return
    own = {request.metric.key: each for request, each in found.items() if request.focus.model == model.focus.model}
    findings = "; and ".join(_verdict(key, own[key]) for key in _RATES)
    yield Text(f"Against {_named(reference)}, {_named(model)} {findings}.", "lead")


def _cells(model: View, reference: View, key: str) -> list[float]:
    pairs = zip(model.beside(reference).repeats, reference.beside(model).repeats, strict=True)
    found = [
        PAIRED_RATES[key].cells((one.binary, other.binary), (model.given, reference.given)) for one, other in pairs
    ]
    return [repeats.mean_count([float(each.value) for each in cell]) for cell in zip(*found, strict=True)]


def agreement(pairs: list[tuple[View, View]]) -> Iterator[Block]:
    """The counts that McNemar's test rests on."""
    rows: list[list[str]] = []
    data = []
    for model, reference in pairs:
        if model.study.kind != "binary" or not (model.has("tp") and reference.has("tp")):
            continue
        rows.append([f"{_named(model)} against {_named(reference)}"])
        for key, name in zip(_RATES, ("With the event", "Without the event"), strict=True):
            counts = _cells(model, reference, key)
            rows.append([name, *map(wording.whole, counts)])
            data.append((model.name, reference.name, key, *counts))
    if rows:
        header = ["", "Both right", "Only the first right", "Only the second right", "Both wrong"]
        columns = ["model", "reference", "metric", *_CELLS]
        yield Grid("discordant", "Where the tests agree and disagree", header, rows, frame(data, columns))


def operating_point(view: View) -> Points:
    """A result, or a marker at its threshold, in the plane of the ROC curve."""
    view.pooled.require_both_classes()

    found, alarms = view.estimate("sensitivity"), view.estimate("type1_error")
    x, y, low, high = (np.array([each], float) for each in (alarms.value, found.value, found.low, found.high))
    name = view.name if view.is_result else _named(view).replace("'", "")
    return Points(name, x, y, view.look, low, high, size=12)
