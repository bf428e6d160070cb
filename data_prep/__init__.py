"""Readers that build the vote Dataset."""
