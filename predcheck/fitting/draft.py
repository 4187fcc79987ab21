"""The choices of a form for fitting, which may still be incomplete, and how one choice leads to others."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from metrics import InputError
from predcheck.fitting import ABOUT_ROWS, SHARED_OPTIONS
from predcheck.fitting.recipe import TUNED, USUAL_HOLDOUT, Recipe, model_name
from predcheck.options.settings import Settings
from predcheck.options.settings_file import without_absent_columns
from predcheck.proposal import propose
from predcheck.samples.outcomes import kind_of
from predcheck.tables import Table

_FROM_THE_UPLOAD = ("date_order", "level", "resamples")
_ABOUT_THE_OUTCOME = ("kind", "event", "censored", "competing", "time", "entry")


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

    @classmethod
    def starting_from(cls, upload: Settings) -> "Draft":
        settings = Settings(**{name: getattr(upload, name) for name in SHARED_OPTIONS})
        settings = replace(settings, horizon=upload.horizon[:1], missing=(), keep=())
        if upload.kind == "categorical":
            settings = replace(settings, kind=None, outcome=None)
        return cls(settings, upload, way="column" if upload.split else "holdout")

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
            if (labels := draft.labels(table, getattr(draft.settings, name))) and getattr(draft, name) not in labels:
                first: dict[str, Any] = {name: labels[0]}
                draft = replace(draft, **first)
        return replace(draft, models=models, categories=categories)

    def labels(self, table: Table, column: str | None) -> tuple[str, ...]:
        return table.labels(column, self.complete_settings().missing).names if column else ()

    def filters(self) -> tuple[tuple[str, str], ...]:
        """The columns and values that pick one trait and one repeat."""
        pairs = ((self.settings.trait, self.trait), (self.settings.repeat, self.repeat))
        return tuple((column, label) for column, label in pairs if column and label)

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

    def recipe(self) -> Recipe:
        return Recipe.of(
            {model_name(index, len(self.models)): model for index, model in enumerate(self.models) if model},
            self.categories,
            {"none": None, "tuned": TUNED, "given": self.penalty}[self.ridge],
            self.holdout / 100 if self.way == "holdout" else None,
            self.folds if self.way == "folds" else None,
            self.train if self.way == "column" else None,
        )
