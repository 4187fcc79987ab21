"""Bootstrap replicates of many metrics and models, from one set of draws for each set of rows."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial

from metrics import Design, Floats, Given, Metric, Progress, bootstrap
from predcheck.samples import Focus, Study


@dataclass(frozen=True)
class Task:
    metric: Metric
    focus: Focus
    given: Given


def _overall(progress: Progress, done: int, parts: int, share: float) -> None:
    progress((done + share) / parts)


def _draw(study: Study, tasks: list[Task], resamples: int, seed: int, progress: Progress | None) -> Floats:
    samples = {task.focus.model: study.sample(task.focus) for task in tasks}

    def values(design: Design) -> list[float]:
        resampled = {model: sample.resampled(design) for model, sample in samples.items()}
        return [task.metric.value(resampled[task.focus.model], task.given) for task in tasks]

    return bootstrap.replicate(values, study.sample(tasks[0].focus).design, resamples, seed, progress)


def replicate(study: Study, tasks: dict[Hashable, Task], resamples: int, seed: int, progress: Progress | None) -> bool:
    """Puts each task's replicates in the study's memory under its key, group by group, so a stop loses little."""
    by_rows: dict[Focus, dict[Hashable, Task]] = defaultdict(dict)
    for key, task in tasks.items():
        if key not in study.memory:
            by_rows[replace(task.focus, model=0)][key] = task
    for done, batch in enumerate(by_rows.values()):
        share = progress and partial(_overall, progress, done, len(by_rows))
        study.memory.update(zip(batch, _draw(study, list(batch.values()), resamples, seed, share).T, strict=True))
    return True
