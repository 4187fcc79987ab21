"""Which rows a model may learn from. A random split looks at neither outcomes nor predictors."""

from dataclasses import dataclass

import numpy as np

from metrics import InputError, Ints, Mask
from predcheck.fitting.recipe import USUAL_HOLDOUT, Recipe
from predcheck.samples.columns import Columns
from predcheck.samples.strata import is_training
from predcheck.text.messages import naming
from predcheck.text.wording import percent, quoted

TRAIN, TEST = "train", "test"


@dataclass(frozen=True, eq=False)
class Units:
    """What a random split keeps whole: each row's cluster, or else the row itself."""

    codes: Ints
    seed: int

    def among(self, rows: Ints) -> "Units":
        return Units(self.codes[rows], self.seed)

    def shuffled(self) -> Ints:
        """For each row, its unit's place in a random order; -1 if it has no unit."""
        distinct, position = np.unique(self.codes, return_inverse=True)
        known = distinct >= 0
        places = np.full(len(distinct), -1)
        places[known] = np.random.default_rng(self.seed).permutation(int(known.sum()))
        return places[position]

    def folds(self, folds: int) -> Ints:
        return self.shuffled() % folds


@dataclass(frozen=True, eq=False)
class Split:
    description: str
    training: Mask
    """The rows of the model that is reported: under cross-validation, all of them."""
    fold: Ints | None = None
    column: str | None = None
    """The table's own column, where it names the parts as an evaluation reads them."""

    def labels(self) -> np.ndarray:
        return np.where(self.training, TRAIN, TEST) if self.fold is None else np.char.mod("fold %d", self.fold + 1)


def _by_column(columns: Columns, name: str, train: str | None) -> Split:
    labels = columns.labels(name)
    named = [code for code, label in enumerate(labels.names) if is_training(label)]
    only = named[0] if len(named) == 1 else None
    code = only if train is None else labels.find(train)
    if code is None:
        raise InputError(
            f"Column '{name}' holds {quoted(labels.names)}. " + naming("Say which marks training rows with {train}.")
        )
    description = f"Training rows are those with '{labels.names[code]}' in '{name}'; the others are test rows."
    return Split(description, labels.codes == code, column=name if code == only else None)


def split_rows(columns: Columns, recipe: Recipe, units: Units) -> Split:
    settings = columns.settings
    if sum(way is not None for way in (settings.split, recipe.holdout, recipe.folds)) > 1:
        raise InputError(naming("Give only one of {split}, {holdout} and {folds}."))
    if settings.split:
        return _by_column(columns, settings.split, recipe.train)
    if recipe.train is not None:
        raise InputError(naming("{train} names a value of a column. Name that column with {split}."))
    places, what = units.shuffled(), f"clusters of '{settings.cluster}'" if settings.cluster else "rows"
    number, parts = int(places.max()) + 1, recipe.folds or 2
    if number < parts:
        raise InputError(f"The {what} cannot be split into {parts} parts, since there are only {number}.")
    if recipe.folds:
        description = (
            f"The {what} fall at random (seed {settings.seed}) into {parts} folds. Test results pool the predictions "
            "for each fold from a fit to the other folds; training results are those of one fit to all rows."
        )
        return Split(description, np.ones(len(places), dtype=bool), places % parts)
    share = recipe.holdout or USUAL_HOLDOUT
    description = f"{percent(share)} of the {what} are set aside at random (seed {settings.seed}) for testing."
    return Split(description, places >= np.clip(round(share * number), 1, number - 1))
