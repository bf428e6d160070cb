"""Priors. Each file but ``base``, ``level`` and ``settings`` is a kind, with a function ``on_loyalty``."""
