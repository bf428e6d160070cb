"""Placebo batches: their workers and their folders."""
