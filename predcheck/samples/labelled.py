"""Predictions in words or codes: a test's result, or a rating."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from metrics import InputError, Mask, Prediction
from predcheck.options.label_lists import split_labels
from predcheck.samples.vocabulary import likely_order, says_negative, says_positive, says_undecided
from predcheck.tables import Labels, Table
from predcheck.text.messages import Message, naming
from predcheck.text.wording import quote, quoted


@dataclass(frozen=True)
class LabelledColumn:
    table: Table
    column: str
    labels: Labels
    """Without the missing and the indeterminate."""
    takes_indeterminate: bool

    @property
    def names(self) -> tuple[str, ...]:
        return self.labels.names

    def _prediction(self, values: Sequence[float], scale: str, labels: Sequence[str]) -> Prediction:
        return Prediction(np.append(np.array(values, float), np.nan)[self.labels.codes], scale, tuple(labels))

    def _rows_of(self, name: str) -> Mask:
        return self.labels.codes == self.names.index(name)

    def _has(self, name: str) -> str:
        return f"Column '{self.column}' has {quote(name)} in {self.table.name_rows(self._rows_of(name), self.column)}"

    def _if_no_result(self, name: str) -> Message:
        if not self.takes_indeterminate:
            return naming("Give {missing} to leave such rows out.", missing=name)
        return naming(
            "Give {indeterminate} if the test gave no clear result, or {missing} if it was not done.",
            indeterminate=name,
            missing=name,
        )

    def named(self, wanted: Sequence[str]) -> list[str]:
        """The labels, as the column spells them, of those wanted that it holds."""
        return [self.names[code] for code in map(self.labels.find, wanted) if code is not None]

    def stated_positive(self, text: str | None) -> list[str]:
        return (self.named([text]) or self.named(split_labels(text))) if text else []

    def result(self, positive: Sequence[str], event: str | None, is_stated: bool = False) -> Prediction | None:
        """None unless the labels are a positive and a negative one, in any of their usual spellings."""
        positive = positive or [name for name in self.names if event and name.casefold() == event.casefold()]
        if not is_stated and all(map(says_positive, positive)):
            positive = [name for name in self.names if says_positive(name)]
        negative = [name for name in self.names if name not in positive]
        is_lone_other = len(negative) == 1 and (is_stated or len(self.names) == 2) and not says_undecided(negative[0])
        # In a column of 1 and 2, either could be the positive result.
        is_lone_other = is_lone_other and (is_stated or sorted(self.names) != ["1", "2"])
        if not ((positive and is_lone_other) or all(map(says_negative, negative))):
            return None
        labels = [
            " or ".join(negative) or "negative",
            " or ".join(positive) or ("1" if negative == ["0"] else "positive"),
        ]
        return self._prediction([name in positive for name in self.names], "result", labels)

    def outside(self, levels: Sequence[str]) -> list[str]:
        listed = self.named(levels)
        return [name for name in self.names if name not in listed]

    def rating(self, levels: Sequence[str], scale: str) -> Prediction:
        if stray := self.outside(levels):
            raise InputError(
                f"{self._has(stray[0])}, which is not among the levels {quoted(levels, 12)}. "
                + naming("Add it to {levels}, or correct it. ")
                + self._if_no_result(stray[0])
            )
        # A level that the column holds is shown as the column spells it.
        shown = [next(iter(self.named([level])), level) for level in levels]
        if len({name.casefold() for name in shown}) < max(len(shown), 2):
            raise InputError(naming("{levels} must list two or more labels, each once, joined by commas."))
        if len(shown) == 2:
            shown = shown[::-1] if scale == "reversed" else shown
            return self._prediction([shown.index(name) for name in self.names], "result", shown)
        return self._prediction([shown.index(name) + 1 for name in self.names], scale, shown)

    @property
    def has_value_labels(self) -> bool:
        """For every value, and not only for the ends of a scale or for a missing code."""
        labels = self.table.column(self.column).value_labels.values()
        return len(set(self.named(list(labels)))) == len(self.names) > 0

    def own_order(self) -> list[str] | None:
        """That of an ordered factor or of value labels, unless they are a result with something else at an end."""
        if len(self.names) < 2 or not (self.has_value_labels or self.table.column(self.column).is_ordered):
            return None
        first, last = self.names[0], self.names[-1]
        is_past_positive = any(map(says_positive, self.names[:-1])) and any(map(says_negative, self.names))
        if says_undecided(first) or says_undecided(last) or (is_past_positive and not last[:1].isdigit()):
            return None
        if not self.table.column(self.column).is_ordered and len(self.names) == 2:
            return None
        return list(self.names)

    def question(self, positive: Sequence[str], event: str | None) -> InputError:
        """What must be said before the column can be read."""
        held = f"Column '{self.column}' holds {quoted(self.names, 12)}"
        sure = [name for name in self.names if name in positive or name == event or says_positive(name)]
        others = [name for name in self.names if name not in sure and not says_negative(name)]
        undecided = [name for name in others if says_undecided(name)]
        if len(self.names) <= 2 and not undecided:
            return InputError(f"{held}. " + naming("Say which is the positive result with {positive}."))
        words = [name for name in others if not re.search(r"\d", name)]
        is_among_numbers = len(words) == 1 and all(re.search(r"\d", name) for name in self.names if name not in words)
        strays = undecided or (words if is_among_numbers else [])
        is_result_and_more = sure and len(others) <= 2 and len(sure) + len(others) < len(self.names)
        if is_result_and_more or (positive and len(others) <= 2):
            strays = strays or others
        order = likely_order(self.names)
        if strays and not (order and len(self.names) > 3):
            rarest = min(strays, key=lambda name: self._rows_of(name).sum())
            return InputError(
                f"{self._has(rarest)}, besides {quoted(name for name in self.names if name != rarest)}. "
                + self._if_no_result(rarest)
                + naming(" If the labels are a rating, list them from least to most with {levels}.")
            )
        asked = f"{held}, and their order is unknown. " + naming("List them from least to most with {levels}.")
        if order:
            asked += f" Their usual order is {quoted(order, len(order))}."
        if order and self.takes_indeterminate and re.search(r"(?<!\d)0$", order[0]):
            asked += naming(" If 0 means incomplete, as in BI-RADS, give {indeterminate}.", indeterminate=order[0])
        return InputError(asked)
