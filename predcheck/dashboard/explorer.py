"""The live sliders as a Streamlit component."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from predcheck.markup import EXPLORER_SCRIPT, EXPLORER_STYLES

OnChoice = Callable[[dict[str, Any]], None]

_ENTRY = """
export default ({ parentElement, data, setTriggerValue }) =>
  mount(parentElement, data, data.isLive ? (choice) => setTriggerValue("choice", choice) : null);
"""


def show(payload: dict[str, Any], key: str, on_choice: OnChoice | None) -> None:
    key, answers = f"{key}-{payload['type']}", f"{key}-answers"

    def chosen() -> None:
        # Counting answers makes the data differ, so that the browser redraws after a refused value too.
        st.session_state[answers] = st.session_state.get(answers, 0) + 1
        if on_choice and isinstance(choice := st.session_state[key].get("choice"), dict):
            on_choice(choice)

    component = st.components.v2.component("predcheck_explorer", js=EXPLORER_SCRIPT + _ENTRY, css=EXPLORER_STYLES)
    data = payload | {"isLive": on_choice is not None, "answers": st.session_state.get(answers, 0)}
    component(key=key, data=data, on_choice_change=chosen)
