"""Estimates with their intervals, one to a row."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metrics import Estimate
from predcheck.figures.calibration import estimate_points
from predcheck.figures.chart import Axis, Chart, Layer, Look, Rule

_MOST_LABELS = 60


def forest_chart(title: str, rows: Sequence[tuple[str, Estimate, Look]], reference: Rule | None) -> Chart:
    layers: list[Layer] = [reference] if reference else []
    for look in dict.fromkeys(look for *_, look in rows):
        own = [(place, label, estimate) for place, (label, estimate, each) in enumerate(rows) if each == look]
        places, labels, estimates = zip(*own, strict=True)
        upright = estimate_points(title, -np.array(places), estimates, look, labels=labels, in_legend=False)
        layers.append(replace(upright, x=upright.y, y=upright.x, sideways=True))
    ticks = tuple((-place, label) for place, (label, *_) in enumerate(rows)) if len(rows) <= _MOST_LABELS else ()
    height = 110 + 28 * len(rows) if ticks else 700
    return Chart(Axis(title), Axis("", (0.4 - len(rows), 0.6), ticks=ticks), layers, height=height)
