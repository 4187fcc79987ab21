"""From a table and a recipe to predictions: read the columns, split the rows, learn, predict."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from metrics import COMPETING, EVENT, Floats, InputError, Ints, Mask, Progress
from predcheck.fitting.families import Cox, Family, Linear, Logistic
from predcheck.fitting.model import Model, learn
from predcheck.fitting.predictors import Predictor, read_predictor
from predcheck.fitting.recipe import Recipe
from predcheck.fitting.result import Fit, Fitted
from predcheck.fitting.splits import Split, Units, split_rows
from predcheck.options import conversion
from predcheck.options.settings import Settings
from predcheck.samples import outcomes
from predcheck.samples.columns import Columns
from predcheck.tables import Table
from predcheck.text.messages import naming
from predcheck.text.wording import count, quoted


def _read_outcome(columns: Columns, outcome: str) -> Family:
    settings = columns.settings
    if settings.kind == "continuous":
        return Linear(columns.numbers(outcome).values)
    if settings.kind == "binary":
        return Logistic(outcomes.binary_outcome(columns, outcome)[0] == 1)
    if settings.kind != "survival":
        raise InputError(naming("There is no model here for several classes. Choose another {kind} or outcome."))
    follow_up = outcomes.follow_up(columns, outcome)
    if competing := [code for code, role in follow_up.roles.items() if role == COMPETING]:
        raise InputError(
            f"Column '{outcome}' has competing events ({quoted(competing)}), under which a Cox model overstates "
            "risks. Recode them as the event, to predict whichever comes first."
        )
    return Cox(follow_up.time, follow_up.status == EVENT, settings.for_model("horizon", 0))


def _read_predictors(columns: Columns, recipe: Recipe) -> list[list[Predictor]]:
    """For each model. A column that several use is read once."""
    table, settings = columns.table, columns.settings
    models = [list(dict.fromkeys(map(table.resolve, names))) for _, names in recipe.models]
    used, marked = dict.fromkeys(name for names in models for name in names), set(map(table.resolve, recipe.categories))
    roles = {"outcome": settings.outcome, "follow-up time": settings.time, "split": settings.split, "ID": settings.id}
    for role, name in roles.items():
        if name and table.resolve(name) in used:
            raise InputError(f"'{name}' is the {role}, so it cannot be a predictor too. Leave it out.")
    if unused := sorted(marked - used.keys()):
        raise InputError(naming("{categories} names ") + f"{quoted(unused)}, which no model has as a predictor.")
    read = {name: read_predictor(columns, name, name in marked) for name in used}
    return [[read[name] for name in names] for names in models]


def _leakage(columns: Columns, split: Split, known: Mask) -> Iterator[str]:
    """Says so if the rows of one cluster or individual lie on both sides of the split."""
    settings = columns.settings
    if not (name := settings.cluster or settings.id):
        return
    codes = columns.table.identifiers(name, settings.missing).codes
    side = split.training if split.fold is None else split.fold
    pairs = np.unique(np.column_stack([codes, side])[known & (codes >= 0)], axis=0)
    if shared := int((np.bincount(pairs[:, 0]) > 1).sum()):
        remedy = "Split at random" if settings.split else "Split again"
        yield (
            f"Training and test rows share {count(shared, 'value')} of '{name}', so test results may flatter the "
            f"model. {remedy} with that column as the cluster."
        )


class _Procedure:
    def __init__(self, table: Table, settings: Settings, recipe: Recipe, outcome: str, progress: Progress) -> None:
        self.columns = columns = Columns(table, settings)
        self.recipe, self._progress, self._fits_done = recipe, progress, 0
        self.predictors = _read_predictors(columns, recipe)
        codes = columns.identifiers(settings.cluster).codes if settings.cluster else np.arange(len(table))
        self.units = Units(codes, settings.seed)
        self.split = split_rows(columns, recipe, self.units)
        # A row without an outcome teaches and tests nothing, but it can be predicted.
        self.predictable = columns.usable.copy()
        outcome_columns = Columns(table, settings)
        self.family = _read_outcome(outcome_columns, outcome)
        self.known = self.predictable & outcome_columns.usable
        self.constant: dict[str, None] = {}
        if not self.known.any():
            reasons = " ".join(each.sentence() for each in (*columns.left_out, *outcome_columns.left_out))
            raise InputError(f"No rows are left to fit on. {reasons} Check the columns chosen.")

    def _report(self, share: float) -> None:
        self._progress((self._fits_done + share) / (len(self.predictors) * (1 + (self.recipe.folds or 0))))

    def learn(self, training: Mask, place: str = "") -> list[Model]:
        rows, models = np.flatnonzero(training & self.known), []
        for (name, _), predictors in zip(self.recipe.models, self.predictors, strict=True):
            self._report(0)
            try:
                models.append(learn(predictors, self.family, rows, self.recipe.penalty, self.units, self._report))
            except InputError as refusal:
                which = f"'{name}'" if len(self.predictors) > 1 else "the model"
                raise InputError(f"Cannot fit {which}{place}. " + refusal.message) from None
            self.constant |= dict.fromkeys(models[-1].coding.constant)
            self._fits_done += 1
        return models

    def leave_out_unseen(self, rounds: Sequence[tuple[Mask, Mask]]) -> Ints:
        """The rows that can be predicted, given each fit's training rows and the rows that it is to predict."""
        for predictor in dict.fromkeys(each for model in self.predictors for each in model if each.levels):
            unseen = np.zeros(len(self.known), dtype=bool)
            for training, targets in rounds:
                unseen[targets] = ~np.isin(predictor.values[targets], predictor.values[training & self.known])
            codes = np.unique(predictor.values[unseen & self.columns.usable])
            labels = quoted((predictor.levels or ())[code] for code in codes)
            self.columns.leave_out(unseen, f"no training row has {labels} in '{predictor.name}'", predictor.name)
        return np.flatnonzero(self.columns.usable)

    def predict(self, models: Sequence[Model], rows: Ints) -> Floats:
        """A row for each model and a column for each row of the table, NaN outside `rows`."""
        predictions = np.full((len(models), len(self.known)), np.nan)
        predictions[:, rows] = [model.predict(rows) for model in models]
        return predictions

    def run(self) -> tuple[list[Model], Floats, Floats | None]:
        """The models, their predictions, and under cross-validation the predictions from the other folds."""
        split, models = self.split, self.learn(self.split.training)
        if split.fold is None:
            rows = self.leave_out_unseen([(split.training, self.predictable)])
            return models, self.predict(models, rows), None
        rounds = [(split.fold != number, split.fold == number) for number in range(self.recipe.folds or 0)]
        rows, held_out = self.leave_out_unseen(rounds), np.full((len(models), len(self.known)), np.nan)
        for number, (training, targets) in enumerate(rounds, 1):
            own = rows[targets[rows]]
            held_out[:, own] = [model.predict(own) for model in self.learn(training, f" without fold {number}")]
        return models, self.predict(models, rows), held_out

    def doubts(self) -> Iterator[str]:
        yield from _leakage(self.columns, self.split, self.known)
        if self.constant:
            where = "" if self.split.fold is None else " of one fit or more"
            yield f"The same in every training row{where}, and so of no use there: {quoted(self.constant)}."


@np.errstate(all="ignore")
def fit_table(table: Table, settings: Settings, recipe: Recipe, progress: Progress | None = None) -> Fit:
    if settings.outcome is None:
        raise InputError(naming("Name the column to predict with {outcome}."))
    if len(settings.horizon) > 1:
        raise InputError(naming("Give one {horizon}, for all the models."))
    conversion.check(replace(settings, prediction=("predicted",)))
    chosen = replace(settings, kind=outcomes.kind_of(table, settings))
    procedure = _Procedure(table, chosen, recipe, settings.outcome, progress or (lambda _: None))
    models, predictions, held_out = procedure.run()
    columns, split = procedure.columns, procedure.split
    if not (columns.usable & (~split.training if held_out is None else True)).any():
        reasons = "".join(f" {each.sentence()}" for each in columns.left_out)
        raise InputError(f"There is no test row to predict.{reasons} Change the split or the predictors.")
    fitted = [
        Fitted(name, predictors, model, predictions[index], None if held_out is None else held_out[index])
        for index, ((name, _), predictors, model) in enumerate(
            zip(recipe.models, procedure.predictors, models, strict=True)
        )
    ]
    return Fit(columns, recipe, procedure.family, split, fitted, procedure.known, list(procedure.doubts()))
