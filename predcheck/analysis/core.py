"""Data and settings together, with what has been computed from them."""

from copy import copy
from dataclasses import replace
from typing import Any

from metrics import Progress
from predcheck.analysis.jobs import Jobs
from predcheck.analysis.memory import Memory
from predcheck.analysis.scheduler import Scheduler
from predcheck.options import conversion
from predcheck.options.declaration import Stage
from predcheck.options.settings import Settings
from predcheck.samples import Study
from predcheck.samples.sources import Data


class Analysis:
    """With `jobs`, slow work goes to the background and is missing until done; without, it is waited for."""

    study: Study
    memory: Memory

    def __init__(
        self, data: Data, settings: Settings, jobs: Jobs | None = None, previous: "Analysis | None" = None
    ) -> None:
        conversion.check(settings)
        self.data, self.settings = data, settings
        loaded, for_samples = data.load(settings), settings.up_to(Stage.SAMPLE)
        if previous and (previous.study.loaded, previous.study.settings) == (loaded, for_samples):
            self.study, self.memory = previous.study, previous.memory
        else:
            self.study, self.memory = Study(loaded, for_samples), Memory()
        self.scheduler = Scheduler(self.memory, jobs)

    def changed(self, **changes: Any) -> "Analysis":
        twin = Analysis(self.data, replace(self.settings, **changes), previous=self)
        twin.scheduler = replace(self.scheduler, memory=twin.memory)
        return twin

    def waiting(self, progress: Progress | None = None) -> "Analysis":
        """The same analysis, but one that waits for its slow work."""
        twin = copy(self)
        twin.scheduler = Scheduler(self.memory, progress=progress)
        return twin
