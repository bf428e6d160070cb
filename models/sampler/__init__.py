"""The blocked sampler and the mode finder."""
