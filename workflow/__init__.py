"""Measure party loyalty apart from ideology."""
