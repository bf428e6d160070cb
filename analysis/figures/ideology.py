"""The measures of loyalty against ideology: Figures 3, 4 and 6."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from party_loyalty.analysis.figures.marks import (
    FIGURE_DRAWS,
    cloud,
    ideal_point_label,
    loyalty_label,
    party_key,
    reference_line,
    trend,
)
from party_loyalty.analysis.figures.style import GREY, TEXT_WIDTH, journal_style, party_name, party_styles
from party_loyalty.analysis.labels import label
from party_loyalty.analysis.rivals.measures import seats_with_rivals
from party_loyalty.analysis.rivals.rank_gaps import rank_gaps
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.members import (
    ideal_point_column,
    ideal_point_draws,
    interval,
    loyalty_draws,
    scored_seats,
)


@journal_style()
def plot_measure_matrix(run: Fit, *, measures: pd.DataFrame | None = None) -> Figure:
    """Figure 3. The three measures and extremism against each other, pooled over Congresses.

    Above the diagonal is the correlation of the plotted scores, and the 95% interval of the correlation from
    draw to draw, which is nearer zero because draws are noisier than their means. Loyalty is to the
    first principal, and extremism is on the first dimension.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    measures : DataFrame, optional
        The result of ``rival_measures``, which is otherwise computed.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> figure = pl.analysis.plot_measure_matrix(run)
    >>> pl.analysis.save_figure(figure, "measure_matrix")
    """
    seats, rivals = seats_with_rivals(run, measures)
    seats, names = seats.dropna(subset=rivals), [*rivals, "loyalty", "extremism"]
    draws = {name: seats[name].to_numpy()[None] for name in rivals}
    draws["loyalty"] = loyalty_draws(run, seats, FIGURE_DRAWS)
    draws["extremism"] = np.abs(ideal_point_draws(run, seats, FIGURE_DRAWS))
    styles = party_styles(seats["party"])
    figure = Figure((TEXT_WIDTH, 6.2))
    grid = figure.subplots(len(names), len(names), sharex="col")
    for (row, column), axes in np.ndenumerate(grid):
        y, x = names[row], names[column]
        axes.set(xlabel=label(x) if row == len(names) - 1 else "", ylabel=label(y) if column == 0 else "")
        if row > column:
            for party, caucus in seats.groupby("party"):
                cloud(axes, caucus[x], caucus[y], styles[party])
            axes.tick_params(labelleft=column == 0)
        elif row == column:
            axes.hist(seats[x], bins=40, color=GREY)
            axes.set_yticks([])
        else:
            axes.set_axis_off()
            text = f"{label(y)} and\n{label(x)}\n\nr = {seats[x].corr(seats[y]):z.2f}"
            if len(r := _correlations(draws[x], draws[y])) > 1:
                text += "\ndraws: {:z.2f} to {:z.2f}".format(*interval(r))
            axes.text(0.5, 0.85, text, ha="center", va="top", transform=axes.transAxes)
    figure.legend(handles=party_key(styles), loc="outside upper left", ncols=4)
    return figure


def _correlations(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    x, y = (values - values.mean(axis=1, keepdims=True) for values in (x, y))
    return (x * y).mean(axis=1) / (x.std(axis=1) * y.std(axis=1))


@journal_style()
def plot_rank_gaps(run: Fit, measure: str = "party_unity", *, measures: pd.DataFrame | None = None) -> Figure:
    """Figure 4. Percentile on a rival measure minus percentile on loyalty, within party, by Congress.

    Below zero the rival underrates a member. The curves have 95% posterior bands. Loyalty is to the first
    principal.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    measure : {"party_unity", "mv_loyalty"}
        The rival.
    measures : DataFrame, optional
        The result of ``rival_measures``, which is otherwise computed.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> figure = pl.analysis.plot_rank_gaps(run)
    >>> pl.analysis.save_figure(figure, "rank_gaps")
    """
    seats, _ = seats_with_rivals(run, measures)
    if measure not in seats or (seats := seats.dropna(subset=measure)).empty:
        raise ValueError(f"nobody has a score for {measure!r}")
    seats = seats.assign(gap=rank_gaps(seats, measure, seats["loyalty"].to_numpy()))
    styles, congresses = party_styles(seats["party"]), seats.groupby("congress")
    columns = min(len(congresses), 4)
    rows = -(-len(congresses) // columns)
    figure = Figure((TEXT_WIDTH, max(0.7 + 1.5 * rows, 3.3)))
    grid = figure.subplots(rows, columns, sharex=True, sharey=True, squeeze=False).ravel()
    for axes, (congress, term) in zip(grid, congresses, strict=False):
        for party, caucus in term.groupby("party"):
            x = caucus["ideal_point"].to_numpy()
            cloud(axes, x, caucus["gap"], styles[party])
            trend(
                axes, x, rank_gaps(caucus, measure, loyalty_draws(run, caucus, FIGURE_DRAWS)), styles[party]
            )
        reference_line(axes, 0)
        axes.set(title=f"Congress {congress}", ylim=(-102, 102))
    for place in range(len(congresses), len(grid)):
        grid[place].remove()
        grid[place - columns].tick_params(labelbottom=True)
    figure.supxlabel(ideal_point_label(run))
    figure.supylabel(f"{label(measure)} minus IRT loyalty, in percentiles")
    figure.legend(handles=party_key(styles), loc="outside upper left", ncols=4)
    return figure


@journal_style()
def plot_loyalty_by_control(run: Fit, *, principal: str | None = None, dimension: int = 1) -> Figure:
    """Figure 6. Loyalty against ideal point, for each party in the majority and out of it.

    Each seat has its 95% interval, and each curve its 95% posterior band. Scores are within party and
    Congress, so the panels can differ in shape but not in level, and the figure says so.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    principal : str, optional
        The name of a further principal; by default the first.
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
    >>> figure = pl.analysis.plot_loyalty_by_control(run)
    >>> pl.analysis.save_figure(figure, "loyalty_by_control")
    """
    seats, ideal_point = scored_seats(run, principal=principal), ideal_point_column(run, dimension)
    styles = party_styles(seats["party"])
    figure = Figure((TEXT_WIDTH, 0.4 + 2.3 * len(styles)))
    grid = figure.subplots(len(styles), 2, sharex="row", sharey=True, squeeze=False)
    for row, (party, members) in zip(grid, seats.groupby("party"), strict=True):
        for axes, in_majority in zip(row, (True, False), strict=True):
            caucus = members[members["in_majority"] == in_majority]
            axes.set_title(f"{party_name(party)} in the {'majority' if in_majority else 'minority'}")
            if caucus.empty:
                axes.text(0.5, 0.5, "In no Congress of this fit", ha="center", transform=axes.transAxes)
                continue
            x, ends = caucus[ideal_point].to_numpy(), (caucus["loyalty_low"], caucus["loyalty_high"])
            cloud(axes, x, caucus["loyalty"], styles[party], ends=ends)
            trend(axes, x, loyalty_draws(run, caucus, FIGURE_DRAWS, principal=principal), styles[party])
            reference_line(axes, 50)
        row[0].set(ylabel=loyalty_label(run, principal), ylim=(0, 100))
        row[0].xaxis.set_major_locator(MaxNLocator(6))
    figure.supxlabel(ideal_point_label(run, dimension))
    figure.suptitle("Loyalty is standing within party and Congress: compare the panels' shapes, not levels.")
    return figure
