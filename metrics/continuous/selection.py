"""What is gained by keeping the individuals with the best predictions."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from metrics.arrays import Floats, Ints, share
from metrics.catalogue import declarer
from metrics.continuous.moments import centred
from metrics.continuous.sample import ContinuousSample
from metrics.errors import InputError, Undefined
from metrics.intervals.design import Design
from metrics.intervals.paired import paired_influence
from metrics.intervals.statistic import Statistic
from metrics.kernels.best import Best, Order
from metrics.sample import remembered


def _is_within_groups(sample: ContinuousSample, across_groups: bool = False) -> bool:
    return sample.groups is not None and not across_groups


# A resample holds fewer different individuals in each group, so it gains less. Over many groups that outweighs chance.
declare = declarer(
    ContinuousSample,
    topic="selection",
    needs=("observed",),
    shifts_in_resamples=_is_within_groups,
    paired=paired_influence,
)

# Resampling the rows of groups smaller than this gives too narrow an interval; this many groups can give their own.
_SMALL_GROUP, _MANY_GROUPS = 20, 10
_IN_GROUPS = "; each group selects its own k"


def places(top: float, n: float) -> int:
    """⌈top × n⌉ with `top` as the decimal that was typed: 7% of 100 is 7, though 0.07 × 100 exceeds 7 in binary."""
    return math.ceil(Fraction(str(top)) * int(n))


def _places_by_group(tops: Sequence[float], sizes: Floats | Ints) -> Floats:
    """The same for each size and fraction, in Python's whole numbers, which do not overflow."""
    distinct, which = np.unique(sizes.astype(np.int64), return_inverse=True)
    numerators, denominators = np.array([Fraction(str(top)).as_integer_ratio() for top in tops], dtype=object).T
    return -(-distinct.astype(object)[:, None] * numerators // denominators).astype(float)[which]


@remembered
def _orders(sample: ContinuousSample, lower_is_better: bool, across_groups: bool) -> list[Order]:
    """By prediction, and by outcome if there is one."""
    group = np.zeros(sample.design.rows, dtype=np.intp)
    if sample.groups is not None and not across_groups:
        group = (np.cumsum(np.bincount(sample.groups) > 0) - 1)[sample.groups]
    return [Order(column, group, lower_is_better) for column in (sample.prediction.ranked, sample.outcome) if column]


class Selection:
    """The outcome of selecting each of several ascending fractions. Each attribute has an entry a fraction.

    Unless it is across groups, each group selects its own, and gains from its own mean are pooled over those selected.
    """

    def __init__(
        self, sample: ContinuousSample, tops: Sequence[float], lower_is_better: bool, across_groups: bool = False
    ) -> None:
        if list(tops) != sorted(tops):
            raise InputError("The fractions to select must ascend.")
        # A copy without the sample's memory, which may come to hold this selection.
        self._sample, design = replace(sample), sample.design
        self._orders = _orders(sample.origin or sample, lower_is_better, across_groups)
        self._group = self._orders[0].group
        self._sizes = np.bincount(self._group, design.count)
        self._totals = np.bincount(self._group, design.weight).astype(float)
        mean_weight = share(self._totals, self._sizes)
        self._row_size = share(design.weight, mean_weight[self._group])
        self._places = _places_by_group(tops, self._sizes)
        self._kept = self._places * mean_weight[:, None]
        self.places = self._places.sum(axis=0).astype(np.int64)
        self.picked = Best(self._orders[0], self._row_size, self._places)

    @cached_property
    def truly_best(self) -> Best:
        return Best(self._orders[1], self._row_size, self._places)

    @property
    def selected_from(self) -> Ints:
        """For each row, the index of the first fraction at which it is picked; the number of fractions if never."""
        return self.picked.reached

    @property
    def best_from(self) -> Ints:
        """The same for being among the truly best."""
        return self.truly_best.reached

    def _per_selected(self, by_group: Floats) -> Floats:
        return by_group.sum(axis=0) / self._kept.sum(axis=0)

    def _gains(self, best: Best, deviations: Floats) -> Floats:
        gains = best.totals(self._sample.design.weight * deviations)
        return np.where(self._places == self._sizes[:, None], 0.0, gains)

    @cached_property
    def _deviations(self) -> Floats:
        return centred(self._sample.observed, self._group, self._sample.design.weight)

    @property
    def chance(self) -> Floats:
        """The coincidence expected of selecting at random."""
        return self._per_selected(self._kept * share(self._places, self._sizes[:, None]))

    @cached_property
    def _found(self) -> Floats:
        return self.picked.overlap(self.truly_best, self._sample.design.weight)

    @cached_property
    def _gained(self) -> Floats:
        return self._gains(self.picked, self._deviations)

    @cached_property
    def _gainable(self) -> Floats:
        return self._gains(self.truly_best, self._deviations)

    @property
    def coincidence(self) -> Floats:
        return np.clip(self._per_selected(self._found), 0, 1)

    @property
    def coincidence_index(self) -> Floats:
        selected = np.where(
            self.places == self._sizes.sum(), np.nan, self._kept.sum(axis=0) / self._sample.design.total
        )
        return (self.coincidence - selected) / (1 - selected)

    @property
    def differential(self) -> Floats:
        return self._per_selected(self._gained)

    @property
    def expected_differential(self) -> Floats:
        """What the predictions promise. NaN for a score, which is not in the outcome's units."""
        if self._sample.prediction.scale == "score":
            return np.full(len(self.places), np.nan)
        deviations = centred(self._sample.predicted, self._group, self._sample.design.weight)
        return self._per_selected(self._gains(self.picked, deviations))

    @property
    def best_differential(self) -> Floats:
        return self._per_selected(self._gainable)

    @property
    def efficiency(self) -> Floats:
        return np.minimum(self.differential / np.where(self.best_differential == 0, np.nan, self.best_differential), 1)

    def _has_many_small_groups(self) -> bool:
        """And independent ones: no cluster spans two."""
        design, groups = self._sample.design, len(self._sizes)
        if self._sample.origin or groups < _MANY_GROUPS or design.n >= _SMALL_GROUP * groups:
            return False
        return design.clusters is None or len(np.unique(design.clusters * groups + self._group)) == design.units

    def result(self, name: str) -> Statistic | float:
        """An attribute at the first fraction. Many small groups are the units of its interval; else the bootstrap's."""
        value = getattr(self, name)[0]
        if not self._has_many_small_groups():
            return value
        groups = Design(len(self._sizes), clusters=np.arange(len(self._sizes)))
        found, kept, gained, gainable = (
            groups.mean(table[:, 0]) for table in (self._found, self._kept, self._gained, self._gainable)
        )
        selected = kept / groups.mean(self._totals)
        ratios = {
            "coincidence": found / kept,
            "coincidence_index": (found / kept - selected) / (1 - selected),
            "differential": gained / kept,
            "efficiency": gained / gainable,
        }
        return Statistic(ratios[name].chain(value, 1.0))


@remembered
def _selection(sample: ContinuousSample, top: float, lower_is_better: bool, across_groups: bool) -> Selection:
    return Selection(sample, [top], lower_is_better, across_groups)


@declare(
    label="Coincidence",
    synonyms=("top-list overlap",),
    meaning="The share of the truly best that selecting on the predictions picks. Chance gives the fraction selected.",
    reading="Selection picks {per_100} of every 100 individuals whose outcomes are truly the best.",
    formula="|best k observed ∩ best k predicted| / k, with k = ⌈Qn⌉" + _IN_GROUPS,
    pitfall="The best phenotypes are partly luck, so even true breeding values score well under 1.",
    bounds=(0, 1),
    ideal=1,
)
def coincidence(
    sample: ContinuousSample, top: float, lower_is_better: bool = False, across_groups: bool = False
) -> Statistic | float:
    return _selection(sample, top, lower_is_better, across_groups).result("coincidence")


@declare(
    label="Coincidence index",
    synonyms=("Hamblin and Zimmermann's selection efficiency",),
    meaning="The coincidence beyond what chance would give. 0 is no better than chance, 1 is perfect.",
    reading="Selection goes {percent} of the way from chance to picking all of the truly best.",
    formula="(coincidence − q) / (1 − q), where q is the share selected",
    pitfall="Where rounding up makes small groups select larger shares than the others, chance scores above 0.",
    reference="Hamblin and Zimmermann 1986, Plant Breeding Reviews 4:245",
    bounds=(-np.inf, 1),
    ideal=1,
)
def coincidence_index(
    sample: ContinuousSample, top: float, lower_is_better: bool = False, across_groups: bool = False
) -> Statistic | float:
    selection = _selection(sample, top, lower_is_better, across_groups)
    if np.isnan(selection.coincidence_index[0]):
        raise Undefined("All are selected, so chance too would pick all of the best.")
    return selection.result("coincidence_index")


@declare(
    label="Selection differential",
    synonyms=("realised selection differential", "selection gain"),
    meaning="The mean outcome of those selected, minus the mean of those they were selected from. "
    "Negative is good where lower is better.",
    reading="The outcomes of those selected differ by {value} from the mean of those they were selected from.",
    reference="Falconer and Mackay 1996, Introduction to Quantitative Genetics, chapter 11",
    formula="mean(y of the k best predicted) − ȳ" + _IN_GROUPS + " and has its own ȳ",
)
def selection_differential(
    sample: ContinuousSample, top: float, lower_is_better: bool = False, across_groups: bool = False
) -> Statistic | float:
    return _selection(sample, top, lower_is_better, across_groups).result("differential")


@declare(
    label="Selection efficiency",
    meaning="The selection differential as a share of what selecting on the outcomes themselves would give.",
    reading="Selection gains {percent} of what knowing the outcomes would.",
    formula="selection differential / (mean(y of the k best observed) − ȳ)",
    bounds=(-np.inf, 1),
    ideal=1,
)
def selection_efficiency(
    sample: ContinuousSample, top: float, lower_is_better: bool = False, across_groups: bool = False
) -> Statistic | float:
    selection = _selection(sample, top, lower_is_better, across_groups)
    if not selection.best_differential[0]:
        raise Undefined("No selection could gain anything: all are selected, or all outcomes are the same.")
    return selection.result("efficiency")
