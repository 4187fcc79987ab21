"""A first reading of a table, from its columns' names and values, for the user to confirm or change."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from metrics.arrays import Floats
from metrics.errors import InputError
from predcheck.samples.classes import class_named_in
from predcheck.samples.outcomes import MOST_CLASSES, usual_event
from predcheck.samples.strata import is_training
from predcheck.settings import Settings
from predcheck.tables import Labels, Table

_ROWS_LOOKED_AT = 4000
_COLUMNS_LOOKED_AT = 150
_MOST_MODELS = 6


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b")


_ID = _words(
    r"i?id|fid|\w*id|animal|sample|subject|patient|individual|line|genotype|name|accession|tag|index|record|no"
)
_COVARIATE = _words(
    r"age|sex|gender|male|female|bmi|weight|wt|w|height|smok\w*|race|dose|treat\w*|arm|stage|grade|size|fold|rep|block|"
    r"year|pc|rel|reliability|se|sd|std|lower|upper|ci|count|n|ct|freq|denom|fraction|ratio|level|effect|menopause"
)
_PREDICTION = _words(
    r"pred\w*|prob\w*|risk\w*|\w*score\w*|\w*hat|fitted|model\w*|g?ebv|\w*blup|prs|pgs|lp|logit|probit|p|pr|forecast|"
    r"estimate\w*|expected|solution|rkhs|bayes\w*|lasso|ridge|forest|rf|xgb\w*|\w*boost\w*|svm|glm|gbm|cox|marker|surv"
)
_OUTCOME = _words(r"outcome|y|observed|obs|actual|truth|true|target|label|event|status|pheno\w*|response|case|class")
_LIKELY_OUTCOME = _words(
    r"died|dead|death|relapse\w*|recurr\w*|disease\w*|diagnosis|mortality|yield|progress\w*|result"
)
_TIME = _words(r"\w*time|t|days?|months?|years|yrs|weeks?|follow\w*|fu|duration|os|[dpr]fs|tte")
_EVENT = _words(
    r"case|event|dead|died|death|y|t|s[ií]m?|oui|ja|pos\w*|poor|bad|ill|sick|disease\w*|relapse\w*|malignant|2"
)
_CENSORED = _words(r"cens\w*|alive|living|none|no|free")
_ROLES = {
    "split": _words(r"split|set|partition|subset|part"),
    "trait": re.compile(r"^trait$"),
    "repeat": re.compile(r"^(cv )?(repeat|repetition)$"),
    "by": re.compile(r"^(env|environment|cent(re|er)|site|hospital|location|trial)$"),
}
_HORIZON = re.compile(r"(\d+(?:\.\d+)?)[ _-]?(y|m|d)(?:ears?|rs?|onths?|o|ays?)?(?![a-z])", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class _Column:
    """What some of its rows show of a column."""

    table: Table
    name: str
    missing: tuple[str, ...]

    @cached_property
    def words(self) -> str:
        return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name))).casefold()

    def is_named(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.words))

    @cached_property
    def labels(self) -> Labels:
        return self.table.labels(self.name, self.missing)

    @cached_property
    def values(self) -> Floats:
        """The cells that are numbers, if most are: a stray word should be pointed out, not hide the column."""
        texts = [name.replace(",", ".").rstrip("% ") for name in self.labels.names]
        numbers = np.array(
            [float(text) if re.fullmatch(r"[-+]?\d*\.?\d+(e[-+]?\d+)?", text, re.I) else np.nan for text in texts]
        )
        cells = numbers[self.labels.codes[self.labels.codes >= 0]]
        known = cells[np.isfinite(cells)]
        return known if 2 * len(known) > len(cells) else known[:0]

    @property
    def distinct(self) -> int:
        return len(self.labels.names)

    @property
    def has_fractions(self) -> bool:
        return bool((self.values % 1).any())

    @property
    def looks_like_risk(self) -> bool:
        return self.has_fractions and bool(np.mean((self.values >= 0) & (self.values <= 1)) >= 0.95)

    @property
    def is_id(self) -> bool:
        if self.has_fractions or self.distinct <= 2:
            return False
        is_unique = self.distinct == len(self.table)
        counts_up = len(self.values) > 5 and bool((np.diff(self.values) > 0).all())
        named = self.is_named(_ID) and not self.is_named(_PREDICTION)
        return named or (
            is_unique
            and (
                not len(self.values)
                or (
                    counts_up
                    and not self.is_named(_OUTCOME)
                    and not self.is_named(_TIME)
                    and not self.is_named(_PREDICTION)
                )
            )
        )


def _outcome_merit(column: _Column) -> float:
    if column.is_id or not column.distinct or (column.distinct > MOST_CLASSES and not len(column.values)):
        return -np.inf
    has_role = any(column.is_named(pattern) for pattern in _ROLES.values())
    return (
        3 * column.is_named(_OUTCOME)
        + 2 * column.is_named(_LIKELY_OUTCOME)
        + 1.5 * (column.distinct == 2)
        - 4 * (column.is_named(_PREDICTION) and column.distinct > 2)
        - 2 * (column.is_named(_COVARIATE) or has_role)
        - 2 * (column.is_named(_TIME) and column.distinct > 2)
        - column.looks_like_risk
        - 0.5 * (not len(column.values))
    )


def _follow_up(columns: list[_Column]) -> dict[str, Any]:
    for column in columns:
        is_other = column.is_named(_PREDICTION) or column.is_named(_COVARIATE)
        if column.is_named(_TIME) and not is_other and column.distinct > 2 and len(column.values):
            return {"time": column.name}
    dates = [
        c for c in columns if not len(c.values) and c.table.is_date(c.name) and not c.is_named(_words("birth|dob"))
    ]
    if len(dates) != 2:
        return {}
    dates.sort(key=lambda column: not column.is_named(_words(r"entry|start|diagnos\w*|baseline|enrol\w*|surgery")))
    return {"entry": dates[0].name, "time": dates[1].name, "time_unit": "years"}


def _class_columns(columns: list[_Column], classes: tuple[str, ...]) -> tuple[str, ...]:
    """For each model that has a column named for every class, those columns joined by commas."""
    models: dict[str, dict[str, str]] = defaultdict(dict)
    for column in columns:
        if len(column.values) and (name := class_named_in(column.name, classes)):
            start, _, end = column.name.casefold().rpartition(name.casefold())
            models[f"{start} {end}"][name] = column.name
    return tuple(",".join(found.values()) for found in models.values() if len(found) == len(classes))


def _predictions(columns: list[_Column], kind: str) -> tuple[str, ...]:
    """Where names and values leave doubt, none: a covariate taken for a model would mislead."""
    possible = [
        column
        for column in columns
        if len(column.values)
        and not column.is_id
        and (column.distinct > 2 or column.has_fractions or len(columns) == 1)
        and not column.is_named(_words("se|sd|lower|upper|rel|reliability|whole|value"))
    ]
    named = [column for column in possible if column.is_named(_PREDICTION)]
    others = [column for column in possible if column not in named and not column.is_named(_COVARIATE)]
    if kind != "continuous":
        if any(column.looks_like_risk for column in named):
            # Beside probabilities, a whole-number "score" is a clinical covariate as often as not.
            named = [column for column in named if column.has_fractions or column.is_named(_words(r"pred\w*|risk"))]
        else:
            named = named or [column for column in others if column.looks_like_risk]
    chosen = named or (others if len(others) == 1 and len(columns) <= 3 else [])
    return tuple(column.name for column in chosen[:_MOST_MODELS])


def _scale(column: _Column, kind: str) -> str | None:
    if not len(column.values):
        return None
    if kind == "survival" and column.is_named(_words(r"surv\w*")) and column.looks_like_risk:
        return "survival"
    if column.looks_like_risk:
        return None
    if kind == "survival" and column.is_named(_words(r"time|median|surv\w*")) and column.values.min() >= 0:
        return "reversed"
    if column.is_named(_words("pct|perc|percent|percentage")) or "%" in column.name:
        return "percent" if column.values.min() >= 0 and column.values.max() <= 100 else None
    return (
        "logit"
        if column.is_named(_words("logit|log ?odds"))
        else "probit"
        if column.is_named(_words("probit"))
        else None
    )


def _horizon(name: str, time: _Column, settings: Settings) -> float | None:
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


def _event_and_censored(labels: Labels, is_survival: bool) -> dict[str, Any]:
    names = labels.names
    censored = next((name for name in names if name == "0" or _CENSORED.search(name.casefold())), None)
    others = [name for name in names if name != censored] or list(names)
    rarest = min(others, key=lambda name: np.count_nonzero(labels.codes == names.index(name)))
    # Where death stands beside another event, it is usually the competing one.
    others.sort(key=lambda name: name.casefold() in ("dead", "died", "death"))
    named = next((name for name in others if _EVENT.fullmatch(name.casefold())), rarest)
    event = usual_event(labels) or ("1" if censored == "0" and "1" in names else named)
    return {"event": event, "censored": censored if is_survival and censored != event else None}


def _looked_at(table: Table, missing: tuple[str, ...]) -> dict[str, _Column]:
    some = table.take(np.unique(np.linspace(0, len(table) - 1, _ROWS_LOOKED_AT).astype(int)))
    columns = [_Column(some, name, missing) for name in table.columns]
    if len(columns) > _COLUMNS_LOOKED_AT:
        columns.sort(key=lambda c: not any(c.is_named(each) for each in (_OUTCOME, _PREDICTION, _TIME, _ID)))
    return {column.name: column for column in columns[:_COLUMNS_LOOKED_AT]}


def _roles(table: Table, columns: list[_Column], settings: Settings) -> dict[str, Any]:
    roles: dict[str, Any] = {}
    for role, pattern in _ROLES.items():
        for column in columns:
            fits = role != "split" or sum(map(is_training, column.labels.names)) == 1
            if column.is_named(pattern) and 1 < column.distinct <= min(200, len(table) / 4) and fits:
                roles.setdefault(role, (column.name,) if role == "by" else column.name)
    ids = sorted((c for c in columns if c.is_id), key=lambda column: (not column.is_named(_ID), -column.distinct))
    if ids and ids[0].distinct > min(20, len(table) / 2):
        roles["id"] = ids[0].name
        key = table.column(ids[0].name).distinct_texts()[0].astype(np.int64)
        for name in filter(None, (roles.get("trait"), roles.get("repeat"))):
            key = key * 201 + table.labels(name).codes
        known = np.sort(key[key >= 0])
        if (known[1:] == known[:-1]).any():
            roles["cluster"] = ids[0].name
    whole = [column.name for column in columns if column.is_named(_words("whole")) and column.is_named(_PREDICTION)]
    return roles | ({"whole": whole[0]} if whole and settings.kind == "continuous" else {})


def _about_the_outcome(table: Table, outcome: _Column, others: list[_Column], settings: Settings) -> Settings:
    is_coded = 0 < outcome.distinct <= MOST_CLASSES and not outcome.has_fractions
    labels = table.labels(outcome.name, settings.missing) if is_coded else outcome.labels
    real = tuple(name for name in labels.names if not re.fullmatch(r"-9+", name))
    follow_up = {} if settings.time or not is_coded else _follow_up(others)
    by_class = _class_columns(others, real) if is_coded and len(real) > 2 else ()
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


def propose(table: Table, settings: Settings, roles: bool = True) -> Settings:
    """Fill in what the settings leave open. With `roles`, also IDs, clusters, a split, traits, repeats and groups."""
    columns = _looked_at(table, settings.missing)
    try:
        if settings.outcome is None:
            settings = replace(settings, outcome=max(columns.values(), key=_outcome_merit).name)
        if settings.outcome not in columns:
            return settings
        outcome = columns.pop(settings.outcome)
        settings = _about_the_outcome(table, outcome, list(columns.values()), settings)
        if roles:
            settings = replace(settings, **_roles(table, list(columns.values()), settings))
        taken = {
            settings.time,
            settings.entry,
            settings.id,
            settings.split,
            settings.trait,
            settings.repeat,
            *settings.by,
        }
        if not settings.prediction and settings.kind != "categorical":
            free = [column for name, column in columns.items() if name not in taken]
            settings = replace(settings, prediction=_predictions(free, settings.kind or "binary"))
        return _about_the_predictions(columns, settings)
    except InputError:
        # Reading the data with these settings gives the same refusal, in its proper place.
        return settings


def _about_the_predictions(columns: dict[str, _Column], settings: Settings) -> Settings:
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


def per_model(values: list[Any]) -> tuple[Any, ...]:
    """The shortest way to write a setting that holds one value for all models or one for each."""
    return tuple(values) if len(set(values)) > 1 else tuple(value for value in values[:1] if value is not None)
