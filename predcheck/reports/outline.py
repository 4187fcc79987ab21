"""A whole report as chapters of blocks, with its tables and figures numbered alike in every format."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from predcheck.analysis.core import Analysis
from predcheck.analysis.privacy import privacy_sentence
from predcheck.reports import checklists
from predcheck.reports.chapters import Chapter, result_chapters, strata
from predcheck.reports.data_flow import data_flow
from predcheck.reports.methods import Methods, software
from predcheck.reports.pictures import Pictures
from predcheck.reports.progress import Stages
from predcheck.reports.reproduce import commands, python_call
from predcheck.reports.tooltips import glossary
from predcheck.sections.blocks import Block, Download, Figure, Grid, Text, flattened
from predcheck.text import wording

Item = Grid | Figure | Download
HALF_WIDTH, FIGURE_WIDTH, FULL_WIDTH = 82.0, 105.0, 170.0
"""In millimetres, on a page whose text is `FULL_WIDTH` wide."""
_ACROSS_STRATA = ("parts", "traits")
_MOST_MODELS = 4


def figure_width(figure: Figure, is_paired: bool) -> float:
    """A figure with a name on each row needs the whole page."""
    return HALF_WIDTH if is_paired else FULL_WIDTH if figure.chart.y.ticks else FIGURE_WIDTH


def _repeating(analysis: Analysis) -> Iterator[Block]:
    fitted = analysis.data.first.fitted
    these = "these commands fit the model again and give" if fitted else "this command gives"
    start = "With" if analysis.data.is_two_by_two else "In the folder that holds the data, with"
    yield Text(f"{start} {software()}, {these} the same numbers:")
    yield from (Text(command, "formula") for command in commands(analysis, is_shared=True))
    yield Text("So does this in Python:")
    yield Text(python_call(analysis, is_shared=True), "formula")
    digest = fitted.data.digest(fitted.plan.settings) if fitted else analysis.data.digest(analysis.settings)
    yield Text(f"Digest of the data, as in a settings file: {digest}", "aside")


class Outline:
    def __init__(self, analysis: Analysis, stages: Stages, until: float, pictures: Pictures | None = None) -> None:
        self.title = f"Evaluation of {wording.quoted((model.name for model in strata(analysis)[0].models), 4)}"
        self.notice = f"This report was made by {software()}. {privacy_sentence(analysis.settings)}"
        self.chapters: list[Chapter] = []
        self.labels: dict[Item, str] = {}
        self._subjects: dict[Item, str] = {}
        self._counts: Counter[str] = Counter()
        self._pictures = pictures

        self._add(Chapter("Data", list(data_flow(analysis))))
        for chapter in result_chapters(analysis, stages, until - 0.05):
            self._add(chapter)
        self.items = list(self.labels)
        """The tables and figures of results, which have numbers behind them."""
        by_name = defaultdict(list)
        for item, label in self.labels.items():
            by_name[item.name].append(label)
        stages.begin(until)
        methods = Methods(analysis, set(by_name))
        self.prose = [
            Chapter(checklists.METHODS, [Text(paragraph) for paragraph in methods.paragraphs]),
            Chapter("References", [Text(f"[{n}] {text}.", "aside") for n, text in enumerate(methods.references, 1)], 2),
            Chapter(checklists.REPEATING, list(_repeating(analysis))),
        ]
        """The chapters that files of numbers carry too."""
        terms = glossary(block for chapter in self.chapters for block in chapter.blocks)
        self._add(*self.prose, Chapter("Terms", [terms]))
        if checklists.is_clinical(analysis):
            self._add(Chapter("Reporting checklist", list(checklists.checklist_blocks(analysis, by_name))))

    def _add(self, *chapters: Chapter) -> None:
        for chapter in chapters:
            self.chapters.append(chapter)
            if self._pictures:
                self._pictures.order(chapter.blocks)
            for block in flattened(chapter.blocks):
                if isinstance(block, Item):
                    kind = {Grid: "Table", Figure: "Figure", Download: "List"}[type(block)]
                    self._counts[kind] += 1
                    self.labels[block], self._subjects[block] = f"{kind} {self._counts[kind]}", chapter.subject

    def title_of(self, item: Item) -> str:
        """Enough to place it when it is lifted out of the report."""
        subject = self._subjects[item]
        return f"{item.title} ({subject})" if subject and item.name not in _ACROSS_STRATA else item.title

    def numbered(self, grid: Grid) -> Iterator[Grid]:
        """With its number in its title. Results for more models than a page holds come in several pieces."""
        title = f"{self.labels[grid]}. {self.title_of(grid)}"
        if not grid.remarks or len(grid.header) <= _MOST_MODELS + 2:
            yield replace(grid, title=title)
            return
        for start in range(1, len(grid.header) - 1, _MOST_MODELS):
            header, *rows = (
                [row[0], *row[:-1][start : start + _MOST_MODELS], row[-1]] if len(row) > 1 else row
                for row in (grid.header, *grid.rows)
            )
            yield replace(grid, title=f"{title}, continued" if start > 1 else title, header=header, rows=rows)

    def pointer_to(self, download: Download) -> Text:
        return Text(f"{download.title}: see {self.labels[download]} in the Excel or ZIP report.", "aside")

    def plain_text(self) -> Iterator[Text]:
        """The title and the prose, for a file that is otherwise numbers."""
        yield from (Text(self.title, "heading"), Text(self.notice))
        for chapter in self.prose:
            yield Text(chapter.title, "heading")
            yield from (block for block in chapter.blocks if isinstance(block, Text))
