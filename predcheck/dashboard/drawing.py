"""Blocks on a page. Users' text reaches the page as escaped HTML, never as Markdown."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from metrics import InputError
from predcheck.dashboard import explorer
from predcheck.figures import images
from predcheck.figures.plotly_drawing import CONFIG, plotly_spec
from predcheck.markup import block_html
from predcheck.sections.blocks import Beside, Block, Cards, Download, Explorer, Figure, Grid, Text, flattened
from predcheck.text.spreadsheet import to_csv

_MOST_ROWS_SHOWN = 300


def _html(*blocks: Text | Cards | Grid) -> None:
    st.html(f'<div class="pc">{"".join(map(block_html, blocks))}</div>')


def say(text: str, role: str = "plain") -> None:
    _html(Text(text, role))


def refusal(error: InputError) -> None:
    say(error.message, "refusal")


def download(label: str, make: Callable[[], bytes | str], file_name: str, key: str, small: bool = True) -> None:
    """The file is made only when it is asked for."""
    kind = "tertiary" if small else "secondary"
    st.download_button(label, make, file_name, key=key, on_click="ignore", type=kind, icon=":material/download:")  # type: ignore[arg-type]


def _table_download(label: str, block: Grid | Figure | Download, key: str, small: bool = True) -> None:
    # Excel needs the byte-order mark to read UTF-8.
    download(label, lambda: to_csv(block.data()).encode("utf-8-sig"), f"{block.name}.csv", key, small)


def _figure_downloads(figure: Figure, key: str, label: str = "Download") -> None:
    menu = st.popover(label, type="tertiary", icon=":material/download:", key=f"{key}-menu", on_change="rerun")
    if not menu.open:
        return
    for width_name, width in images.COLUMN_WIDTHS.items():
        with menu.container(horizontal=True, vertical_alignment="center"):
            st.text(f"{width_name.capitalize()}, {width:g} mm", width=170)
            for form in images.IMAGE_FORMATS:
                make = partial(images.image, figure.chart, form, width)
                download(form.upper(), make, f"{figure.name}.{form}", f"{key}-{form}-{width}")
    with menu:
        _table_download("The numbers drawn (CSV)", figure, f"{key}-csv")


def _figure(figure: Figure, key: str) -> None:
    with st.container(gap="xxsmall"):
        _html(Text(figure.title, "heading"), Text(figure.caption, "aside"))
        st.plotly_chart(plotly_spec(figure.chart), config=CONFIG, key=key, alt=f"{figure.title}. {figure.caption}")
        _figure_downloads(figure, key)


def _grid(grid: Grid, key: str) -> None:
    with st.container(gap="xxsmall"):
        _html(replace(grid, rows=grid.rows[:_MOST_ROWS_SHOWN]))
        if len(grid.rows) > _MOST_ROWS_SHOWN:
            say(f"The first {_MOST_ROWS_SHOWN} of {len(grid.rows):,} rows; the download has all.", "aside")
        _table_download("CSV", grid, key)


def _explorer(block: Explorer, key: str, on_choice: explorer.OnChoice | None, extras: Sequence[Download]) -> None:
    explorer.show(block.payload(), key, on_choice)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        for extra in reversed(extras):
            draw([extra], key)
        for still in flattened(block.still):
            if isinstance(still, Figure):
                _figure_downloads(still, f"{key}-{still.name}", still.title)
            elif isinstance(still, Grid):
                _table_download(still.title, still, f"{key}-{still.name}")


def draw(blocks: Iterable[Block], key: str, on_choice: explorer.OnChoice | None = None) -> None:
    """`on_choice` hears what the user chooses in an explorer."""
    blocks = list(blocks)
    is_live = any(isinstance(block, Explorer) for block in blocks)
    downloads = [block for block in blocks if isinstance(block, Download)]
    for block in blocks:
        match block:
            case Text():
                _html(block)
            case Cards() if block.cards:
                _html(block)
            case Grid():
                _grid(block, f"{key}-{block.name}")
            case Figure():
                _figure(block, f"{key}-{block.name}")
            case Download() if not is_live:
                _table_download(f"{block.title} (CSV)", block, f"{key}-{block.name}", small=False)
            case Explorer():
                _explorer(block, key, on_choice, downloads)
            case Beside() if block.blocks:
                columns = st.columns(max(2, len(block.blocks)), gap="medium")
                for column, part in zip(columns, block.blocks, strict=False):
                    with column:
                        draw([part], key)
