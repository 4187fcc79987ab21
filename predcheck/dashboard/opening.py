"""The ways in: a file, pasted cells, an example, and saved settings."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from metrics import InputError
from predcheck.dashboard import controls, drawing, loading, two_by_two_form
from predcheck.dashboard.bench import saved_choices
from predcheck.dashboard.controls import in_rows
from predcheck.dashboard.workspace import Workspace
from predcheck.examples import EXAMPLES, TEMPLATES, Example
from predcheck.options.settings import Settings
from predcheck.samples.sources import READ_OPTIONS, Source

_REFUSED = "refused file"


def uploader(
    workspace: Workspace, label: str, name: str, use: Callable[[Source], None], help: str | None = None
) -> None:
    """Hands the file over and lets go of it, so that the workspace holds the only copy."""
    uploads = st.session_state.setdefault(f"{name}-uploads", 0)
    key = f"{name}-{uploads}"

    def uploaded() -> None:
        # A click right after an upload reports the file once more, by then as deleted.
        if not isinstance(file := st.session_state[key], UploadedFile):
            return
        st.session_state[f"{name}-uploads"] += 1
        if (context := get_script_run_ctx()) and hasattr(context.uploaded_file_mgr, "remove_file"):
            context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)
        workspace.arrivals.append(partial(arrive, Source(file.name, file.getvalue())))

    def arrive(source: Source) -> None:
        before = workspace.data
        use(source)
        if workspace.data is not before:
            loading.resume(workspace)

    st.file_uploader(label, key=key, on_change=uploaded, help=help)


def _open(workspace: Workspace, source: Source, reading: Settings | None = None) -> None:
    if reading is None and (waiting := workspace.waiting):
        saved = waiting.loaded.fit.plan.settings if waiting.loaded.fit else waiting.loaded.settings
        with suppress(InputError):
            workspace.open(source, Settings(**{name: getattr(saved, name) for name in READ_OPTIONS}))
            return
    try:
        workspace.open(source, reading)
    except InputError as refusal:
        workspace.notes[_REFUSED] = source, reading or Settings(), refusal.message


def refused_file(workspace: Workspace) -> None:
    if _REFUSED not in workspace.notes:
        return
    source, reading, reason = workspace.notes[_REFUSED]
    drawing.say(reason + (" The data that were loaded before are still there." if workspace.data else ""), "refusal")

    def again(**changes: object) -> None:
        _open(workspace, source, replace(reading, **changes))
        workspace.arrivals.append(partial(loading.resume, workspace))

    with st.expander("Say how to read this file"):
        for column, name in zip(st.columns(len(READ_OPTIONS)), READ_OPTIONS, strict=True):
            with column:
                among = controls.ENCODINGS if name == "encoding" else None
                controls.setting(name, reading, again, among, placeholder="Detect", scope="refused")
    st.button("Dismiss", on_click=workspace.notes.pop, args=(_REFUSED, None), type="tertiary")


def own_data(workspace: Workspace) -> None:
    formats = "CSV or other text, Excel, OpenDocument, SPSS, Stata, SAS, R (rds) or Parquet, as it was saved."
    uploader(workspace, "A table with observed outcomes and predictions", "data", partial(_open, workspace), formats)

    def pasted() -> None:
        cells, st.session_state["pasted"] = st.session_state["pasted"], ""
        _open(workspace, Source("pasted cells", cells.encode()))
        workspace.arrivals.append(partial(loading.resume, workspace))

    with st.container(horizontal=True):
        with st.popover("Paste cells", icon=":material/content_paste:"), st.form("paste", border=False, width=420):
            st.text_area("Cells copied from a spreadsheet, with their headings", key="pasted", height=180)
            st.form_submit_button("Use these cells", on_click=pasted, type="primary")
        with st.popover("Type a 2×2 table", icon=":material/grid_view:"):
            two_by_two_form.show(workspace, f"two-by-two-{workspace.edition}")
        with st.popover("Template files", icon=":material/description:"):
            for kind, text in TEMPLATES.items():
                drawing.download(
                    controls.CHOICE_NAMES[kind], partial(str, text), f"{kind}_template.csv", f"template-{kind}"
                )


def example_button(workspace: Workspace, example: Example, go_to: str | None = None) -> None:
    def load() -> None:
        workspace.notes.clear()
        workspace.load(example.data, example.settings, f"{example.about} {example.credit}")
        loading.resume(workspace)
        workspace.notes["go to"] = "Data" if workspace.waiting else go_to

    with st.container(gap="xxsmall"):
        st.button(example.title, on_click=load, width="stretch", help=example.credit, wrap=True)
        drawing.say(example.about, "aside")


def examples(workspace: Workspace, go_to: str | None) -> None:
    in_rows((partial(example_button, workspace, example, go_to) for example in EXAMPLES.values()), 4, "top")


def saved_settings(workspace: Workspace) -> None:
    help = "One saved from the Report page. It can come before or after its data."
    uploader(workspace, "Load a settings file", "settings", partial(loading.load, workspace), help)


def save_button(workspace: Workspace, small: bool) -> None:
    make = partial(saved_choices, workspace)
    drawing.download("Save the settings", make, "predcheck_settings.json", "save-settings", small)
