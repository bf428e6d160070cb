"""Priors. A file with a function ``on_loyalty`` is a kind, which ``settings`` finds by its name."""
