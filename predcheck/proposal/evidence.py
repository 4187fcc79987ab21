"""A table's columns, and which of them follow from others."""

from collections.abc import Collection
from functools import cached_property
from itertools import combinations, permutations

import numpy as np

from predcheck.proposal import relations, words
from predcheck.proposal.columns import Seen
from predcheck.proposal.horizons import named_horizon
from predcheck.proposal.sampling import likeliest_columns, sample_of
from predcheck.tables import Table

_MOST_RELATED = 24
"""Relations among three columns are looked for only among so many."""


def weight_as_prediction(column: Seen) -> float:
    """What its name alone says."""
    if column.is_about_a_prediction:
        return -6
    could_be_probability = column.is_share or (column.words == "p" and column.is_two_valued)
    if column.is_named(words.PREDICTION) or (could_be_probability and column.is_named(words.SHORT_FOR_PROBABILITY)):
        return -2 if column.is_named(words.TRUTH) and not column.is_named(words.any_of("test|val|valid")) else 3
    if column.is_named(words.TRUTH):
        return -6
    if column.is_named(words.METHOD):
        return 2.5
    if column.is_named(words.SCORE):
        return 2
    if column.is_named(words.COVARIATE, words.DESIGN, words.TIME, words.TIME_UNIT, words.OUTCOME):
        return -3
    return 0


class Evidence:
    def __init__(self, table: Table, missing: tuple[str, ...], wanted: Collection[str] = ()) -> None:
        names = likeliest_columns(table, wanted)
        sample = sample_of(table, names)
        self.table, self.is_partial = table, len(names) < len(table.columns)
        self.by_name = {name: Seen(name, sample, table, missing) for name in sorted(names)}
        self.columns = [column for column in self.by_name.values() if column.distinct]
        """In the order of their names, so that no tie is broken by their order in the file."""

    def find(self, name: str | None) -> Seen | None:
        return self.by_name.get(self.table.resolve(name)) if name and self.table.has(name) else None

    def in_file_order(self, columns: Collection[Seen]) -> list[Seen]:
        return sorted(columns, key=lambda column: self.table.columns.index(column.name))

    @cached_property
    def graded(self) -> list[Seen]:
        """Columns of numbers, the likeliest predictions first."""
        found = [column for column in self.columns if column.is_graded and not column.is_id]
        return sorted(found, key=lambda column: (-weight_as_prediction(column), not column.is_share))

    @cached_property
    def complements(self) -> list[tuple[Seen, Seen]]:
        varied = [column for column in self.graded[:_MOST_RELATED] if column.has_fractions]
        pairs = (pair for pair in combinations(varied, 2) if relations.add_up_to_one(list(pair)))
        return [(one, other) for one, other in pairs if relations.correlation(one.values, other.values) < -0.99]

    @cached_property
    def _limits(self) -> set[Seen]:
        columns = self.graded[:_MOST_RELATED]
        below = {pair for pair in permutations(columns, 2) if relations.is_below(*pair)}
        return {
            limit
            for low, middle in below
            for high in columns
            if (middle, high) in below and relations.are_about_as_far(low, middle, high)
            for limit in (low, high)
            if not (limit.is_named(words.TRUTH, words.OUTCOME) or _are_numbered_alike(low, middle, high))
        }

    @cached_property
    def _residuals(self) -> set[Seen]:
        """Differences of two other columns that centre on zero."""
        columns = [column for column in self.columns if column.is_numeric and column.distinct > 1 and not column.is_id]
        columns = sorted(columns, key=lambda column: column not in self.graded[:_MOST_RELATED])[: 2 * _MOST_RELATED]
        values = np.array([column.values[:200] for column in columns])
        found = set()
        for own, column in zip(values, columns, strict=True):
            spread = column.present.std()
            is_centred = column.is_graded and abs(column.present.mean()) < 0.7 * spread
            if not is_centred or weight_as_prediction(column) > 0 or column.is_named(words.TRUTH, words.OUTCOME):
                continue
            gaps = np.abs(values[:, None] - values[None, :] - own)
            is_difference = ~(gaps > 0.03 * spread).any(axis=2) & ((gaps >= 0).sum(axis=2) >= relations.FEWEST_ROWS)
            for first, second in np.argwhere(is_difference):
                # Among three that centre on zero, values cannot tell the residual from the prediction.
                if any(abs(each.present.mean()) > 0.7 * each.present.std() or each.is_coded or each.is_share
                       or weight_as_prediction(each) > 0 for each in (columns[first], columns[second])):  # fmt: skip
                    found.add(column)
        return found

    @cached_property
    def derived(self) -> set[Seen]:
        """Limits, residuals and confidences, which are neither outcomes nor models."""
        shares = [column for column in self.graded[:_MOST_RELATED] if column.is_share]
        confidences = {
            column
            for column in self.graded[:_MOST_RELATED]
            for probability in shares
            if column is not probability and relations.is_confidence_in(column, probability)
        }
        return self._limits | self._residuals | confidences

    @cached_property
    def likely_scores(self) -> list[Seen]:
        """Columns that are a model's output, if any is."""
        return [
            column
            for column in self.graded[:_MOST_RELATED]
            if column not in self.derived and weight_as_prediction(column) + column.is_share > 0
        ]

    @cached_property
    def label_with_confidence(self) -> Seen | None:
        """A call named only "label", known by the confidence beside it and by another column that it agrees with."""
        label = next((column for column in self.columns if column.words == "label" and column.is_two_valued), None)
        if label is None or not any(score.is_never_below_half for score in self.likely_scores):
            return None
        alike = [each for each in self.columns if each is not label and relations.share_classes(label, each)]
        if any(weight_as_prediction(each) > 0 for each in alike):
            return None
        return label if any(relations.agreement(label, each) > relations.CLEAR for each in alike) else None

    def is_a_models_own(self, column: Seen) -> bool:
        """Whether it follows from a prediction: a call, a risk group, or the prediction in another unit."""
        others = [score for score in self.likely_scores if score is not column]
        if column.is_coded:
            return column is self.label_with_confidence or any(relations.is_cut_of(column, score) for score in others)
        return any(relations.are_twins(column, score) for score in others)


def _are_numbered_alike(*columns: Seen) -> bool:
    """As the risks by one, three and five years are, which enclose each other too."""
    return all(map(named_horizon, columns))
