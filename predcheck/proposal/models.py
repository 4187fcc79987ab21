"""Which columns would be the predictions of a given outcome."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from predcheck.proposal import relations, words
from predcheck.proposal.columns import Seen
from predcheck.proposal.evidence import Evidence, weight_as_prediction
from predcheck.proposal.horizons import named_horizon
from predcheck.samples.classes import class_named_in

MOST_MODELS = 12
_MOST_WEIGHED = 30
_SURELY = words.any_of(r"y?pred|predict\w*|y?prob|probabilit\w*|risk score|lp|logit|hazard")


@dataclass(frozen=True)
class Models:
    taken: list[Seen] = field(default_factory=list)
    passed_over: list[Seen] = field(default_factory=list)
    """Columns that could be models too, the likeliest first."""
    merit: float = 0
    """How much the best of them speaks for this outcome."""
    by_class: list[list[Seen]] = field(default_factory=list)
    """For each model with a probability for every class, those columns."""


def _weight_of_link(link: float) -> float:
    return float(np.clip(abs(link) - 1.5, 0, 2.5))


def is_named_for(prediction: Seen, outcome: Seen) -> bool:
    """As age_pred is for age, and p_stroke for stroke."""
    own, other = set(prediction.words.split()), set(outcome.words.split())
    is_about = other < own or (bool(outcome.subject) and outcome.subject == prediction.subject)
    return is_about and weight_as_prediction(prediction) > max(0, weight_as_prediction(outcome))


def class_columns(evidence: Evidence, outcome: Seen) -> list[list[Seen]]:
    """For each model that has a column named for every class, those columns in the order of the classes."""
    models: dict[str, dict[str, Seen]] = defaultdict(dict)
    for column in evidence.columns:
        if column.is_numeric and column is not outcome and (name := _class_of(column, outcome.classes)):
            start, _, end = column.name.casefold().replace(" ", ".").rpartition(name.casefold().replace(" ", "."))
            models[f"{start} {end}"][name] = column
    whole = [
        [found[name] for name in outcome.classes] for found in models.values() if len(found) == len(outcome.classes)
    ]
    return [each for each in whole if relations.add_up_to_one(each) and any(one.has_fractions for one in each)]


def _class_of(column: Seen, classes: tuple[str, ...]) -> str | None:
    """R writes a point for a space in a name."""
    spelt = {name.replace(" ", "."): name for name in classes} | {name: name for name in classes}
    return spelt.get(class_named_in(column.name, list(spelt)) or "")


def _is_named_as_call(evidence: Evidence, column: Seen) -> bool:
    return column.is_named(words.CALL) or column is evidence.label_with_confidence


def _calls(evidence: Evidence, outcome: Seen) -> dict[Seen, float]:
    """Columns that would be predicted classes or a test's results, each with its weight."""
    found = {}
    for column in evidence.columns:
        if column is outcome or not column.is_coded or column.is_id or column.distinct < 2:
            continue
        named = weight_as_prediction(column)
        if _is_named_as_call(evidence, column) and named in (0, -3):
            named = 2
        is_alike = relations.share_classes(outcome, column)
        is_a_result = {"positive", "negative"} <= {name.casefold() for name in column.classes}
        is_for_an_event = outcome.is_two_valued and not column.is_graded and (named > 0 or is_a_result)
        if named < 0 or not (is_alike or is_for_an_event):
            continue
        link = relations.agreement(outcome, column) if is_alike else relations.link(outcome.values, column.values)
        found[column] = named + _weight_of_link(link) + (1 if is_alike and not column.is_numeric else 0)
    return found


def _is_confidence_in_a_call(column: Seen, calls: list[Seen]) -> bool:
    """It never falls below a half, whichever class is called, and so does not say which."""
    return column.is_never_below_half and bool(calls) and not any(relations.is_cut_of(call, column) for call in calls)


