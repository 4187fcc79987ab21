"""Measured outcomes with one model's predictions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from metrics.arrays import Floats, Ints, codes, numbers
from metrics.binary.sample import BinarySample
from metrics.continuous.moments import Moments
from metrics.intervals.design import Design
from metrics.intervals.linear import Linear
from metrics.kernels.ranking import Ranked
from metrics.sample import Sample, remembered, unweighted
from metrics.scales import Prediction


@dataclass(frozen=True, eq=False)
class ContinuousSample(Sample):
    kind = "continuous"
    outcome: Ranked | None
    """None where only the LR method is wanted."""
    prediction: Prediction
    whole: Floats | None = None
    """Breeding values from the whole data."""
    groups: Ints | None = None

    @classmethod
    def of(
        cls,
        observed: ArrayLike | None,
        predicted: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        counts: ArrayLike | None = None,
        clusters: ArrayLike | None = None,
        whole: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        values = numbers(predicted, "predicted")
        rows = len(values)
        return cls(
            Design.of(rows, weights, counts, clusters),
            None if observed is None else Ranked(numbers(observed, "observed", rows)),
            Prediction(values),
            None if whole is None else numbers(whole, "whole", rows),
            None if groups is None else codes(groups, "groups", rows),
        ).without_weightless_rows()

    @property
    def offers(self) -> frozenset[str]:
        present = {"observed": self.outcome, "whole": self.whole, "groups": self.groups}
        return frozenset(name for name, value in present.items() if value is not None)

    @property
    def ranked_outcome(self) -> Ranked:
        assert self.outcome
        return self.outcome

    @property
    def observed(self) -> Floats:
        return self.ranked_outcome.values

    @property
    def predicted(self) -> Floats:
        return self.prediction.values

    @unweighted
    def residuals(self) -> Floats:
        return self.observed - self.predicted

    @cached_property
    def moments(self) -> Moments:
        return Moments(self.design, self.observed, self.predicted)

    @cached_property
    def squared_error(self) -> Linear:
        return self.design.mean(np.square(self.residuals))

    @remembered
    def cut_at(self, outcome_cut: float, /) -> BinarySample:
        """The binary sample in which an outcome of this or more is the event."""
        return BinarySample(self.design, (self.observed >= outcome_cut).astype(float), self.prediction)
