"""Figures for print. Each function returns a ``matplotlib.figure.Figure``."""
