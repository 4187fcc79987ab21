"""What one column's values and name show."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from metrics import Floats, Ints, Mask
from predcheck.proposal import words
from predcheck.samples.outcomes import MOST_CLASSES
from predcheck.samples.vocabulary import says_negative, says_positive
from predcheck.tables import Labels, Table
from predcheck.tables.cells import find_missing, fold, spread
from predcheck.tables.numbers import MISSING_CODES, typed_values, values_preferring
from predcheck.text.wording import listing, quote

MOST_LABELS = 3 * MOST_CLASSES


def ranks_of(values: Floats) -> Floats:
    """Tied values share their mean rank, and a missing one has none."""
    known = ~np.isnan(values)
    _, codes, sizes = np.unique(values[known], return_inverse=True, return_counts=True)
    ranks = np.full(len(values), np.nan)
    ranks[known] = (np.cumsum(sizes) - sizes / 2)[codes]
    return ranks


@dataclass(frozen=True, eq=False, repr=False)
class Seen:
    """A column in a sample of the rows."""

    name: str
    sample: Table
    table: Table
    missing: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<{self.name}>"

    @cached_property
    def words(self) -> str:
        return words.words_of(self.name)

    @cached_property
    def subject(self) -> frozenset[str]:
        return words.subject_of(self.words)

    @cached_property
    def is_about_a_prediction(self) -> bool:
        """By its name. A predicted_loss beside an actual_loss is not."""
        if not self.is_named(words.ABOUT_A_PREDICTION):
            return False
        alike = [each for each in map(words.words_of, self.sample.columns) if words.subject_of(each) == self.subject]
        return not all(any(map(role.search, alike)) for role in (words.TRUTH, words.PREDICTION))

    def is_named(self, *patterns: re.Pattern[str]) -> bool:
        return any(pattern.search(self.words) for pattern in patterns)

    @cached_property
    def _numbers(self) -> Floats | None:
        """If most cells are numbers: a stray word or a missing code should be pointed out, not hide the column."""
        column, missing = self.sample.column(self.name), self.table.codes_for(self.name, self.missing)
        if column.is_text:
            codes, texts = column.distinct_texts()
            folded = fold(texts)
            values = spread(values_preferring(column.decimal.mark, pc.utf8_ltrim(folded, "<>=≤≥ ")), codes, np.nan)
            filled = np.count_nonzero(~spread(find_missing(folded, missing), codes, True))
        else:
            values = column.cells.to_numpy()
            filled = np.count_nonzero(~np.isnan(values))
        is_real = np.abs(values) < 1e100
        if np.count_nonzero(is_real) <= 0.7 * filled:
            return None
        is_real &= ~np.isin(values, [*MISSING_CODES, *typed_values(missing)])
        return np.where(is_real, values, np.nan)

    @property
    def is_numeric(self) -> bool:
        return self._numbers is not None

    @cached_property
    def labels(self) -> Labels:
        return self.sample.labels(self.name, self.missing)

    @cached_property
    def all_labels(self) -> Labels:
        """On every row of the table, so that no rare value is missed."""
        return self.table.labels(self.name, self.missing)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """Its labels without the usual missing codes, if it has few."""
        if not self.is_coded:
            return ()
        return tuple(name for name in self.all_labels.names if name not in map(str, MISSING_CODES))

    def rows_with(self, label: str) -> Floats:
        """1 or 0 for each row of the sample."""
        names = self.labels.names
        return np.where(
            self.known, self.labels.codes == (names.index(label) if label in names else self.labels.find(label)), np.nan
        )

    @cached_property
    def values(self) -> Floats:
        """The numbers, or the positions of the labels."""
        if self._numbers is not None:
            return self._numbers
        return np.where(self.labels.codes < 0, np.nan, self.labels.codes)

    @cached_property
    def known(self) -> Mask:
        return ~np.isnan(self.values)

    @cached_property
    def present(self) -> Floats:
        return self.values[self.known]

    @cached_property
    def ranks(self) -> Floats:
        return ranks_of(self.values)

    @cached_property
    def sizes(self) -> Ints:
        return np.unique(self.present, return_counts=True)[1]

    @property
    def distinct(self) -> int:
        return len(self.sizes)

    @cached_property
    def has_fractions(self) -> bool:
        return bool((self.present % 1).any())

    @property
    def is_coded(self) -> bool:
        return 0 < self.distinct <= (MOST_CLASSES if self.is_numeric else MOST_LABELS) and not self.has_fractions

    @property
    def is_two_valued(self) -> bool:
        return self.distinct == 2 and not self.has_fractions

    @property
    def is_graded(self) -> bool:
        return self.is_numeric and (self.distinct > 2 or (self.distinct == 2 and self.has_fractions))

    @cached_property
    def is_percent(self) -> bool:
        column = self.sample.column(self.name)
        is_marked = column.is_text and pc.any(pc.ends_with(column.cells, "%")).as_py()
        is_named = "%" in self.name or self.is_named(words.any_of("pct|perc|percent|percentage"))
        return bool(self.is_graded and (is_marked or is_named) and 0 <= self.present.min() <= self.present.max() <= 100)

    @cached_property
    def shares(self) -> Floats:
        return self.values / 100 if self.is_percent and self.present.max() > 1 else self.values

    @cached_property
    def is_share(self) -> bool:
        """Whether it lies between 0 and 1, but for a few slips."""
        shares = self.shares[self.known]
        return self.is_graded and bool(np.mean((shares >= 0) & (shares <= 1)) >= 0.95 and (shares % 1).any())

    @cached_property
    def is_never_below_half(self) -> bool:
        """As the confidence in a call is, whichever class is called."""
        return self.is_share and len(self.present) >= 12 and bool(np.nanmin(self.shares) > 0.4999)

    @cached_property
    def is_date(self) -> bool:
        return not self.is_numeric and self.distinct > 0 and self.sample.is_date(self.name, self.missing)

    @cached_property
    def is_row_number(self) -> bool:
        """Whole numbers that each occur equally often, and run on with no gap."""
        if not self.is_numeric or self.has_fractions or self.distinct < 12:
            return False
        span = np.ptp(self.present) + 1
        if len(self.sample) < len(self.table):
            return bool(self.present.min() < 0.01 * span and 0.99 * len(self.table) < span <= len(self.table))
        return bool(span == self.distinct and self.sizes.min() == self.sizes.max())

    @cached_property
    def is_id(self) -> bool:
        if self.has_fractions or self.distinct <= 2 or self.is_date:
            return False
        is_unique = self.distinct == len(self.present)
        if not self.is_numeric and self.distinct > MOST_LABELS:
            return True
        if not self.is_numeric and all(any(map(says, self.classes)) for says in (says_positive, says_negative)):
            return False
        if self.is_named(words.TRUTH, words.OUTCOME, words.PREDICTION, words.SCORE, words.TIME, words.LIKELY_OUTCOME):
            return self.is_row_number and self.words == "obs"
        if self.is_numeric and self.is_named(words.COVARIATE) and not self.is_named(words.any_of("id")):
            return False
        return self.is_row_number or self.is_named(words.ID, words.ROW_NUMBER) or (is_unique and not self.is_numeric)

    @property
    def shown(self) -> str:
        """Its values, for the user to know it by."""
        if self.is_coded:
            labels = self.all_labels
            sizes = np.bincount(labels.codes[labels.codes >= 0])
            return listing((f"{quote(name)} ({size:,})" for name, size in zip(labels.names, sizes, strict=True)), 5)
        if not self.is_numeric:
            return ", ".join(map(quote, self.labels.names[:3])) + ", …"
        some = np.unique(np.quantile(self.present, [0, 0.25, 0.5, 0.75, 1], method="nearest"))
        return ", ".join(f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}" for value in some) + ", …"
