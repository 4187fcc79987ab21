"""Which column is the outcome, of what kind, and which value is the event."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from predcheck.options.settings import Settings
from predcheck.proposal.clues import (
    BOOKKEEPING,
    CENSORED,
    COVARIATE,
    EVENT,
    LIKELY_OUTCOME,
    OUTCOME,
    PREDICTION,
    ROLES,
    TIME,
    Clues,
    words,
)
from predcheck.proposal.predictions import class_columns
from predcheck.samples.outcomes import MOST_CLASSES, usual_event
from predcheck.samples.statuses import is_named_for_censoring
from predcheck.tables import Labels, Table

_MISSING_CODE = re.compile(r"-9+")


def _is_named_as_outcome(column: Clues) -> bool:
    return column.is_named(OUTCOME) or column.is_named(LIKELY_OUTCOME)


def _names_columns(column: Clues, columns: list[Clues]) -> bool:
    """Whether its values are classes that other columns are named for."""
    is_text = 2 < column.distinct <= MOST_CLASSES and not len(column.values)
    return is_text and bool(class_columns(columns, column.labels.names))


def _outcome_merit(column: Clues, columns: list[Clues]) -> float:
    has_role = any(column.is_named(pattern) for pattern in ROLES.values())
    is_yes_or_no = column.distinct == 2 and not column.has_fractions
    return (
        3 * column.is_named(OUTCOME)
        + 2 * column.is_named(LIKELY_OUTCOME)
        + 1.5 * is_yes_or_no
        + 3 * _names_columns(column, columns)
        + any(other.has_fractions and other.mentions(column) for other in columns)
        - 5 * (column.is_named(PREDICTION) and not is_yes_or_no)
        - 2 * (column.is_named(COVARIATE) or has_role)
        - 2 * (column.is_named(TIME) and not is_yes_or_no)
        - column.looks_like_risk
        - (0 if len(column.values) else 0.5 if is_yes_or_no else 2.5 * (not _is_named_as_outcome(column)))
    )


def likely_outcome(columns: list[Clues]) -> str | None:
    """None where nothing speaks for one column over the others, as in a file that holds only predictions."""
    merits = {
        column.name: _outcome_merit(column, columns)
        for column in columns
        if not (column.is_id or column.is_named(BOOKKEEPING) or column.words in ("sum", "avg", "pgs"))
        and (len(column.values) or column.distinct <= MOST_CLASSES)
        and (column.distinct > 1 or column.is_named(OUTCOME))
    }
    possible = sorted((name for name in merits if merits[name] >= -2), key=lambda name: -merits[name])
    is_clear = possible and (merits[possible[0]] > 0 or (len(possible) == 1 and len(columns) > 1))
    return possible[0] if is_clear else None


def _follow_up(columns: list[Clues]) -> dict[str, Any]:
    for column in columns:
        is_other = column.is_named(PREDICTION) or column.is_named(COVARIATE)
        if column.is_named(TIME) and not is_other and column.distinct > 2 and len(column.values):
            return {"time": column.name}
    dates = [c for c in columns if not len(c.values) and c.table.is_date(c.name) and not c.is_named(words("birth|dob"))]
    if len(dates) != 2:
        return {}
    dates.sort(key=lambda column: not column.is_named(words(r"entry|start|diagnos\w*|baseline|enrol\w*|surgery")))
    return {"entry": dates[0].name, "time": dates[1].name, "time_unit": "years"}


def _event_and_censored(labels: Labels, is_survival: bool) -> dict[str, Any]:
    names = [name for name in labels.names if not _MISSING_CODE.fullmatch(name)]
    censored = next((name for name in names if name == "0" or CENSORED.search(name.casefold())), None)
    others = [name for name in names if name != censored] or list(names)
    rarest = min(others, key=lambda name: np.count_nonzero(labels.codes == labels.find(name)))
    # Where death stands beside another event, it is usually the competing one.
    others.sort(key=lambda name: name.casefold() in ("dead", "died", "death"))
    named = next((name for name in others if EVENT.fullmatch(name.casefold())), rarest)
    event = usual_event(labels) or ("1" if censored == "0" and "1" in names else named)
    return {"event": event, "censored": (censored,) if is_survival and censored not in (None, event) else ()}


def about_the_outcome(table: Table, outcome: Clues, others: list[Clues], settings: Settings) -> Settings:
    is_coded = 0 < outcome.distinct <= MOST_CLASSES and not outcome.has_fractions
    labels = table.labels(outcome.name, settings.missing) if is_coded else outcome.labels
    real = tuple(name for name in labels.names if not _MISSING_CODE.fullmatch(name))
    follow_up = {} if settings.time or not is_coded else _follow_up(others)
    by_class = class_columns(others, real) if is_coded and len(real) > 2 else ()
    kind = settings.kind
    if kind is None and not is_coded:
        kind = "continuous"
    elif kind is None:
        # With three or more codes and nothing else to go by, the user is asked, so that a stray value is caught.
        signs = {"survival": follow_up or settings.time, "categorical": by_class, "binary": len(real) <= 2}
        kind = next((name for name, sign in signs.items() if sign), None)
    changes: dict[str, Any] = {"kind": kind} | (follow_up if kind == "survival" else {})
    is_plain_status = kind == "survival" and not is_named_for_censoring(outcome.name)
    if is_coded and real and settings.event is None and (is_plain_status or (kind == "binary" and len(real) <= 2)):
        changes |= _event_and_censored(labels, kind == "survival")
    if kind == "categorical" and not settings.prediction:
        changes["prediction"] = by_class
    return replace(settings, **changes)
