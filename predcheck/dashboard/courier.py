"""The other end of courier.js: an unseen part of every page that takes in choices and sends out news.

Streamlit drops a page's widgets, and what they have yet to report, as the user leaves it. This lies outside the pages.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from predcheck.dashboard.workspace import Workspace

OnChoice = Callable[[dict[str, Any]], None]

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def _mount(key: str, **options: Any) -> Any:
    return st.components.v2.component("predcheck_courier", js=_SCRIPT)(key=f"courier-{key}", **options)


def listen(explorer: str, on_choice: OnChoice) -> None:
    st.session_state["listeners"][explorer] = on_choice


def received() -> int:
    """The number of the user's last edit that has been used."""
    return int(st.session_state["received"])


def edition() -> str:
    """That of the data which this run draws."""
    return str(st.session_state["edition"])


def receive(workspace: Workspace) -> None:
    """Applies the choices that have come in, each once and in order, and reads any files that wait."""
    outbox = _mount("outbox", on_outbox_change=lambda: None).get("outbox") or {"number": 0, "choices": []}
    is_same_data = st.session_state.get("edition") == workspace.edition
    listeners = st.session_state.get("listeners", {}) if is_same_data else {}
    for each in outbox["choices"]:
        if each["number"] > st.session_state.get("received", 0) and each["explorer"] in listeners:
            workspace.arrivals.append(partial(listeners[each["explorer"]], each["choice"]))
    st.session_state.update(received=outbox["number"], listeners=listeners)
    workspace.read_arrivals()
    st.session_state["edition"] = workspace.edition
    _mount("received", data={"received": received()})


def announce(files: dict[str, str]) -> None:
    """Once the page is drawn, has the browser fetch these files, and tell its other tabs if the data are new."""
    _mount("drawn", data={"edition": edition(), "files": files})
