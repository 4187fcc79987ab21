"""From the rows in the files to the rows and events that were analysed."""

from collections.abc import Iterator

from predcheck.analysis import notes
from predcheck.analysis.core import Analysis
from predcheck.analysis.privacy import is_too_few, shown_settings
from predcheck.analysis.subject import Subject
from predcheck.reports.chapters import place_of
from predcheck.samples import Focus
from predcheck.sections.blocks import Block, Grid, Text, frame
from predcheck.text import wording


def _steps(analysis: Analysis) -> Iterator[tuple[str, float]]:
    study, settings = analysis.study, shown_settings(analysis)
    for table in analysis.data.tables(settings):
        yield f"Rows read from {table.name}", len(table)
    joined = study.loaded.joined
    if joined and settings.on:
        for status, ids in joined.account()["status"].value_counts(sort=False).items():
            yield f"IDs {status}", int(ids)
    narrowing = [joined and "joining the files", settings.where and f"keeping only {wording.listing(settings.where)}"]
    if analysis.data.only:
        narrowing.append(f"keeping only the IDs in {analysis.data.only.name}")
    if any(narrowing):
        yield f"Rows after {' and '.join(each for each in narrowing if each)}", len(study.table)
    for each in study.left_out:
        yield f"Rows left out: {each.reason}", len(each.rows)
    yield "Rows analysed", len(study.used)


def _sizes(analysis: Analysis) -> Iterator[tuple[str, float]]:
    study, settings = analysis.study, analysis.settings
    for cell in (cell for cell in study.cells if cell[2] is None):
        view = Subject(analysis, Focus(0, *cell))
        place = f" ({place_of(view)})" if place_of(view) else ""
        if place or settings.count or settings.repeat:
            each = " in each repeat" if settings.repeat else ""
            yield f"{'Records' if study.cluster_column else 'Individuals'}{each}{place}", view.size[0]
        if study.cluster_column:
            yield f"Clusters in '{study.cluster_column}'{place}", view.sample.design.units
        if not settings.individual_data and is_too_few(study, view.focus):
            continue
        for horizon, model in {model.horizon: model for model in view.models}.items():
            if (events := model.size[1]) is not None:
                yield f"With the event{f' by time {horizon:g}' if horizon else ''}{place}", events


def data_flow(analysis: Analysis) -> Iterator[Block]:
    study = analysis.study
    yield Text(notes.reading_sentence(analysis))
    steps = [*_steps(analysis), *_sizes(analysis)]
    rows = [[step, wording.whole(size)] for step, size in steps]
    yield Grid("data_flow", "Flow of data", ["Step", "Number"], rows, frame(steps, ["step", "number"]))
    remarks = notes.data_notes(analysis) if analysis.settings.individual_data else list(notes.sample_notes(study))
    if not analysis.settings.individual_data and any(file.notes for file in analysis.data.tables(analysis.settings)):
        remarks.append("Notes on reading the file are left out, since they can name rows. The command prints them.")
    if study.loaded.joined and not (analysis.settings.on or analysis.settings.individual_data):
        remarks.append("The files were joined row by row.")
    yield from (Text(remark, "aside") for remark in remarks)
