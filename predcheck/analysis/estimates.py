"""From requests for metrics to estimates."""

from collections.abc import Sequence
from dataclasses import dataclass

from metrics import Estimate, Given, Metric, Progress, Sample
from predcheck.analysis import repeats
from predcheck.analysis.core import Analysis
from predcheck.analysis.memory import Memory
from predcheck.samples import Focus

_QUICK_ROWS = 400_000


@dataclass(frozen=True)
class Request:
    """One metric over all repeats, or with a `reference` the difference from that."""

    metric: Metric
    focus: Focus
    given: Given
    """Only what the metric takes, so that no other change has it computed again."""
    reference: "Request | None" = None


@dataclass(frozen=True)
class _Task:
    """A request for one repeat, with the model's sample and any reference's."""

    metric: Metric
    samples: tuple[Sample, ...]
    givens: tuple[Given, ...]
    level: float


def _tasks(analysis: Analysis, request: Request) -> list[_Task]:
    sides = [request, request.reference] if request.reference else [request]
    samples = zip(*(analysis.study.samples(side.focus) for side in sides), strict=True)
    return [_Task(request.metric, each, tuple(s.given for s in sides), analysis.settings.level) for each in samples]


def _estimate(task: _Task) -> Estimate:
    if len(task.samples) == 1:
        return task.metric.estimate(task.samples[0], task.givens[0], task.level)
    return task.metric.compare(task.samples[0], task.samples[1], (task.givens[0], task.givens[1]), task.level)


def estimates(analysis: Analysis, requests: Sequence[Request]) -> list[Estimate]:
    recall = analysis.memory.recall
    return [repeats.combined([recall(_estimate, task) for task in _tasks(analysis, each)]) for each in requests]


def _work_through(memory: Memory, tasks: tuple[_Task, ...], progress: Progress | None) -> bool:
    for done, task in enumerate(tasks):
        if progress:
            progress(done / len(tasks))
        memory.recall(_estimate, task)
    return True


def are_ready(analysis: Analysis, requests: Sequence[Request]) -> bool:
    """Whether these can be had without a wait. On large data, starts them in the background if they cannot."""
    study, memory = analysis.study, analysis.memory
    if not analysis.scheduler.jobs or len(study.used) * len(study.models) < _QUICK_ROWS:
        return True
    tasks = tuple(task for request in requests for task in _tasks(analysis, request))
    if all((_estimate, task) in memory for task in tasks):
        return True
    return bool(analysis.scheduler.run("Computing the other results", _work_through, memory, tasks))
