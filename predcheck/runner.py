"""Slow work, done in the background so that a page can draw without it and fill in later."""

from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from metrics.intervals.bootstrap import Progress

# Shared by everyone on the server, so that a class cannot start more work than leaves room for drawing pages.
_WORKERS = ThreadPoolExecutor(max_workers=2, thread_name_prefix="predcheck")


class Cancelled(Exception):
    """Raised inside a job, at its next report of progress."""


class Job:
    def __init__(self, label: str, work: Callable[[Progress], Any]) -> None:
        self.label, self.progress, self.is_cancelled = label, 0.0, False
        self.future = _WORKERS.submit(work, self._report)

    def _report(self, share: float) -> None:
        if self.is_cancelled:
            raise Cancelled
        self.progress = share

    def cancel(self) -> None:
        self.is_cancelled = True
        self.future.cancel()


class Jobs:
    """One user's slow work. Only what the page in view asks for keeps running."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job] = {}
        self._asked: set[Hashable] = set()

    def result(self, key: Hashable, label: str, work: Callable[[Progress], Any]) -> Any:
        """The finished result, or None while it is being computed or after the user stopped it."""
        self._asked.add(key)
        job = self._jobs.get(key) or self._jobs.setdefault(key, Job(label, work))
        if job.is_cancelled or not job.future.done():
            return None
        del self._jobs[key]
        return job.future.result()

    def drop_unasked(self) -> None:
        """Call after drawing a page: stops the work that it did not ask for."""
        for key in self._jobs.keys() - self._asked:
            self._jobs.pop(key).cancel()
        self._asked = set()

    @property
    def has_open_requests(self) -> bool:
        """Whether the page being drawn lacks a result that it asked for."""
        return not self._asked.isdisjoint(self._jobs)

    @property
    def waiting(self) -> list[Job]:
        """Jobs whose results the page does not show yet."""
        return list(self._jobs.values())

    def cancel(self) -> None:
        for job in self.waiting:
            job.cancel()

    def restart(self) -> None:
        self.cancel()
        self._jobs = {}
