"""Scores, rival measures, fit statistics, placebo tests and figures."""
