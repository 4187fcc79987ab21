"""A doubt about how to read a table, with the answers that settle it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from predcheck.options.conversion import with_options
from predcheck.options.settings import Settings
from predcheck.proposal.columns import Seen
from predcheck.text.wording import quote

MOST_ANSWERS = 6


@dataclass(frozen=True)
class Answer:
    label: str
    options: Mapping[str, Any]
    """As for `predcheck.evaluate`. None says that the option is not to be used."""
    values: str = ""
    """What the column holds."""

    @property
    def described(self) -> str:
        return f"{self.label}, with {self.values}" if self.values else self.label


@dataclass(frozen=True)
class Question:
    text: str
    answers: tuple[Answer, ...]
    about: str
    """The option that settles it, for one who finds no answer here."""


def column_answer(column: Seen, **options: Any) -> Answer:
    return Answer(quote(column.name), options, column.shown)


@dataclass
class Sketch:
    """A reading as it is worked out. What was given is never changed."""

    settings: Settings
    settled: Collection[str]
    """Options that stand even where they have no value."""
    questions: list[Question] = field(default_factory=list)
    offers: list[Answer] = field(default_factory=list)

    def is_open(self, name: str) -> bool:
        return name not in self.settled and not getattr(self.settings, name)

    def fill(self, **options: Any) -> None:
        filled = with_options(Settings(), {name: value for name, value in options.items() if self.is_open(name)})
        self.settings = replace(self.settings, **{option.name: value for option, value in filled.changed()})

    def ask(self, about: str, text: str, answers: list[Answer]) -> None:
        self.questions.append(Question(text, tuple(answers), about))
