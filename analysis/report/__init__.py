"""One offline HTML page about a fit."""

from party_loyalty.analysis.report.page import is_report, render_report

__all__ = ["is_report", "render_report"]
