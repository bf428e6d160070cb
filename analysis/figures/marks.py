"""Marks that several figures draw."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from party_loyalty.analysis.figures.style import GREY, party_name
from party_loyalty.analysis.labels import label
from party_loyalty.analysis.naming import followed, principal_prefix
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.members import interval
from party_loyalty.data_prep.blocks import principals

FIGURE_DRAWS = 400
_BANDWIDTH = 0.5  # of the sd of the points
_CURVE_POINTS = 40


def cloud(axes: Axes, x: Any, y: Any, style: dict[str, Any], *, ends: Any = None) -> None:
    """Many points, fainter the more there are, each with its interval if ``ends`` is given."""
    alpha = float(np.clip(6 / np.sqrt(len(x) + 1), 0.12, 0.8))
    if ends is not None:
        axes.vlines(x, *ends, color=style["color"], linewidth=0.3, alpha=alpha / 3, rasterized=True)
        alpha = max(alpha, 0.5)  # or the points are lost among their intervals
    axes.scatter(
        x, y, s=4, c=style["color"], marker=style["marker"], linewidths=0, alpha=alpha, rasterized=True
    )


def trend(axes: Axes, x: np.ndarray, draws: np.ndarray, style: dict[str, Any]) -> None:
    """A local linear fit to each draw (a row of ``draws``), as a mean and a 95% band."""
    if len(np.unique(x)) < 5:
        return
    grid = np.linspace(np.quantile(x, 0.02), np.quantile(x, 0.98), _CURVE_POINTS)
    offset = x - grid[:, None]
    kernel = np.exp(-0.5 * (offset / (_BANDWIDTH * x.std())) ** 2)
    first, second = ((kernel * offset**power).sum(axis=1, keepdims=True) for power in (1, 2))
    weights = kernel * (second - first * offset)
    curves = draws @ (weights / weights.sum(axis=1, keepdims=True)).T
    axes.fill_between(grid, *interval(curves), color=style["color"], alpha=0.45, linewidth=0, zorder=3)
    axes.plot(grid, curves.mean(axis=0), color="black", linestyle=style["linestyle"], linewidth=1, zorder=4)


def loyalty_label(run: Fit, principal: str | None = None) -> str:
    """It says to whom, if the fit has several principals."""
    whom = f" to {followed(run.data, principal_prefix(run.data, principal))}"
    return label("loyalty") + (whom if len(principals(run.data)) > 1 else "")


def ideal_point_label(run: Fit, dimension: int = 1) -> str:
    return label("ideal_point") + (f" on dimension {dimension}" if "ideal_point_2" in run.estimates else "")


def reference_line(axes: Axes, level: float) -> None:
    axes.axhline(level, color=GREY, linewidth=0.6, zorder=0)


def party_key(styles: dict[str, dict[str, Any]]) -> list[Line2D]:
    return [
        Line2D([], [], label=party_name(party), color=style["color"], marker=style["marker"], linestyle="")
        for party, style in sorted(styles.items())
    ]
