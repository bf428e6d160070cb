"""Regress an outcome on loyalty, allowing for the error in the scores."""
