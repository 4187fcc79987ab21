"""The two ways in which a computation stops."""


class InputError(ValueError):
    """Input that is refused. The message names the cause, the place and the remedy."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


class Undefined(Exception):
    """A statistic has no finite value on these data. Callers receive this as an estimate that carries the reason."""
