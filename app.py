"""Opens the dashboard: `streamlit run app.py`."""

import streamlit as st

from predcheck.dashboard import server

app = st.App(server.SCRIPT, middleware=server.private_middleware(), on_script_error=server.apologise)
