"""How long each lesson takes to answer a moved control, at the slowest of its extreme settings."""

import timeit
from collections.abc import Mapping
from functools import partial
from itertools import product

from predcheck.figures.plotly_drawing import plotly_spec
from predcheck.lessons import LESSONS, Lesson
from predcheck.sections.blocks import Figure, flattened

TARGET = 0.1


def measure() -> list[tuple[str, float, str, float]]:
    """For each lesson: its name, our seconds, "target" and the target's seconds."""
    return [(f"Lesson: {lesson.title}", _slowest(lesson), "target", TARGET) for lesson in LESSONS.values()]


def _slowest(lesson: Lesson) -> float:
    names = [control.name for control in lesson.controls]
    settings = product(*((control.low, control.default, control.high) for control in lesson.controls))
    return max(
        min(timeit.repeat(partial(_compute, lesson, dict(zip(names, values, strict=True))), number=1, repeat=3))
        for values in settings
    )


def _compute(lesson: Lesson, values: Mapping[str, float]) -> None:
    for block in flattened(lesson.blocks(values)):
        if isinstance(block, Figure):
            plotly_spec(block.chart)


if __name__ == "__main__":
    for job, ours, peer, theirs in measure():
        print(f"{job}: {1000 * ours:.0f} ms, {peer} {1000 * theirs:.0f} ms")
