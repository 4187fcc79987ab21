"""Which columns are predictions, on what scale, and for which horizon."""

import re
from collections import defaultdict
from dataclasses import replace

from predcheck.options.settings import Settings, per_model
from predcheck.proposal.clues import BOOKKEEPING, COVARIATE, PREDICTION, Clues, words
from predcheck.samples.classes import class_named_in
from predcheck.samples.outcomes import DAYS_IN
from predcheck.tables import Table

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


def likely_whole(table: Table, columns: dict[str, Clues]) -> str | None:
    """Breeding values named as from the whole data, or that come from a file so named."""
    values = [column for column in columns.values() if column.is_named(PREDICTION) and column.has_fractions]
    whole = [c for c in values if "whole" in f"{c.name} {table.sources[table.column(c.name).file].name}".casefold()]
    return whole[0].name if len(whole) == 1 and len(values) > 1 else None


def likely_predictions(columns: list[Clues], outcome: Clues | None, kind: str | None) -> tuple[str, ...]:
    """Where names and values leave doubt, none: a covariate taken for a model would mislead."""
    numeric = [column for column in columns if len(column.values) and not column.is_id]
    varied = [c for c in numeric if (c.distinct > 2 or c.has_fractions) and not c.is_named(BOOKKEEPING)]
    named = [column for column in varied if column.is_named(PREDICTION) and not column.is_named(words("value"))]
    others = [column for column in varied if not (column.is_named(PREDICTION) or column.is_named(COVARIATE))]
    of_outcome = [column for column in varied if outcome and column.has_fractions and column.mentions(outcome)]
    if kind != "continuous" and any(column.looks_like_risk for column in named):
        # Beside probabilities, a whole-number "score" is a clinical covariate as often as not.
        named = [column for column in named if column.has_fractions or column.is_named(words(r"pred\w*|risk"))]
    is_risk = kind in ("binary", "survival")
    in_order_of_evidence: tuple[list[Clues], ...] = (
        of_outcome and [c for c in varied if c in of_outcome or (c in named and not any(map(c.mentions, numeric)))],
        named,
        [c for c in others if is_risk and c.has_fractions and c.values.min() >= 0 and c.values.max() <= 1],
        [c for c in numeric if c.has_fractions and c.words in ("effect", "sum")],
        [c for c in numeric if c.is_named(PREDICTION) and not c.is_named(BOOKKEEPING)],
        others if outcome and len(others) == 1 and len(columns) <= 2 else [],
    )
    return tuple(column.name for column in next(filter(None, in_order_of_evidence), [])[:_MOST_MODELS])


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
    days = {unit[0]: length for unit, length in DAYS_IN.items()}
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
