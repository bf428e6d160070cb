"""The priors of the effects. Each file but ``base``, ``level`` and ``settings`` is a kind of prior on loyalty."""
