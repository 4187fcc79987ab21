"""The form that says how files are read, joined and filtered."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from metrics import InputError
from predcheck.dashboard import controls, drawing, opening
from predcheck.dashboard.controls import in_rows
from predcheck.dashboard.workspace import Workspace
from predcheck.options.settings import LABELS, OPTIONS, Settings
from predcheck.samples.columns import USUAL_MISSING
from predcheck.samples.sources import READ_OPTIONS, Data, Source
from predcheck.sections.blocks import Download
from predcheck.tables import Table, propose_join_columns, split_on
from predcheck.tables.filtering import COMPARISONS, split_filter
from predcheck.tables.table import split_code
from predcheck.text.wording import listing

_MOST_VALUES = 500


def _reading(workspace: Workspace, tables: list[Table], prefix: str) -> None:
    """What was detected stands in each field until the user overrides it."""
    for table in tables:
        drawing.say(f"{table.name}: {table.layout.describe()}.", "aside")
    sheets = [sheet for table in tables for sheet in table.layout.sheets] if tables else None
    unneeded = [] if sheets or not tables else ["sheet"]
    if tables and all(table.layout.format != "text" for table in tables):
        unneeded.append("encoding")
    fields = []
    for name in (name for name in READ_OPTIONS if name not in unneeded):
        detected = getattr(tables[0].layout.detected, name) if tables else None
        style = {"placeholder": "Detect" if detected is None else f"Detected: {detected}", "label": OPTIONS[name].label}
        among = {"sheet": sheets, "encoding": controls.ENCODINGS}.get(name)
        apply = partial(_change_reading, workspace)
        fields.append(partial(controls.setting, prefix + name, workspace.settings, apply, among, **style))
    in_rows(fields, 4)


def _proposed_key(data: Data, settings: Settings) -> tuple[str, ...]:
    try:
        return propose_join_columns(*data.tables(settings))
    except InputError:
        # The page shows this refusal, with the fields that settle it.
        return settings.on


def _change_reading(workspace: Workspace, **changes: Any) -> None:
    """Another sheet or header row has other columns, so the key is proposed afresh unless it still fits."""
    assert workspace.data
    settings = replace(workspace.settings, **changes)
    if workspace.data.others and not (settings.on and workspace.table(settings)):
        changes["on"] = _proposed_key(workspace.data, settings)
    workspace.change_reading(**changes)


def add_file(workspace: Workspace, source: Source) -> None:
    assert workspace.data
    old, settings = workspace.data, workspace.settings
    workspace.data = Data(old.first, *old.others, source, only=old.only)
    on = _proposed_key(workspace.data, settings)
    if old.others:
        # The key of the earlier files stands, since the user may have chosen it.
        earlier = _proposed_key(old, settings)
        on = tuple(dict.fromkeys([*settings.on, *(entry for entry in on if entry not in earlier)]))
    workspace.change_reading(on=on)


def remove_last_file(workspace: Workspace) -> None:
    """What was said about the files that stay is kept."""
    assert workspace.data
    old, settings = workspace.data, workspace.settings
    workspace.data = Data(old.first, *old.others[:-1], only=old.only)
    changes: dict[str, Any] = {} if workspace.data.others else {f"join_{name}": None for name in READ_OPTIONS}
    tables = _tables(workspace.data, replace(settings, **changes))

    def stays(column: str | None) -> bool:
        return column is None or any(table.has(column) for table in tables)

    changes["on"] = tuple(entry for entry in settings.on if any(_is_key_of(t, entry, tables) for t in tables[1:]))
    changes["where"] = tuple(text for text in settings.where if stays(split_filter(text).column))
    for name in ("missing", "keep"):
        changes[name] = tuple(entry for entry in getattr(settings, name) if stays(split_code(entry)[0]))
    workspace.change_reading(**changes)


def _is_key_of(table: Table, entry: str, tables: list[Table]) -> bool:
    return table.has(split_on(tables[0], entry)[1])


def _key_row(workspace: Workspace, tables: list[Table], at: int) -> None:
    """One column of the key, in the earlier files and in a later one. The last row is empty, for a further column."""
    on = workspace.settings.on
    first, second = split_on(tables[0], on[at]) if at < len(on) else ("", "")
    earlier = {name: name for table in tables[:-1] for name in table.columns}
    later = {name: name for table in tables[1:] for name in table.columns}

    def match(name: str | None, other: str | None) -> None:
        entry = ["=".join(dict.fromkeys([name, other]))] if name and other else []
        workspace.change_reading(on=tuple(dict.fromkeys([*on[:at], *entry, *on[at + 1 :]])))

    def match_first(name: str | None) -> None:
        namesakes = (table.resolve(name) for table in tables[1:] if name in table.columns)
        match(name, next(namesakes, second or tables[-1].columns[0]))

    label, empty = ("And on", "No further column") if at else ("Match rows on", "Row by row")
    fields = [partial(controls.choose, label, f"on-{at}-first", first, earlier, match_first, empty=empty)]
    if first:
        label = "Its column in the second file" if len(tables) == 2 else "Its column in the later files"
        fields.append(partial(controls.choose, label, f"on-{at}-second", second, later, partial(match, first)))
    in_rows(fields)


def _join(workspace: Workspace, tables: list[Table]) -> None:
    assert workspace.data
    others = workspace.data.others
    if others:
        for at in range(len(workspace.settings.on) + 1 if tables else 0):
            _key_row(workspace, tables, at)
        _reading(workspace, tables[1:], "join_")
        with st.container(horizontal=True):
            if workspace.table() and (joined := workspace.data.load(workspace.settings).joined):
                account = Download("join_account", "Account of matched and unmatched IDs", joined.account)
                drawing.draw([account], "join")
            label = "Remove the second file" if len(others) == 1 else "Remove the last file"
            st.button(label, on_click=remove_last_file, args=(workspace,))
    label = "A further file" if others else "A file with the outcomes or the predictions that the first lacks"
    opening.uploader(workspace, label, "second", partial(add_file, workspace))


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
    operators = ("=", "!=", *COMPARISONS) if column and columns[column].is_numeric(column) else ("=", "!=")
    offered = [f"{column}{operator}{value}" for operator in operators for value in values]

    def apply(where: tuple[str, ...]) -> None:
        try:
            workspace.change_reading(where=tuple(str(split_filter(text)) for text in where))
        except InputError as refusal:
            workspace.messages.append(refusal)

    with right:
        placeholder = "All rows. Choose, or type one such as age>=65"
        controls.setting("where", workspace.settings, apply, offered, placeholder=placeholder, accept_new_options=True)


def use_list(workspace: Workspace, source: Source | None) -> None:
    assert workspace.data
    workspace.data = Data(workspace.data.first, *workspace.data.others, only=source)
    # The rows are others, as after a change of filter.
    workspace.change_reading(where=workspace.settings.where)


def _only(workspace: Workspace, tables: list[Table]) -> None:
    assert workspace.data
    if workspace.data.only is None:
        help = "A file with one ID on each line, such as the validation animals."
        opening.uploader(workspace, LABELS["only"], "only", partial(use_list, workspace), help)
        return
    drawing.say(f"Only the IDs in {workspace.data.only.name} are kept.")
    columns = [name for table in tables for name in table.columns]
    in_rows([controls.field(workspace, "id", columns, scope="only", placeholder="Detect")])
    st.button("Remove the list", on_click=use_list, args=(workspace, None))


def _tables(data: Data, settings: Settings) -> list[Table]:
    try:
        return data.tables(settings)
    except InputError:
        return []


def filters_in_force(workspace: Workspace) -> str | None:
    """For the places that are in view while the form is closed."""
    filters = list(workspace.settings.where)
    if workspace.data and workspace.data.only:
        filters.append(f"an ID in {workspace.data.only.name}")
    return f"Only rows with {listing(filters)}." if filters else None


def show(workspace: Workspace) -> None:
    assert workspace.data
    settings, tables = workspace.settings, _tables(workspace.data, workspace.settings)
    with st.expander("How the file is read, missing values and filters"):
        if not isinstance(workspace.data.first.content, Table):
            _reading(workspace, tables[:1], "")
        codes = [*USUAL_MISSING, "0"]
        fields = [controls.field(workspace, name, codes, accept_new_options=True) for name in ("missing", "keep")]
        if settings.entry:
            fields.append(controls.field(workspace, "date_order", placeholder="Detect"))
        in_rows(fields)
        _filter(workspace, tables)
        _only(workspace, tables)
    with st.expander("Add a second file", expanded=bool(workspace.data.others)):
        _join(workspace, tables)
