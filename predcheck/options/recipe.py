"""What to fit, and how to split the rows."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from metrics import InputError
from predcheck.options.conversion import with_options
from predcheck.options.settings import Settings
from predcheck.text.messages import naming

TUNED = "auto"
USUAL_HOLDOUT = 0.2
MOST_FOLDS = 1000


def model_name(index: int, models: int) -> str:
    """For a model that the user has not named."""
    return "predicted" if models == 1 else f"model_{index + 1}"


def _names(columns: Any) -> tuple[str, ...]:
    if columns is None:
        return ()
    is_one = isinstance(columns, str) or not isinstance(columns, Iterable)
    return tuple(map(str, [columns] if is_one else columns))


def _number(value: Any) -> float:
    """NaN, which fails every comparison, for what is no number."""
    try:
        return math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


@dataclass(frozen=True)
class Recipe:
    models: tuple[tuple[str, tuple[str, ...]], ...]
    """Each model's name and predictors."""
    categories: tuple[str, ...]
    penalty: float | None
    """0 for none, and None for one that is tuned."""
    holdout: float | None
    folds: int | None
    train: str | None

    @classmethod
    def of(cls, models: Mapping[str, Any], categories: Any, ridge: Any, holdout: Any, folds: Any, train: Any) -> Self:
        """From values as a person writes them."""
        named = tuple((str(name).strip(), _names(columns)) for name, columns in models.items())
        if not all(name for name, _ in named):
            raise InputError("A model has an empty name. Give it one.")
        if ridge not in (None, TUNED) and not 0 <= _number(ridge) < math.inf:
            raise InputError(naming("{ridge} must be ") + f"{TUNED} or a penalty of 0 or more, not {ridge!r}.")
        if holdout is not None and not 0 < _number(holdout) < 1:
            raise InputError(naming("{holdout} must be a share between 0 and 1, such as 0.2, ") + f"not {holdout!r}.")
        if folds is not None and not (2 <= _number(folds) <= MOST_FOLDS and _number(folds).is_integer()):
            raise InputError(naming("{folds} must be a whole number from 2 to ") + f"{MOST_FOLDS:,}, not {folds!r}.")
        return cls(
            named,
            _names(categories),
            None if ridge == TUNED else float(ridge or 0),
            None if holdout is None else float(holdout),
            None if folds is None else int(float(folds)),
            None if train is None else str(train),
        )

    def as_written(self) -> dict[str, Any]:
        """As the options of `predcheck.fit`, less those that are not given."""
        written = {
            "predictors": {name: list(columns) for name, columns in self.models},
            "categories": list(self.categories) or None,
            "ridge": TUNED if self.penalty is None else self.penalty or None,
            "holdout": self.holdout,
            "folds": self.folds,
            "train": self.train,
        }
        return {name: value for name, value in written.items() if value is not None}


@dataclass(frozen=True)
class Plan:
    """Every choice that a fit depends on."""

    settings: Settings
    recipe: Recipe

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """From the options of `predcheck.fit`."""
        others = dict(options)
        predictors = others.pop("predictors", ())
        models = predictors if isinstance(predictors, Mapping) else {model_name(0, 1): predictors}
        own = [others.pop(name, None) for name in ("categories", "ridge", "holdout", "folds", "train")]
        return cls(with_options(Settings(), others), Recipe.of(models, *own))

    def as_written(self) -> dict[str, Any]:
        return self.settings.as_written() | self.recipe.as_written()
