"""The loyalty model: PyMC builders, the likelihood, samplers and a simulator."""
