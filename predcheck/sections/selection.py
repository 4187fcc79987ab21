"""Keeping the individuals with the best predictions: the live explorer, and the list of those selected."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from metrics import Floats, InputError, Ints
from metrics.continuous import Selection, places
from predcheck.analysis.notes import pooling_sentence
from predcheck.figures.binning import group_means, representatives
from predcheck.figures.chart import Rule
from predcheck.figures.residuals import scatter_chart
from predcheck.samples.study import names_in
from predcheck.sections.blocks import Block, Download, Explorer, Figure, Text
from predcheck.sections.declaration import SELECTION, InReports, Tab, section
from predcheck.sections.payload import json_numbers, term_payload
from predcheck.sections.view import View, term
from predcheck.text import wording
from predcheck.text.spreadsheet import Frame, as_frame

STARTING_TOP = 0.1
_KEYS = ("coincidence", "selection_differential", "selection_efficiency")


def with_top(view: View) -> View:
    """The view with the user's fraction, or with the one that the slider starts at."""
    if view.settings.top is not None:
        return view
    return replace(view, analysis=view.analysis.changed(top=STARTING_TOP))


def _fractions(view: View, top: float) -> list[float]:
    """Whole percentages and the user's own, at least `min_per_mark` individuals apart where individuals are hidden."""
    n, kept, last = view.measured.design.n, [top], 0
    for fraction in (step / 100 for step in range(1, 101)):
        size = places(fraction, n)
        gaps = (size - last, abs(size - places(top, n)), n - size or n)
        if fraction != top and (view.shows_individuals or min(gaps) >= view.min_per_mark):
            kept.append(fraction)
            last = size
    return sorted(kept)


def _boundaries(view: View, values: Floats) -> Floats:
    """A boundary is one individual's value, so it is blurred to two digits of the spread where those are hidden."""
    if view.shows_individuals:
        return values
    spread = min(view.measured.moments.predicted_variance.value, view.measured.moments.observed_variance.value) ** 0.5
    return values.round(1 - int(np.floor(np.log10(spread or 1))))


def _columns(view: View, fractions: list[float]) -> dict[str, Floats]:
    selection = Selection(view.measured, fractions, view.settings.lower_is_better, across_groups=True)
    return {
        "places": selection.places.astype(float),
        "predicted_boundary": _boundaries(view, selection.picked.boundaries),
        "observed_boundary": _boundaries(view, selection.truly_best.boundaries),
        "coincidence": selection.coincidence,
        "chance": selection.chance,
        "selection_differential": selection.differential,
        "expected_differential": selection.expected_differential,
        "selection_efficiency": selection.efficiency,
    }


def _all_fractions(view: View, top: float) -> Frame:
    fractions = _fractions(view, top)
    return as_frame({"fraction": fractions, **_columns(view, fractions)})


def _payload(view: View, top: float) -> dict[str, Any]:
    sample, fractions = view.measured, _fractions(view, top)
    if view.shows_individuals:
        rows = representatives(sample.predicted, sample.observed)
        points = sample.predicted[rows], sample.observed[rows]
    else:
        points = group_means(sample.predicted, sample.observed, sample.design, view.min_per_mark)
    return {
        "type": "selection",
        "identity": repr((view.name, view.focus)),
        "model": view.name,
        "outcome": view.settings.outcome,
        "colour": view.look.colour,
        "lowerIsBetter": view.settings.lower_is_better,
        "n": sample.design.n,
        "values": fractions,
        "index": fractions.index(top),
        "x": json_numbers(points[0]),
        "y": json_numbers(points[1]),
        "columns": {key: json_numbers(values) for key, values in _columns(view, fractions).items()},
        "terms": {key: term_payload(term(view.metrics[key])) for key in _KEYS},
    }


def _unphenotyped(view: View) -> tuple[Ints, Floats]:
    """The rows of `Loaded.candidates` that have a prediction but no outcome, and those predictions."""
    table, settings = view.study.loaded.candidates, view.settings
    predicted, observed = (
        table.numbers(name or "", settings.missing, settings.keep).values for name in (view.name, settings.outcome)
    )
    wanted = np.isnan(observed) & ~np.isnan(predicted)
    if settings.trait:
        traits = table.labels(settings.trait)
        wanted &= (traits.codes == traits.find(view.focus.trait or "")) | (traits.codes < 0)
    if view.focus.group is not None:
        labels = [table.labels(name) for name in settings.by]
        rows = np.flatnonzero(wanted)
        wanted[rows] = [
            " / ".join(each.names[each.codes[row]] if each.codes[row] >= 0 else "" for each in labels)
            == view.focus.group
            for row in rows
        ]
    return np.flatnonzero(wanted), predicted[wanted]


