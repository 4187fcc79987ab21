"""Rows that each count the events among several individuals."""

from predcheck.proposal import relations, words
from predcheck.proposal.columns import Seen
from predcheck.proposal.evidence import Evidence, weight_as_prediction
from predcheck.proposal.questions import Sketch, column_answer
from predcheck.text.wording import quote

_TOTAL = words.any_of(r"^(?:n|m|size|(?:n )?(?:totals?|trials|tested|exposed|at risk|patients))$")


def _is_count(column: Seen) -> bool:
    return column.is_graded and not column.has_fractions and not column.is_id and column.present.min() >= 0


def _counts_events(events: Seen, total: Seen, risks: list[Seen]) -> bool:
    if events is total or (events.values > total.values).any():
        return False
    rates = events.values / total.values.clip(1)
    return any(abs(relations.correlation(rates, risk.shares)) > 0.5 for risk in risks)


def choose_trials(evidence: Evidence, sketch: Sketch) -> None:
    """A count that never passes a total, and whose share of it goes with a predicted risk."""
    settings = sketch.settings
    risks = [each for each in evidence.likely_scores if each.is_share and weight_as_prediction(each) > 0]
    counts = [each for each in evidence.graded if _is_count(each)]
    totals = [each for each in counts if each.is_named(_TOTAL)]
    if len(totals) != 1 or not sketch.is_open("trials") or settings.kind not in (None, "binary") or settings.count:
        return
    named = evidence.find(settings.outcome)
    events = [each for each in counts if named in (None, each) and _counts_events(each, totals[0], risks)]
    if not events or not (named or sketch.is_open("outcome")):
        return
    if len(events) > 1:
        answers = [column_answer(each, outcome=each.name) for each in events]
        sketch.ask("outcome", f"Which column counts the events out of {quote(totals[0].name)}?", answers)
        return
    models = [each.name for each in evidence.in_file_order(risks)]
    sketch.fill(kind="binary", outcome=events[0].name, trials=totals[0].name, prediction=models)
