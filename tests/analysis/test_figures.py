import numpy as np
import pytest
from matplotlib.figure import Figure

from party_loyalty import analysis
from party_loyalty.analysis.figures.marks import trend
from party_loyalty.analysis.figures.style import SERIES
from party_loyalty.analysis.scores.fit import Fit


def test_a_members_figure_shows_their_scores_and_intervals(small_run, tmp_path):
    name = r"Ann $\unknown$ Lee"
    names = np.where(small_run.data["legislator"] == 1, name, small_run.data["name"])
    run = Fit(small_run.data.assign(name=("legislator", names)), small_run.posterior)
    figure = analysis.plot_members(run, ["ann lee", 2, 3])
    scores = run.scores.query("legislator == 1")
    axes = figure.axes[0]
    assert len(figure.axes) == 3
    assert axes.get_title("left") == f"{name} (D)"
    np.testing.assert_allclose(axes.lines[0].get_ydata(), scores["loyalty"])
    ends = np.array(axes.collections[0].get_segments())[..., 1]
    np.testing.assert_allclose(ends, scores[["loyalty_low", "loyalty_high"]])

    analysis.save_figure(figure, tmp_path / "figure")
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
    assert b"/Type3" not in (tmp_path / "figure.pdf").read_bytes()


def test_the_trend_of_a_straight_line_is_that_line():
    x, axes = np.random.default_rng(0).exponential(size=50), Figure().subplots()
    trend(axes, x, np.array([2 * x, 2 * x + 2]), SERIES[0])
    grid, curve = axes.lines[0].get_data()
    np.testing.assert_allclose(curve, 2 * grid + 1)


def test_an_unknown_measure_is_refused(small_run):
    with pytest.raises(ValueError, match="charm"):
        analysis.plot_rank_gaps(small_run, "charm", measures=analysis.party_unity(small_run.data))


def test_the_chamber_rings_the_group(small_run):
    *parties, rings = analysis.plot_chamber(small_run, [2, 4], congress=1).axes[0].collections
    seats = analysis.scored_seats(small_run).query("congress == 1")
    assert sum(len(points.get_offsets()) for points in parties[1::2]) == len(seats)
    np.testing.assert_allclose(
        rings.get_offsets(), seats.query("legislator in [2, 4]")[["ideal_point", "loyalty"]]
    )
