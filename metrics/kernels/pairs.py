"""Weighted counts of comparable pairs, and of those in the right order, for every row, in n log n time.

lifelines counts in a Python loop, without weights and without the per-row counts that an interval needs.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from metrics.arrays import Floats, Ints, dot
from metrics.kernels.ranking import Ranked

# Above this many cells the two halves of a partition are counted apart, so the work stays in the processor's cache.
_CACHE_CELLS = 1 << 15
_NUMBER_BITS = 32
_OWN, _PARTNERS = 0, 1


@dataclass(frozen=True)
class PairSums:
    """For each row, the summed weight of its partners: in the pairs that it leads, and in those where it follows."""

    leading: Floats
    following: Floats


@dataclass(frozen=True)
class PairCounts:
    credited: PairSums
    """The concordant pairs and half of the tied ones."""
    comparable: PairSums
    tied: float
    """The weight of all tied pairs."""


class _Cells(NamedTuple):
    """Rows that share a stage and a rank. Weights are whole numbers, whose running sums are exact and far quicker.

    A weighting has two columns, which move together: the cell's own weight, and the sum of that of its partners.
    """

    key: Ints
    """The rank in the high bits, and the cell's number in the low ones."""
    follow: Ints
    leads: list[Ints]

    def part(self, span: slice) -> "_Cells":
        return _Cells(self.key[span], self.follow[span], [lead[span] for lead in self.leads])


def count_pairs(stage: Ints, rank: Ints, lead_weights: Sequence[Floats], follow_weight: Floats) -> list[PairCounts]:
    """A row leads every row of a later stage, and the pair is concordant if the leader has the higher rank.

    Stages and ranks are small whole numbers from 0. The pairs are found once, and counted with each of `lead_weights`.
    """
    bits = int(rank.max()).bit_length()
    # Ranks ascend within a stage, so that cells of one stage never form a concordant pair.
    ranked = Ranked(stage * 2.0**bits + rank)
    follow, follow_unit = _in_whole_units(ranked.totals(follow_weight))
    leads, units = zip(*(_in_whole_units(ranked.totals(weight)) for weight in lead_weights), strict=True)
    key, cell = ranked.distinct.astype(np.int64), ranked.level
    del ranked

    edges, place = _runs(key >> bits)
    place, followed = place.take(cell), _running(follow[:, _OWN]).take(edges[1:])
    later = ((followed[-1] - followed) * follow_unit).take(place)
    comparable = [
        PairSums(later, (_running(lead[:, _OWN]).take(edges) * unit).take(place))
        for lead, unit in zip(leads, units, strict=True)
    ]
    del edges, followed

    key &= 2**bits - 1
    key <<= _NUMBER_BITS
    key |= np.arange(len(key))
    tied = _credit(_Cells(key, follow, list(leads)), bits) * units * follow_unit
    key &= 2**_NUMBER_BITS - 1
    place[key] = np.arange(len(key))
    place = place.take(cell)
    leading = (follow[:, _PARTNERS] * (follow_unit / 2)).take(place)
    return [
        PairCounts(PairSums(leading, (lead[:, _PARTNERS] * (unit / 2)).take(place)), sums, float(ties))
        for lead, unit, sums, ties in zip(leads, units, comparable, tied, strict=True)
    ]


def _in_whole_units(weight: Floats) -> tuple[Ints, np.float64]:
    """A weighting in multiples of a unit that is finer than the rounding of its total. Overwrites `weight`."""
    unit = np.float64(2) ** max(int(np.frexp(weight.sum())[1]) - 61, -1000)
    weight /= unit
    weighting = np.zeros((len(weight), 2), np.int64)
    weighting[:, _OWN] = np.rint(weight, out=weight)
    return weighting, unit


def _running(values: Ints) -> Ints:
    sums = np.empty(len(values) + 1, np.int64)
    sums[0] = 0
    np.add.accumulate(values, out=sums[1:])
    return sums


def _runs(labels: Ints) -> tuple[Ints, Ints]:
    """The edges of the runs of equal labels, and the run of each position."""
    is_edge = np.concatenate(([True], labels[1:] != labels[:-1], [True]))
    return np.flatnonzero(is_edge), _running(is_edge[1:-1].astype(np.int64))


def _partition(cells: _Cells, bit: int) -> tuple[Ints, Ints, list[Ints]]:
    """Move the cells whose rank has this bit behind the others, and count the pairs between the two kinds.

    Each high cell loses the weight of the low ones before it; each low cell gains that of the high ones before it.
    Gives the former positions of the low cells, and the running weights of the low and of the high ones.
    """
    is_high = (cells.key & 1 << bit + _NUMBER_BITS) != 0
    low, high = (~is_high).nonzero()[0], is_high.nonzero()[0]
    lows, order = len(low), np.concatenate((low, high))
    for array in (cells.key, cells.follow, *cells.leads):
        array[:] = array.take(order, axis=0)
    # A cell's position less its place among its own kind is the number of cells of the other kind before it.
    lows_before, highs_before = high - np.arange(len(high)), low - np.arange(lows)
    followed, led = _running(cells.follow[:lows, _OWN]), [_running(lead[lows:, _OWN]) for lead in cells.leads]
    cells.follow[lows:, _PARTNERS] -= followed.take(lows_before)
    for lead, running in zip(cells.leads, led, strict=True):
        lead[:lows, _PARTNERS] += running.take(highs_before)
    return low, followed, led


def _credit(cells: _Cells, bits: int) -> Floats:
    """Sum each cell's partners, the concordant twice and the tied once, and give the weights of all tied pairs.

    The cells are in the order of their stages, and their ranks differ only in the lowest `bits`.
    """
    if bits and len(cells.key) > _CACHE_CELLS:
        low, followed, led = _partition(cells, bits - 1)
        lower, upper = cells.part(slice(len(low))), cells.part(slice(len(low), None))
        upper.follow[:, _PARTNERS] += followed[-1]
        del low, followed, led
        return _credit(lower, bits - 1) + _credit(upper, bits - 1)

    # Cells between two edges agree on all bits so far. Only they pair up, so each run's sums are corrected at the end.
    edges, missing = np.array([0, len(cells.key)]), np.zeros(1, np.int64)
    surpluses = [missing for _ in cells.leads]
    for bit in reversed(range(bits)):
        low, followed, led = _partition(cells, bit)
        low_edges = low.searchsorted(edges)
        high_edges = edges - low_edges
        missing = np.concatenate((missing, missing + followed.take(low_edges[1:])))
        surpluses = [
            np.concatenate((surplus + running.take(high_edges[:-1]), surplus))
            for surplus, running in zip(surpluses, led, strict=True)
        ]
        edges = np.concatenate((low_edges, high_edges[1:] + len(low)))

    run, followed = np.arange(len(missing)).repeat(np.diff(edges)), _running(cells.follow[:, _OWN])
    tied = followed.take(edges[1:]).take(run) - followed[1:]
    cells.follow[:, _PARTNERS] = 2 * (cells.follow[:, _PARTNERS] + missing.take(run)) + tied
    for lead, surplus in zip(cells.leads, surpluses, strict=True):
        running = _running(lead[:, _OWN])
        lead[:, _PARTNERS] = 2 * lead[:, _PARTNERS] + running[:-1] - (2 * surplus + running.take(edges[:-1])).take(run)
    return np.array([dot(lead[:, _OWN].astype(float), tied) for lead in cells.leads])
