"""The choices of a form for fitting, which may still be incomplete, and how one choice leads to others."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any

from metrics import InputError
from predcheck.fitting import ABOUT_ROWS, SHARED_OPTIONS
from predcheck.options.declaration import Stage
from predcheck.options.recipe import TUNED, USUAL_HOLDOUT, Plan, Recipe, model_name
from predcheck.options.settings import OPTIONS, Settings
from predcheck.proposal import propose
from predcheck.proposal.absent import without_absent_columns
from predcheck.samples.outcomes import kind_of
from predcheck.tables import Table
from predcheck.tables.filtering import split_filter
from predcheck.tables.names import name_key

_READING = [name for name, option in OPTIONS.items() if option.stage is Stage.READING]
_FROM_THE_UPLOAD = {*_READING, "level", "resamples"} - {"missing", "keep"}
_ABOUT_THE_OUTCOME = ("kind", "event", "censored", "competing", "time", "entry")


def _filters_on(settings: Settings, *columns: str | None) -> list[str]:
    keys = {name_key(column) for column in columns if column}
    filters = {text: split_filter(text) for text in settings.where}
    return [text for text, each in filters.items() if each.operator == "=" and name_key(each.column) in keys]


def upload_for(plan: Plan) -> Settings:
    """How to read the table that a fit was made from, with all its traits and repeats."""
    settings = plan.settings
    picking = _filters_on(settings, settings.trait, settings.repeat)
    return replace(settings, where=tuple(text for text in settings.where if text not in picking))


@dataclass(frozen=True)
class Draft:
    settings: Settings
    upload: Settings
    """The Upload tab's choices, as they were last taken over."""
    models: tuple[tuple[str, ...], ...] = ((),)
    categories: tuple[str, ...] = ()
    ridge: str = "none"
    """`none`, `tuned`, or `given` for `penalty`."""
    penalty: float = 10.0
    way: str = "holdout"
    """`holdout`, `folds` or `column`."""
    holdout: float = 100 * USUAL_HOLDOUT
    """In percent."""
    folds: int = 5
    train: str | None = None
    trait: str | None = None
    repeat: str | None = None
    """Which of several stacked traits, and repeats, is fitted."""
    names: tuple[str, ...] = ()
    """Those of the first models, where a saved fit has names of its own."""

    @classmethod
    def starting_from(cls, upload: Settings) -> "Draft":
        settings = Settings(**{name: getattr(upload, name) for name in SHARED_OPTIONS})
        settings = replace(settings, horizon=upload.horizon[:1], missing=(), keep=())
        if upload.kind == "categorical":
            settings = replace(settings, kind=None, outcome=None)
        return cls(settings, upload, way="column" if upload.split else "holdout")

    @classmethod
    def of(cls, plan: Plan, upload: Settings) -> "Draft":
        settings, recipe = plan.settings, plan.recipe
        own = {
            name: tuple(code for code in getattr(settings, name) if code not in getattr(upload, name))
            for name in ("missing", "keep")
        }
        fields: dict[str, Any] = {"way": "column", "ridge": "tuned" if recipe.penalty is None else "none"}
        if recipe.folds:
            fields |= {"way": "folds", "folds": recipe.folds}
        elif recipe.holdout:
            fields |= {"way": "holdout", "holdout": round(100 * recipe.holdout, 12)}
        if recipe.penalty:
            fields |= {"ridge": "given", "penalty": recipe.penalty}
        for name in ("trait", "repeat"):
            for text in _filters_on(settings, getattr(settings, name)):
                fields[name] = split_filter(text).value
        names = tuple(name for name, _ in recipe.models)
        if names != tuple(model_name(index, len(names)) for index in range(len(names))):
            fields["names"] = names
        models = tuple(columns for _, columns in recipe.models) or ((),)
        settings = replace(settings, missing=own["missing"], keep=own["keep"])
        return cls(settings, upload, models, recipe.categories, train=recipe.train, **fields)

    def following(self, upload: Settings) -> "Draft":
        """With what has changed on the Upload tab about weights, counts, groups and the like."""
        changes = {name: new for name in ABOUT_ROWS if (new := getattr(upload, name)) != getattr(self.upload, name)}
        return replace(self, settings=replace(self.settings, **changes), upload=upload)

    @property
    def roles(self) -> set[str | None]:
        """The columns that cannot be predictors."""
        settings = self.settings
        split = settings.split if self.way == "column" else None
        return {settings.outcome, settings.time, settings.id, settings.count, split}

    def within(self, table: Table) -> "Draft":
        """Without the columns that the table lacks, and without predictors that have another role."""
        draft = replace(self, settings=replace(self.settings, **without_absent_columns(self.settings, table)))
        free = set(table.columns) - draft.roles
        models = tuple(tuple(name for name in model if name in free) for model in self.models)
        categories = tuple(name for name in self.categories if any(name in model for model in models))
        for name in ("trait", "repeat"):
            column = getattr(draft.settings, name)
            if column and (labels := table.labels(column, draft.complete_settings().missing)).names:
                picked: dict[str, Any] = {name: labels.names[labels.find(getattr(draft, name) or "") or 0]}
                draft = replace(draft, **picked)
        return replace(draft, models=models, categories=categories)

    def labels(self, table: Table, column: str | None) -> tuple[str, ...]:
        return table.labels(column, self.complete_settings().missing).names if column else ()

    def with_settings(self, table: Table, **changes: Any) -> "Draft":
        """A new outcome, or kind of outcome, brings a new proposal for its event and follow-up."""
        draft = replace(self, settings=replace(self.settings, **changes))
        if "split" in changes:
            draft = replace(draft, train=None)
        if not {"outcome", "kind"} & changes.keys():
            return draft
        reading = draft.complete_settings()
        proposed = Settings(outcome=reading.outcome, missing=reading.missing, keep=reading.keep)
        if proposed.outcome:
            with suppress(InputError):  # Where the kind is in doubt, fitting asks for it.
                kind = changes.get("kind") or kind_of(table, proposed)
                proposed = propose(table, replace(proposed, kind=kind)).settings
        about = {name: getattr(proposed, name) for name in _ABOUT_THE_OUTCOME}
        return replace(draft, settings=replace(draft.settings, **about, horizon=()))

    def complete_settings(self) -> Settings:
        """With what the Upload tab says now about reading cells, and about intervals."""
        own, upload = self.settings, self.upload
        return replace(
            own,
            split=own.split if self.way == "column" else None,
            missing=tuple(dict.fromkeys(upload.missing + own.missing)),
            keep=tuple(dict.fromkeys(upload.keep + own.keep)),
            **{name: getattr(upload, name) for name in _FROM_THE_UPLOAD},
        )

    def lacking(self) -> str | None:
        if not self.settings.outcome:
            return "the outcome to predict"
        if not any(self.models):
            return "the predictors"
        return "the column that marks the training rows" if self.way == "column" and not self.settings.split else None

    def _model_names(self) -> list[str]:
        names = list(self.names[: len(self.models)])
        usual = (model_name(index, len(self.models)) for index in count(len(names)))
        return names + list(islice((name for name in usual if name not in names), len(self.models) - len(names)))

    def plan(self) -> Plan:
        settings = self.complete_settings()
        for column, label in ((settings.trait, self.trait), (settings.repeat, self.repeat)):
            if column and label:
                others = [text for text in settings.where if text not in _filters_on(settings, column)]
                settings = replace(settings, where=(*others, f"{column}={label}"))
        recipe = Recipe.of(
            {name: model for name, model in zip(self._model_names(), self.models, strict=True) if model},
            self.categories,
            {"none": None, "tuned": TUNED, "given": self.penalty}[self.ridge],
            round(self.holdout / 100, 14) if self.way == "holdout" else None,
            self.folds if self.way == "folds" else None,
            self.train if self.way == "column" else None,
        )
        return Plan(settings, recipe)
