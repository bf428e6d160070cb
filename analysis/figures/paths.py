"""Loyalty from Congress to Congress: Figures 5 and 7."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from party_loyalty.analysis.figures.marks import loyalty_label, reference_line
from party_loyalty.analysis.figures.style import (
    GREY,
    INK,
    TEXT_WIDTH,
    journal_style,
    party_name,
    party_styles,
)
from party_loyalty.analysis.scores.averages import party_averages
from party_loyalty.analysis.scores.comparisons import member_seats
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.members import Member

_BAND: dict[str, Any] = {"color": GREY, "alpha": 0.35, "linewidth": 0}


@journal_style()
def plot_party_averages(run: Fit, placebo_averages: pd.DataFrame) -> Figure:
    """Figure 5. ``party_averages`` with their 95% intervals, over the range that placebo positions give.

    ``placebo_averages`` has ``replicate, congress, party, loyalty``. It is required because these averages
    include the party's level, which is barely identified and means nothing without it.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    placebo_averages : DataFrame
        A batch's ``placebo_averages``.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> batch = pl.placebo(run, 3, cores=1, progress=False)
    >>> figure = pl.analysis.plot_party_averages(run, batch.placebo_averages)
    >>> pl.analysis.save_figure(figure, "party_averages")
    """
    averages = party_averages(run, placebo_averages)
    styles = party_styles(averages["party"])
    figure, grid = _panels(len(styles), 2.7)
    for axes, (party, path) in zip(grid, averages.groupby("party"), strict=True):
        axes.bar(
            path["congress"], path["placebo_high"] - path["placebo_low"], 0.7, path["placebo_low"], **_BAND
        )
        axes.use_sticky_edges = False
        _path(axes, path, (path["low"], path["high"]), styles[party])
        axes.set_title(party_name(party))
    band = Patch(label=f"Central 95% of {placebo_averages['replicate'].nunique()} placebos", **_BAND)
    _finish(figure, "Mean IRT loyalty, party level included", band)
    return figure


@journal_style()
def plot_members(run: Fit, members: Member | Sequence[Member], *, principal: str | None = None) -> Figure:
    """Figure 7. The loyalty of members, given by name or identifier, with 95% intervals.

    A path shows standing within the party, without what the whole party shares. ``circular`` scores are
    left out.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    members : list
        Identifiers or names.
    principal : str, optional
        The name of a further principal; by default the first.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> figure = pl.analysis.plot_members(run, ["Member 2", "Member 3"])
    >>> pl.analysis.save_figure(figure, "members")
    """
    members = [members] if isinstance(members, str | int | np.integer) else members
    careers = [member_seats(run, member, principal=principal) for member in members]
    if not careers:
        raise ValueError("name at least one member")
    styles = party_styles(run.scores["party"])
    figure, grid = _panels(len(careers), 2)
    for axes, career in zip(grid, careers, strict=True):
        for party, path in career.groupby("party"):
            _path(axes, path, (path["loyalty_low"], path["loyalty_high"]), styles[party])
        last = career.iloc[-1]
        about = "-".join(filter(None, ["/".join(career["party"].unique()), last.get("state")]))
        axes.set(title=f"{last['name']} ({about})", ylim=(0, 100))
    _finish(figure, f"{loyalty_label(run, principal)} within party")
    return figure


def _panels(count: int, height: float) -> tuple[Figure, list[Axes]]:
    columns = min(count, 2)
    rows = -(-count // columns)
    figure = Figure((TEXT_WIDTH, 0.5 + height * rows))
    grid = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    if count < len(grid):
        grid[-1].remove()
        grid[-1 - columns].tick_params(labelbottom=True)
    return figure, list(grid[:count])


def _path(axes: Axes, path: pd.DataFrame, ends: tuple[pd.Series, pd.Series], style: dict[str, Any]) -> None:
    """Filled points are in the majority and hollow ones in the minority."""
    color, congress = style["color"], path["congress"]
    axes.plot(congress, path["loyalty"], color=color, linewidth=0.8)
    axes.vlines(congress, *ends, color=color, linewidth=1.2)
    faces = [color if in_majority else "white" for in_majority in path["in_majority"]]
    axes.scatter(congress, path["loyalty"], s=22, facecolors=faces, edgecolors=color, zorder=3, clip_on=False)
    reference_line(axes, 50)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))


def _finish(figure: Figure, quantity: str, *more_keys: Patch) -> None:
    keys = [
        Line2D([], [], color=INK, linestyle="", marker="o", markersize=5, markerfacecolor=face, label=text)
        for face, text in [(INK, "In the majority"), ("white", "In the minority")]
    ]
    figure.legend(handles=[*keys, *more_keys], loc="outside upper left", ncols=3)
    figure.supxlabel("Congress")
    figure.supylabel(quantity)
