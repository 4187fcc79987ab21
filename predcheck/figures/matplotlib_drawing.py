"""A chart as a Matplotlib figure."""

import math
from collections import Counter
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.figure import Figure
from matplotlib.layout_engine import TightLayoutEngine
from matplotlib.ticker import MaxNLocator

from predcheck.figures.chart import GREY, MATRIX_OPACITY, Axis, Bars, Chart, Density, Layer, Line, Matrix, Points, Rule
from predcheck.figures.fonts import width_of, wrapped
from predcheck.text.wording import whole

_DASHES: dict[str, Any] = {"solid": "-", "dash": "--", "dashdot": "-.", "dot": ":"}
_MARKERS = {"circle": "o", "square": "s", "diamond": "D", "triangle-up": "^"}
_THIN = 1.5


class _TicksInView(MaxNLocator):
    """Ticks are most of a figure's cost, and MaxNLocator makes one beyond each end."""

    def tick_values(self, vmin: float, vmax: float) -> Any:
        places = np.asarray(super().tick_values(vmin, vmax))
        return places[abs(places - (vmin + vmax) / 2) <= abs(vmax - vmin) * 0.500001]


def _line(axes: Axes, line: Line, repeats: int) -> Any:
    """A line whose dash `repeats` an earlier one's gets markers, to tell them apart without colour."""
    colour, points = line.look.colour, len(line.x)
    if line.low is not None and line.high is not None:
        step: Any = "post" if line.steps else None
        axes.fill_between(line.x, line.low, line.high, step=step, color=colour, alpha=0.18, linewidth=0)
    (curve,) = axes.plot(line.x, line.y, color=colour, linewidth=0.55 * line.width, linestyle=_DASHES[line.look.dash])
    if line.steps:
        curve.set_drawstyle("steps-post")
    if repeats and line.in_legend:
        curve.set(marker="os^D"[(repeats - 1) % 4], markersize=3, markevery=(points // 12, points // 6 + 1))
    return curve


def _matrix(axes: Axes, matrix: Matrix) -> Any:
    on_white = [1 - opacity * (1 - np.array(to_rgb(matrix.look.colour))) for opacity in MATRIX_OPACITY]
    shades, edges = LinearSegmentedColormap.from_list("", on_white), np.arange(len(matrix.labels) + 1) - 0.5
    axes.grid(False)
    if not matrix.is_written:
        return axes.pcolormesh(edges, edges, matrix.shares, cmap=shades, vmin=0, vmax=1, rasterized=True)
    for (y, x), count in np.ndenumerate(matrix.counts):
        axes.text(x, y, whole(count), ha="center", va="center_baseline", in_layout=False)
    return axes.pcolor(edges, edges, matrix.shares, cmap=shades, vmin=0, vmax=1, edgecolors="white", linewidth=1)


def _draw(axes: Axes, layer: Layer, patterns: Counter[tuple[str, bool]]) -> Any:
    """Returns the artist that stands for the layer in a legend."""
    match layer:
        case Line(look=look):
            pattern = look.dash, layer.width > _THIN
            patterns[pattern] += 1
            return _line(axes, layer, patterns[pattern] - 1)
        case Points(_, x, y, look, low, high):
            if low is not None and high is not None:
                bars, places = (axes.hlines, y) if layer.sideways else (axes.vlines, x)
                bars(places, low, high, color=look.colour, linewidth=0.8)
            marker = _MARKERS[look.marker]
            return axes.plot(x, y, marker, color=look.colour, markersize=layer.size / 2, alpha=layer.opacity)[0]
        case Bars(_, edges, heights, look):
            # In print, a mid grey and a colour look alike.
            face = "#e4e4e4" if look.colour == GREY else look.colour
            return axes.fill_between(edges, [*heights, 0], step="post", fc=face, ec=look.colour, linewidth=0.5)
        case Density(_, x_edges, y_edges, counts, look):
            shades = LinearSegmentedColormap.from_list("", [0.75 + np.array(to_rgb(look.colour)) / 4, look.colour])
            return axes.pcolor(x_edges, y_edges, np.ma.log(counts), cmap=shades, edgecolors="face", linewidth=0.2)
        case Matrix():
            return _matrix(axes, layer)
        case Rule(_, x, y):
            rule: Any = axes.axhline if x is None else axes.axvline
            return rule(y if x is None else x, color="#666666", linewidth=0.8, linestyle=":")


def _label(side: Any, axis: Axis, title_room: float, tick_room: float) -> int:
    """Returns the most lines that a tick's label takes."""
    side.set_label_text(wrapped(axis.label, title_room))
    if axis.ticks is not None:
        labels = [wrapped(label, tick_room) for _, label in axis.ticks]
        side.set_ticks([at for at, _ in axis.ticks], labels)
        return 1 + max((label.count("\n") for label in labels), default=0)
    side.set_major_locator(_TicksInView(6, steps=[1, 2, 5, 10]))
    if axis.percent:
        side.set_major_formatter(lambda share, _: f"{round(100 * share, 10):zg}%".replace("-", "−"))
    return 1


def _legend(figure: Figure, artists: dict[Layer, Any], room: float) -> float:
    """Across the top, in as many columns as fit. Returns its height in points."""
    shown = [layer for layer in artists if layer.name and getattr(layer, "in_legend", isinstance(layer, Rule))]
    if not shown:
        return 0
    swatch = 4 * rcParams["font.size"]
    names = [wrapped(layer.name, room - swatch) for layer in shown]
    widths = np.array([swatch + width_of(name) for name in names])
    for rows in range(1, len(names) + 1):
        columns = math.ceil(len(names) / rows)
        if sum(column.max() for column in np.array_split(widths, columns)) <= room:
            break
    legend = figure.legend([artists[layer] for layer in shown], names, loc="upper center", ncols=columns)
    return legend.get_window_extent().height * 72 / figure.dpi


def draw(chart: Chart, width: float) -> Figure:
    """`width` is in points. The height follows from the chart's and from its labels."""
    figure, line = Figure(), 1.25 * rcParams["font.size"]
    tall = max(60, (chart.height - 70) * 0.45 * (width / 240) ** 0.6)
    panels = figure.subplots(2, sharex=True, height_ratios=[5, 1]) if chart.strip else [figure.subplots()]
    main, lowest, patterns = panels[0], panels[-1], Counter[tuple[str, bool]]()
    main.use_sticky_edges = False
    artists = {layer: _draw(main, layer, patterns) for layer in chart.layers}
    if chart.strip:
        artists |= {bars: _draw(lowest, bars, patterns) for bars in chart.strip}
        main.tick_params(bottom=False)
        lowest.set_yticks([])
        lowest.grid(False)
    rows = len(chart.y.ticks or ())
    if is_matrix := any(isinstance(layer, Matrix) for layer in chart.layers):
        tall = max(tall * 0.8, rows * (line + 5))
    else:
        tall = max(rows * (line + 5) or tall, width_of(wrapped(chart.y.label, np.inf)) / 3)
    lines = _label(main.yaxis, chart.y, 0.8 * tall if chart.strip else tall, 0.4 * width)
    tall = max(tall, rows * (lines * line + 5))
    wide = (0.5 if rows else 0.75) * width - line * main.get_ylabel().count("\n")
    room = wide / len(chart.x.ticks or " ")
    words = [width_of(wrapped(word, np.inf)) for _, label in chart.x.ticks or () for word in label.split()]
    if is_matrix and max(words, default=0) > room:
        lowest.tick_params(axis="x", labelrotation=90)
        _label(lowest.xaxis, chart.x, wide, 0.4 * width)
        lines = math.ceil(max(width_of(each.get_text()) for each in lowest.get_xticklabels()) / line)
    else:
        lines = _label(lowest.xaxis, chart.x, wide, room)
    for axis, set_limits in ((chart.x, main.set_xlim), (chart.y, main.set_ylim)):
        if axis.limits and axis.limits[0] != axis.limits[1]:
            set_limits(axis.limits)
    legend = _legend(figure, artists, width - 4) + 1
    height = legend + tall + line * (lines + lowest.get_xlabel().count("\n") + 2.5)
    figure.set_size_inches(width / 72, height / 72)
    # One pass: a `rect` would cost a second, and an engine left on the figure another at every saving.
    TightLayoutEngine(pad=0.5, h_pad=0.2, rect=None).execute(figure)  # type: ignore[arg-type]
    figure.subplots_adjust(top=figure.subplotpars.top - legend / height)
    return figure
