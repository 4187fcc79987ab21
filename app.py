"""Opens the dashboard: `streamlit run app.py`."""

import streamlit as st

from predcheck.dashboard import server, workspaces

app = st.App(
    server.SCRIPT,
    lifespan=workspaces.lifespan,
    middleware=server.private_middleware(),
    on_script_error=server.apologise,
)
