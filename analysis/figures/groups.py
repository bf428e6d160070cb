"""A group against the rest of its party: Figures 1 and 2."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.stats import gaussian_kde

from party_loyalty.analysis.figures.marks import FIGURE_DRAWS, ideal_point_label
from party_loyalty.analysis.figures.style import GREY, INK, ORANGE, TEXT_WIDTH, journal_style
from party_loyalty.analysis.labels import label
from party_loyalty.analysis.rivals.measures import seats_with_rivals
from party_loyalty.analysis.rivals.unity import party_unity
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.logit import Group, group_sample
from party_loyalty.analysis.scores.members import (
    ideal_point_column,
    ideal_point_draws,
    interval,
    scored_seats,
)

_REST = "Rest of the party"


@journal_style()
def plot_group_violins(
    run: Fit,
    group: Group,
    *,
    name: str = "Group",
    congress: int | None = None,
    among: Group | None = None,
    dimension: int = 1,
) -> Figure:
    """Figure 1. Ideal points, with 95% intervals, and party unity scores, inside and outside a group.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    group : list, DataFrame, path or str
        Legislators' identifiers, a table of them, or the name of a shipped group.
    name : str
        The group's label.
    congress : int, optional
        By default the last.
    among : list, DataFrame, path or str, optional
        Compare only with these legislators, such as those re-elected.
    dimension : int
        Of the ideal points, from 1.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> caucus = list(range(2, 40, 6))
    >>> figure = pl.analysis.plot_group_violins(run, caucus)
    >>> pl.analysis.save_figure(figure, "group_violins")
    """
    seats = scored_seats(run, party_unity(run.data))
    seats = group_sample(seats, group, ["party_unity"], congress=congress, among=among)
    x = seats["in_group"] + np.random.default_rng(0).uniform(-0.22, 0.22, len(seats))
    figure = Figure((TEXT_WIDTH, 3))
    left, right = figure.subplots(1, 2)
    ends = interval(ideal_point_draws(run, seats, FIGURE_DRAWS, dimension=dimension))
    left.vlines(x, *ends, color=INK, linewidth=0.4, alpha=0.6)
    for axes, measure in [(left, ideal_point_column(run, dimension)), (right, "party_unity")]:
        sides = [values.to_numpy() for _, values in seats.groupby("in_group")[measure]]
        violins = axes.violinplot(sides, [0, 1], widths=0.8, showextrema=False)["bodies"]
        for body, color in zip(violins, (GREY, ORANGE), strict=True):
            body.set(facecolor=color, alpha=0.35, zorder=0)
        axes.scatter(x, seats[measure], s=5, color=INK, linewidths=0)
        axes.set_xticks(
            [0, 1], [f"{side}\n(n = {len(v)})" for side, v in zip((_REST, name), sides, strict=True)]
        )
    left.set_ylabel(ideal_point_label(run, dimension))
    right.set_ylabel(label("party_unity"))
    return figure


@journal_style()
def plot_group_densities(
    run: Fit,
    groups: Mapping[str, Group],
    *,
    measures: pd.DataFrame | None = None,
    congress: int | None = None,
    among: Group | None = None,
) -> Figure:
    """Figure 2. Each measure's density inside and outside each group, with a tick per member.

    Loyalty is to the first principal.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    groups : dict
        A label for each group: identifiers, a table of them, or the name of a shipped group.
    measures : DataFrame, optional
        The result of ``rival_measures``, which is otherwise computed.
    congress : int, optional
        By default the last.
    among : list, DataFrame, path or str, optional
        Compare only with these legislators, such as those re-elected.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> caucus = list(range(2, 40, 6))
    >>> figure = pl.analysis.plot_group_densities(run, {"Caucus": caucus})
    >>> pl.analysis.save_figure(figure, "group_densities")
    """
    seats, rivals = seats_with_rivals(run, measures)
    names = ["loyalty", *rivals]
    figure = Figure((TEXT_WIDTH, 2.05 * len(groups)))
    panels = figure.subfigures(len(groups), 1, squeeze=False)[:, 0]
    for panel, (title, group) in zip(panels, groups.items(), strict=True):
        sample = group_sample(seats, group, names, congress=congress, among=among)
        row = panel.subplots(1, len(names), squeeze=False)[0]
        for axes, measure in zip(row, names, strict=True):
            _densities(axes, sample[measure].to_numpy(), sample["in_group"].to_numpy(), title)
            axes.set(xlabel=label(measure), yticks=[])
        row[0].set_ylabel("Density")
        panel.legend(*row[0].get_legend_handles_labels(), loc="outside upper left", ncols=2)
    return figure


def _densities(axes: Axes, values: np.ndarray, in_group: np.ndarray, title: str) -> None:
    margin = 0.1 * np.ptp(values)
    grid = np.linspace(max(values.min() - margin, 0), min(values.max() + margin, 100), 200)
    for side, name, color, fill, hatch, height in [
        (values[~in_group], _REST, INK, GREY, "", 0.02),
        (values[in_group], title, ORANGE, "none", "/////", 0.06),
    ]:
        if np.ptp(side) > 0:
            density = gaussian_kde(side)(grid)
            axes.fill_between(
                grid, density, facecolor=(fill, 0.4), edgecolor=color, hatch=hatch, linewidth=0.9,
                label=f"{name} (n = {len(side)})",
            )  # fmt: skip
        along = axes.get_xaxis_transform()
        axes.plot(side, np.full(len(side), height), "|", color=color, markeredgewidth=0.5, transform=along)
    axes.set_ylim(bottom=-0.1 * axes.get_ylim()[1])
