"""Opens the dashboard: `streamlit run app.py`."""

import streamlit as st

from predcheck.dashboard import housekeeping, server

app = st.App(
    server.SCRIPT,
    lifespan=housekeeping.lifespan,
    middleware=server.private_middleware(),
    on_script_error=server.apologise,
)
