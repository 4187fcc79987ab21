"""What is declared of an option. Its flag, its control, its refusals and what it invalidates all follow from this."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from predcheck.text.messages import Message, Share, flag_of

KINDS = BINARY, CONTINUOUS, SURVIVAL, CATEGORICAL = ("binary", "continuous", "survival", "categorical")
AUTOMATIC = "none"
"""Written for a model or a trait that has no value of an option."""


class Stage(IntEnum):
    """The first step of the work that reads an option. A change leaves the earlier steps as they are."""

    READING = 1
    SAMPLE = 2
    METRIC = 3
    DISPLAY = 4


_TESTS = {"above": operator.gt, "at_least": operator.ge, "below": operator.lt, "at_most": operator.le}


@dataclass(frozen=True, eq=False)
class Option:
    name: str
    default: Any
    heading: str
    stage: Stage
    label: str
    """What the dashboard calls it."""
    help: str
    type: type = str
    choices: tuple[str, ...] | None = None
    is_column: bool = False
    takes_labels: bool = False
    """Whether a label can stand in for its number."""
    limits: Mapping[str, float] = field(default_factory=dict)
    """Any of `above`, `at_least`, `below` and `at_most`."""
    in_percent: bool = False
    """Whether the dashboard takes this share as a percentage."""
    per_model: bool = False
    per_trait: bool = False
    """Whether it describes the trait, and so can have another value for each."""
    kinds: tuple[str, ...] = KINDS
    needs: Mapping[str, str] = field(default_factory=dict)
    """For a kind of outcome, the option or the fact about the data without which this one does nothing."""
    sections: tuple[str, ...] | None = None
    """Those that it reaches. By default, all."""
    skips: tuple[str | tuple[str, str], ...] = ()
    """Exceptions: a section, or a kind of outcome and a section."""
    on_pages: bool = False
    """Whether each section that it reaches has a control for it."""

    @property
    def flag(self) -> str:
        return flag_of(self.name)

    @property
    def repeats(self) -> bool:
        return isinstance(self.default, tuple)

    @property
    def usage(self) -> str:
        """For `--help` and the manual."""
        sentences = [self.help]
        if self.in_percent:
            sentences.append("A share, from 0 to 1.")
        if self.default not in (None, (), False):
            sentences.append(f"Default: {self.default}.")
        if self.per_model:
            sentences.append(f"One for all predictions, or one for each ('{AUTOMATIC}' skips one).")
        elif self.repeats:
            sentences.append("Can be repeated.")
        if self.per_trait:
            sentences.append("For one trait, name it." if self.type is bool else "For one trait: TRAIT=VALUE.")
        return " ".join(sentences)

    def reaches(self, kind: str, section: str) -> bool:
        is_listed = self.sections is None or section in self.sections
        return kind in self.kinds and is_listed and not {section, (kind, section)}.intersection(self.skips)

    def fault_in(self, value: Any) -> Message | None:
        """What the value must be, if it is outside the limits."""
        if value is None or all(_TESTS[test](value, limit) for test, limit in self.limits.items()):
            return None
        message = Message(" must be")
        for number, (test, limit) in enumerate(self.limits.items()):
            message += Message(" and " if number else " ", test.replace("_", " "), " ", self._shown(limit))
        if self.in_percent:
            message += Message(", such as ", Share(self.default or 0.05))
        return message + Message(", not ", self._shown(value), ".")

    def _shown(self, value: float) -> Share | str:
        return Share(value) if self.in_percent else f"{value:,.15g}"


def declarer(heading: str, stage: Stage, **shared: Any) -> Callable[..., Any]:
    """Makes the fields of `Settings` that stand under one heading of `--help`."""

    def declare(default: Any, label: str, help: str, type: type = str, **more: Any) -> Any:
        declared = {"heading": heading, "stage": stage, "label": label, "help": help, "type": type}
        return field(default=default, metadata=declared | shared | more)

    return declare
