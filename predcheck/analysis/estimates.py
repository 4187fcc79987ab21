"""From requests for metrics to estimates."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from metrics import Design, Estimate, Floats, Given, Metric, Progress, Sample, bootstrap
from predcheck.analysis import repeats
from predcheck.analysis.core import Analysis
from predcheck.analysis.memory import Memory
from predcheck.samples import Focus

BEING_COMPUTED = "The interval is being computed."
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


def _without_bootstrap(task: _Task) -> Estimate:
    if len(task.samples) == 1:
        return task.metric.estimate(task.samples[0], task.givens[0], task.level)
    return task.metric.compare(task.samples[0], task.samples[1], (task.givens[0], task.givens[1]), task.level)


def _replicates(
    sample: Sample, formulas: tuple[tuple[Metric, Given], ...], resamples: int, seed: int, progress: Progress | None
) -> dict[tuple[Metric, Given], Floats]:
    def values(design: Design) -> list[float]:
        resample = sample.resampled(design)
        return [metric.value(resample, given) for metric, given in formulas]

    return dict(zip(formulas, bootstrap.replicate(values, sample.design, resamples, seed, progress).T, strict=True))


def _with_bootstrap(analysis: Analysis, found: dict[_Task, Estimate]) -> dict[_Task, Estimate]:
    """The same seed gives every model the same draws, which pairs them."""
    wanted: dict[Sample, dict[tuple[Metric, Given], None]] = defaultdict(dict)
    for task in found:
        for sample, given in zip(task.samples, task.givens, strict=True):
            wanted[sample][task.metric, given] = None
    drawing = analysis.settings.resamples, analysis.settings.seed
    drawn = {s: analysis.scheduler.run("Resampling", _replicates, s, tuple(wanted[s]), *drawing) for s in wanted}

    def finished(task: _Task, estimate: Estimate) -> Estimate:
        sides = zip(map(drawn.get, task.samples), task.givens, strict=True)
        draws = [each[task.metric, given] for each, given in sides if each]
        if len(draws) < len(task.samples):
            return replace(estimate, note=BEING_COMPUTED)
        paired = len(draws) == 2
        replicates = draws[0] - draws[1] if paired else draws[0]
        return bootstrap.percentile_interval(estimate, replicates, task.samples[0].design, task.level, paired)

    return {task: finished(task, estimate) for task, estimate in found.items()}


def estimates(analysis: Analysis, requests: Sequence[Request]) -> list[Estimate]:
    tasks = [_tasks(analysis, request) for request in requests]
    found = {task: analysis.memory.recall(_without_bootstrap, task) for own in tasks for task in own}
    if analysis.settings.resamples:
        found |= _with_bootstrap(analysis, {task: each for task, each in found.items() if each.awaits_bootstrap})
    return [repeats.combined([found[task] for task in own]) for own in tasks]


def _work_through(memory: Memory, tasks: tuple[_Task, ...], progress: Progress | None) -> bool:
    for done, task in enumerate(tasks):
        if progress:
            progress(done / len(tasks))
        memory.recall(_without_bootstrap, task)
    return True


def are_ready(analysis: Analysis, requests: Sequence[Request]) -> bool:
    """Whether these can be had without a wait. On large data, starts them in the background if they cannot."""
    study, memory = analysis.study, analysis.memory
    if not analysis.scheduler.jobs or len(study.used) * len(study.models) < _QUICK_ROWS:
        return True
    tasks = tuple(task for request in requests for task in _tasks(analysis, request))
    if all((_without_bootstrap, task) in memory for task in tasks):
        return True
    return bool(analysis.scheduler.run("Computing the other results", _work_through, memory, tasks))