def _fits_as_prediction(column: Seen, outcome: Seen, is_event: bool) -> bool:
    """Whether its values alone show it to be one."""
    if abs(relations.link(column.ranks, outcome.ranks)) < relations.CLEAR:
        return False
    if not is_event:
        return relations.share_a_scale(outcome, column) and relations.beats_the_mean(outcome, column)
    return column.is_share and relations.is_calibrated(column, outcome.rows_with(outcome.classes[-1]))


def _weight_of_scale(column: Seen, outcome: Seen, is_event: bool, time: Seen | None) -> float:
    if not is_event:
        if relations.share_a_scale(outcome, column):
            return 2.5
        return (
            -3
            if column.is_share
            and not outcome.is_share
            and not column.is_named(words.GENETIC, words.any_of(r"\w*score\w*"))
            else 0
        )
    if not column.is_share:
        return 0
    rates = (outcome.rows_with(label) for label in outcome.classes[-1 if outcome.is_numeric else 0 :])
    return 2.5 if time or any(relations.foretells(column, events) for events in rates) else 1.5


def _weight(column: Seen, outcome: Seen, is_event: bool, time: Seen | None) -> float:
    link = relations.link(column.ranks, outcome.ranks)
    if time and outcome.is_named(words.STATUS):
        link = max(abs(link), abs(relations.link(column.ranks, time.ranks)))
    named = 0 if _is_neutral(column, outcome) else weight_as_prediction(column)
    if is_event and column.is_share and not outcome.is_numeric and _class_of(column, outcome.classes):
        named = max(named, 0) + 3
    elif is_named_for(column, outcome):
        named += 3
    return named + _weight_of_link(link) + _weight_of_scale(column, outcome, is_event, time)


def _without_twins(evidence: Evidence, ranked: list[Seen]) -> list[Seen]:
    """One column for each model. Of two that add up to 1, the event decides later which is kept."""
    kept: list[Seen] = []
    for column in ranked:
        twins = (other for other in kept if _are_one_model(column, other) or _are_pair(evidence, column, other))
        if not any(named_horizon(column) in (None, named_horizon(other)) or not column.is_share for other in twins):
            kept.append(column)
    return kept


def _are_one_model(first: Seen, second: Seen) -> bool:
    return relations.are_twins(first, second) and not relations.is_recalibration(first, second)


def _are_pair(evidence: Evidence, first: Seen, second: Seen) -> bool:
    return (first, second) in evidence.complements or (second, first) in evidence.complements


def _named_as_models(evidence: Evidence, outcome: Seen, columns: list[Seen], is_event: bool) -> list[Seen]:
    paired = {column for pair in evidence.complements for column in pair} if is_event else set()
    named = [
        column
        for column in columns
        if weight_as_prediction(column) > 0
        or (column in paired and column.is_share and _class_of(column, outcome.classes))
        or (is_event and column.is_share and not outcome.is_numeric and _class_of(column, outcome.classes))
    ]
    if any(is_named_for(column, outcome) for column in named):
        others = [other for other in evidence.columns if other is not outcome and other.subject - outcome.subject]
        named = [
            column
            for column in named
            if is_named_for(column, outcome) or not any(is_named_for(column, other) for other in others)
        ]
    named = [column for column in named if _bears_out_its_name(column, outcome, is_event)]
    if not is_event and not outcome.is_share:
        named = [each for each in named if _weight_of_scale(each, outcome, is_event, None) >= 0]
    if not is_event and any(relations.share_a_scale(outcome, column) for column in named):
        return [each for each in named if relations.share_a_scale(outcome, each) or _is_plainly_a_model(each, outcome)]
    if any(weight_as_prediction(column) > 2 or column.is_share for column in named):
        # Beside a model's output, a "score" is a clinical covariate as often as not.
        return [column for column in named if weight_as_prediction(column) > 2 or (is_event and column.is_share)]
    return named


def _bears_out_its_name(column: Seen, outcome: Seen, is_event: bool) -> bool:
    """A poor model is still a model, but an estimated_salary or a credit_score needs more than one telling word."""
    has_the_scale = column.is_share if is_event else relations.share_a_scale(outcome, column)
    if has_the_scale or not column.subject or column.is_named(words.GENETIC, _SURELY) or is_named_for(column, outcome):
        return True
    return len(column.present) < 50 or abs(relations.link(column.ranks, outcome.ranks)) > 2


