"""What the page says for and against a run's scores."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from party_loyalty import fit, placebo
from party_loyalty.analysis.placebo.results import Placebo
from party_loyalty.analysis.report import render_report
from party_loyalty.data_prep import load_votes, with_positions


@pytest.fixture
def show_batch(show, small_run, tmp_path):
    """Twenty placebos that the real fit beats on all but the group, and one average just outside its band."""
    numbers = np.arange(21)
    fits = {
        "replicate": numbers,
        "mean_correlation": 0.7 + numbers / 1000,
        "group_aic": 100.0 + (numbers + 14) % 21,
    }
    fits |= dict.fromkeys(["spread", "gain"], np.where(numbers, 1 + numbers / 100, 3))
    averages = {"replicate": numbers, "congress": 1, "party": "D", "loyalty": [59.9, 30, *range(42, 61)]}
    batch = Placebo(
        "matched", False, 0, "freedom_caucus", pd.DataFrame(fits), pd.DataFrame(averages), None, {}
    )

    def open_with(**changes):
        path = tmp_path / "report.html"
        path.write_text(
            render_report(small_run, small_run.info, [replace(batch, **changes)]), encoding="utf-8"
        )
        return show(path)

    return open_with


def test_the_opening_gives_the_unfavourable_results_too(show_batch):
    page = show_batch()
    opening = page.text(".trust .against")
    assert opening.startswith("The scores pass a placebo test, but only in part.")
    assert "(joint p = 0.0476). That is the least p that 20 replicates allow." in opening
    assert "But placebos predict the group “freedom caucus” about as well, or better (p = 0.71)" in opening
    page.click(".trust a")
    assert "p = 0.0476, the least that 20 replicates allow" in page.text("#matched-gain-figure")
    assert "the least" not in page.text("#matched-group_aic-figure")
    assert page.text(".averages").startswith(
        "1 of 1 lie outside the central 95% of their placebos, and 0 of 1 differ"
    )
    assert page.table("matched-averages")[0]["Band"] == "Outside"


def test_a_withheld_verdict_claims_nothing(show_batch):
    page = show_batch(doubts=["the shortcut drifted"])
    assert page.text(".trust .against").startswith("A placebo test gave no verdict.")
    assert "the shortcut drifted" in page.text(".trust") and "p =" not in page.text(".trust")
    assert "p =" not in page.open(view="checks").text("figure")


def test_a_real_batch_reaches_the_page(show, small_page, small_run, tmp_path):
    assert "No placebo test has been run." in show(small_page).text(".trust")
    run = replace(small_run).save(tmp_path / "run")
    result = placebo(run, 3, design="matched", cores=1, progress=False)
    page = show(run.folder / "report.html", 390)
    assert result.verdict() in page.text(".trust")
    page.open(view="checks")
    assert len(page.texts("figure .real")) == len(result.tests) and page.fits()
    assert f"Real fit: {result.tests['real']['spread']:.3f}" in page.texts("#matched-spread-figure .key")
    assert page.csv("matched-averages")["real"].tolist() == pytest.approx(result.party_tests["real"].tolist())


@pytest.mark.parametrize("prior", ["random-walk", "independent"])
def test_a_mode_has_scores_but_no_intervals_or_verdicts(show, small_chamber, mode, prior):
    page = show(mode(small_chamber.data, prior))
    assert "posterior mode" in page.text(".lead") and "margin of error is unknown" in page.text(".trust")
    assert not {"95% interval", "Verdict"} & set(page.open(view="ranking").table("ranking")[0])
    assert ("also draws on the terms" in page.open(view="sources").text("#sources")) == (
        prior == "random-walk"
    )


@pytest.mark.filterwarnings("ignore:the fit under prior")
def test_an_unconverged_run_says_so_on_every_view_and_figure(show, small_chamber):
    page = show(fit(small_chamber.data, "independent", max_draws=20, cores=1, progress=False), view="chamber")
    assert page.text("header .alarm").startswith("This fit has not converged.")
    assert "The fit has not converged." in page.text("figure")
    page.click("header .alarm a")
    assert "not met" in page.texts("#checks .fail")


@pytest.mark.parametrize(("prior", "signalled"), [("none", True), ("none", False), ("random-walk", False)])
def test_without_loyalty_the_page_shows_ideology(show, small_chamber, mode, prior, signalled):
    page = show(mode(small_chamber.data if signalled else with_positions(small_chamber.data, []), prior))
    assert page.text("h1") == "Ideal points"
    assert "no loyalty scores" in page.text(".lead")
    assert ("Roll calls" in page.texts("nav a")) == signalled
    assert len(page.open(view="chamber").points("chamber")) == 60
    assert "Loyalty" not in page.open(view="members", member=1).table("seats-1")[0]


def test_the_opening_and_the_checks_agree_on_thin_votes(show, tables, mode):
    votes, positions = tables
    thin = positions.query("congress == 2 and party == 'D'")
    page = show(mode(load_votes(votes, positions.drop(thin.index[1:]))))
    assert "No scores for party D in term 2: too few signalled votes" in page.text(".trust")
    assert page.open(view="chamber").texts("#chamber-figure .key") == ["Party R"]
    assert page.open(view="ranking", party="D").table("ranking")[0]["Verdict"] == "Score withheld"
    assert page.open(view="checks").table("identification")[0]["Scores"].startswith("Withheld")

    page = show(mode(load_votes(votes, positions.drop(thin.index[3:]))))
    assert (
        "the votes say little, and the scores lean on the members\u2019 other terms: party D in term 2"
        in page.text(".trust")
    )
    assert (
        page.open(view="checks")
        .text("#identified")
        .startswith("Not everywhere. In 1 of 4 cases the votes say little")
    )
    assert page.texts("#identification-table .weak") == ["Given, but the votes here say little"]


def test_a_score_that_leans_on_other_terms_is_marked(show, small_run):
    run = replace(small_run)
    lowest = small_run.scores["loyalty"].idxmin()
    run.scores = small_run.scores.assign(leans_on_other_terms=lambda seats: seats.index == lowest)
    page = show(run, view="ranking", term=run.scores["congress"][lowest], party=run.scores["party"][lowest])
    assert [row["Loyalty"].endswith("*") for row in page.table("ranking")][:2] == [True, False]
    assert "* Leans mostly on" in page.text(".note")
    page.click("#ranking-table td a")
    assert "Small: leans on other terms" in page.texts("#career-1-figure .key")
    assert f"{run.scores['loyalty'][lowest]:.1f}*" in run.summary()


def test_a_leader_is_ranked_in_no_term(show, small_chamber, tables, mode):
    votes, positions = tables
    careers = mode(small_chamber.data).scores.groupby("legislator")["loyalty"]
    leader = careers.min()[careers.size() == 2].idxmax()
    votes["is_leader"] = (votes["legislator"] == leader) & (votes["congress"] == 2)
    page = show(mode(load_votes(votes, positions)), term=1)
    assert str(leader) not in page.texts(".label") + page.open(view="chamber", term=1).texts(".label")
    last = page.open(view="ranking", term=1, party="RD"[leader % 2]).table("ranking")[-1]
    assert (last["Member"], last["Rank"], last["Verdict"]) == (
        str(leader),
        "",
        "Circular: a leader in other terms",
    )


def test_a_party_without_positions_is_counted_and_not_opened_first(show, tables, mode):
    votes, positions = tables
    run = mode(load_votes(votes, positions.query("party == 'R'").assign(evidence="president")))
    page = show(run)
    assert "60 of 120 seats have no score. They had no position to follow." in page.text(".trust")
    assert "to follow. The President\u2019s positions count only for his own party" in page.text(".trust")
    assert page.open(view="ranking").text("h2") == "Party R, term 2"
