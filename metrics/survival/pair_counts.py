"""Which pairs of a survival sample can be compared, and what each weighs."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from metrics.arrays import Floats, Ints, dot, share
from metrics.binary.ranking import Pairs
from metrics.errors import Undefined
from metrics.intervals.linear import Linear
from metrics.kernels.life_table import CENSORED, COMPETING, EVENT
from metrics.kernels.pairs import count_pairs

if TYPE_CHECKING:
    from metrics.survival.sample import SurvivalSample


@dataclass(frozen=True)
class Concordance:
    pairs: Pairs
    right: Linear
    """Concordant pairs, and half of the tied."""
    comparable: Linear

    @property
    def index(self) -> Linear:
        if not self.comparable.value > 0:
            raise Undefined("No pair can be compared: no event comes before someone else's follow-up ends.")
        return (self.right / self.comparable).within(0, 1)

    def __add__(self, other: "Concordance") -> "Concordance":
        sums = (a + b for a, b in zip(vars(self.pairs).values(), vars(other.pairs).values(), strict=True))
        return Concordance(Pairs(*sums), self.right + other.right, self.comparable + other.comparable)


def _concordance(sample: "SurvivalSample", stage: Ints, lead: Floats, follow: Floats | float) -> Concordance:
    """A pair weighs its rows' weights, times `lead` of the earlier stage's row and `follow` of the other."""
    design = sample.design
    lead_weight = design.weight * lead
    counts = count_pairs(stage, sample.prediction.ranked.level, lead_weight, design.weight * follow)
    concordant, tied, comparable = (
        design.linear(dot(lead_weight, sums.leading), lead * sums.leading + follow * sums.following)
        for sums in (counts.concordant, counts.tied, counts.comparable)
    )
    discordant = max(comparable.value - concordant.value - tied.value, 0.0)
    return Concordance(
        Pairs(float(concordant.value), float(discordant), float(tied.value)), concordant + tied / 2, comparable
    )


def _events_first(sample: "SurvivalSample") -> Ints:
    return 2 * sample.time.level + (sample.status == CENSORED)


def harrell(sample: "SurvivalSample") -> Concordance:
    return _concordance(sample, _events_first(sample), (sample.status == EVENT).astype(float), 1.0)


def censoring_weighted(sample: "SurvivalSample") -> Concordance:
    """Uno's pairs; under competing risks also those of an event with a competing event no later than it."""
    sample.reached_horizon()
    inverse = share(1.0, sample.life_table.uncensored)[sample.time.level]
    case_weight = inverse * sample.is_case
    pairs = _concordance(sample, _events_first(sample), case_weight * inverse, 1.0)
    if not sample.competing:
        return pairs
    is_competing = sample.status == COMPETING
    backwards = 2 * (len(sample.time.distinct) - 1 - sample.time.level) + is_competing
    return pairs + _concordance(sample, backwards, case_weight, np.where(is_competing, inverse, 0.0))
