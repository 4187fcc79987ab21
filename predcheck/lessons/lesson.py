"""What a lesson declares, and the small builders that lessons share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from metrics import CATALOGUE, Given, Sample
from predcheck.figures.chart import Look, model_look
from predcheck.sections.blocks import Beside, Block, Card, Cards, Figure, Term, Text
from predcheck.sections.view import term
from predcheck.text import wording

# Low enough for the question, both pictures and the numbers to share a projector's 768 pixels.
_FIGURE_HEIGHT = 310
RIGHT, WRONG = Look(model_look(2).colour), Look(model_look(5).colour, marker="square")


@dataclass(frozen=True)
class Control:
    """A slider. Its values are whole numbers if its step is."""

    name: str
    label: str
    help: str
    low: float
    high: float
    step: float
    default: float
    unit: str = ""

    def read(self, text: Any) -> float:
        """The nearest step to a value from a link, or the default where that is no number within range."""
        try:
            value = float(text)
        except (TypeError, ValueError):
            return self.default
        if not self.low <= value <= self.high:
            return self.default
        return round(self.low + round((value - self.low) / self.step) * self.step, 6)


SEED = Control("seed", "Sample", "The same number gives the same sample.", 1, 999_999, 1, 1)


@dataclass(frozen=True)
class Lesson:
    key: str
    title: str
    question: str
    controls: tuple[Control, ...]
    simulate: Callable[..., list[Block]]
    """Takes a random generator, and each control's value by its name."""
    formula: tuple[str, ...]

    def values(self, given: Mapping[str, Any]) -> dict[str, float]:
        return {control.name: control.read(given.get(control.name)) for control in self.controls}

    def blocks(self, given: Mapping[str, Any], seed: Any = None) -> list[Block]:
        return self.simulate(np.random.default_rng(int(SEED.read(seed))), **self.values(given))


def answer(takeaway: str, figures: Sequence[Figure], cards: Sequence[Card]) -> list[Block]:
    low = [replace(figure, chart=replace(figure.chart, height=_FIGURE_HEIGHT)) for figure in figures]
    return [Text(takeaway, "lead"), Beside(low), Cards(cards)]


def plain_card(label: str, tip: str, value: str, remark: str = "") -> Card:
    return Card(Term(label, tip), value, remark, "")


def value_of(key: str, sample: Sample, **given: Any) -> float:
    """NaN where it is undefined."""
    return CATALOGUE[sample.kind, key].value(sample, Given(**given))


def metric_card(key: str, sample: Sample, remark: str = "", label: str = "", share: bool = False, **given: Any) -> Card:
    """Where the metric is undefined, the reason takes the remark's place."""
    metric = CATALOGUE[sample.kind, key]
    estimate = metric.estimate(sample, Given(**given))
    shown = wording.percent(estimate.value) if share else wording.number(estimate.value)
    remark = estimate.note or "" if estimate.value is None else remark
    return plain_card(label or metric.label, term(metric).tip, shown, remark)
