"""The live sliders as a Streamlit component."""

from typing import Any

import streamlit as st

from predcheck.dashboard import courier
from predcheck.markup import EXPLORER_SCRIPT, EXPLORER_STYLES

# A reply to an earlier edit must not pull the explorer back from a later one.
_ENTRY = """
export default ({ parentElement, data: { payload, key, received } }) => {
  if (received < window.courier?.sent) return;
  mount(parentElement, payload, key && ((choice) => window.courier.send(key, choice)));
};
"""


def show(payload: dict[str, Any], key: str, on_choice: courier.OnChoice | None) -> None:
    key = f"{key}-{payload['type']}"
    if on_choice:
        courier.listen(key, on_choice)
    component = st.components.v2.component("predcheck_explorer", js=EXPLORER_SCRIPT + _ENTRY, css=EXPLORER_STYLES)
    component(key=key, data={"payload": payload, "key": key if on_choice else None, "received": courier.received()})