def _is_plainly_a_model(column: Seen, outcome: Seen) -> bool:
    return weight_as_prediction(column) > 2 and (outcome.is_share or not column.is_share)


def _is_neutral(column: Seen, outcome: Seen) -> bool:
    """Whether its name says nothing, or no more than the outcome's does: height_a beside height."""
    is_like_the_outcome = set(outcome.words.split()) < set(column.words.split()) and not outcome.is_coded
    return weight_as_prediction(column) == 0 or (is_like_the_outcome and weight_as_prediction(column) == -3)


def _is_sibling(column: Seen, outcome: Seen, named: list[Seen], is_event: bool) -> bool:
    """Among columns named for their methods, one whose name is unknown but whose values are like theirs."""
    if weight_as_prediction(column) or any(weight_as_prediction(other) != 2.5 for other in named):
        return False
    is_alike = column.is_share if is_event else relations.share_a_scale(outcome, column)
    return is_alike and all(relations.correlation(column.ranks, other.ranks) > 0.4 for other in named)


def _of_scores(evidence: Evidence, outcome: Seen, time: Seen | None, is_event: bool, free: list[Seen]) -> Models:
    free = [each for each in free if not relations.is_cut_of(outcome, each) or weight_as_prediction(each) > 0]
    free = [each for each in free if not relations.are_twins(outcome, each) or weight_as_prediction(each) > 2]
    weights = {column: _weight(column, outcome, is_event, time) for column in free}
    ranked = sorted(free, key=lambda each: (is_event and not each.is_share, -round(weights[each], 1)))
    taken = _named_as_models(evidence, outcome, ranked, is_event)
    unnamed = [column for column in ranked if column not in taken and _is_neutral(column, outcome)]
    if taken:
        taken += [column for column in unnamed if _is_sibling(column, outcome, taken, is_event)]
        is_only_named = not any(_weight_of_scale(column, outcome, is_event, time) > 0 for column in taken)
        is_weakly_named = all(weight_as_prediction(column) < 3 for column in taken)
        is_unrelated = all(abs(relations.link(column.ranks, outcome.ranks)) < 2 for column in taken)
        if is_only_named and (is_weakly_named or is_unrelated) and not time:
            # Where one column has the name and another the values of a prediction, neither is taken unasked.
            taken = [] if any(_fits_as_prediction(column, outcome, is_event) for column in unnamed) else taken
    elif not time:
        taken = [column for column in unnamed if _fits_as_prediction(column, outcome, is_event)]
        if not is_event and len(taken) < len(unnamed) and not outcome.is_named(words.TRUTH):
            taken = []
    if not taken and len(free) == 1 and not is_event ^ outcome.is_coded:
        taken = unnamed
    taken = [column for column in taken if not any(_follows(column, outcome, other) for other in taken[:MOST_MODELS])]
    taken = _without_twins(evidence, taken)[:MOST_MODELS]
    rest = [
        column
        for column in sorted(free, key=lambda each: -round(weights[each], 1))
        if column not in taken
        and (weights[column] >= 1.5 or (not taken and weight_as_prediction(column) >= 0))
        and not any(_are_pair(evidence, column, other) or _follows(column, outcome, other) for other in taken)
    ]
    merit = max((weights[column] for column in taken), default=max((weights[each] - 2 for each in rest), default=0))
    errors = [each for each in evidence.graded if each in evidence.derived or each.is_about_a_prediction]
    if taken and any(relations.is_error_of(each, outcome, taken[0]) for each in errors[:MOST_MODELS]):
        merit += 4  # The file's own residuals show what was predicted.
    return Models(taken, rest, merit)


def _follows(column: Seen, outcome: Seen, model: Seen) -> bool:
    """As a risk group does from the model, or an error from the model and the outcome."""
    if column is model:
        return False
    if column.is_coded:
        return relations.is_cut_of(column, model)
    is_lesser = weight_as_prediction(column) <= weight_as_prediction(model)
    return (
        is_lesser
        and relations.is_error_of(column, outcome, model)
        and not (weight_as_prediction(column) > 0 and relations.is_error_of(model, outcome, column))
    )


