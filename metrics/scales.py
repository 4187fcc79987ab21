"""What a column of predictions means."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from metrics.arrays import Floats, Ints, numbers, refuse_where
from metrics.errors import InputError
from metrics.kernels.ranking import Ranked

SCALES = ("probability", "percent", "logit", "probit", "survival", "score", "reversed")
MEASUREMENT_SCALES = ("measurement", "deviation", "score")
"""In the outcome's units; the same, but as deviations from zero; and in units of their own."""
BOUNDS = {"probability": (0, 1), "survival": (0, 1), "percent": (0, 100)}


@dataclass(frozen=True, eq=False)
class Prediction:
    """Predictions in their own units. Ranks and cuts use those units, so no conversion can merge or split a tie."""

    values: Floats
    scale: str = "measurement"

    @classmethod
    def checked(cls, values: ArrayLike, scale: str | None, rows: int) -> "Prediction":
        array = numbers(values, "predicted", rows)
        if scale is None:
            scale = "probability" if array.min() >= 0 and array.max() <= 1 else "score"
        if scale not in SCALES:
            raise InputError(f"The scale must be one of {', '.join(SCALES)}, not '{scale}'.")
        if scale in BOUNDS:
            low, high = BOUNDS[scale]
            refuse_where((array < low) | (array > high), array, "predicted", f"values from {low} to {high}")
        return cls(array, scale)

    @property
    def is_probability(self) -> bool:
        return self.scale not in ("reversed", *MEASUREMENT_SCALES)

    @property
    def direction(self) -> int:
        """1 where higher values point to the event, -1 where lower ones do."""
        return -1 if self.scale in ("reversed", "survival") else 1

    @cached_property
    def ranked(self) -> Ranked:
        return Ranked(self.values if self.direction > 0 else -self.values)

    @property
    def distinct(self) -> Floats:
        """The values that occur, from the one least suggestive of the event to the most."""
        return self.ranked.distinct * self.direction

    def to_probability(self, values: Any) -> Any:
        match self.scale:
            case "percent":
                return values / 100
            case "logit":
                return special.expit(values)
            case "probit":
                return special.ndtr(values)
            case "survival":
                return 1 - values
        return values

    def from_probability(self, probability: Any) -> Any:
        """The inverse, rounded so that a round risk gives a round cut (0.07 is 7%, not 7.000000000000001%)."""
        match self.scale:
            case "percent":
                return np.round(probability * 100, 12)
            case "logit":
                return special.logit(probability)
            case "probit":
                return special.ndtri(probability)
            case "survival":
                return np.round(1 - probability, 14)
        return probability

    @cached_property
    def probability(self) -> Floats:
        return self.to_probability(self.values)

    @cached_property
    def logit(self) -> Floats:
        if self.scale == "probit":
            return special.log_ndtr(self.values) - special.log_ndtr(-self.values)
        return self.values if self.scale == "logit" else special.logit(self.probability)

    @cached_property
    def probit(self) -> Floats:
        if self.scale == "logit":
            return -np.sign(self.values) * special.ndtri_exp(special.log_expit(-np.abs(self.values)))
        return self.values if self.scale == "probit" else special.ndtri(self.probability)

    @cached_property
    def log_hazard(self) -> Floats:
        """ln(−ln(1 − p)), the scale on which a Cox model is linear."""
        # For a risk too small to hold in a float, the hazard equals the odds.
        return np.where(self.logit < -700, self.logit, np.log(-special.log_expit(-self.logit)))

    @cached_property
    def certainties(self) -> int:
        """How many predictions are exactly 0 or 1."""
        return int(np.isinf(self.logit).sum())

    def subset(self, rows: Ints) -> "Prediction":
        return Prediction(self.values[rows], self.scale)
