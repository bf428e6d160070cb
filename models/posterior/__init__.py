"""From the sampler's states to draws that users read."""
