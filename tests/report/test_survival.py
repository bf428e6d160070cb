"""Whether the scores survive one more dimension, in a run's page and in the published one."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.special import ndtr, ndtri

from party_loyalty import open_run, published_scores, reporting, write_published_report


def test_the_opening_says_it_and_the_table_is_the_runs(show, small_page, small_run):
    page, expected = (
        show(small_page),
        small_run.survival.sort_values("congress", ascending=False, kind="stable"),
    )
    opening = page.text(".lead a")
    assert opening.startswith("the scores") and opening in small_run.summary()
    assert f"in {expected['survives'].sum()} of 4 cases" in page.text(".survival")
    page.click(".lead a")
    saved, columns = page.csv("survival-party"), ["correlation", "spread", "verdicts", "surviving_verdicts"]
    np.testing.assert_allclose(saved[columns], expected[columns])
    page.click("#survival-party-table td a")
    assert page.text("h2") == "Party D, term 2"
    assert f"(correlation {expected['correlation'].iloc[0]:.2f})" in page.text(".note")


@pytest.mark.parametrize(
    ("lost", "opening", "named"),
    [
        (1, "survive only in part", "do not survive for party D in term 1."),
        (4, "mostly do not survive", "0 of 4"),
    ],
)
def test_scores_that_do_not_survive_say_so_wherever_they_are_ranked(show, small_run, lost, opening, named):
    rows = [row | {"survives": place >= lost} for place, row in enumerate(small_run.info["survival"])]
    page = show(replace(small_run, info=small_run.info | {"survival": rows}), term=1)
    assert page.text(".lead a") == f"the scores {opening}" and named in page.text(".survival")
    assert "mostly do not survive" in page.text("#ends-1-figure")
    assert ("mostly do not survive" in page.open(view="ranking", term=1, party="R").text(".note")) == (
        lost > 1
    )


def test_a_mode_says_that_it_was_not_tried(show, small_chamber, mode):
    page = show(mode(small_chamber.data))
    assert "have not been tried with one more dimension" in page.text(".trust")
    assert "survive" not in page.open(view="checks").text("#checks")


@pytest.mark.filterwarnings("ignore::party_loyalty.ConvergenceWarning")
def test_a_run_of_the_first_release_says_so_too(show):
    run = open_run(Path(__file__).parents[1] / "workflow" / "format-1")
    page = show(run)
    assert "have not been tried with one more dimension" in page.text(".trust")
    assert page.open(view="ranking").csv("ranking")["loyalty"].notna().any()


@pytest.fixture(scope="module")
def made_up(tmp_path_factory):
    """Four Senates. The last three have invented second scores: Democrats' shrunk, Republicans' reversed."""
    speeches = published_scores("speeches").query("congress == 110")
    table = published_scores("party-line").query("chamber == 'senate' and 110 <= congress <= 113")
    table = table.loc[:, ~table.columns.str.startswith("two_dim")]
    seats = table.query("congress > 110").dropna(subset="loyalty")
    loyalty = 100 * ndtr(np.where(seats["party"] == "D", 0.8, -1) * ndtri(seats["loyalty"] / 100))
    table = table.assign(
        two_dim_era=seats["congress"].map({111: "111-112", 112: "111-112", 113: "113"}),
        two_dim_ideal_point=seats["ideal_point"] / 2,
        two_dim_ideal_point_2=seats["delta"],
        two_dim_loyalty=loyalty,
        two_dim_loyalty_low=0.9 * loyalty,
        two_dim_loyalty_high=0.9 * loyalty + 10,
        two_dim_verdict=seats["verdict"].where(seats["party"] == "D", "unclear"),
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reporting, "published_scores", {"party-line": table, "speeches": speeches}.get)
        return table, write_published_report(tmp_path_factory.mktemp("made-up") / "page.html")


def test_published_scores_are_set_against_their_two_dimensional_ones(show, made_up):
    table, path = made_up
    page = show(path, 390)
    assert "the scores survive only in part" in page.text("#overview") and "3 of 6 cases" in page.text(
        ".survival"
    )
    assert "This covers only Congresses 111\u2013113" in page.text(".survival")
    page.click(".survival a")
    saved = page.csv("survival-senate-party-line").set_index(["party", "congress"])
    assert len(page.points("survival-senate-party-line")) == 6 and page.fits()
    np.testing.assert_allclose(saved.loc["D", ["correlation", "spread"]], [[1, 0.8]] * 3)
    np.testing.assert_allclose(
        saved.loc["R", ["correlation", "spread", "surviving_verdicts"]], [[-1, 1, 0]] * 3
    )
    judged = table.query("congress == 113 and party == 'D' and verdict in ['rebel', 'loyalist']")
    assert saved.loc[("D", 113), ["verdicts", "surviving_verdicts"]].tolist() == [len(judged)] * 2


def test_two_dimensional_loyalty_stands_beside_the_usual_one(show, made_up):
    table, path = made_up
    page, seats = show(path, view="ranking", party="R"), table.query("congress == 113 and party == 'R'")
    seat = seats.loc[seats["loyalty"].idxmin()]
    shown = "{two_dim_loyalty:.1f}{two_dim_loyalty_low:.1f}\u2013{two_dim_loyalty_high:.1f} Unclear".format(
        **seat
    )
    assert page.table("ranking")[0]["Two-dimensional loyalty"] == shown
    saved = page.csv("ranking").set_index("legislator")
    numbers = ["two_dim_loyalty", "two_dim_loyalty_high", "two_dim_ideal_point_2", "two_dim_era"]
    np.testing.assert_allclose(
        saved.loc[seats["legislator"], numbers], seats[numbers].astype(float), atol=0.051
    )
    page.choose("score", "two_dim_loyalty")
    assert page.table("ranking")[-1]["Member"].startswith(seat["name"])
    assert {row["Verdict"].split(",")[0] for row in page.table("ranking")} == {"Unclear"}
    assert "Two-dimensional loyalty" not in page.open(view="ranking", term=110).table("ranking")[0]

    page.open(view="members", member="M000355")  # Mitch McConnell
    assert page.text("#career-2-figure").startswith("Two-dimensional loyalty to the party line")
    assert [bool(row["Two-dimensional loyalty"]) for row in page.table("seats-1")] == [
        False,
        True,
        True,
        True,
    ]
    page.choose("score", "two_dim_ideal_point")
    assert page.each("#career-1-figure polyline", "e.points.length") == [2, 1]

    page.open(view="chamber", party="R").click("#other-chart")
    x, y = page.points("chamber").T
    assert np.corrcoef(x, seats["two_dim_ideal_point"])[0, 1] > 0.99 < np.corrcoef(-y, seats["delta"])[0, 1]
