"""Draw the README's picture from the published party-line scores: python docs/figures/two_centuries.py"""

from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from party_loyalty import published_scores
from party_loyalty.analysis.figures.style import BLUE, GREY, INK, ORANGE, journal_style

# Well-known members who score low, each marked at their lowest: by ICPSR id, with the label's offset.
REBELS = {
    "house": {
        7723: ("John Randolph", 0, -11),
        6960: ("George Norris", -12, -20),
        5406: ("Fiorello La Guardia", 14, -26),
        14290: ("Ron Paul", -23, 1),
        21143: ("Justin Amash", 4, -12),
    },
    "senate": {
        34: ("John Quincy Adams", 10, -13),
        5401: ("Robert La Follette", -10, -11),
        5452: ("William Langer", -16, -11),
        7638: ("William Proxmire", -4, -20),
        49309: ("Russ Feingold", 24, -14),
    },
}


def draw_chamber(axes: Axes, seats: pd.DataFrame, rebels: dict[int, tuple[str, int, int]]) -> None:
    axes.scatter(seats["start_year"], seats["loyalty"], s=2, color=GREY, alpha=0.35, linewidths=0)
    band = seats.groupby("start_year")["loyalty"].quantile([0.1, 0.9]).unstack()
    axes.plot(band.index, band.to_numpy(), color=BLUE, linewidth=1)
    for legislator, (name, across, up) in rebels.items():
        lowest = seats[seats["legislator"] == legislator].nsmallest(1, "loyalty").iloc[0]
        point = lowest["start_year"], lowest["loyalty"]
        axes.plot(*point, "o", color=ORANGE, markeredgecolor=INK, markeredgewidth=0.5, markersize=4.5)
        line = {"arrowstyle": "-", "linewidth": 0.4, "shrinkA": 0, "shrinkB": 3}
        axes.annotate(
            name, point, (across, up), textcoords="offset points", ha="center", size=7.5, arrowprops=line
        )
    axes.set(ylim=(-16, 100), yticks=[0, 50, 100], xlim=(1783, 2036))


@journal_style()
def main() -> None:
    scores = published_scores("party-line").dropna(subset="loyalty")
    figure = Figure(figsize=(8, 4))
    for axes, (chamber, rebels) in zip(figure.subplots(2, sharex=True), REBELS.items(), strict=True):
        draw_chamber(axes, scores[scores["chamber"] == chamber], rebels)
        axes.set_ylabel(chamber.title())
    figure.suptitle(
        "Loyalty to the party line, where 50 is the average co-partisan with the same ideology\n"
        "A dot is a member in one Congress. Eight in ten lie between the lines."
    )
    figure.savefig(Path(__file__).with_name("two-centuries.png"), dpi=170)


if __name__ == "__main__":
    main()
