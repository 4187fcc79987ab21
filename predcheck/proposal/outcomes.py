"""Whole readings of a table, one for each column that could be the outcome, and their weights."""

from dataclasses import dataclass

from predcheck.options.settings import Settings
from predcheck.proposal import relations, words
from predcheck.proposal.columns import Seen
from predcheck.proposal.evidence import Evidence, weight_as_prediction
from predcheck.proposal.follow_up import FollowUp, follow_ups
from predcheck.proposal.models import Models, is_named_for, models_of
from predcheck.proposal.questions import MOST_ANSWERS, Sketch, column_answer
from predcheck.samples.classes import split_list
from predcheck.samples.statuses import is_named_for_censoring
from predcheck.samples.strata import training_parts

MARGIN = 2.0
"""A reading is taken without a question only if it outweighs every other by this much."""
_MOST_WEIGHED = 16


@dataclass(frozen=True)
class Reading:
    outcome: Seen
    follow_ups: list[FollowUp]
    models: Models
    standing: float
    """What speaks for the column as an outcome, whatever predicts it."""

    @property
    def merit(self) -> float:
        has_time = bool(self.follow_ups) and self.follow_ups[0].merit >= 3
        return self.standing + self.models.merit + (2 if has_time else 0)


def _weight_of_name(column: Seen) -> float:
    if weight_as_prediction(column) == 3 or column.is_about_a_prediction:
        return -7
    if column.is_named(words.TRUTH):
        return 2 if column.is_named(words.TIME) else 5.5
    if column.is_named(words.METHOD):
        return -4
    if column.is_named(words.OUTCOME):
        return 4.5
    if column.is_named(words.DESIGN):
        return -5
    if column.is_named(words.COVARIATE):
        return -2.5
    if column.is_named(words.LIKELY_OUTCOME):
        is_of_something_else = column.is_named(words.any_of("status|class")) and column.subject
        return 1.5 if is_of_something_else and not words.LIKELY_OUTCOME.search(" ".join(column.subject)) else 3
    if column.is_named(words.SCORE, words.CALL, words.TIME):
        return -1.5
    return 1.5 if column.is_named(words.CONDITION) else 0


def _is_what_is_predicted(evidence: Evidence, column: Seen) -> bool:
    """A usual covariate that is the trait here: height beside a polygenic score, or age beside a DNAm age."""
    if column.is_named(words.any_of("height|weight|wt|bmi")):
        return any(score.is_named(words.GENETIC) for score in evidence.likely_scores)
    return not evidence.likely_scores and any(_extends_the_name(other, column) for other in evidence.graded)


def _extends_the_name(column: Seen, outcome: Seen) -> bool:
    return set(outcome.words.split()) < set(column.words.split())


def _standing(evidence: Evidence, column: Seen) -> float:
    weight = _weight_of_name(column)
    is_told = not column.is_numeric and any(words.TELLING_LABEL.search(words.words_of(x)) for x in column.classes)
    if is_told and column.is_two_valued and -5 < weight < 3:
        weight += 2
    if -5 < weight < 3 and any(is_named_for(other, column) for other in evidence.columns):
        weight = max(weight, 1)
    elif weight == -2.5 and _is_what_is_predicted(evidence, column):
        weight = 0
    if column in evidence.derived or evidence.is_a_models_own(column):
        # Only a name that says "true" can make one believe in a perfect model.
        weight -= 3 if weight > 5 else 7
    if column.is_two_valued:
        return weight + 1
    return weight - 1 if column.is_share else weight


def _could_be_outcome(column: Seen) -> bool:
    if column.is_id or not (column.is_numeric or column.is_coded):
        return False
    if column.distinct == 1:
        return _weight_of_name(column) >= 3 and column.is_coded and len(column.classes) > 1
    is_split = not column.is_numeric and len(training_parts(column.classes)) == 1 and column.distinct <= 3
    return not is_split or column.is_named(words.TRUTH, words.OUTCOME)


def columns_in_use(evidence: Evidence, settings: Settings) -> set[Seen]:
    names = [part for name in settings.columns() for part in (name, *split_list(name))]
    return {column for name in names if (column := evidence.find(name))}


