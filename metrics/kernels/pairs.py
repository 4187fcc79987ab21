"""Weighted counts of comparable pairs, and of those in the right order, for every row, in n log n time.

lifelines counts in a Python loop, without weights and without the per-row counts that an interval needs.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from metrics.arrays import Floats, Ints, dot
from metrics.kernels.ranking import Ranked

# Above this many cells the two halves of a partition are counted apart, so the work stays in the processor's cache.
_CACHE_CELLS = 1 << 16
_NUMBER_BITS = 32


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
    """Rows that share a stage and a rank. Weights are whole numbers, whose running sums are exact and far quicker."""

    key: Ints
    """The rank in the high bits, and the cell's number in the low ones."""
    lead: Ints
    follow: Ints
    leading: Ints
    following: Ints

    def part(self, span: slice) -> "_Cells":
        return _Cells(*(column[span] for column in self))


def count_pairs(stage: Ints, rank: Ints, lead_weight: Floats, follow_weight: Floats) -> PairCounts:
    """A row leads every row of a later stage, and the pair is concordant if the leader has the higher rank.

    Stages and ranks are small whole numbers from 0.
    """
    bits = int(rank.max()).bit_length()
    # Ranks ascend within a stage, so that cells of one stage never form a concordant pair.
    ranked = Ranked(stage * 2.0**bits + rank)
    lead, lead_unit = _in_whole_units(ranked.totals(lead_weight))
    follow, follow_unit = _in_whole_units(ranked.totals(follow_weight))
    key, cell = ranked.distinct.astype(np.int64), ranked.level
    del ranked

    edges, stage_of_cell = _runs(key >> bits)
    place = stage_of_cell.take(cell)
    later, earlier = follow.sum() - _running(follow).take(edges[1:]), _running(lead).take(edges)
    comparable = PairSums((later * follow_unit).take(place), (earlier * lead_unit).take(place))
    del edges, stage_of_cell, later, earlier

    key &= 2**bits - 1
    key <<= _NUMBER_BITS
    key |= np.arange(len(key))
    cells = _Cells(key, lead, follow, np.zeros_like(key), np.zeros_like(key))
    tied = float(_credit(cells, bits) * lead_unit * follow_unit)
    place[key & 2**_NUMBER_BITS - 1] = np.arange(len(key))
    place = place.take(cell)
    credited = PairSums(cells.leading.take(place) * (follow_unit / 2), cells.following.take(place) * (lead_unit / 2))
    return PairCounts(credited, comparable, tied)


def _in_whole_units(weight: Floats) -> tuple[Ints, np.float64]:
    """The weights as multiples of a unit that is finer than the rounding of their total. Overwrites them."""
    unit = np.float64(2) ** max(int(np.frexp(weight.sum())[1]) - 61, -1000)
    weight /= unit
    return np.rint(weight, out=weight).astype(np.int64), unit


def _running(values: Ints) -> Ints:
    sums = np.empty(len(values) + 1, np.int64)
    sums[0] = 0
    np.add.accumulate(values, out=sums[1:])
    return sums


def _runs(labels: Ints) -> tuple[Ints, Ints]:
    """The edges of the runs of equal labels, and the run of each position."""
    is_edge = np.concatenate(([True], labels[1:] != labels[:-1], [True]))
    return np.flatnonzero(is_edge), _running(is_edge[1:-1].astype(np.int64))


def _partition(cells: _Cells, bit: int) -> tuple[Ints, Ints, Ints]:
    """Move the cells whose rank has this bit behind the others, and count the pairs between the two kinds.

    Each high cell loses the weight of the low ones before it; each low cell gains that of the high ones before it.
    Gives the former positions of the low cells, and the running weights of the low and of the high ones.
    """
    is_high = (cells.key & 1 << bit + _NUMBER_BITS) != 0
    low, high = (~is_high).nonzero()[0], is_high.nonzero()[0]
    lows, order = len(low), np.concatenate((low, high))
    for column in cells:
        column[:] = column.take(order)
    followed, led = _running(cells.follow[:lows]), _running(cells.lead[lows:])
    # A cell's position less its place among its own kind is the number of cells of the other kind before it.
    cells.leading[lows:] -= followed.take(high - np.arange(len(high)))
    cells.following[:lows] += led.take(low - np.arange(lows))
    return low, followed, led


def _credit(cells: _Cells, bits: int) -> float:
    """Sum each cell's partners, the concordant twice and the tied once, and give the weight of all tied pairs.

    The cells are in the order of their stages, and their ranks differ only in the lowest `bits`.
    """
    if bits and len(cells.key) > _CACHE_CELLS:
        low, followed, _ = _partition(cells, bits - 1)
        lower, upper = cells.part(slice(len(low))), cells.part(slice(len(low), None))
        upper.leading[:] += followed[-1]
        del low, followed, _
        return _credit(lower, bits - 1) + _credit(upper, bits - 1)

    # Cells between two edges agree on all bits so far. Only they pair up, so each run's sums are corrected at the end.
    edges = np.array([0, len(cells.key)])
    missing = surplus = np.zeros(1, np.int64)
    for bit in reversed(range(bits)):
        low, followed, led = _partition(cells, bit)
        low_edges = low.searchsorted(edges)
        high_edges = edges - low_edges
        missing = np.concatenate((missing, missing + followed.take(low_edges[1:])))
        surplus = np.concatenate((surplus + led.take(high_edges[:-1]), surplus))
        edges = np.concatenate((low_edges, high_edges[1:] + len(low)))

    sizes, followed, led = np.diff(edges), _running(cells.follow), _running(cells.lead)
    run = np.arange(len(sizes)).repeat(sizes)
    tied = followed.take(edges[1:]).take(run) - followed[1:]
    cells.leading[:] = 2 * (cells.leading + missing.take(run)) + tied
    cells.following[:] = 2 * (cells.following - surplus.take(run)) + led[:-1] - led.take(edges).take(run)
    return float(dot(cells.lead.astype(float), tied))
