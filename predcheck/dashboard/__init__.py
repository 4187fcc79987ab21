"""The Streamlit side: everything else in the package runs without it."""
