"""Markov moves, each of which leaves the posterior invariant."""