def _of_calls(evidence: Evidence, calls: dict[Seen, float]) -> Models:
    ranked = sorted(calls, key=lambda column: -round(calls[column], 1))
    taken = [column for column in ranked if weight_as_prediction(column) > 0 or _is_named_as_call(evidence, column)]
    taken = taken or [column for column in ranked if not column.is_numeric and calls[column] >= 2.5 and len(calls) == 1]
    taken = [each for at, each in enumerate(taken) if not any(relations.are_twins(each, one) for one in taken[:at])]
    rest = [column for column in ranked if column not in taken and calls[column] >= 1.5]
    merit = max((calls[column] for column in taken), default=max((calls[each] - 2 for each in rest), default=0))
    return Models(taken[:MOST_MODELS], rest, merit)


def models_of(evidence: Evidence, outcome: Seen, time: Seen | None, used: set[Seen], kind: str | None) -> Models:
    """`used` holds the columns that have another role."""
    calls = {} if time or kind == "continuous" or not outcome.is_coded else _calls(evidence, outcome)
    calls = {column: weight for column, weight in calls.items() if column not in used}
    called = _of_calls(evidence, calls)
    free = [
        column
        for column in evidence.graded
        if column not in (outcome, time, *used, *calls, *evidence.derived) and weight_as_prediction(column) > -6
    ][:_MOST_WEIGHED]
    has_classes = outcome.is_coded and outcome.distinct > 2 and not time and kind in (None, "categorical")
    if has_classes and (by_class := class_columns(evidence, outcome)):
        links = [
            relations.link(each.ranks, outcome.rows_with(name))
            for each, name in zip(by_class[0], outcome.classes, strict=True)
        ]
        is_call = any(relations.is_largest_of(outcome, columns) for columns in by_class)
        return Models(merit=(0 if is_call else 6) + _weight_of_link(max(links)), by_class=by_class)
    if has_classes and (called.taken or not outcome.is_numeric) and not _has_two_main_values(outcome):
        on_scale = [
            each for each in free if outcome.is_numeric and weight_as_prediction(each) > 2 and not each.is_share
        ]
        if not any(relations.share_a_scale(outcome, column) for column in on_scale):
            return called
    is_event = kind != "continuous" and outcome.is_coded and (bool(time) or _has_two_main_values(outcome))
    likely_calls = [column for column, weight in calls.items() if weight >= 2]
    free = [column for column in free if not (is_event and _is_confidence_in_a_call(column, likely_calls))]
    scored = _of_scores(evidence, outcome, time, is_event, free)
    if called.taken and not any(each.is_share or _outranks(each, called.taken) for each in scored.taken):
        if not any(relations.is_cut_of(call, each) for call in called.taken for each in free):
            return Models(called.taken, [*called.passed_over, *scored.taken, *scored.passed_over], called.merit)
        behind = [each for each in free if any(relations.is_cut_of(call, each) for call in called.taken)]
        return Models(_without_twins(evidence, behind), called.taken, max(called.merit, scored.merit))
    other_calls = [each for each in (*called.taken, *called.passed_over) if not evidence.is_a_models_own(each)]
    return Models(scored.taken, [*scored.passed_over, *other_calls], max(scored.merit, called.merit))


def _outranks(score: Seen, calls: list[Seen]) -> bool:
    """Beside a column named as the predicted class, a score that it does not follow from is one of its inputs."""
    if any(weight_as_prediction(call) == 3 for call in calls):
        return score.is_named(_SURELY, words.GENETIC)
    return weight_as_prediction(score) > 0


def _has_two_main_values(outcome: Seen) -> bool:
    """A third that is rare is a slip or a code for missing, which is pointed out when the rows are read."""
    return np.sort(outcome.sizes)[:-2].sum() <= 0.03 * len(outcome.present)
