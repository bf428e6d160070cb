"""Figures of a placebo batch. The party averages are Figure 5, ``plot_party_averages``."""

from matplotlib.figure import Figure

from party_loyalty.analysis.figures.style import (
    GREY,
    INK,
    TEXT_WIDTH,
    journal_style,
    party_name,
    party_styles,
)
from party_loyalty.analysis.placebo.results import STATISTIC_NAMES, Placebo


@journal_style()
def plot_placebo_tests(placebo: Placebo) -> Figure:
    """Each statistic's placebo distribution, with the real value and its p-value.

    Parameters
    ----------
    placebo : Placebo
        From ``placebo`` or ``read_placebos``.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> batch = pl.placebo(run, 3, cores=1, progress=False)
    >>> figure = pl.analysis.plot_placebo_tests(batch)
    >>> pl.analysis.save_figure(figure, "placebo_tests")
    """
    tests = placebo.tests
    rows, columns = (2, 2) if len(tests) == 4 else (1, len(tests))
    figure = Figure((TEXT_WIDTH, 2.1 * rows + 0.2))
    for axes, test in zip(figure.subplots(rows, columns).flat, tests.itertuples(), strict=True):
        axes.hist(placebo.replicates[test.Index], "sturges", color=GREY, label=f"{placebo.design} placebos")
        axes.axvline(test.real, color=INK, label=placebo.plan.real)
        axes.set(title=f"p = {test.p_value:.3g}, {test.tail} tail", xlabel=STATISTIC_NAMES[test.Index])
        if test.Index == "group_aic":
            axes.set_xlabel(f"AIC for {placebo.group}")
        axes.locator_params(axis="x", nbins=5)
        axes.locator_params(axis="y", integer=True)
    figure.supylabel("Replicates")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure


@journal_style()
def plot_placebo_seats(placebo: Placebo) -> Figure:
    """Each seat's z-score among its placebos, against its loyalty under them.

    Those on the left defect everywhere. Those at the bottom defect above all where the leaders spoke.

    Parameters
    ----------
    placebo : Placebo
        From ``placebo`` or ``read_placebos``.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> batch = pl.placebo(run, 3, cores=1, progress=False)
    >>> figure = pl.analysis.plot_placebo_seats(batch)
    >>> pl.analysis.save_figure(figure, "placebo_seats")
    """
    seats, styles = placebo.seats, party_styles(placebo.seats["party"])
    rows = -(-len(styles) // 3)
    figure = Figure((TEXT_WIDTH, 2.8 * rows + 0.3))
    first = None
    for place, (party, members) in enumerate(seats.groupby("party"), 1):
        axes = figure.add_subplot(rows, min(len(styles), 3), place, sharex=first, sharey=first)
        first = first or axes
        band = axes.axhspan(-1.96, 1.96, color=GREY, alpha=0.2, linewidth=0, label="|z| < 1.96")
        look = {"c": styles[party]["color"], "marker": styles[party]["marker"], "rasterized": True}
        # Darker than other clouds of this size, since the lone points are the ones to see.
        axes.scatter(members["placebo_loyalty"], members["z"], 5, alpha=0.55, linewidths=0, **look)
        axes.set_title(party_name(party))
    figure.supxlabel(f"Mean IRT loyalty under {placebo.design} placebos")
    figure.supylabel("Real delta, as a z-score among placebos")
    figure.legend(handles=[band], loc="outside upper right")
    return figure
