"""Which column is the outcome, of what kind, and which value is the event."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from predcheck.proposal.clues import (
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
from predcheck.settings import Settings
from predcheck.tables import Labels, Table


def outcome_merit(column: Clues) -> float:
    if column.is_id or not column.distinct or (column.distinct > MOST_CLASSES and not len(column.values)):
        return -np.inf
    has_role = any(column.is_named(pattern) for pattern in ROLES.values())
    return (
        3 * column.is_named(OUTCOME)
        + 2 * column.is_named(LIKELY_OUTCOME)
        + 1.5 * (column.distinct == 2)
        - 4 * (column.is_named(PREDICTION) and column.distinct > 2)
        - 2 * (column.is_named(COVARIATE) or has_role)
        - 2 * (column.is_named(TIME) and column.distinct > 2)
        - column.looks_like_risk
        - 0.5 * (not len(column.values))
    )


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
    names = labels.names
    censored = next((name for name in names if name == "0" or CENSORED.search(name.casefold())), None)
    others = [name for name in names if name != censored] or list(names)
    rarest = min(others, key=lambda name: np.count_nonzero(labels.codes == names.index(name)))
    # Where death stands beside another event, it is usually the competing one.
    others.sort(key=lambda name: name.casefold() in ("dead", "died", "death"))
    named = next((name for name in others if EVENT.fullmatch(name.casefold())), rarest)
    event = usual_event(labels) or ("1" if censored == "0" and "1" in names else named)
    return {"event": event, "censored": censored if is_survival and censored != event else None}


def about_the_outcome(table: Table, outcome: Clues, others: list[Clues], settings: Settings) -> Settings:
    is_coded = 0 < outcome.distinct <= MOST_CLASSES and not outcome.has_fractions
    labels = table.labels(outcome.name, settings.missing) if is_coded else outcome.labels
    real = tuple(name for name in labels.names if not re.fullmatch(r"-9+", name))
    follow_up = {} if settings.time or not is_coded else _follow_up(others)
    by_class = class_columns(others, real) if is_coded and len(real) > 2 else ()
    kind = settings.kind
    if kind is None and is_coded:
        # With three or more codes and nothing else to go by, the user is asked, so that a stray value is caught.
        kind = (
            "survival"
            if follow_up or settings.time
            else "categorical"
            if by_class
            else "binary"
            if len(real) <= 2
            else None
        )
    elif kind is None:
        kind = "continuous"
    changes: dict[str, Any] = {"kind": kind} | (follow_up if kind == "survival" else {})
    if kind in ("binary", "survival") and is_coded and settings.event is None:
        changes |= _event_and_censored(labels, kind == "survival")
    if kind == "categorical" and not settings.prediction:
        changes["prediction"] = by_class
    return replace(settings, **changes)
