"""A chart as an image for print, with no browser.

Marks and lettering go straight on the figure, measured in points. Matplotlib's axes and layout engines would take
several times as long, and would not wrap the long names that users give their columns.
"""

import io
import logging
import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from metrics import Floats
from predcheck.figures.chart import GREY, Axis, Bars, Chart, Density, Layer, Line, Look, Points, Rule, padded
from predcheck.figures.lettering import FONT, Lettering
from predcheck.figures.sheet import GRID_INK, GUIDE_INK, INK, Sheet

IMAGE_FORMATS = ("svg", "pdf", "png")
COLUMN_WIDTHS = {"Single column": 85.0, "Double column": 170.0}
"""In millimetres."""

Ticks = Sequence[tuple[float, str]]

_DPI = 300
_POINTS_PER_MM = 72 / 25.4
_POINTS_PER_PIXEL = 0.55
_THIN = 1.5
_MARGIN, _TICK, _SWATCH, _STRIP = 3.0, 2.5, 18.0, 30.0
_DASHES = {"solid": "-", "dash": (0, (4, 2)), "dashdot": (0, (5, 1.5, 1, 1.5)), "dot": (0, (1, 1.6))}
_MARKERS = {"circle": "o", "square": "s", "diamond": "D", "triangle-up": "^"}
_STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "predcheck",
    "pdf.fonttype": 42,
    "font.sans-serif": [FONT, "Arial"],
    "savefig.bbox": None,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
}
_SAVING: dict[str, dict[str, Any]] = {
    "svg": {"metadata": dict.fromkeys(("Creator", "Date", "Format", "Type"))},
    "pdf": {"metadata": dict.fromkeys(("Creator", "Producer", "CreationDate"))},
    "png": {"metadata": {"Software": None}, "pil_kwargs": {"compress_level": 3}},
}
# Matplotlib's settings and font objects are shared by all threads.
_DRAWING = threading.Lock()

# These list the letters that they embed.
for _name in ("fontTools.subset", "matplotlib.backends.backend_pdf"):
    logging.getLogger(_name).setLevel(logging.ERROR)


@dataclass(frozen=True)
class _Scale:
    """From values to points along one side of a panel."""

    limits: tuple[float, float]
    start: float
    length: float

    @property
    def ends(self) -> Floats:
        return np.array([self.start, self.start + self.length])

    def __call__(self, values: Any) -> Floats:
        share = (np.asarray(values, dtype=float) - self.limits[0]) / (self.limits[1] - self.limits[0])
        return np.where(np.isfinite(share), self.start + self.length * share.clip(-1e3, 1e3), np.nan)


def _reach(layer: Layer, side: str) -> list[Any]:
    match layer:
        case Rule():
            return [[getattr(layer, side)]]
        case Bars():
            return [layer.edges] if side == "x" else [layer.heights, [0]]
        case Density():
            return [getattr(layer, f"{side}_edges")]
    has_bounds = (side == "x") == (isinstance(layer, Points) and layer.sideways) and layer.low is not None
    return [getattr(layer, side), *((layer.low, layer.high) if has_bounds else ())]


def _limits(axis: Axis, layers: Sequence[Layer], side: str) -> tuple[float, float]:
    if axis.limits and axis.limits[0] < axis.limits[1]:
        return axis.limits
    values = np.concatenate([[], *(np.asarray(each, dtype=float) for layer in layers for each in _reach(layer, side))])
    values = values[np.isfinite(values)]
    low, high = padded(values.min(), values.max()) if len(values) else (0.0, 1.0)
    return (low, high) if low < high else (low - abs(low) / 10, high + abs(high) / 10)


def _ticks(axis: Axis, limits: tuple[float, float], most: int) -> Ticks:
    from matplotlib.ticker import MaxNLocator

    if axis.ticks is not None:
        return axis.ticks
    places = np.asarray(MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(*limits))
    shown, unit = (100 * places, "%") if axis.percent else (places, "")
    decimals = max(0, -int(np.floor(np.log10(shown[1] - shown[0]) + 1e-6)))
    form = "z.4g" if decimals > 6 or abs(shown).max() >= 1e9 else f"z,.{decimals}f"
    labels = [format(value, form).replace("-", "−") + unit for value in shown]
    return [(at, label) for at, label in zip(places, labels, strict=True) if limits[0] <= at <= limits[1]]


