"""Which pairs of a survival sample can be compared, and what each weighs."""

from dataclasses import dataclass

import numpy as np

from metrics.arrays import Floats, Ints, Mask, dot, share
from metrics.binary.ranking import Pairs
from metrics.errors import Undefined
from metrics.intervals.linear import Linear
from metrics.kernels.life_table import CENSORED, COMPETING, EVENT
from metrics.kernels.pairs import count_pairs
from metrics.sample import remembered
from metrics.survival.sample import SurvivalSample


@dataclass(frozen=True)
class Concordance:
    pairs: Pairs
    _index: Linear | None

    @property
    def index(self) -> Linear:
        if self._index is None:
            raise Undefined("No pair can be compared: no event comes before someone else's follow-up ends.")
        return self._index


def _pair_totals(
    sample: SurvivalSample, stage: Ints, lead: Floats | Mask, follow: Floats | float
) -> tuple[Linear, Linear, float]:
    """Credited, comparable and tied pairs.

    A pair weighs its rows' weights, times `lead` of the earlier stage's row and `follow` of the other.
    """
    design = sample.design
    lead_weight = design.weight * lead
    counts = count_pairs(stage, sample.prediction.ranked.level, lead_weight, design.weight * follow)
    credited, comparable = (
        design.linear(dot(lead_weight, sums.leading), lead * sums.leading + follow * sums.following)
        for sums in (counts.credited, counts.comparable)
    )
    return credited, comparable, counts.tied


def _concordance(credited: Linear, comparable: Linear, tied: float) -> Concordance:
    if not comparable.value > 0:
        return Concordance(Pairs(0.0, 0.0, 0.0), None)
    index = (credited / comparable).within(0, 1)
    concordant = max(credited.value - tied / 2, 0.0)
    discordant = max(comparable.value - credited.value - tied / 2, 0.0)
    # The sample keeps this, so its gradient is reduced to one array.
    kept = Linear.of(index.design, index.value, index.gradient())
    return Concordance(Pairs(float(concordant), float(discordant), tied), kept)


def _events_first(sample: SurvivalSample) -> Ints:
    return 2 * sample.time.level + (sample.status == CENSORED)


@remembered
def harrell_pairs(sample: SurvivalSample) -> Concordance:
    return _concordance(*_pair_totals(sample, _events_first(sample), sample.status == EVENT, 1.0))


@remembered
def censoring_weighted_pairs(sample: SurvivalSample) -> Concordance:
    """Uno's pairs; under competing risks also those of an event with a competing event no later than it."""
    sample.reached_horizon()
    inverse = share(1.0, sample.life_table.uncensored)[sample.time.level]
    case_weight = inverse * sample.is_case
    credited, comparable, tied = _pair_totals(sample, _events_first(sample), case_weight * inverse, 1.0)
    if sample.competing:
        is_competing = sample.status == COMPETING
        backwards = 2 * (len(sample.time.distinct) - 1 - sample.time.level) + is_competing
        further = _pair_totals(sample, backwards, case_weight, np.where(is_competing, inverse, 0.0))
        return _concordance(credited + further[0], comparable + further[1], tied + further[2])
    return _concordance(credited, comparable, tied)
