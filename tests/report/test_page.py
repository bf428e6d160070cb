"""The report as a reader meets it, in headless Chromium."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from party_loyalty import fit, placebo, simulate
from party_loyalty.analysis.report import defiance
from party_loyalty.data_prep import load_votes, long_votes, with_positions

HOSTILE = [
    "</script><script>window.hit = 1</script>",
    '<img src="x" onerror="window.hit = 1">',
    '<a href="x">{{ 7 * 7 }}</a> &amp; %{x} <!--',
]


def mode(data, prior="random-walk"):
    return fit(data, prior, method="mode", progress=False)


def tables(data):
    """The votes and positions of a Dataset, as a user would hold them."""
    votes = long_votes(data)
    positions = votes.query("signal != 0")[["congress", "rollnumber", "party", "signal"]].drop_duplicates()
    return votes.drop(columns="signal"), positions.rename(columns={"signal": "direction"})


def test_findings_come_first_and_match_the_scores(show, small_run):
    page, scores = show(small_run), small_run.scores
    assert page.texts("h2") == ["Findings", "Ideology and loyalty", "Members", "Diagnostics", "Sources"]
    counts = scores["verdict"].value_counts()
    assert f"{counts['rebel']} mark a rebel" in page.text(".lead")
    assert f"{counts['loyalist']} a loyalist" in page.text(".lead")
    ranked = scores.sort_values("loyalty")
    for table, seat in [("#lowest", ranked.iloc[0]), ("#highest", ranked.iloc[-1])]:
        assert page.table(table)[0] == {
            "Member": f"{seat['name']} {seat['party']}",
            "Term": str(seat["congress"]),
            "Loyalty": f"{seat['loyalty']:.1f}",
            "95% interval": f"{seat['loyalty_low']:.1f}\N{EN DASH}{seat['loyalty_high']:.1f}",
            "Defections (expected)": f"{seat['defections']} ({seat['expected_defections']:.1f})",
        }
    assert not page.texts(".alarm")
    assert "Simulated" in page.text("#evidence")


def test_the_page_asks_for_nothing_but_itself(show, small_run):
    page = show(small_run)
    page.search("member")
    page.click_on("#intervals")
    assert page.requests() == [page.path.as_uri()]


def test_the_chart_shows_the_chosen_congress(show, small_run):
    page = show(small_run)
    for congress in (2, 1):
        page.find(f"#congress option:nth-child({congress})").click()
        points = pd.concat(
            pd.DataFrame(t, columns=["x", "y"], index=t["customdata"]) for t in page.traces("#scatter")
        )
        scores = small_run.scores.query("congress == @congress")
        np.testing.assert_allclose(points.sort_index()["x"], scores["ideal_point"], atol=0.0051)
        np.testing.assert_allclose(points.sort_index()["y"], scores["loyalty"], atol=0.051)
    assert not page.texts("#scatter .yerror")
    page.click_on("#intervals")
    assert len(page.texts("#scatter .yerror")) == len(scores)


def test_a_click_on_a_point_opens_that_member(show, small_run):
    page = show(small_run)
    seat = small_run.scores.query("congress == 2 and party == 'R'")["loyalty"].idxmax()
    point = page.traces("#scatter")[1]["customdata"].index(seat) + 1
    page.click_on(f"#scatter .trace:nth-child(2) .point:nth-child({point})")
    assert page.text("#member-name") == small_run.scores["name"][seat]


def test_search_gives_a_career_and_the_votes_against_the_leaders(show, small_run):
    page = show(small_run)
    career = small_run.scores.groupby("legislator").filter(lambda seats: len(seats) == 2)
    career = career[career["legislator"] == career["legislator"].iloc[0]]
    member = career["legislator"].iloc[0]
    page.search(f"{member} MEMBER")
    assert page.text("#member-name") == f"Member {member}"
    np.testing.assert_allclose(page.traces("#career")[0]["y"], career["loyalty"], atol=0.051)

    defied = long_votes(small_run.data).query("vote * signal < 0")
    defied = defied.assign(defectors=defied.groupby(["congress", "rollnumber", "party"]).transform("size"))
    expected = defied.query("legislator == @member")[["congress", "rollnumber", "vote", "defectors"]]
    listed = [
        [int(term), int(rollcall), {"Yea": 1, "Nay": -1}[vote], int(defectors.split()[0])]
        for term, rollcall, vote, defectors, _ in map(dict.values, page.table("#defiance"))
    ]
    assert sorted(listed) == sorted(expected.values.tolist()) != []
    page.search("nobody")
    assert page.text("#matches") == "No member matches."


def test_users_text_stays_text(show, small_chamber):
    votes, positions = tables(small_chamber.data)
    parties = {"D": HOSTILE[0], "R": HOSTILE[1]}
    votes = votes.assign(name=[f"{HOSTILE[n % 3]} Zoë {n}" for n in votes["legislator"]])
    votes = votes.assign(**dict.fromkeys(["description", "state", "chamber"], HOSTILE[1]))
    positions = positions.assign(evidence=HOSTILE[0])
    run = mode(load_votes(votes.replace({"party": parties}), positions.replace({"party": parties})))
    page = show(run)
    assert set(page.texts("#scatter .legendtext")) == set(parties.values())
    assert HOSTILE[0] in page.text("#evidence")
    for number in (3, 4, 5):
        page.search(f"zoe {number}")
        assert page.text("#member-name") == f"{HOSTILE[number % 3]} Zoë {number}"
        page.run("Plotly.Fx.hover('career', [{curveNumber: 0, pointNumber: 0}])")
        assert page.text("#member-name") in page.text("#career .hovertext")
        assert page.table("#defiance")[0]["Subject"] == HOSTILE[1]
    assert page.run("return window.hit") is None
    assert not page.texts("img, a[href='x'], svg a")


@pytest.mark.parametrize("prior", ["random-walk", "independent"])
def test_a_mode_has_scores_but_no_intervals_or_verdicts(show, small_chamber, prior):
    page = show(mode(small_chamber.data, prior))
    assert "posterior mode" in page.text(".lead")
    assert list(page.table("#seats")[0]) == [
        "Term",
        "Party",
        "Loyalty",
        "Signalled votes",
        "Defections",
        "Expected",
    ]
    assert not page.find("#intervals").is_displayed()
    assert ("draws on later terms" in page.text("#sources")) == (prior == "random-walk")
    assert "nan" not in page.find("main").text.lower().split()


def test_an_unconverged_run_says_so_first(show, small_chamber):
    page = show(fit(small_chamber.data, "independent", max_draws=20, cores=1, progress=False))
    assert page.text("#findings h2 + .alarm").startswith("This fit has not converged.")
    assert "not met" in page.texts("#diagnostics .fail")


@pytest.mark.parametrize(("prior", "signalled"), [("none", True), ("none", False), ("random-walk", False)])
def test_without_loyalty_the_page_shows_ideology(show, small_chamber, prior, signalled):
    page = show(mode(small_chamber.data if signalled else with_positions(small_chamber.data, []), prior))
    assert page.text("h1") == "Ideal points"
    assert "no loyalty scores" in page.text(".lead")
    assert len(page.texts("#scatter .point")) == 60
    assert "Loyalty" not in page.table("#seats")[0]


def test_withheld_scores_are_explained_and_not_drawn(show, small_chamber):
    votes, positions = tables(small_chamber.data)
    thin = positions.query("congress == 2 and party == 'D'")
    page = show(mode(load_votes(votes, positions.drop(thin.index[1:]))))
    assert "No scores for party D in term 2: too few signalled votes" in page.text("#caveats")
    assert [trace["name"] for trace in page.traces("#scatter")] == ["R"]
    assert page.table("#identification")[0]["Scores"].startswith("withheld")

    page = show(mode(load_votes(votes, positions.drop(thin.index[3:]))))
    assert "party D in term 2 lean on the members" in page.text("#caveats")


def test_many_parties_look_different_and_fit_a_phone(show):
    votes, positions = tables(simulate(96, 120, 1, signal_share=0.5, seed=4).data)
    wings = pd.DataFrame({"wing": [f" wing of a long name {n}" for n in range(6)]})
    votes["party"] += wings["wing"].to_numpy()[votes["legislator"] // 2 % 6]
    positions = positions.merge(wings, how="cross").assign(party=lambda rows: rows["party"] + rows["wing"])
    page = show(mode(load_votes(votes, positions)), width=375)
    assert len({(t["marker"]["color"], t["marker"]["symbol"][0]) for t in page.traces("#scatter")}) == 12
    assert page.run("return document.documentElement.scrollWidth") <= 375
    assert page.find("#scatter .nsewdrag").size["width"] > 240


def test_a_score_that_leans_on_other_terms_is_marked(show, small_run):
    run = replace(small_run)
    lowest = small_run.scores["loyalty"].idxmin()
    run.scores = small_run.scores.assign(leans_on_other_terms=lambda seats: seats.index == lowest)
    page = show(run)
    assert [row["Loyalty"].startswith("*") for row in page.table("#lowest")][:2] == [True, False]
    assert "leans on other terms" in page.text("#seats")
    assert f"{run.scores['loyalty'][lowest]:.1f}*" in run.summary()


def test_a_leader_is_ranked_in_no_term(show, small_chamber):
    votes, positions = tables(small_chamber.data)
    careers = mode(small_chamber.data).scores.groupby("legislator")["loyalty"]
    leader = careers.min()[careers.size() == 2].idxmax()
    votes["is_leader"] = (votes["legislator"] == leader) & (votes["congress"] == 2)
    page = show(mode(load_votes(votes, positions)))
    assert str(leader) not in [row["Member"].split()[0] for row in page.table("#highest")]
    assert str(leader) not in page.texts("#scatter .annotation-text")
    page.search(str(leader))
    assert page.table("#seats")[0]["Verdict"].endswith("leader in other terms, so circular")


def test_the_party_line_is_named_and_its_many_defections_are_cut_short(show, small_chamber, monkeypatch):
    monkeypatch.setattr(defiance, "MOST_VOTES", 3 * small_chamber.data.sizes["seat"])
    run = mode(with_positions(small_chamber.data, "party-line"))
    page = show(run)
    career = run.scores[run.scores["name"] == page.text("#member-name")]
    assert page.text("#defiance-note").startswith(f"{career['defections'].sum()} of their")
    assert "Only the most surprising" in page.text("#defiance-note")
    assert len(page.table("#defiance")) == 3 * len(career)
    for text in (page.find("main").text, run.summary()):
        assert "the party line" in text
        assert "leaders" not in text


def test_placebo_results(show, small_run, tmp_path):
    run = replace(small_run).save(tmp_path / "run")
    result = placebo(run, 3, design="matched", cores=1, progress=False)
    page = show(run)
    assert page.path.read_bytes() == (run.folder / "report.html").read_bytes()
    assert result.verdict() in page.text("#findings")
    for number, test in enumerate(result.tests.itertuples(), 1):
        assert page.traces(f"#placebo-{number}")[0]["x"] == pytest.approx(result.replicates[test.Index])
        layout = page.run(f"return byId('placebo-{number}').layout")
        assert layout["shapes"][0]["x0"] == pytest.approx(test.real)
        assert layout["xaxis"]["range"][0] < test.real < layout["xaxis"]["range"][1]
    averages = [float(row["Average loyalty, party level included"]) for row in page.table(".party-averages")]
    assert averages == pytest.approx(result.party_tests["real"], abs=0.051)
