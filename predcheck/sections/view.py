"""An analysis seen from one model and one part of the rows, with the small builders that sections share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from metrics import Estimate, Ints, Metric
from metrics.binary import BinarySample
from predcheck.analysis.core import BEING_COMPUTED, Analysis, Request
from predcheck.figures.chart import Look, model_look
from predcheck.figures.discrimination import Series
from predcheck.options.settings import Settings
from predcheck.samples import Focus, Study
from predcheck.sections.blocks import Card, Cards, Grid, Term, Text, frame
from predcheck.text import wording

SMALLEST_GROUP = 5
STILL_COMPUTING = Text("More is being computed, and will appear here.", "aside")


def term(metric: Metric) -> Term:
    ideal = "" if metric.ideal is None else f" Ideal: {metric.ideal:g}."
    return Term(metric.label, " ".join(filter(None, (metric.meaning + ideal, metric.pitfall))))


def estimate_fields(estimate: Estimate) -> dict[str, Any]:
    return {name: getattr(estimate, name) for name in ("value", "low", "high", "method", "note")}


def remarks(estimates: Iterable[Estimate | None]) -> str:
    """The interval methods and the notes of some estimates, each once."""
    known = [each for each in estimates if each]
    parts = [each.method for each in known] + [each.note for each in known]
    return ". ".join(dict.fromkeys(part.rstrip(".") for part in parts if part))


def cell(estimate: Estimate) -> str:
    """A value with its interval, and as a tooltip the method or the reason why something is missing."""
    tip = " ".join(filter(None, (estimate.method and f"Interval: {estimate.method}.", estimate.note)))
    return Term(wording.with_interval(estimate), tip) if tip else wording.with_interval(estimate)


@dataclass(frozen=True, eq=False)
class View:
    analysis: Analysis
    focus: Focus
    min_per_mark: int = 1
    """The fewest individuals that a step, bin or point may stand for. Above 1, no individual is named either."""

    def at(self, **changes: Any) -> "View":
        return replace(self, focus=replace(self.focus, **changes))

    @property
    def study(self) -> Study:
        return self.analysis.study

    @property
    def settings(self) -> Settings:
        return self.analysis.settings

    @property
    def sample(self) -> Any:
        return self.study.sample(self.focus)

    @property
    def binary(self) -> BinarySample:
        return self.analysis.as_binary(self.sample)

    @property
    def name(self) -> str:
        return self.study.titles[self.focus.model]

    @property
    def look(self) -> Look:
        return model_look(self.focus.model)

    @property
    def solid_look(self) -> Look:
        """For a figure of this model alone."""
        return Look(self.look.colour)

    @property
    def series(self) -> Series:
        return Series(self.name, self.look, self.binary)

    @property
    def models(self) -> list["View"]:
        return [self.at(model=model) for model in range(len(self.study.models))]

    @property
    def horizon(self) -> float | None:
        return self.analysis.horizon(self.focus.model)

    @property
    def shows_individuals(self) -> bool:
        return self.min_per_mark == 1

    @property
    def interval_name(self) -> str:
        return wording.level_name(self.settings.level)

    @cached_property
    def metrics(self) -> dict[str, Metric]:
        return {metric.key: metric for metric in self.analysis.metrics(self.focus)}

    def has(self, *keys: str) -> bool:
        return all(key in self.metrics for key in keys)

    def first_of(self, *keys: str) -> str | None:
        return next((key for key in keys if key in self.metrics), None)

    def estimate(self, key: str) -> Estimate:
        return self.analysis.estimate(self.metrics[key], self.focus)

    def headline(self, key: str) -> Text:
        """One result as the lead of a section, above the cards that explain it."""
        estimate = self.estimate(key)
        found = f"undefined. {estimate.note}" if estimate.value is None else f"{wording.with_interval(estimate)}."
        return Text(f"{self.metrics[key].label} of '{self.name}': {found}", "lead")

    def names_of(self, positions: Ints) -> list[str]:
        return self.study.names_of(self.focus, positions)

    def cards(self, keys: Iterable[str], most: int = 5) -> Cards:
        """For those of the metrics that apply."""
        metrics = [self.metrics[key] for key in keys if key in self.metrics][:most]
        estimates = self.analysis.estimates([Request(metric, self.focus) for metric in metrics])
        return Cards([self._card(*pair) for pair in zip(metrics, estimates, strict=True)])

    def _card(self, metric: Metric, estimate: Estimate) -> Card:
        if estimate.low is not None:
            interval = f"{self.interval_name} {wording.interval_of(estimate)}"
        else:
            waits = estimate.note == BEING_COMPUTED
            interval = (
                "Undefined"
                if estimate.value is None
                else BEING_COMPUTED
                if waits
                else Term("No interval", estimate.note or "")
            )
        return Card(term(metric), wording.value_of(estimate), interval, wording.reading(metric, estimate))


def requests_for(views: Iterable[View], keys: Sequence[str] | None = None) -> list[Request]:
    """Those of the metrics that apply to each view; by default all."""
    return [Request(view.metrics[key], view.focus) for view in views for key in keys or view.metrics if view.has(key)]


def estimates_of(pairs: Sequence[tuple[View, str]]) -> dict[tuple[View, str], Estimate]:
    """For those that apply, in one request, so that they share their resamples."""
    wanted = [(view, key) for view, key in pairs if view.has(key)]
    requests = [Request(view.metrics[key], view.focus) for view, key in wanted]
    return dict(zip(wanted, pairs[0][0].analysis.estimates(requests), strict=True)) if wanted else {}


def side_by_side(name: str, title: str, corner: str, views: dict[str, View], keys: Sequence[str]) -> Grid:
    """A row for each named view, and a column for each of the metrics that applies to any."""
    metrics = {key: view.metrics[key] for key in keys for view in views.values() if view.has(key)}
    found = estimates_of([(view, key) for view in views.values() for key in metrics])
    rows = [
        [label, *(cell(found[view, key]) if (view, key) in found else "" for key in metrics)]
        for label, view in views.items()
    ]
    labels = {view: label for label, view in views.items()}
    data = [{corner: labels[view], "metric": key, **estimate_fields(each)} for (view, key), each in found.items()]
    return Grid(name, title, [corner, *map(term, metrics.values())], rows, frame(data))