def selected_rows(view: View) -> Frame:
    """Best first. An ID on several rows is one individual, ranked by its mean prediction."""
    sample, settings = view.measured, view.settings
    rows = as_frame(
        {"id": view.names_of(np.arange(sample.design.rows)), "predicted": sample.predicted, "observed": sample.observed}
    )
    if settings.with_candidates:
        import pandas as pd

        candidates, predicted = _unphenotyped(view)
        ids = names_in(view.study.loaded.candidates, candidates, view.study.id_column)
        rows = pd.concat(
            [rows, pd.DataFrame({"id": pd.array(ids, dtype="str"), "predicted": predicted, "observed": np.nan})]
        )
    individuals = rows.groupby("id", sort=False, as_index=False).agg(
        predicted=("predicted", "mean"), observed=("observed", "mean"), records=("observed", "count")
    )
    rank = individuals["predicted"].rank(method="min", ascending=settings.lower_is_better).astype(int)
    size = places(settings.top or STARTING_TOP, len(individuals))
    chosen = individuals.assign(rank=rank)[rank <= size].sort_values("rank", kind="stable", ignore_index=True)
    return chosen.assign(tied_for_last_places=(chosen["rank"] == chosen["rank"].max()) & (len(chosen) > size))


def candidate_count(view: View) -> int:
    try:
        return len(_unphenotyped(view)[0])
    except InputError:
        # A fault in rows that the analysis does not use is reported when those rows are asked for.
        return 0


@section(
    Tab(SELECTION, 1, "Selection"),
    InReports(70, "Selection"),
    "selection selected selection_curve",
    condition=lambda view: view.has("pearson"),
)
def select(view: View) -> Iterator[Block]:
    view = with_top(view)
    sample, settings, top = view.measured, view.settings, view.settings.top or STARTING_TOP
    picked = Selection(sample, [top], settings.lower_is_better, across_groups=True)
    chart = scatter_chart(sample, view.solid_look, view.names_of, view.min_per_mark)
    edges = [_boundaries(view, best.boundaries)[0] for best in (picked.picked, picked.truly_best)]
    chart = replace(chart, layers=[*chart.layers[:-2], Rule("Edge of selection", x=edges[0]), Rule(y=edges[1])])
    direction = "lowest" if settings.lower_is_better else "highest"
    lead = Text(
        f"Selecting the {100 * top:g}% with the {direction} '{view.name}' ({wording.whole(float(picked.places[0]))} of "
        f"{wording.whole(sample.design.n)}) finds {wording.percent(picked.coincidence[0])} of the truly best; chance "
        f"would find {wording.percent(picked.chance[0])}. The selection differential is "
        f"{wording.number(picked.differential[0])}, where the predictions promise "
        f"{wording.number(picked.expected_differential[0])}.",
        "lead",
    )
    caption = "The upright line is the edge of those selected; the level line, of those whose outcomes are best."
    yield Explorer(cache(lambda: _payload(view, top)), [lead, Figure("selection", "Who is selected", caption, chart)])
    yield Download("selection_curve", "Table of all fractions", lambda: _all_fractions(view, top))
    if sentence := pooling_sentence(view):
        yield Text(f"{sentence} Selection across groups is flattered in the same way: look at one group.", "doubt")
    if view.shows_individuals:
        yield Download("selected", "Selected IDs", lambda: selected_rows(view))
        if candidates := candidate_count(view):
            verb = "compete for places in the list" if settings.with_candidates else "can be included in the list"
            yield Text(f"Candidates with a prediction but no phenotype ({candidates:,}) {verb}.", "aside")
        if settings.id and settings.id == settings.cluster:
            yield Text(
                f"The plot counts rows. The list holds the best {100 * top:g}% of the "
                f"{wording.whole(sample.design.units)} IDs, by their mean prediction.",
                "aside",
            )
    yield view.cards(_KEYS)
