"""One offline HTML page about a fit, or about the published scores."""

from party_loyalty.analysis.report.page import is_report, render_published, render_report
from party_loyalty.analysis.report.panels import Panel

__all__ = ["Panel", "is_report", "render_published", "render_report"]
