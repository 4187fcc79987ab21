"""The form that says how files are read, joined and filtered."""

from functools import partial

import streamlit as st

from metrics import InputError
from predcheck.dashboard import controls, drawing, opening
from predcheck.dashboard.controls import in_rows
from predcheck.dashboard.workspace import Workspace
from predcheck.options.settings import OPTIONS
from predcheck.samples.columns import USUAL_MISSING
from predcheck.samples.sources import READ_OPTIONS, Data, Source
from predcheck.sections.blocks import Download
from predcheck.tables import Table, propose_join_columns, split_on

_MOST_VALUES = 500


def _reading(workspace: Workspace, table: Table | None, prefix: str) -> None:
    """What was detected stands in each field until the user overrides it."""
    if table:
        drawing.say(f"{table.name}: {table.layout.describe()}.", "aside")
    fields = []
    for name in READ_OPTIONS:
        sheets = table.layout.sheets if table and name == "sheet" else None
        detected = getattr(table.layout.detected, name) if table else None
        if sheets != ():
            shown = "Detect" if detected is None else f"Detected: {detected}"
            fields.append(
                controls.field(workspace, prefix + name, sheets, placeholder=shown, label=OPTIONS[name].label)
            )
    in_rows(fields, 4)


def _add_second(workspace: Workspace, source: Source) -> None:
    assert workspace.data
    data = Data(workspace.data.first, source)
    on = propose_join_columns(*data.tables(workspace.settings))
    workspace.data = data
    workspace.change_reading(on=on)


def _remove_second(workspace: Workspace) -> None:
    assert workspace.data
    workspace.data = Data(workspace.data.first)
    workspace.change_reading(on=None, where=(), **{f"join_{name}": None for name in READ_OPTIONS})


def _join(workspace: Workspace, tables: list[Table]) -> None:
    assert workspace.data
    if workspace.data.second is None:
        opening.uploader(
            workspace,
            "A file with the outcomes or the predictions that the first lacks",
            "second",
            partial(_add_second, workspace),
        )
        return
    if tables:
        first, second = split_on(tables[0], workspace.settings.on or "")

        def match(side: int, name: str | None) -> None:
            pair = [first or tables[0].columns[0], second or tables[1].columns[0]]
            pair[side] = name or ""
            workspace.change_reading(on=name and "=".join(dict.fromkeys(pair)))

        def id_column(side: int, label: str, name: str) -> None:
            names = {each: each for each in tables[side].columns}
            controls.choose(label, f"on-{side}", name, names, partial(match, side), empty="Row by row")

        other = "Its ID column in the second file"
        in_rows([partial(id_column, 0, "Match rows on", first), partial(id_column, 1, other, second)])
    _reading(workspace, tables[1] if tables else None, "join_")
    with st.container(horizontal=True):
        if workspace.table() and (joined := workspace.data.load(workspace.settings).joined):
            drawing.draw([Download("join_account", "Account of matched and unmatched IDs", joined.account)], "join")
        st.button("Remove the second file", on_click=_remove_second, args=(workspace,))


def _filter(workspace: Workspace, tables: list[Table]) -> None:
    columns = {name: table for table in reversed(tables) for name in table.columns}
    left, right = st.columns([1, 2])
    column = left.selectbox(
        "Filter on a column",
        list(columns),
        index=None,
        placeholder="None",
        help="Pick one trait, effect or site out of a stacked file.",
    )
    values = columns[column].labels(column).names[:_MOST_VALUES] if column else ()
    with right:
        controls.field(workspace, "where", [f"{column}={value}" for value in values], placeholder="All rows")()


def show(workspace: Workspace) -> None:
    assert workspace.data
    settings = workspace.settings
    try:
        tables = workspace.data.tables(settings)
    except InputError:
        tables = []
    with st.expander("How the file is read, missing values and filters"):
        if not isinstance(workspace.data.first.content, Table):
            _reading(workspace, tables[0] if tables else None, "")
        codes = [*USUAL_MISSING, "0"]
        fields = [controls.field(workspace, name, codes, accept_new_options=True) for name in ("missing", "keep")]
        if settings.entry:
            fields.append(controls.field(workspace, "date_order", placeholder="Detect"))
        in_rows(fields)
        _filter(workspace, tables)
    with st.expander("Add a second file", expanded=workspace.data.second is not None):
        _join(workspace, tables)
