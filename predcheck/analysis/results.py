"""The long tables of results and comparisons."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from metrics import Estimate
from predcheck.analysis.core import Analysis, Request
from predcheck.samples import Focus

if TYPE_CHECKING:
    import pandas as pd

_PLACE = ("group", "trait", "part", "class", "horizon", "threshold", "n", "events", "metric", "value", "low", "high")
RESULT_COLUMNS = ("model", *_PLACE, "method", "note")
COMPARISON_COLUMNS = ("model", "reference", *_PLACE, "p_value", "method", "note")


def every_focus(analysis: Analysis) -> list[Focus]:
    study = analysis.study
    return [
        Focus(model, *cell, target=target)
        for cell in study.cells
        for target in (None, *study.targets)
        for model in range(len(study.models))
    ]


def _plain(value: float) -> float:
    return int(value) if value.is_integer() else value


def size_of(analysis: Analysis, focus: Focus) -> tuple[float, float | None]:
    """Individuals and events, in the average repeat."""

    def count() -> tuple[float, float | None]:
        samples = [analysis.study.sample(each) for each in analysis.study.repeats(focus)]
        n = _plain(float(np.mean([sample.design.n for sample in samples])))
        if analysis.study.kind == "continuous" and analysis.has_threshold_metrics(focus):
            samples = [analysis.as_binary(sample) for sample in samples]
        if not hasattr(type(samples[0]), "events"):
            return n, None
        return n, _plain(float(np.mean([sample.events for sample in samples])))

    return analysis.remember(("size", replace(focus, repeat=0), analysis.settings.outcome_cut), count)


def _events_ever(analysis: Analysis, focus: Focus) -> float:
    samples = map(analysis.study.sample, analysis.study.repeats(focus))
    return _plain(float(np.mean([replace(sample, horizon=None).events for sample in samples])))


def _rows(analysis: Analysis, requests: list[Request], columns: tuple[str, ...]) -> list[dict[str, Any]]:
    models = analysis.study.models
    sizes = {focus: size_of(analysis, focus) for focus in {request.focus for request in requests}}

    def row(request: Request, estimate: Estimate) -> dict[str, Any]:
        metric, focus = request.metric, request.focus
        fields = vars(estimate) | {
            "model": models[focus.model],
            "reference": None if request.reference is None else models[request.reference],
            "group": focus.group,
            "trait": focus.trait,
            "part": focus.part,
            "class": focus.target and focus.target.name,
            "horizon": analysis.horizon(focus.model),
            "threshold": analysis.given(focus).threshold if "threshold" in metric.needs else None,
            "n": sizes[focus][0],
            "events": sizes[focus][1],
            "metric": metric.key,
        }
        if metric.key == "harrell_c":
            fields |= {"horizon": None, "events": _events_ever(analysis, focus)}
        return {column: fields[column] for column in columns}

    return [row(*pair) for pair in zip(requests, analysis.estimates(requests), strict=True)]


def result_rows(analysis: Analysis) -> list[dict[str, Any]]:
    requests = [Request(metric, focus) for focus in every_focus(analysis) for metric in analysis.metrics(focus)]
    return _rows(analysis, requests, RESULT_COLUMNS)


def comparison_rows(analysis: Analysis) -> list[dict[str, Any]]:
    requests = [
        request for focus in every_focus(analysis) if not focus.target for request in analysis.comparisons(focus)
    ]
    return _rows(analysis, requests, COMPARISON_COLUMNS)


def as_frame(rows: list[dict[str, Any]], columns: tuple[str, ...]) -> "pd.DataFrame":
    import pandas as pd

    numeric = {"horizon", "threshold", "value", "low", "high", "p_value"}.intersection(columns)
    return pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(numeric, float))
