"""Which columns are predictions, on what scale, and for which horizon."""

import re
from collections import defaultdict
from dataclasses import replace

from predcheck.proposal.clues import (
    COVARIATE,
    PREDICTION,
    Clues,
    words,
)
from predcheck.samples.classes import class_named_in
from predcheck.settings import Settings, per_model

_MOST_MODELS = 6
_HORIZON = re.compile(r"(\d+(?:\.\d+)?)[ _-]?(y|m|d)(?:ears?|rs?|onths?|o|ays?)?(?![a-z])", re.IGNORECASE)


def class_columns(columns: list[Clues], classes: tuple[str, ...]) -> tuple[str, ...]:
    """For each model that has a column named for every class, those columns joined by commas."""
    models: dict[str, dict[str, str]] = defaultdict(dict)
    for column in columns:
        if len(column.values) and (name := class_named_in(column.name, classes)):
            start, _, end = column.name.casefold().rpartition(name.casefold())
            models[f"{start} {end}"][name] = column.name
    return tuple(",".join(found.values()) for found in models.values() if len(found) == len(classes))


def likely_predictions(columns: list[Clues], kind: str) -> tuple[str, ...]:
    """Where names and values leave doubt, none: a covariate taken for a model would mislead."""
    possible = [
        column
        for column in columns
        if len(column.values)
        and not column.is_id
        and (column.distinct > 2 or column.has_fractions or len(columns) == 1)
        and not column.is_named(words("se|sd|lower|upper|rel|reliability|whole|value"))
    ]
    named = [column for column in possible if column.is_named(PREDICTION)]
    others = [column for column in possible if column not in named and not column.is_named(COVARIATE)]
    if kind != "continuous":
        if any(column.looks_like_risk for column in named):
            # Beside probabilities, a whole-number "score" is a clinical covariate as often as not.
            named = [column for column in named if column.has_fractions or column.is_named(words(r"pred\w*|risk"))]
        else:
            named = named or [column for column in others if column.looks_like_risk]
    chosen = named or (others if len(others) == 1 and len(columns) <= 3 else [])
    return tuple(column.name for column in chosen[:_MOST_MODELS])


def _scale(column: Clues, kind: str) -> str | None:
    if not len(column.values):
        return None
    if kind == "survival" and column.is_named(words(r"surv\w*")) and column.looks_like_risk:
        return "survival"
    if column.looks_like_risk:
        return None
    if kind == "survival" and column.is_named(words(r"time|median|surv\w*")) and column.values.min() >= 0:
        return "reversed"
    if column.is_named(words("pct|perc|percent|percentage")) or "%" in column.name:
        return "percent" if column.values.min() >= 0 and column.values.max() <= 100 else None
    return (
        "logit" if column.is_named(words("logit|log ?odds")) else "probit" if column.is_named(words("probit")) else None
    )


def _horizon(name: str, time: Clues, settings: Settings) -> float | None:
    """From a name such as risk_5y, where the times are known, or can only be taken, to be in a matching unit."""
    found = _HORIZON.search(name)
    if not found:
        return None
    days = {"y": 365.25, "m": 365.25 / 12, "d": 1.0}
    amount, unit = float(found[1]), found[2].casefold()
    stated = re.search(r"\b(y)(?:ears|rs)|\b(m)onth|\b(d)ay", settings.time_unit if settings.entry else time.words)
    if stated:
        return round(amount * days[unit] / days[stated[0][0]], 6) or None
    return amount if len(time.values) and amount <= time.values.max() < 6 * amount else None


def about_the_predictions(columns: dict[str, Clues], settings: Settings) -> Settings:
    if settings.kind not in ("binary", "survival"):
        return settings
    scales, horizons = [], []
    for model, name in enumerate(settings.prediction):
        scale, horizon = settings.for_model("scale", model), settings.for_model("horizon", model)
        scales.append(scale or (_scale(columns[name], settings.kind) if name in columns else None))
        horizons.append(
            horizon or (_horizon(name, columns[settings.time], settings) if settings.time in columns else None)
        )
    return replace(settings, scale=per_model(scales), horizon=per_model(horizons))
