"""When slow work is done: in the background for a page, and on the spot for anything else."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

from metrics import Progress, Undefined
from predcheck.analysis.jobs import Jobs
from predcheck.analysis.memory import Memory, Result


def _attempt(function: Callable[..., Any], *arguments: Hashable, progress: Progress | None = None) -> Any:
    try:
        return function(*arguments, progress)
    except Undefined as reason:
        return Undefined(str(reason))


@dataclass(frozen=True)
class Scheduler:
    memory: Memory
    jobs: Jobs | None = None
    progress: Progress | None = None

    def run(self, label: str, function: Callable[..., Result], *arguments: Hashable) -> Result | None:
        """Calls `function(*arguments, progress)` once. Gives None while that runs in the background."""
        call, recall = (_attempt, function, *arguments), partial(self.memory.recall, _attempt, function, *arguments)
        if self.jobs and call not in self.memory:
            result = self.jobs.result((self.memory, call), label, lambda progress: recall(progress=progress))
        else:
            result = recall(progress=self.progress)
        if isinstance(result, Undefined):
            raise Undefined(str(result))
        return result
