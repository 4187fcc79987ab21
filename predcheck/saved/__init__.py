"""Saved settings meet data: what fits is applied, and what does not is asked about."""
