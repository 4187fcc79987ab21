"""The metrics of keeping the individuals with the best predictions."""

import numpy as np

from metrics.catalogue import declarer
from metrics.continuous.sample import ContinuousSample
from metrics.continuous.selection import Selection
from metrics.continuous.selection_influence import SelectionInfluence
from metrics.errors import Undefined
from metrics.intervals.links import SHORTFALL
from metrics.intervals.statistic import Statistic
from metrics.sample import remembered

declare = declarer(ContinuousSample, topic="selection", needs=("observed",))

_IN_GROUPS = "; each group selects its own k"


@remembered
def _influence(sample: ContinuousSample, top: float, lower_is_better: bool, across_groups: bool) -> SelectionInfluence:
    return SelectionInfluence(Selection(sample, [top], lower_is_better, across_groups))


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
) -> Statistic:
    influence = _influence(sample, top, lower_is_better, across_groups)
    return influence.statistic(influence.coincidence, trials=influence.contested, lowest=influence.lowest_coincidence)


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
) -> Statistic:
    influence = _influence(sample, top, lower_is_better, across_groups)
    if np.isnan(influence.selection.coincidence_index[0]):
        raise Undefined("All are selected, so chance too would pick all of the best.")
    chance = influence.selected
    index = (influence.coincidence - chance) / (1 - chance)
    lowest = float((influence.lowest_coincidence - chance.value) / (1 - chance.value))
    return influence.statistic(index, trials=influence.contested, lowest=lowest)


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
) -> Statistic:
    influence = _influence(sample, top, lower_is_better, across_groups)
    return influence.statistic(influence.differential)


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
) -> Statistic:
    influence = _influence(sample, top, lower_is_better, across_groups)
    if not influence.selection.best_differential[0]:
        raise Undefined("No selection could gain anything: all are selected, or all outcomes are the same.")
    efficiency = influence.differential / influence.best_differential
    return influence.statistic(efficiency.within(-np.inf, 1), link=SHORTFALL)
