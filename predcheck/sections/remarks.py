"""What a section must say about the choices that it follows, or that a reader might think it follows."""

from collections.abc import Iterator

from metrics import Undefined
from predcheck.options.settings import OPTIONS
from predcheck.sections.view import View
from predcheck.text import wording


def _about_the_rate(view: View, section: str) -> str:
    rate = f"{100 * view.option('prevalence'):g}%"
    if not OPTIONS["prevalence"].reaches(view.study.kind, section):
        return f"The population rate of {rate} changes nothing here."
    try:
        here = f" In this sample it is {wording.percent(float(view.pooled.event_rate.value))}."
    except Undefined:
        here = ""
    return f"Results that depend on how common the event is are for a population rate of {rate}.{here}"


def remarks(view: View, section: str, draws_one_repeat: bool) -> Iterator[str]:
    if view.option("prevalence") and view.is_yes_or_no:
        yield _about_the_rate(view, section)
    if len(repeats := list(view.study.cells[view.focus.cell])) > 1:
        drawn = f" Figures and lists of rows show repeat '{repeats[view.focus.repeat]}'." if draws_one_repeat else ""
        yield f"Results are means over {len(repeats)} repeats.{drawn}"
