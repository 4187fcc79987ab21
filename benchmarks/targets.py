"""A speed target with what was measured for it, and the stopwatch."""

import os
import time
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from operator import truediv

Job = Callable[[], object]
HEADER = ["Part", "Job", "Target", "Measured", "Worst case", "Met"]


@dataclass(frozen=True)
class Target:
    job: str
    unit: str
    limit: float
    figures: dict[str, float]
    """For each shape of data."""
    is_floor: bool = False

    def cells(self) -> list[str]:
        ascending = sorted(self.figures, key=self.figures.__getitem__)
        worst = ascending[0] if self.is_floor else ascending[-1]
        is_met = self.figures[worst] >= self.limit if self.is_floor else self.figures[worst] <= self.limit
        span = " to ".join(dict.fromkeys(f"{self.figures[shape]:.3g}" for shape in (ascending[0], ascending[-1])))
        limit = f"{'at least' if self.is_floor else 'at most'} {self.limit:g} {self.unit}"
        return [self.job, limit, span, worst, "yes" if is_met else "no"]


def times_as_fast(job: str, limit: float, figures: dict[str, float]) -> Target:
    return Target(job, "times as fast", limit, figures, is_floor=True)


@dataclass(frozen=True)
class Stopwatch:
    counts_cpu: bool = False
    """Processor time, of child processes too, varies less than elapsed time on a busy machine."""

    def now(self) -> float:
        if self.counts_cpu:
            return time.process_time() + os.times().children_user + os.times().children_system
        return time.perf_counter()

    def best(self, job: Job, repeats: int = 3) -> float:
        return min(timeit.repeat(job, timer=self.now, number=1, repeat=repeats))

    def in_turns(self, first: Job, second: Job, repeats: int) -> tuple[float, float]:
        """The best time of each. They take turns, so that a slow spell falls on both."""
        firsts, seconds = zip(*((self.best(first, 1), self.best(second, 1)) for _ in range(repeats)), strict=True)
        return min(firsts), min(seconds)

    def ratio(self, first: Job, second: Job, repeats: int = 3) -> float:
        return truediv(*self.in_turns(first, second, repeats))
