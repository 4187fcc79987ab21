"""What `predcheck.evaluate` returns."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metrics import InputError
from predcheck.analysis import notes, results
from predcheck.analysis.core import Analysis
from predcheck.api.output_files import OutputFiles
from predcheck.figures.plotly_drawing import plotly_spec
from predcheck.reports import build_report
from predcheck.reports.reproduce import commands
from predcheck.saved.saving import save
from predcheck.sections.blocks import Figure
from predcheck.sections.contents import item
from predcheck.sections.view import View
from predcheck.text.spreadsheet import Frame
from predcheck.text.wording import quoted

if TYPE_CHECKING:
    import plotly.graph_objects as go

REPORT, SETTINGS = "the report", "the settings file"


def _pick(what: str, wanted: Any, names: list[Any]) -> Any:
    if str(wanted) not in names:
        raise InputError(f"There is no {what} '{wanted}'. There are: {quoted(filter(None, names), 30) or 'none'}.")
    return str(wanted)


class Evaluation:
    """Everything is computed when it is first asked for."""

    def __init__(
        self,
        analysis: Analysis,
        messages: Sequence[str] = (),
        files: OutputFiles | None = None,
        is_proposed: bool = False,
    ) -> None:
        self.is_proposed = is_proposed
        self.analysis, self._messages, self.files = analysis, messages, files or OutputFiles([])
        self.settings = analysis.settings
        self.rows_read, self.rows_used = len(analysis.study.table), len(analysis.study.used)
        self.reading = notes.reading_sentence(analysis)

    def __repr__(self) -> str:
        explicit = f" In full: {self.command}" if self.is_proposed else ""
        return f"<Evaluation of {self.rows_used:,} rows. {self.reading}{explicit}>"

    @property
    def command(self) -> str:
        """The command that gives these results with nothing left to propose."""
        return "\n".join(commands(self.analysis))

    @property
    def read_as(self) -> dict[str, Any]:
        """The columns as they were used, and the event."""
        study, settings = self.analysis.study, self.settings

        def spelt(name: str | None) -> str | None:
            return study.table.resolve(name) if name and study.table.has(name) else name

        return {
            "outcome": spelt(settings.outcome),
            "time": spelt(settings.time) if study.kind == "survival" else None,
            "event": study.event,
            "predictions": list(map(spelt, settings.prediction)),
        }

    @cached_property
    def notes(self) -> list[str]:
        return [*self._messages, *notes.all_notes(self.analysis)]

    @cached_property
    def results(self) -> Frame:
        """One row for each model, group and metric."""
        return results.long_table(results.result_rows(self.analysis), results.RESULT_COLUMNS)

    @cached_property
    def comparisons(self) -> Frame:
        """Each model minus the reference."""
        return results.long_table(results.comparison_rows(self.analysis), results.COMPARISON_COLUMNS)

    def view(
        self, model: Any = None, trait: Any = None, part: Any = None, group: Any = None, of_class: Any = None
    ) -> View:
        """By default the first model, trait and class, and the test part with all its groups."""
        study = self.analysis.study
        focus = study.first_focus(trait if trait is None else _pick("trait", trait, study.traits))
        if part is not None:
            focus = replace(focus, part=_pick("part", part, study.parts_of(focus.trait)))
        if group is not None:
            focus = replace(focus, group=_pick("group", group, [each.group for each in study.groups_of(focus)]))
        if model is not None:
            focus = replace(focus, model=study.models.index(_pick("model", model, list(study.models))))
        if of_class is not None:
            targets = {target.name: target for target in study.targets}
            focus = replace(focus, target=targets[_pick("class", of_class, list(targets))])
        return View(self.analysis, focus, min_per_mark=1)

    def figure(self, name: str, **which: Any) -> "go.Figure":
        """A figure of the dashboard, such as "roc" or "calibration". `which` is as for `view`."""
        import plotly.graph_objects as go

        block = item(name, self.view(**which))
        if not isinstance(block, Figure):
            raise InputError(f"'{name}' is a table. Ask for it with table().")
        return go.Figure(plotly_spec(block.chart), layout_template="plotly_white")

    def table(self, name: str, **which: Any) -> Frame:
        """A table of the dashboard, or the numbers behind a figure, at full precision."""
        return item(name, self.view(**which)).data()

    def report(self, path: str | PathLike[str], helper: Executor | None = None) -> None:
        """Write a report, in the format of its extension. A pool of processes, as `helper`, shares the drawing."""
        self.files.claim(path, REPORT)
        self.files.write(path, REPORT, build_report(self.analysis, Path(path).suffix, helper))

    def save_settings(self, path: str | PathLike[str]) -> None:
        self.files.write(path, SETTINGS, save(self.settings, self.analysis.data).encode())
