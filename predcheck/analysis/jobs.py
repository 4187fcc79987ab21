"""Slow work, done in the background so that a page can draw without it and fill in later."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from threading import Semaphore
from typing import Any

from metrics import Progress

# Of all users' jobs two run at a time, which leaves room for drawing pages. They take turns, so that a long one
# holds up no other.
_THREADS = ThreadPoolExecutor(max_workers=64, thread_name_prefix="predcheck")
_RUNNING = Semaphore(2)
_TURN_SECONDS = 0.25


class Cancelled(Exception):
    """Raised inside a job, at its next report of progress."""


class Job:
    def __init__(self, label: str, work: Callable[[Progress], Any]) -> None:
        self.label, self.progress, self.is_cancelled = label, 0.0, False
        self._turn_began = 0.0
        self.future = _THREADS.submit(self._run, work)

    def _run(self, work: Callable[[Progress], Any]) -> Any:
        with _RUNNING:
            self._turn_began = time.monotonic()
            self._report(0.0)
            return work(self._report)

    def _report(self, share: float) -> None:
        self.progress = share
        if time.monotonic() - self._turn_began > _TURN_SECONDS:
            _RUNNING.release()
            time.sleep(0.002)
            _RUNNING.acquire()
            self._turn_began = time.monotonic()
        if self.is_cancelled:
            raise Cancelled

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
