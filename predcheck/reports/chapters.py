"""Which of the dashboard's sections a report holds, and for which models, traits, parts and classes."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

from predcheck.analysis.core import Analysis
from predcheck.reports.privacy import groups_are_ids, smallest_group
from predcheck.reports.progress import Stages
from predcheck.samples import Focus
from predcheck.samples.strata import is_training
from predcheck.sections.blocks import Block, Grid, Text
from predcheck.sections.contents import SECTIONS, Section
from predcheck.sections.view import View


@dataclass(frozen=True, eq=False)
class Chapter:
    title: str
    blocks: Sequence[Block] = ()
    level: int = 1
    subject: str = ""
    """The model, class, trait and part that its tables and figures are about, where there are several."""


def _set_up(*names: str) -> Callable[[View], bool]:
    return lambda view: any(option.name in names for option, _ in view.settings.changed())


def _always(_: View) -> bool:
    return True


def _is(*kinds: str) -> Callable[[View], bool]:
    return lambda view: view.study.kind in kinds


_has_threshold = _set_up("threshold", "cut")


def _explores(view: View) -> bool:
    """Cumulative cuts of ordered classes get a slider of their own only where there is a threshold to judge."""
    is_cumulative = view.focus.target and view.focus.target.and_above
    return view.analysis.has_threshold_metrics(view.focus) and (not is_cumulative or _has_threshold(view))


# In the report's order: each section's heading, and when it is worth its pages besides applying to the data.
_WANTED: dict[str, tuple[str, Callable[[View], bool]]] = {
    "summary": ("Main results", _always),
    "classes": ("Classes", _always),
    "lr_method": ("LR method", _always),
    "c_index": ("Concordance and risk groups", _is("survival")),
    "over_time": ("Ranking over time", _always),
    "errors": ("Residuals", _is("continuous")),
    "select": ("Selection", _always),
    "explore": ("ROC curve and threshold", _explores),
    "rule_in_out": ("Ruling out and ruling in", _set_up("min_sensitivity", "min_specificity")),
    "precision": ("Precision and recall", _is("binary")),
    "curve": ("Calibration", lambda view: view.has("oe_ratio")),
    "decision": ("Net benefit", lambda view: not view.study.classes or _has_threshold(view)),
    "liability": ("Liability scale", _set_up("prevalence")),
    "compare": ("Comparison of models", _always),
    "rankings": ("Agreement of rankings", _always),
    "by_group": ("Groups", lambda view: not groups_are_ids(view.settings)),
    "recalibrate": ("Recalibration", _set_up("recalibrate")),
    "sample_size": ("Sample size", _set_up("auc_width", "oe_width", "slope_width")),
}


def strata(analysis: Analysis) -> list[View]:
    """Each trait's test parts, or all its parts where none is a test part."""
    cells = [(trait, part) for trait, part, group in analysis.study.cells if group is None]
    tested = {trait for trait, part in cells if not is_training(part)}
    min_per_mark = smallest_group(analysis.settings)
    return [
        View(analysis, Focus(0, trait, part), min_per_mark)
        for trait, part in cells
        if trait not in tested or not is_training(part)
    ]


def place_of(view: View) -> str:
    trait, part = view.focus.trait, view.focus.part
    return ", ".join(filter(None, (trait and f"trait '{trait}'", part and f"'{part}' rows")))


def _is_too_small(stratum: View) -> bool:
    return stratum.sample.design.n < stratum.min_per_mark


def views_for(name: str, stratum: View) -> list[View]:
    """One for each time that the section appears."""
    section, targets = SECTIONS[name], stratum.study.targets
    if _is_too_small(stratum):
        return []
    views = [
        model.at(target=target)
        for model in (stratum.models if section.per_model else [stratum])
        for target in (targets if section.per_class and targets else [None])
    ]
    return [view for view in views if section.applies(view) and _WANTED[name][1](view)]


def _wording(block: Block) -> Hashable:
    if isinstance(block, Grid):
        return block.title, tuple(block.header), tuple(map(tuple, block.rows))
    return block if isinstance(block, Text) else id(block)


def _summaries(views: list[View], earlier: list[Chapter]) -> list[Block]:
    """Each model's own numbers, and after the last of them what they all share. The table of traits comes once."""
    blocks = [block for view in views for block in SECTIONS["summary"].blocks(view)]
    last = {_wording(block): position for position, block in enumerate(blocks)}
    for block in (block for chapter in earlier for block in chapter.blocks):
        if isinstance(block, Grid) and block.name == "traits":
            last.pop(_wording(block), None)
    withheld = Text(
        f"Curves and plots are left out, since there are fewer than {views[0].min_per_mark} individuals.", "aside"
    )
    return [blocks[position] for position in sorted(last.values())] + [withheld] * _is_too_small(views[0])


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
            yield Chapter(_WANTED[name][0], level=level)
        subject = ", ".join(filter(None, (own, place)))
        yield Chapter(_capitalised(own) or _WANTED[name][0], section.blocks(view), level + bool(own), subject)


def result_chapters(analysis: Analysis, stages: Stages, until: float) -> list[Chapter]:
    views, chapters = strata(analysis), list[Chapter]()
    several = len(views) > 1
    for stratum, name in stages.each([(view, name) for view in views for name in _WANTED], until):
        if name != "summary":
            chapters.extend(_section_chapters(name, stratum, 1 + several))
            continue
        place, blocks = place_of(stratum), _summaries(stratum.models, chapters)
        chapters += [Chapter(_capitalised(place))] * several + [Chapter(_WANTED[name][0], blocks, 1 + several, place)]
    return chapters
