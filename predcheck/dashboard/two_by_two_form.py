"""Four numbers from a paper, in place of a file."""

import re

import streamlit as st

from metrics import InputError
from predcheck.dashboard.workspace import Workspace
from predcheck.options.settings import COUNTS
from predcheck.samples.sources import Data, Source
from predcheck.samples.two_by_two import two_by_two, with_reading
from predcheck.sections.declaration import THRESHOLD

_MEANINGS = {
    "tp": "Test positive, condition present",
    "fp": "Test positive, condition absent",
    "fn": "Test negative, condition present",
    "tn": "Test negative, condition absent",
}


def _digits(text: str) -> str:
    """A count has no decimals, so any mark between groups of three digits parts thousands."""
    text = text.strip()
    return re.sub(r"\D", "", text) if re.fullmatch(r"[1-9]\d{0,2}([,.'\s]\d{3})+", text) else text


def show(workspace: Workspace, scope: str) -> None:
    current = workspace.data.first.typed if workspace.data else None

    def use() -> None:
        typed = {key: _digits(st.session_state[f"{scope}-{key}"]) for key in COUNTS}
        try:
            table = two_by_two(**typed)
        except InputError as refusal:
            workspace.messages.append(refusal)
            return
        if not current:
            workspace.clear()
        workspace.load(Data(Source.of(table)), with_reading(workspace.settings))
        workspace.notes["go to"] = THRESHOLD

    with st.form(scope, border=False, width=520):
        for row in (("tp", "fp"), ("fn", "tn")):
            for column, key in zip(st.columns(2), row, strict=True):
                shown = str(getattr(current, key)) if current else ""
                column.text_input(COUNTS[key], shown, key=f"{scope}-{key}", placeholder=_MEANINGS[key])
        st.form_submit_button("Use this table", on_click=use, type="secondary" if current else "primary")