class _Panel:
    def __init__(self, sheet: Sheet, x: _Scale, y: _Scale, marks: dict[Layer, str]) -> None:
        from matplotlib.transforms import Bbox, TransformedBbox

        self.sheet, self.x, self.y, self.marks = sheet, x, y, marks
        self.clip = TransformedBbox(Bbox.from_bounds(x.start, y.start, x.length, y.length), sheet.points)

    def draw(self, layer: Layer) -> None:
        match layer:
            case Line():
                self._line(layer)
            case Points():
                self._points(layer)
            case Bars():
                self._bars(layer)
            case Density():
                self._density(layer)
            case Rule():
                x = self.x.ends if layer.x is None else self.x([layer.x] * 2)
                y = self.y.ends if layer.y is None else self.y([layer.y] * 2)
                self.sheet.stroke(x, y, GUIDE_INK, 0.8, self.clip, linestyle=_DASHES["dot"])

    def _line(self, line: Line) -> None:
        x, colour = self.x(line.x), line.look.colour
        if line.low is not None and line.high is not None:
            low, high = self.y(line.low), self.y(line.high)
            if (known := np.isfinite(x + low + high)).any():
                outline = np.append(x[known], x[known][::-1]), np.append(low[known], high[known][::-1])
                self.sheet.fill(*outline, self.clip, facecolor=colour, alpha=0.18, linewidth=0)
        style: dict[str, Any] = {"linestyle": _DASHES[line.look.dash]}
        if line.steps:
            style["drawstyle"] = "steps-post"
        if mark := self.marks.get(line):
            spacing = (1, 3) if len(x) <= 3 else (len(x) // 12, len(x) // 6 + 1)
            style |= {"marker": mark, "markersize": 3, "markevery": spacing}
        self.sheet.stroke(x, self.y(line.y), colour, line.width * _POINTS_PER_PIXEL, self.clip, **style)

    def _points(self, points: Points) -> None:
        x, y, colour = self.x(points.x), self.y(points.y), points.look.colour
        if points.low is not None:
            low, high = map(self.x if points.sideways else self.y, (points.low, points.high))
            self.sheet.segments((low, y, high, y) if points.sideways else (x, low, x, high), colour, 0.8, self.clip)
        marker = {"marker": _MARKERS[points.look.marker], "markersize": points.size / 2, "markeredgewidth": 0}
        self.sheet.stroke(x, y, colour, 0, self.clip, linestyle="none", alpha=points.opacity, **marker)

    def _bars(self, bars: Bars) -> None:
        # Grey bars are drawn pale, since in print a mid grey and a colour look alike.
        face = "#e4e4e4" if bars.look.colour == GREY else bars.look.colour
        x, y = self.x(np.repeat(bars.edges, 2)), self.y(np.concatenate(([0], np.repeat(bars.heights, 2), [0])))
        self.sheet.fill(x, y, self.clip, facecolor=face, edgecolor=bars.look.colour, linewidth=0.5)

    def _density(self, density: Density) -> None:
        from matplotlib.collections import PolyCollection
        from matplotlib.colors import to_rgb

        rows, columns = np.nonzero(density.counts)
        x = self.x(density.x_edges)[np.add.outer(columns, [0, 1, 1, 0])]
        y = self.y(density.y_edges)[np.add.outer(rows, [0, 0, 1, 1])]
        shade = np.log(density.counts[rows, columns])
        depth = 0.25 + 0.75 * (shade - shade.min()) / (np.ptp(shade) or 1) if len(shade) else shade
        colours = 1 - depth[:, None] * (1 - np.array(to_rgb(density.look.colour)))
        cells = PolyCollection(list(np.stack([x, y], -1)), facecolors=colours, edgecolors="face", linewidths=0.2)
        self.sheet.add(cells, self.clip)


def _marks(layers: Sequence[Layer]) -> dict[Layer, str]:
    """A marker for each line that only its colour would tell from an earlier one."""
    seen: Counter[tuple[str, bool]] = Counter()
    marks: dict[Layer, str] = {}
    for line in layers:
        if isinstance(line, Line):
            pattern = line.look.dash, line.width > _THIN
            if repeats := seen[pattern]:
                marks[line] = "os^D"[(repeats - 1) % 4]
            seen[pattern] += 1
    return marks


def _specimen(layer: Layer) -> Layer:
    """The layer as its legend shows it, in a unit square."""
    match layer:
        case Line():
            return replace(layer, x=[0, 0.5, 1], y=[0.5] * 3, low=None, high=None)
        case Points():
            return replace(layer, x=[0.5], y=[0.5], low=None, high=None)
        case Bars():
            return replace(layer, edges=[0.2, 0.8], heights=[0.8])
    return Line("", [0, 1], [0.5, 0.5], Look(GUIDE_INK, "dot"), width=1.5)


class _Legend:
    """Entries run in rows across the top."""

    def __init__(self, layers: Sequence[Layer], lettering: Lettering, room: float) -> None:
        self.entries: list[tuple[Layer, list[str], float, float]] = []
        across = down = self.height = 0.0
        for layer in layers:
            if not layer.name or not getattr(layer, "in_legend", isinstance(layer, Rule)):
                continue
            lines = lettering.wrapped(layer.name, room - _SWATCH - 3)
            width = _SWATCH + 3 + lettering.widest(lines)
            if across and across + width > room:
                across, down = 0.0, self.height
            self.entries.append((layer, lines, across, down))
            across, self.height = across + width + 8, max(self.height, down + len(lines) * lettering.line)

    def draw(self, sheet: Sheet, left: float, top: float, marks: dict[Layer, str]) -> None:
        line = sheet.lettering.line
        for layer, lines, across, down in self.entries:
            specimen = _specimen(layer)
            x, y = _Scale((0, 1), left + across, _SWATCH), _Scale((0, 1), top - down - line + 1, line - 2)
            _Panel(sheet, x, y, {specimen: marks.get(layer, "")}).draw(specimen)
            sheet.write(lines, left + across + _SWATCH + 3, top - down - line / 2, "left")


def _fitting_ticks(axis: Axis, limits: tuple[float, float], lettering: Lettering, room: float) -> Ticks:
    """As many ticks as leave their labels apart."""
    for most in (8, 6, 4, 2):
        ticks = _ticks(axis, limits, most)
        if len(ticks) * (lettering.widest(label for _, label in ticks) + 0.8 * lettering.size) < room:
            break
    return ticks


def _drawn(chart: Chart, width: float) -> Sheet:
    lettering = Lettering(7 if width < 100 * _POINTS_PER_MM else 8)
    line, layers = lettering.line, [*chart.layers, *chart.strip]
    x_limits, y_limits = _limits(chart.x, layers, "x"), _limits(chart.y, chart.layers, "y")
    strip = _STRIP + 5 if chart.strip else 0
    tall = max(60, (chart.height - 70) * 0.45 * (width / 240) ** 0.6 - strip)

    y_ticks = [
        (at, lettering.wrapped(label, 0.42 * width)) for at, label in _ticks(chart.y, y_limits, 8 if tall > 120 else 6)
    ]
    if chart.y.ticks:
        tall = len(y_ticks) * (max(len(lines) for _, lines in y_ticks) * line + 5)
    y_title = lettering.wrapped(chart.y.title, tall)
    labels_width = lettering.widest(text for _, lines in y_ticks for text in lines)
    left = _MARGIN + len(y_title) * line + labels_width + 2 * _TICK + 3
    wide = width - left - 2 * lettering.size
    x_ticks = _fitting_ticks(chart.x, x_limits, lettering, wide)
    wide = min(wide, width - left - _MARGIN - lettering.widest(label for _, label in x_ticks) / 2)
    x_title = lettering.wrapped(chart.x.title, wide)
    floor = _MARGIN + (len(x_title) + 1) * line + 2 * _TICK + 1
    legend_left = min(left, 40)
    legend = _Legend(layers, lettering, width - legend_left - _MARGIN)
    height = floor + strip + tall + 5 + legend.height + _MARGIN

    sheet, marks = Sheet(width, height, lettering), _marks(layers)
    x, y = _Scale(x_limits, left, wide), _Scale(y_limits, floor + strip, tall)
    across, up = x([at for at, _ in x_ticks]), y([at for at, _ in y_ticks])
    sheet.segments((across, y.start, across, y.ends[1]), GRID_INK, 0.4)
    sheet.segments((left, up, left + wide, up), GRID_INK, 0.4)
    panels = [(_Panel(sheet, x, y, marks), chart.layers)]
    if chart.strip:
        beneath = _Scale(_limits(Axis(""), chart.strip, "y"), floor + 1, _STRIP)
        panels.append((_Panel(sheet, x, beneath, marks), chart.strip))
    for panel, own in panels:
        for layer in own:
            panel.draw(layer)
    sheet.segments((left, np.array([y.ends[1], floor]), x.ends, np.array([y.start, floor])), INK, 0.6)
    sheet.segments((across, floor, across, floor - _TICK), INK, 0.6)
    sheet.segments((left, up, left - _TICK, up), INK, 0.6)
    for at, (_, label) in zip(across, x_ticks, strict=True):
        sheet.write(lettering.wrapped(label, wide), at, floor - _TICK - 1 - line / 2)
    for at, (_, lines) in zip(up, y_ticks, strict=True):
        sheet.write(lines, left - 2 * _TICK, at + (len(lines) - 1) * line / 2, "right")
    sheet.write(x_title, left + wide / 2, _MARGIN + (len(x_title) - 0.5) * line)
    sheet.write(y_title, _MARGIN + line / 2, y.start + tall / 2, upright=True)
    legend.draw(sheet, legend_left, height - _MARGIN, marks)
    return sheet


def image(chart: Chart, format: str, width_mm: float) -> bytes:
    """Exactly this wide, and as tall as its labels need. The same chart gives the same bytes."""
    from matplotlib import rc_context

    content = io.BytesIO()
    with _DRAWING, rc_context(_STYLE), np.errstate(all="ignore"):
        figure = _drawn(chart, width_mm * _POINTS_PER_MM).figure
        figure.savefig(content, format=format, dpi=_DPI, facecolor="white", **_SAVING[format])
    return content.getvalue()


def pdf_pages(charts: Iterable[tuple[Chart, float]]) -> bytes:
    """A page for each chart, at its width. Embedding the font is the slow part of a PDF, and is done only once."""
    from matplotlib import rc_context
    from matplotlib.backends.backend_pdf import PdfPages

    content = io.BytesIO()
    with _DRAWING, rc_context(_STYLE), np.errstate(all="ignore"), PdfPages(content, **_SAVING["pdf"]) as pages:
        for chart, width_mm in charts:
            pages.savefig(_drawn(chart, width_mm * _POINTS_PER_MM).figure, facecolor="white")
    return content.getvalue()
