"""Which of the dashboard's sections a report holds, and for which models, traits, parts and classes."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from predcheck.analysis.core import Analysis
from predcheck.analysis.privacy import SMALLEST_GROUP, rows_per_mark
from predcheck.analysis.subject import Subject
from predcheck.reports.progress import Stages
from predcheck.samples import Focus
from predcheck.sections.blocks import Block, Grid, Text
from predcheck.sections.contents import SECTIONS
from predcheck.sections.declaration import Section
from predcheck.sections.view import View


@dataclass(frozen=True, eq=False)
class Chapter:
    title: str
    blocks: Sequence[Block] = ()
    level: int = 1
    subject: str = ""
    """The model, class, trait and part that its tables and figures are about, where there are several."""


def strata(analysis: Analysis) -> list[View]:
    """Each trait's test parts, or all its parts where none is a test part."""
    cells = [(trait, part) for trait, part, group in analysis.study.cells if group is None]
    tested = {trait for trait, part in cells if part not in analysis.study.training}
    return [
        View(analysis, Focus(0, trait, part), rows_per_mark(analysis.study, Focus(0, trait, part), analysis.settings))
        for trait, part in cells
        if trait not in tested or part not in analysis.study.training
    ]


def place_of(view: Subject) -> str:
    trait, part = view.focus.trait, view.focus.part
    return ", ".join(filter(None, (trait and f"trait '{trait}'", part and f"'{part}' rows")))


def views_for(name: str, stratum: View) -> list[View]:
    """One for each time that the section appears."""
    section, targets = SECTIONS[name], stratum.study.targets
    if stratum.is_withheld:
        return []
    views = [
        model.at(target=target)
        for model in (stratum.models if section.per_model else [stratum])
        for target in (targets if section.per_class and targets else [None])
    ]
    return [view for view in views if section.applies(view) and section.in_reports.when(view)]


def _wording(block: Block) -> Hashable:
    if isinstance(block, Grid):
        return block.title, tuple(block.header), tuple(map(tuple, block.rows))
    return block if isinstance(block, Text) else id(block)


def _summaries(views: list[View], earlier: list[Chapter]) -> list[Block]:
    """Each model's own numbers, and after the last of them what they all share. The table of traits comes once."""
    if views[0].is_withheld:
        return [Text(f"Results are left out, since there are fewer than {SMALLEST_GROUP} individuals.", "aside")]
    blocks = [block for view in views for block in SECTIONS["summary"].blocks(view)]
    last = {_wording(block): position for position, block in enumerate(blocks)}
    for block in (block for chapter in earlier for block in chapter.blocks):
        if isinstance(block, Grid) and block.name == "traits":
            last.pop(_wording(block), None)
    return [blocks[position] for position in sorted(last.values())]


def _name_of(view: View, section: Section) -> str:
    model = f"'{view.name}'" if section.per_model and len(view.study.models) > 1 else None
    return ", ".join(filter(None, (model, f"class '{view.focus.target.name}'" if view.focus.target else None)))


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _section_chapters(name: str, stratum: View, level: int) -> Iterator[Chapter]:
    section, views, place = SECTIONS[name], views_for(name, stratum), place_of(stratum)
    for view in views:
        own = _name_of(view, section)
        if own and view is views[0]:
            yield Chapter(section.in_reports.heading, level=level)
        subject = ", ".join(filter(None, (own, place)))
        yield Chapter(_capitalised(own) or section.in_reports.heading, section.blocks(view), level + bool(own), subject)


def result_chapters(analysis: Analysis, stages: Stages, until: float) -> Iterator[Chapter]:
    views, summaries = strata(analysis), list[Chapter]()
    level = 2 if len(views) > 1 else 1
    in_order = sorted(SECTIONS.values(), key=lambda section: section.in_reports.position)
    for stratum, section in stages.each([(view, section) for view in views for section in in_order], until):
        if section.name != "summary":
            yield from _section_chapters(section.name, stratum, level)
            continue
        place, blocks = place_of(stratum), _summaries(stratum.models, summaries)
        if level > 1:
            yield Chapter(_capitalised(place))
        summaries.append(Chapter(section.in_reports.heading, blocks, level, place))
        yield summaries[-1]
