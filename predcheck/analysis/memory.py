"""Results, remembered by the function that made them and its arguments."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Result = TypeVar("Result")
Call = tuple[Hashable, ...]
"""A function, then its arguments."""

_MOST_RESULTS = 200_000


class Memory:
    def __init__(self) -> None:
        self._results: dict[Call, Any] = {}

    def __contains__(self, call: Call) -> bool:
        return call in self._results

    def recall(self, function: Callable[..., Result], *arguments: Hashable, **helpers: Any) -> Result:
        """Calls the function once. `helpers`, such as a report of progress, must not alter its result."""
        call = (function, *arguments)
        if (result := self._results.get(call)) is None:
            if "<" in function.__qualname__:
                raise TypeError("A local function could read more than its arguments, and so go stale.")
            if len(self._results) > _MOST_RESULTS:
                self._results = {}
            result = self._results[call] = function(*arguments, **helpers)
        return result
