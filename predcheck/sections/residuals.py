"""Where, and for whom, predictions miss."""

from collections.abc import Iterator

import numpy as np

from metrics import Floats, Ints
from predcheck.figures import residuals as charts
from predcheck.figures.calibration import binned_residual_chart
from predcheck.sections.blocks import Beside, Block, Figure, Grid, Text, frame
from predcheck.sections.declaration import RESIDUALS, InReports, Tab, kind_is, section
from predcheck.sections.view import View, term
from predcheck.text import wording

_WORST = 10
_MSE_PARTS = ("mse_bias", "mse_slope", "mse_noise", "mse")


def largest(sizes: Floats) -> Ints:
    """The positions of the largest few, largest first."""
    rows = np.argpartition(-sizes, _WORST)[:_WORST] if len(sizes) > _WORST else np.arange(len(sizes))
    return rows[np.lexsort((rows, -sizes[rows]))]


def rows_grid(view: View, name: str, title: str, rows: Ints, columns: dict[str, Floats]) -> Grid:
    """Some individuals by ID, with a few numbers for each."""
    header = [view.study.id_column or "Row", *columns]
    records = list(zip(view.names_of(rows), *(values[rows] for values in columns.values()), strict=True))
    shown = [
        [label, *(wording.whole(v) if 2 * v % 1 == 0 else wording.number(v) for v in values)]
        for label, *values in records
    ]
    return Grid(name, title, header, shown, frame(records, header))


def _worst_rows(view: View, observed: Floats, predicted: Floats) -> Grid:
    columns = {"Observed": observed, "Predicted": predicted, "Residual": observed - predicted}
    return rows_grid(view, "worst_rows", "The worst-predicted rows", largest(np.abs(columns["Residual"])), columns)


def _measured(view: View) -> Iterator[Block]:
    sample, look, min_per_mark = view.measured, view.solid_look, view.min_per_mark
    parts = {key: view.estimate(key).value or 0.0 for key in _MSE_PARTS}
    shares = {key: value / parts["mse"] if parts["mse"] else 0.0 for key, value in parts.items()}
    yield Text(
        f"'{view.name}' typically misses by {wording.value_of(view.estimate('rmse'))} (RMSE). Shifting and rescaling "
        f"the predictions would remove {wording.percent(shares['mse_bias'] + shares['mse_slope'])} of the squared "
        "error; the rest is scatter.",
        "lead",
    )
    names, slope = view.names_of, wording.with_interval(view.estimate("slope"))
    caption = f"A fitted line flatter than the line of equality means inflated predictions. Slope {slope}."
    scatter = Figure(
        "observed_predicted",
        "Observed against predicted",
        caption,
        charts.scatter_chart(sample, look, names, min_per_mark),
    )
    caption = "A curve or a funnel here is a pattern that the model has missed."
    yield Beside(
        [
            scatter,
            Figure(
                "residuals",
                "Residuals against predicted",
                caption,
                charts.residual_chart(sample, look, names, min_per_mark),
            ),
        ]
    )
    caption, chart = (
        "Centred on 0 if the predictions are unbiased.",
        charts.residual_histogram(sample, look, min_per_mark),
    )
    spread = Figure("residual_distribution", "Distribution of residuals", caption, chart)
    caption = "Points off the line at its ends are misses larger or smaller than a normal distribution gives."
    yield Beside([spread, Figure("qq", "Q-Q plot", caption, charts.qq_chart(sample, look, min_per_mark))])
    rows = [[term(view.metrics[key]), wording.number(parts[key]), wording.percent(shares[key])] for key in parts]
    data = frame(((key, parts[key], shares[key]) for key in parts), ["metric", "value", "share"])
    tables = [Grid("mse_parts", "The parts of the MSE", ["Part", "Size", "Share"], rows, data)]
    yield Beside(tables + ([_worst_rows(view, sample.observed, sample.predicted)] if view.shows_individuals else []))


def _binned(view: View) -> Iterator[Block]:
    bias = view.estimate("bias")
    if bias.value is not None:
        yield Text(
            f"Observed risk is on average {wording.per_100(abs(bias.value))} percentage points "
            f"{'below' if bias.value < 0 else 'above'} the risk that '{view.name}' predicts.",
            "lead",
        )
    caption = (
        f"Groups of rising risk, with {view.interval_name}s. Points below 0 mean risks that are too high. If the risks "
        "are right, nearly all bars cross 0."
    )
    chart = binned_residual_chart(view.sample, view.solid_look, view.settings.level, view.min_per_mark)
    yield Figure("binned_residuals", "Residuals by risk group", caption, chart)
    if view.study.kind == "binary" and view.shows_individuals:
        yield _worst_rows(view, view.binary.observed, view.prediction.probability)


@section(
    Tab(RESIDUALS, 1, "Residuals"),
    InReports(60, "Residuals", kind_is("continuous")),
    "observed_predicted residuals residual_distribution qq mse_parts worst_rows binned_residuals",
    condition=lambda view: view.has("bias"),
)
def errors(view: View) -> Iterator[Block]:
    return _measured(view) if view.study.kind == "continuous" else _binned(view)
