"""Opens the dashboard: `streamlit run app.py`."""

import streamlit as st

from predcheck.dashboard import downloads, housekeeping, server

app = st.App(
    server.SCRIPT,
    lifespan=housekeeping.lifespan,
    routes=[downloads.ROUTE],
    middleware=server.private_middleware(),
    on_script_error=server.apologise,
)
