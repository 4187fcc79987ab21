"""The two ways in which a computation stops."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Question:
    """What a refusal needs to be told, so that a form can ask for it: a setting, and the value in doubt."""

    setting: str
    value: str = ""


class InputError(ValueError):
    """Input that is refused. The message names the cause, the place and the remedy."""

    def __init__(self, message: str, question: Question | None = None) -> None:
        super().__init__(message)
        self.question = question


class Undefined(Exception):
    """A statistic has no finite value on these data. Callers receive this as an estimate that carries the reason."""
