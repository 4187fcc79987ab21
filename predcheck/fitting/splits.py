"""Which rows a model may learn from. A random split never looks at the predictors."""

from dataclasses import dataclass

import numpy as np

from metrics import InputError, Ints, Mask
from predcheck.fitting.families import Family
from predcheck.options.recipe import USUAL_HOLDOUT, Recipe
from predcheck.samples.columns import Columns
from predcheck.samples.strata import training_parts
from predcheck.text.messages import naming
from predcheck.text.wording import percent, quoted

TRAIN, TEST = "train", "test"
_MOST_DEALT_SINGLY = 5_000_000


def _random_parts(has_event: Mask, seed: int, folds: int | None, share: float) -> Ints:
    """Each unit's fold or, without folds, 1 if it is held out. Those with an event are spread evenly."""
    from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit

    units, random = len(has_event), np.random.default_rng(seed)
    held_out = int(np.clip(round(share * units), 1, units - 1))
    if np.bincount(has_event, minlength=2).min() < (folds or 2) or not (folds or 1 < held_out < units - 1):
        places = random.permutation(units)
        return places % folds if folds else (places < held_out).astype(np.intp)
    state, part = int(random.integers(2**32)), np.zeros(units, dtype=np.intp)
    if folds:
        splitter = StratifiedKFold(folds, shuffle=True, random_state=state)
    else:
        splitter = StratifiedShuffleSplit(1, test_size=held_out, random_state=state)
    for number, (_, test) in enumerate(splitter.split(part, has_event), 0 if folds else 1):
        part[test] = number
    return part


def _dealt_rows(outcomes: Family) -> Mask:
    """Those that stand for someone, and are not short of a cluster."""
    design = outcomes.design
    return design.count > 0 if design.clusters is None else (design.count > 0) & (design.clusters >= 0)


def deal(outcomes: Family, seed: int, folds: int | None, share: float = USUAL_HOLDOUT) -> tuple[Family, Ints]:
    """The rows and their parts. Clusters stay whole; otherwise a row with a count recurs in each part that it reaches.

    Clusters are dealt as units, since StratifiedGroupKFold takes a second for 10,000 and cannot hold out any share.
    """
    design, is_dealt, parts = outcomes.design, _dealt_rows(outcomes), folds or 2
    rows, is_event = np.flatnonzero(is_dealt), outcomes.is_event[is_dealt]
    if design.clusters is not None or design.counts is None:
        unit = np.arange(len(rows)) if design.clusters is None else design.subset(rows).clusters
        assert unit is not None
        part = np.ones(len(is_dealt), dtype=np.intp)
        part[rows] = _random_parts(np.bincount(unit, is_event) > 0, seed, folds, share)[unit]
        return outcomes, part
    counts, dealt = design.counts[rows].astype(np.int64), np.zeros((len(is_dealt), parts))
    if counts.sum() <= _MOST_DEALT_SINGLY:
        np.add.at(dealt, (rows.repeat(counts), _random_parts(is_event.repeat(counts), seed, folds, share)), 1)
    else:
        shares = np.full(folds, 1 / folds) if folds else [1 - share, share]
        dealt[rows] = np.random.default_rng(seed).multinomial(counts, shares)
    dealt[~is_dealt, 1] = np.nan
    row, part = np.nonzero(dealt)
    return outcomes.take(row, np.where(is_dealt[row], dealt[row, part], design.counts[row])), part


@dataclass(frozen=True, eq=False)
class Split:
    description: str
    outcomes: Family
    """Of every row of the table, and more than once where its count is divided between parts."""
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


def _by_column(columns: Columns, outcomes: Family, name: str, train: str | None) -> Split:
    labels = columns.labels(name)
    named = [labels.names.index(label) for label in training_parts(labels.names)]
    only = named[0] if len(named) == 1 else None
    code = only if train is None else labels.find(train)
    if code is None:
        raise InputError(
            f"Column '{name}' holds {quoted(labels.names)}. " + naming("Say which marks training rows with {train}.")
        )
    description = f"Training rows are those with '{labels.names[code]}' in '{name}'; the others are test rows."
    return Split(description, outcomes, np.where(labels.codes == code, 0, 1), column=name if code == only else None)


def _units(outcomes: Family) -> int:
    is_dealt = _dealt_rows(outcomes)
    return int(outcomes.take(is_dealt).design.units) if is_dealt.any() else 0


def split_rows(columns: Columns, recipe: Recipe, outcomes: Family) -> Split:
    settings = columns.settings
    if sum(way is not None for way in (settings.split, recipe.holdout, recipe.folds)) > 1:
        raise InputError(naming("Give only one of {split}, {holdout} and {folds}."))
    if settings.split:
        return _by_column(columns, outcomes, settings.split, recipe.train)
    if recipe.train is not None:
        raise InputError(naming("{train} names a value of a column. Name that column with {split}."))
    what = "individuals" if settings.count else "rows"
    if outcomes.design.clusters is not None:
        what = f"clusters of '{settings.cluster or settings.id}'"
    number, parts = _units(outcomes), recipe.folds or 2
    if number < parts:
        raise InputError(f"The {what} cannot be split into {parts} parts, since there are only {number}.")
    share = recipe.holdout or USUAL_HOLDOUT
    outcomes, part = deal(outcomes, settings.seed, recipe.folds, share)
    if recipe.folds:
        description = (
            f"The {what} fall at random (seed {settings.seed}) into {parts} folds. Test results pool the predictions "
            "for each fold from a fit to the other folds; training results are those of one fit to all rows."
        )
        return Split(description, outcomes, part, has_folds=True)
    description = f"{percent(share)} of the {what} are set aside at random (seed {settings.seed}) for testing."
    return Split(description, outcomes, part)
