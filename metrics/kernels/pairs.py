"""Weighted counts of concordant, tied and comparable pairs for every row, in n log n time.

lifelines counts in a Python loop, without weights and without the per-row counts that an interval needs.
"""

from dataclasses import dataclass

import numpy as np

from metrics.arrays import Floats, Ints, from_the_bottom, from_the_top

# Above this many rows the two halves of a partition are counted apart, so that the work stays in the processor's cache.
_CACHE_ROWS = 1 << 14


@dataclass(frozen=True)
class PairSums:
    """For each row, the summed weight of its partners: in the pairs that it leads, and in those where it follows."""

    leading: Floats
    following: Floats


@dataclass(frozen=True)
class PairCounts:
    concordant: PairSums
    tied: PairSums
    comparable: PairSums


def count_pairs(stage: Ints, rank: Ints, lead_weight: Floats, follow_weight: Floats) -> PairCounts:
    """A row leads every row of a later stage, and the pair is concordant if the leader has the higher rank.

    Stages and ranks are small whole numbers from 0.
    """
    stages, ranks = int(stage.max()) + 1, int(rank.max()) + 1
    comparable = PairSums(
        from_the_top(np.bincount(stage, follow_weight, stages).astype(float, copy=False))[1:][stage],
        from_the_bottom(np.bincount(stage, lead_weight, stages).astype(float, copy=False))[stage],
    )
    # Ranks ascend within a stage, so that rows of one stage never form an inversion.
    order = np.argsort(stage * ranks + rank)
    sums = _inversions(
        rank[order].astype(np.int32),
        lead_weight[order],
        follow_weight[order],
        (ranks - 1).bit_length() - 1,
        np.array([0, len(order)]),
    )
    concordant = PairSums(np.empty(len(order)), np.empty(len(order)))
    concordant.leading[order], concordant.following[order] = sums
    return PairCounts(concordant, _ties(stage, stages, rank, lead_weight, follow_weight), comparable)


def _inversions(rank: Ints, lead: Floats, follow: Floats, bit: int, edges: Ints) -> tuple[Floats, Floats]:
    """For each row, the `follow` weight of later rows of lower rank and the `lead` weight of earlier rows of higher.

    Rows between two `edges` agree on all bits above `bit`. Those that differ in this bit are counted here; a stable
    partition then brings together the rows that agree on it too.
    """
    if bit < 0 or len(rank) < 2:
        return np.zeros(len(rank)), np.zeros(len(rank))
    is_high = (rank & (1 << bit)) != 0
    low, high = (~is_high).nonzero()[0], is_high.nonzero()[0]
    lows, order = len(low), np.concatenate((low, high))
    rank, lead, follow = rank.take(order), lead.take(order), follow.take(order)
    low_edges = low.searchsorted(edges)
    high_edges = edges - low_edges

    if len(rank) > _CACHE_ROWS:
        lower = _inversions(rank[:lows], lead[:lows], follow[:lows], bit - 1, low_edges)
        upper = _inversions(rank[lows:], lead[lows:], follow[lows:], bit - 1, high_edges)
        leading, following = np.concatenate((lower[0], upper[0])), np.concatenate((lower[1], upper[1]))
    else:
        leading, following = _inversions(
            rank, lead, follow, bit - 1, np.concatenate((low_edges, high_edges[1:] + lows))
        )

    # A row's position less its place among its own kind is the number of rows of the other kind before it.
    low_sums, high_sums = from_the_bottom(follow[:lows]), from_the_bottom(lead[lows:])
    leading[lows:] += low_sums.take(low_edges[1:]).repeat(high_edges[1:] - high_edges[:-1])
    leading[lows:] -= low_sums.take(high - np.arange(len(high)))
    following[:lows] += high_sums.take(low - np.arange(lows))
    following[:lows] -= high_sums.take(high_edges[:-1]).repeat(low_edges[1:] - low_edges[:-1])

    restored = np.empty(len(order)), np.empty(len(order))
    restored[0][order], restored[1][order] = leading, following
    return restored


def _ties(stage: Ints, stages: int, rank: Ints, lead: Floats, follow: Floats) -> PairSums:
    sums = PairSums(np.zeros(len(rank)), np.zeros(len(rank)))
    rows = np.flatnonzero((np.bincount(rank) > 1)[rank])
    if len(rows):
        cells, cell = np.unique(rank[rows] * stages + stage[rows], return_inverse=True)
        cell_rank = cells // stages
        first = np.flatnonzero(np.diff(cell_rank, prepend=-1))
        sizes = np.diff(first, append=len(cells))
        led = from_the_bottom(np.bincount(cell, lead[rows]).astype(float, copy=False))
        followed = from_the_bottom(np.bincount(cell, follow[rows]).astype(float, copy=False))
        sums.leading[rows] = (followed[first + sizes].repeat(sizes) - followed[1:])[cell]
        sums.following[rows] = (led[:-1] - led[first].repeat(sizes))[cell]
    return sums
