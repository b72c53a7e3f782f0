"""Frames as plotly figures, usable from a notebook."""
