"""Which value of the outcome is the event, and which mean censored. How common a value is plays no part."""

import re

from predcheck.proposal import relations, words
from predcheck.proposal.columns import Seen
from predcheck.proposal.questions import Answer, Sketch
from predcheck.samples.classes import class_named_in
from predcheck.samples.outcomes import usual_event
from predcheck.samples.statuses import is_named_for_censoring
from predcheck.text.wording import count, quote

_CODED_PAIRS = {("-1", "1"): "1", ("b", "m"): "m", ("n", "p"): "p", ("-", "+"): "+", ("+", "-"): "+"}
_DEATH = words.any_of(r"dead|died|death|deceased|other\w*|competing")
_RETURN_OF_DISEASE = words.any_of(r"relapse\w*|recur\w*|progress\w*|event")


def leaning(text: str) -> int:
    """1 for a label that speaks of an event, -1 for one that speaks of none, and 0 for any other."""
    spelt = words.words_of(text)
    if words.NO_EVENT_LABEL.search(spelt):
        return -1
    return 1 if words.EVENT_LABEL.search(spelt) else 0


def _event_of_two(outcome: Seen, models: list[Seen]) -> str | None:
    first, second = outcome.classes
    if coded := _CODED_PAIRS.get((first.casefold(), second.casefold())):
        return first if first.casefold() == coded else second
    if (first, second) == ("1", "2"):
        # PLINK and R's survival package take 2 for the event. Many others do not, so the values must bear it out.
        is_borne_out = all(relations.link(model.ranks, outcome.values) > 1.5 for model in models)
        return "2" if is_borne_out and (models or outcome.is_named(words.any_of(r"pheno\w*"))) else None
    if leaning(first) != leaning(second) and not outcome.is_numeric:
        return max(outcome.classes, key=leaning)
    if {first, second} == {"0", "1"}:
        return "1"
    return None


def _event_of_several(outcome: Seen, events: list[str], models: list[Seen]) -> str | None:
    if len(events) == 1:
        return events[0]
    if "1" in events and models:
        links = {name: abs(relations.link(models[0].ranks, outcome.rows_with(name))) for name in events}
        return "1" if max(events, key=lambda name: links[name]) == "1" else None
    # Where death stands beside the return of a disease, it is the competing event.
    main = [name for name in events if not _DEATH.search(words.words_of(name))]
    is_clear = len(main) == 1 and (_RETURN_OF_DISEASE.search(words.words_of(main[0])) or "other" in "".join(events))
    return main[0] if is_clear else None


def _named_by_the_models(outcome: Seen, models: list[Seen], paired: set[Seen]) -> str | None:
    named = {class_named_in(model.name, outcome.classes) for model in models if model not in paired}
    return named.pop() if len(named) == 1 and not outcome.is_numeric else None


def censored_labels(outcome: Seen) -> list[str]:
    spelt = {name: words.words_of(name) for name in outcome.classes}
    return [name for name, each in spelt.items() if words.CENSORED_LABEL.search(each) and not _DEATH.search(each)]


def choose_event(sketch: Sketch, outcome: Seen, models: list[Seen], paired: set[Seen]) -> None:
    """`paired` holds the columns that have a complement, and so do not show which class is meant."""
    is_survival = sketch.settings.kind == "survival"
    censored = censored_labels(outcome) if is_survival else []
    possible = [name for name in outcome.classes if name not in censored]
    if sketch.is_open("event"):
        if (
            is_survival
            and is_named_for_censoring(outcome.name)
            and (outcome.is_numeric or usual_event(outcome.all_labels))
        ):
            event, possible = None, list(outcome.classes)
        elif len(outcome.classes) == 2:
            event = usual_event(outcome.all_labels) or _event_of_two(outcome, models)
            event = event or _named_by_the_models(outcome, models, paired)
            possible = list(outcome.classes)
        elif len(outcome.classes) == 1:
            event = usual_event(outcome.all_labels)
        else:
            event = _named_by_the_models(outcome, models, paired) or _event_of_several(outcome, possible, models)
        if event is None:
            _ask_for_the_event(sketch, outcome, possible or list(outcome.classes))
            return
        sketch.fill(event=event)
    if is_survival and sketch.is_open("censored"):
        _choose_censored(sketch, outcome, censored)


def _label_answer(outcome: Seen, label: str, option: str) -> Answer:
    labels = outcome.all_labels
    return Answer(quote(label), {option: label}, count(int((labels.codes == labels.find(label)).sum()), "row"))


def _ask_for_the_event(sketch: Sketch, outcome: Seen, labels: list[str]) -> None:
    what = "that the event happened" if sketch.settings.kind == "survival" else "the event that is predicted"
    answers = [_label_answer(outcome, label, "event") for label in labels]
    sketch.ask("event", f"Which value of {quote(outcome.name)} means {what}?", answers)


def _choose_censored(sketch: Sketch, outcome: Seen, named: list[str]) -> None:
    labels = outcome.all_labels
    event = labels.find(sketch.settings.event or "")
    others = [name for name in outcome.classes if labels.find(name) != event]
    if censored := [name for name in named if name in others]:
        sketch.fill(censored=censored)
    elif len(others) > 1 and event is not None:
        answers = [_label_answer(outcome, label, "censored") for label in others]
        text = f"Which value of {quote(outcome.name)} means censored: last seen with no event?"
        sketch.ask("censored", text, [*answers, Answer("No one is censored", {"censored": "0"})])


def side_named(column: Seen, outcome: Seen, event: str) -> int:
    """1 where a column is named for the event, -1 where for the other class, and else 0."""
    if label := class_named_in(column.name, outcome.classes):
        return 1 if outcome.all_labels.find(label) == outcome.all_labels.find(event) else -1
    own = re.sub(r"\d+ [ymd]\w*", "", words.PREDICTION.sub("", column.words))
    return leaning(own) * (leaning(event) or (1 if event == "2" else 0))
