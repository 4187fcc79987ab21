"""Who is among the best of their group, at many numbers of places at once.

Rows of one group and one value form a cell. Tables have a row for each group and a column for each number of places,
so the work grows with rows plus groups × columns, and not with their product.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from metrics.arrays import Floats, Ints, from_the_bottom, share
from metrics.kernels.ranking import Ranked

# Rounding in a running sum of weights must not let a further row in with a sliver of a place.
_SLIVER = 1e-6


@dataclass(frozen=True, eq=False)
class Order:
    """Cells in order of their group, and within it from the best value down. No weight enters it."""

    column: Ranked
    group: Ints
    """Numbered from 0 without gaps."""
    lower_is_better: bool

    @cached_property
    def cell(self) -> Ints:
        values = len(self.column.distinct)
        rank = self.column.level if self.lower_is_better else values - 1 - self.column.level
        return Ranked(self.group * values + rank).level if self.group.any() else rank  # type: ignore[arg-type]

    @cached_property
    def member(self) -> Ints:
        """One row of each cell."""
        member = np.empty(self.cell.max() + 1, dtype=np.intp)
        member[self.cell] = np.arange(len(self.cell))
        return member

    @cached_property
    def edges(self) -> Ints:
        """Each group's first cell; the number of cells follows."""
        return np.append(0, np.cumsum(np.bincount(self.group[self.member])))


class Best:
    """Rows tied at a boundary share the places that remain."""

    def __init__(self, order: Order, size: Floats, places: Floats) -> None:
        """`size` is how many places each row would fill. `places` is a table that ascends along its rows."""
        self._order, self._columns = order, places.shape[1]
        self._first = order.edges[:-1, None]
        totals = np.bincount(order.cell, size)
        ahead = from_the_bottom(totals)
        reach = ahead[self._first] + places
        self._last = np.clip(np.searchsorted(ahead, reach - _SLIVER) - 1, self._first, order.edges[1:, None] - 1)
        self.last_share = np.clip(share(reach - ahead[self._last], totals[self._last]), 0, 1)
        """The share of a place that a row of the last cell in holds."""

    @property
    def boundaries(self) -> Floats:
        """For each column, the value of the last rows in. NaN for several groups, which have no common boundary."""
        if len(self._last) > 1:
            return np.full(self._columns, np.nan)
        return self._order.column.values[self._order.member[self._last[0]]]

    def totals(self, values: Floats) -> Floats:
        """The table of the rows' values, summed in proportion to the places that they hold."""
        cells = np.bincount(self._order.cell, values)
        ahead = from_the_bottom(cells)
        return ahead[self._last] - ahead[self._first] + self.last_share * cells[self._last]

    @cached_property
    def _ending_before(self) -> Ints:
        """For each cell, how many entries of the table end at an earlier one."""
        return np.cumsum(np.bincount(self._last.ravel() + 1, minlength=len(self._order.member) + 1))

    @cached_property
    def reached(self) -> Ints:
        """For each row, the first column at which it holds a share of a place; the number of columns if none."""
        return self._ending_before[self._order.cell] - self._order.group * self._columns

    def passed(self, rows: Ints) -> Ints:
        """For these rows, the first column at which the boundary lies beyond them."""
        return self._ending_before[self._order.cell[rows] + 1] - self._order.group[rows] * self._columns

    def shares(self, column: int) -> Floats:
        """The share of a place that each row holds."""
        cell, group = self._order.cell, self._order.group
        last = self._last[group, column]
        return np.where(cell == last, self.last_share[group, column], cell < last)

    def overlap(self, other: "Best", weight: Floats) -> Floats:
        """The table of the weight that both hold, counting for each row the smaller of its two shares."""
        groups, width = len(self._last), self._columns + 1
        both_reached = np.maximum(self.reached, other.reached)
        rows = np.flatnonzero(both_reached < self._columns)
        reached, offset, weight = both_reached[rows], self._order.group[rows] * width, weight[rows]
        passed, other_passed = np.maximum(self.passed(rows), reached), np.maximum(other.passed(rows), reached)

        def weight_from(column: Ints) -> Floats:
            entering = np.bincount(offset + column, weight, groups * width).reshape(groups, width)
            return np.cumsum(entering, axis=1, dtype=float)[:, :-1]

        inside, other_inside = weight_from(passed), weight_from(other_passed)
        inside_both = weight_from(np.maximum(passed, other_passed))
        on_both_boundaries = weight_from(reached) - inside - other_inside + inside_both
        return (
            inside_both
            + (other_inside - inside_both) * self.last_share
            + (inside - inside_both) * other.last_share
            + on_both_boundaries * np.minimum(self.last_share, other.last_share)
        )
