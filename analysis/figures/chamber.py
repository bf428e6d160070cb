"""One Congress at a glance."""

from matplotlib.figure import Figure

from party_loyalty.analysis.figures.marks import ideal_point_label, loyalty_label, reference_line
from party_loyalty.analysis.figures.style import INK, TEXT_WIDTH, journal_style, party_name, party_styles
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.logit import Group, group_sample
from party_loyalty.analysis.scores.members import ideal_point_column, scored_seats


@journal_style()
def plot_chamber(
    run: Fit,
    group: Group | None = None,
    *,
    name: str = "Group",
    congress: int | None = None,
    principal: str | None = None,
    dimension: int = 1,
) -> Figure:
    """Loyalty against ideal point, with 95% intervals, by default in the last Congress with scores.

    The members of ``group`` are ringed. Leaders' ``circular`` scores are left out.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    group : list, DataFrame, path or str, optional
        Legislators' identifiers, a table of them, or the name of a shipped group.
    name : str
        The group's label.
    congress : int, optional
        By default the last.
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
    >>> caucus = list(range(2, 40, 6))
    >>> figure = pl.analysis.plot_chamber(run, caucus)
    >>> pl.analysis.save_figure(figure, "chamber")
    """
    seats, ideal_point = scored_seats(run, principal=principal), ideal_point_column(run, dimension)
    congress = seats["congress"].max() if congress is None else congress
    seats = seats[seats["congress"] == congress]
    if seats.empty:
        raise ValueError(f"nobody has a loyalty score in Congress {congress}")
    styles = party_styles(seats["party"])
    figure = Figure((TEXT_WIDTH, 3.6))
    axes = figure.subplots()
    for party, caucus in seats.groupby("party"):
        x, color, marker = caucus[ideal_point], styles[party]["color"], styles[party]["marker"]
        axes.vlines(x, caucus["loyalty_low"], caucus["loyalty_high"], color=color, linewidth=0.4, alpha=0.25)
        axes.scatter(x, caucus["loyalty"], 11, color, marker=marker, linewidths=0, label=party_name(party))
    if group is not None:
        ringed = group_sample(seats, group).query("in_group")
        axes.scatter(
            ringed[ideal_point], ringed["loyalty"], 42, "none", edgecolors=INK, linewidths=0.7, label=name
        )
    reference_line(axes, 50)
    axes.set_xlabel(f"{ideal_point_label(run, dimension)}, Congress {congress}")
    axes.set(ylabel=loyalty_label(run, principal), ylim=(-2, 100))
    figure.legend(loc="outside upper left", ncols=5)
    return figure
