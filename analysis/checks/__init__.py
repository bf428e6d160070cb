"""Checks on the model that the paper does not make."""
