"""Outcomes in several classes: which are confused, how each fares, and which rows diverge most."""

from collections.abc import Iterator

import numpy as np

from metrics.categorical import CategoricalSample, class_table
from predcheck.figures.residuals import histogram_chart
from predcheck.sections.blocks import Beside, Block, Download, Figure, Grid, Term, Text, frame
from predcheck.sections.declaration import SUMMARY, InReports, Tab, kind_is, section
from predcheck.sections.residuals import largest, rows_grid
from predcheck.sections.view import View, side_by_side
from predcheck.text import wording
from predcheck.text.spreadsheet import as_frame


@section(
    Tab(SUMMARY, 2, "Classes"),
    InReports(20, "Classes"),
    "class_table each_class divergence most_divergent divergences",
    condition=kind_is("categorical"),
    draws_one_repeat=True,
)
def classes(view: View) -> Iterator[Block]:
    sample, names = view.sample, view.study.classes
    assert isinstance(sample, CategoricalSample)
    key = view.first_of("accuracy", "kl_divergence") or ""
    yield Text(wording.reading(view.metrics[key], view.estimate(key)), "lead")
    table = class_table(sample)
    rows = [[name, *map(wording.whole, counts)] for name, counts in zip(names, table, strict=True)]
    corner = Term(
        "Observed ↓, most probable →", "Rows are what happened; columns, the class given the highest probability."
    )
    data = frame(
        ((names[a], names[b], count) for (a, b), count in np.ndenumerate(table)), ["observed", "most_probable", "count"]
    )
    yield Grid("class_table", "Observed against most probable class", [corner, *names], rows, data)
    views = {target.name: view.at(target=target) for target in view.study.targets}
    keys = ["event_rate", "auc", "oe_ratio", "calibration_slope"]
    yield side_by_side("each_class", f"Each class against the rest, with {view.interval_name}s", "Class", views, keys)

    divergences = sample.divergences
    blocks: list[Block] = []
    if len(finite := np.flatnonzero(np.isfinite(divergences))):
        chart = histogram_chart(
            "KL divergence", divergences[finite], sample.design.subset(finite), view.solid_look, view.min_per_mark
        )
        caption = "Rows far to the right are those whose outcome the model found most surprising."
        blocks.append(Figure("divergence", "Kullback-Leibler divergence by row", caption, chart))
    if view.shows_individuals:
        blocks.append(
            rows_grid(
                view, "most_divergent", "The most divergent rows", largest(divergences), {"Divergence": divergences}
            )
        )
    yield Beside(blocks)
    if view.shows_individuals:
        every_row = np.arange(len(divergences))
        yield Download(
            "divergences",
            "Divergence of every row",
            lambda: as_frame({"id": view.names_of(every_row), "kl_divergence": divergences}),
        )
