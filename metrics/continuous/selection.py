"""What is gained by keeping the individuals with the best predictions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from metrics.arrays import Floats, Ints, from_the_bottom, from_the_top, share
from metrics.catalogue import declarer
from metrics.continuous.sample import ContinuousSample
from metrics.errors import Undefined
from metrics.intervals.design import Design
from metrics.kernels.ranking import Ranked
from metrics.sample import remembered

declare = declarer(ContinuousSample, topic="selection", needs=("observed",))

_TEXTBOOK = "Falconer and Mackay 1996, Introduction to Quantitative Genetics, chapter 11"


def places(top: float, n: float) -> int:
    """⌈top × n⌉ with `top` as the decimal that was typed: 7% of 100 is 7, though 0.07 × 100 exceeds 7 in binary."""
    return math.ceil(Fraction(str(top)) * int(n))


@dataclass(frozen=True)
class Best:
    """Who is among the best, at several numbers of places. Rows that fare alike at all of them form a band."""

    band: Ints
    shares: Floats
    """For each number of places, the share of a place that a row of each band holds."""
    boundaries: Floats
    """For each number of places, the value of the last rows in."""

    @classmethod
    def of(cls, column: Ranked, design: Design, kept: Floats, lower_is_better: bool) -> "Best":
        totals = column.totals(design.weight)
        best_first = slice(None, None, 1 if lower_is_better else -1)
        ahead = from_the_bottom(totals) if lower_is_better else from_the_top(totals)[::-1]
        last_in = np.minimum(np.searchsorted(ahead, kept * (1 - 1e-12)) - 1, len(totals) - 1)
        edges = np.unique(np.concatenate(([0, len(totals)], last_in, last_in + 1)))
        band = np.arange(len(edges) - 1).repeat(np.diff(edges))[best_first]
        shares = np.clip(share(kept[:, None] - ahead[edges[:-1]], np.diff(ahead[edges])), 0, 1)
        return cls(band[column.level], shares, column.distinct[best_first][last_in])


class Selection:
    """The outcome of selecting each of several fractions. Rows tied at a boundary share the remaining places."""

    def __init__(self, sample: ContinuousSample, tops: Sequence[float], lower_is_better: bool) -> None:
        # A copy without the sample's memory, which may come to hold this selection.
        self._sample, self._design, self._lower_is_better = replace(sample), sample.design, lower_is_better
        self.places = np.array([places(top, sample.design.n) for top in tops])
        self._kept = self.places * (sample.design.total / sample.design.n)
        self.picked = Best.of(sample.prediction.ranked, sample.design, self._kept, lower_is_better)

    @cached_property
    def truly_best(self) -> Best:
        return Best.of(self._sample.ranked_outcome, self._design, self._kept, self._lower_is_better)

    def _advantage(self, best: Best, values: Floats) -> Floats:
        deviations = self._design.weight * (values - self._design.mean(values).value)
        advantage = best.shares @ np.bincount(best.band, deviations, best.shares.shape[1]) / self._kept
        return np.where(self.places == self._design.n, 0.0, advantage)

    @property
    def chance(self) -> Floats:
        return self.places / self._design.n

    @cached_property
    def coincidence(self) -> Floats:
        first, second = self.picked, self.truly_best
        shape = first.shares.shape[1], second.shares.shape[1]
        cells = np.bincount(first.band * shape[1] + second.band, self._design.weight, math.prod(shape)).reshape(shape)
        both = [(cells * np.minimum.outer(a, b)).sum() for a, b in zip(first.shares, second.shares, strict=True)]
        return np.minimum(both / self._kept, 1)

    @cached_property
    def differential(self) -> Floats:
        return self._advantage(self.picked, self._sample.observed)

    @property
    def expected_differential(self) -> Floats:
        """What the predictions promise."""
        return self._advantage(self.picked, self._sample.predicted)

    @cached_property
    def best_differential(self) -> Floats:
        if not self._design.variance(self._sample.observed).value:
            return np.zeros(len(self.places))
        return self._advantage(self.truly_best, self._sample.observed)

    @property
    def efficiency(self) -> Floats:
        return np.minimum(self.differential / np.where(self.best_differential == 0, np.nan, self.best_differential), 1)


@remembered
def _selection(sample: ContinuousSample, top: float, lower_is_better: bool) -> Selection:
    return Selection(sample, [top], lower_is_better)


@declare(
    label="Coincidence",
    synonyms=("coincidence index", "top-list overlap"),
    meaning="The share of the truly best that selecting on the predictions picks. Chance gives the fraction selected.",
    reading="Selection picks {per_100} of every 100 individuals whose outcomes are truly the best.",
    formula="|best k observed ∩ best k predicted| / k, with k = ⌈Qn⌉",
    pitfall="The best phenotypes are partly luck, so even true breeding values score well under 1.",
    reference="Hamblin and Zimmermann 1986, Plant Breeding Reviews 4:245",
    bounds=(0, 1),
    ideal=1,
)
def coincidence(sample: ContinuousSample, top: float, lower_is_better: bool = False) -> float:
    return _selection(sample, top, lower_is_better).coincidence[0]


@declare(
    label="Selection differential",
    synonyms=("realised selection differential", "selection gain"),
    meaning="The mean outcome of those selected, minus the mean of all. Negative is good where lower is better.",
    reading="The outcomes of those selected differ from the mean of all by {value}.",
    formula="mean(y of the k best predicted) − ȳ",
    reference=_TEXTBOOK,
)
def selection_differential(sample: ContinuousSample, top: float, lower_is_better: bool = False) -> float:
    return _selection(sample, top, lower_is_better).differential[0]


@declare(
    label="Selection efficiency",
    meaning="The selection differential as a share of what selecting on the outcomes themselves would give.",
    reading="Selection gains {percent} of what knowing the outcomes would.",
    formula="selection differential / (mean(y of the k best observed) − ȳ)",
    reference=_TEXTBOOK,
    bounds=(-np.inf, 1),
    ideal=1,
)
def selection_efficiency(sample: ContinuousSample, top: float, lower_is_better: bool = False) -> float:
    selection = _selection(sample, top, lower_is_better)
    if not selection.best_differential[0]:
        raise Undefined("No selection could gain anything: all are selected, or all outcomes are the same.")
    return selection.efficiency[0]
