"""Which rows a model may learn from. A random split never looks at the predictors."""

from dataclasses import dataclass

import numpy as np

from metrics import InputError, Ints, Mask
from predcheck.fitting.families import Family
from predcheck.fitting.recipe import USUAL_HOLDOUT, Recipe
from predcheck.samples.columns import Columns
from predcheck.samples.strata import is_training
from predcheck.text.messages import naming
from predcheck.text.wording import percent, quoted

TRAIN, TEST = "train", "test"


def random_parts(outcomes: Family, seed: int, folds: int | None, share: float = USUAL_HOLDOUT) -> Ints:
    """Each row's fold or, without folds, 1 if it is held out. Clusters stay whole, and events are spread evenly.

    Whole clusters are dealt out, since StratifiedGroupKFold takes a second for 10,000 and cannot hold out any share.
    """
    from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit

    clusters = outcomes.design.clusters
    unit = np.arange(len(outcomes.rows)) if clusters is None else clusters
    has_event = np.bincount(unit, outcomes.is_event) > 0
    units, random = len(has_event), np.random.default_rng(seed)
    held_out = int(np.clip(round(share * units), 1, units - 1))
    if np.bincount(has_event, minlength=2).min() < (folds or 2) or not (folds or 1 < held_out < units - 1):
        places = random.permutation(units)[unit]
        return places % folds if folds else (places < held_out).astype(np.intp)
    state, part = int(random.integers(2**32)), np.zeros(units, dtype=np.intp)
    if folds:
        splitter = StratifiedKFold(folds, shuffle=True, random_state=state)
    else:
        splitter = StratifiedShuffleSplit(1, test_size=held_out, random_state=state)
    for number, (_, test) in enumerate(splitter.split(part, has_event), 0 if folds else 1):
        part[test] = number
    return part[unit]


@dataclass(frozen=True, eq=False)
class Split:
    description: str
    part: Ints
    """Each row's fold or, without folds, 0 for training and 1 for testing."""
    has_folds: bool = False
    column: str | None = None
    """The table's own column, where it names the parts as an evaluation reads them."""

    @property
    def training(self) -> Mask:
        """The rows of the model that is reported: under cross-validation, all of them."""
        return (self.part == 0) | self.has_folds

    def labels(self) -> np.ndarray:
        return np.char.mod("fold %d", self.part + 1) if self.has_folds else np.where(self.part, TEST, TRAIN)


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
    return Split(description, np.where(labels.codes == code, 0, 1), column=name if code == only else None)


def split_rows(columns: Columns, recipe: Recipe, outcomes: Family) -> Split:
    settings = columns.settings
    if sum(way is not None for way in (settings.split, recipe.holdout, recipe.folds)) > 1:
        raise InputError(naming("Give only one of {split}, {holdout} and {folds}."))
    if settings.split:
        return _by_column(columns, settings.split, recipe.train)
    if recipe.train is not None:
        raise InputError(naming("{train} names a value of a column. Name that column with {split}."))
    what = f"clusters of '{settings.cluster}'" if settings.cluster else "rows"
    number, parts = int(outcomes.design.units), recipe.folds or 2
    if number < parts:
        raise InputError(f"The {what} cannot be split into {parts} parts, since there are only {number}.")
    share = recipe.holdout or USUAL_HOLDOUT
    part = random_parts(outcomes, settings.seed, recipe.folds, share)
    if recipe.folds:
        description = (
            f"The {what} fall at random (seed {settings.seed}) into {parts} folds. Test results pool the predictions "
            "for each fold from a fit to the other folds; training results are those of one fit to all rows."
        )
        return Split(description, part, has_folds=True)
    description = f"{percent(share)} of the {what} are set aside at random (seed {settings.seed}) for testing."
    return Split(description, part)