def reading_of(evidence: Evidence, outcome: Seen, sketch: Sketch) -> Reading:
    settings = sketch.settings
    used = columns_in_use(evidence, settings)
    times = []
    if sketch.is_open("time") and settings.kind in (None, "survival"):
        times = [each for each in follow_ups(evidence, outcome) if each.time not in used]
    time = evidence.find(settings.time) or next((each.time for each in times if each.merit >= 3), None)
    if given := {
        column for name in settings.prediction for part in split_list(name) if (column := evidence.find(part))
    }:
        used = set(evidence.columns) - given
    return Reading(
        outcome, times, models_of(evidence, outcome, time, used, settings.kind), _standing(evidence, outcome)
    )


def _fits_the_options(column: Seen, settings: Settings) -> bool:
    if settings.event is not None and not (column.is_coded and column.all_labels.find(settings.event) is not None):
        return False
    if settings.kind == "continuous":
        return column.is_numeric
    return column.is_coded or not (settings.time or settings.kind)


def _readings(evidence: Evidence, sketch: Sketch) -> list[Reading]:
    """The likeliest first. Of two columns that say the same, only one."""
    used = columns_in_use(evidence, sketch.settings)
    columns = [
        column
        for column in evidence.columns
        if column not in used and _could_be_outcome(column) and _fits_the_options(column, sketch.settings)
    ]
    if trait := evidence.find(sketch.settings.trait):
        # A join leaves the second file's copy of it.
        columns = [column for column in columns if not relations.are_twins(column, trait)]
    likeliest = sorted(columns, key=lambda column: -_standing(evidence, column))[:_MOST_WEIGHED]
    found = [reading_of(evidence, column, sketch) for column in likeliest]
    times = {each.time for reading in found if reading.standing > 0 for each in reading.follow_ups if each.merit >= 3}
    kept: list[Reading] = []
    for reading in sorted(found, key=lambda each: (-round(each.merit, 1), is_named_for_censoring(each.outcome.name))):
        is_twin = reading.outcome.is_coded and any(relations.are_twins(reading.outcome, each.outcome) for each in kept)
        if reading.outcome not in times and not is_twin:
            kept.append(reading)
    return kept


def _has_its_own_models(reading: Reading) -> bool:
    """A file can hold several outcomes, each with predictions that are named for it."""
    outcome, found = reading.outcome, reading.models
    models = [*found.taken, *(each for each in found.passed_over if relations.share_a_scale(outcome, each))]
    named = (_extends_the_name(model, outcome) or is_named_for(model, outcome) for model in models)
    return bool(outcome.subject) and reading.standing >= 0 and any(named)


def _is_convincing(evidence: Evidence, best: Reading, others: list[Reading]) -> bool:
    if best.standing < 0 or any(best.merit - other.merit < MARGIN for other in others):
        return False
    if _has_its_own_models(best) and any(_has_its_own_models(other) for other in others):
        return False
    if _weight_of_name(best.outcome) >= 1.5:
        return True
    # With no name to go by, something must predict it, and nothing named as an outcome may be left over.
    has_models = bool(best.models.taken or best.models.by_class)
    named = (weight_as_prediction(model) > 0 or _extends_the_name(model, best.outcome) for model in best.models.taken)
    if not best.outcome.is_coded and not any(named):
        return False  # Two measurements go together as well one way round as the other.
    is_passed_over = any(other.standing >= 4.5 for other in others)
    return has_models and best.merit >= 3 and not is_passed_over and (best.merit >= 8 or not evidence.is_partial)


def choose_outcome(evidence: Evidence, sketch: Sketch) -> Reading | None:
    readings = _readings(evidence, sketch)
    if readings and _is_convincing(evidence, readings[0], readings[1:]):
        sketch.fill(outcome=readings[0].outcome.name)
        return readings[0]
    likely = [
        each
        for each in readings
        if (each.standing > -5 and each.merit > readings[0].merit - 2.5 * MARGIN) or _has_its_own_models(each)
    ]
    likely = likely or [each for each in readings if _weight_of_name(each.outcome) > 0]
    answers = [column_answer(each.outcome, outcome=each.outcome.name) for each in likely[:MOST_ANSWERS]]
    sketch.ask("outcome", "Which column holds what really happened?", answers)
    return None
