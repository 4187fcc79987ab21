"""Which pairs of a survival sample can be compared, and what each weighs."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from metrics.arrays import Floats, Ints, Mask, dot, share
from metrics.binary.ranking import Pairs
from metrics.errors import Undefined
from metrics.intervals.linear import Linear
from metrics.kernels.life_table import CENSORED, COMPETING, EVENT
from metrics.kernels.pairs import PairSums, count_pairs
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


class _Totals(NamedTuple):
    credited: Linear
    comparable: Linear
    tied: float


def _pair_totals(
    sample: SurvivalSample, stage: Ints, leads: list[Floats | Mask], follow: Floats | None = None
) -> list[_Totals]:
    """For each of `leads`: a pair weighs its rows' weights, times that of the earlier row and `follow` of the other."""
    design = sample.design
    lead_weights = [design.weight * lead for lead in leads]
    follow_weight = design.weight if follow is None else design.weight * follow

    def total(sums: PairSums, lead: Floats | Mask, lead_weight: Floats) -> Linear:
        gradient = lead * sums.leading
        gradient += sums.following if follow is None else follow * sums.following
        return design.linear(dot(lead_weight, sums.leading), gradient)

    all_counts = count_pairs(stage, sample.prediction.ranked.level, lead_weights, follow_weight)
    return [
        _Totals(total(counts.credited, lead, weight), total(counts.comparable, lead, weight), counts.tied)
        for counts, lead, weight in zip(all_counts, leads, lead_weights, strict=True)
    ]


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


def _censoring_weights(sample: SurvivalSample) -> Floats:
    return share(1.0, sample.life_table.uncensored).take(sample.time.level)


@remembered
def _unweighted_and_weighted(sample: SurvivalSample) -> list[Concordance]:
    """Harrell's pairs and Uno's. With a horizon both are wanted, and one pass finds them."""
    leads = [sample.status == EVENT, sample.is_case * np.square(_censoring_weights(sample))]
    return [_concordance(*totals) for totals in _pair_totals(sample, _events_first(sample), leads)]


@remembered
def harrell_pairs(sample: SurvivalSample) -> Concordance:
    if sample.horizon is not None:
        return _unweighted_and_weighted(sample)[0]
    return _concordance(*_pair_totals(sample, _events_first(sample), [sample.status == EVENT])[0])


@remembered
def censoring_weighted_pairs(sample: SurvivalSample) -> Concordance:
    """Uno's pairs; under competing risks also those of an event with a competing event no later than it."""
    sample.reached_horizon()
    if not sample.competing:
        return _unweighted_and_weighted(sample)[1]
    inverse, is_competing = _censoring_weights(sample), sample.status == COMPETING
    case_weight = inverse * sample.is_case
    backwards = 2 * (len(sample.time.distinct) - 1 - sample.time.level) + is_competing
    [later] = _pair_totals(sample, _events_first(sample), [case_weight * inverse])
    [earlier] = _pair_totals(sample, backwards, [case_weight], np.where(is_competing, inverse, 0.0))
    return _concordance(
        later.credited + earlier.credited, later.comparable + earlier.comparable, later.tied + earlier.tied
    )
