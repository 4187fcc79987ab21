"""One rising share for a job made of several, each of which counts from 0 to 1."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from metrics import Progress

Step = TypeVar("Step")


class Stages:
    def __init__(self, listener: Progress | None) -> None:
        self._listener = listener
        self._done = self._start = self._end = 0.0

    def begin(self, until: float) -> None:
        """Start the stage that ends at this share of the whole."""
        self._start, self._end = self._end, until
        self.within(0)

    def within(self, share: float) -> None:
        """Say how much of the current stage is done."""
        self._done = max(self._done, self._start + share * (self._end - self._start))
        if self._listener:
            self._listener(self._done)

    def each(self, steps: Sequence[Step], until: float) -> Iterator[Step]:
        """Make each step a stage."""
        start = self._end
        for number, step in enumerate(steps, 1):
            self.begin(start + (until - start) * number / len(steps))
            yield step

    def finish(self) -> None:
        self._start = self._end = 1.0
        self.within(1)
