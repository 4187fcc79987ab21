"""Figures, each described once as a `Chart` and drawn by Plotly or by Matplotlib."""
