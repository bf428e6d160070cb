"""Compiled loops over votes and members."""
