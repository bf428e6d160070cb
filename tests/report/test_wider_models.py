"""Further dimensions, drift, principals and covariates, as a reader meets them."""

import numpy as np
import pandas as pd
import pytest

from party_loyalty import Prior, fit, simulate, write_report
from party_loyalty.data_prep import long_votes, with_covariates, with_positions, with_principal

Keys = pytest.importorskip("selenium.webdriver").Keys
HOSTILE = '=</script><img src="x" onerror="window.hit = 1"> {{ 7 * 7 }}'


@pytest.fixture(scope="module")
def wide_run():
    options = {"dimensions": 2, "drift": True}
    chamber = simulate(50, 150, 3, signal_share=0.3, principals=["rival"], covariates=2, seed=1, **options)
    return fit(chamber.data, cores=1, progress=False, **options)


@pytest.fixture(scope="module")
def wide_page(wide_run, tmp_path_factory):
    return write_report(wide_run, tmp_path_factory.mktemp("wide") / "report.html")


def follows(places, values):
    return np.corrcoef(places, values)[0, 1] > 0.999


def test_a_plain_run_has_no_control_for_what_it_lacks(show, small_page):
    page = show(small_page)
    assert not page.texts("#principals") and "dimensions here" not in page.text("#overview")
    for state, expected in [
        ({"view": "ranking"}, ["term", "party", "score"]),
        ({"view": "chamber"}, ["term", "party"]),
        ({"view": "members", "member": 1}, ["score"]),
        ({"view": "rollcalls"}, ["term", "party"]),
    ]:
        assert page.open(**state).each("select", "e.id.slice(7)") == expected
        assert not page.texts("#other-chart") and not page.texts("#career-2-figure")


def test_every_view_follows_the_chosen_principal(show, wide_page, wide_run):
    page, scores = show(wide_page, view="ranking", term=2, party="R"), wide_run.scores
    page.press(Keys.TAB * (len(page.texts("nav a")) + 1), Keys.DOWN)
    assert page.address()["scores"] == ["rival"]
    saved, seats = page.csv("ranking"), scores.query("congress == 2 and party == 'R'")
    seats = seats.sort_values("rival_loyalty")
    assert saved["legislator"].tolist() == seats["legislator"].tolist()
    assert set(saved["positions_of"]) == {"rival"}
    for column in ["loyalty", "loyalty_low", "defections", "expected_defections"]:
        np.testing.assert_allclose(saved[column], seats[f"rival_{column}"], atol=0.051)

    page.click("nav [data-view=chamber]")
    assert follows(-page.points("chamber")[:, 1], seats.sort_index()["rival_loyalty"])
    assert page.text("#chamber-figure").startswith("Loyalty to rival")

    member = scores.groupby("legislator")["rival_defections"].sum().idxmax()
    career = scores[scores["legislator"] == member]
    page.click("nav [data-view=members]")
    page.search(f"member {member}")
    page.click("#matches-table td a")
    assert follows(-page.points("career-1")[:, 1], career["rival_loyalty"])
    assert len(page.csv("defections")) == career["rival_defections"].sum() != career["defections"].sum()
    page.choose("scores", "party")
    assert len(page.csv("defections")) == career["defections"].sum()
    page.back()
    assert page.texts("h3")[-1] == "Votes against rival"

    page.open(view="rollcalls", scores="rival", term=2)
    defied = scores.query("congress == 2").groupby("party")["rival_defections"].sum()
    assert page.csv("rebellions").groupby("party")["defectors"].sum().to_dict() == defied.to_dict()
    page.click("#rebellions-table td a")
    assert "The position of rival was" in page.text(".position")


def test_a_chart_takes_any_dimension_or_the_map(show, wide_page, wide_run):
    page, seats = show(wide_page, view="chamber"), wide_run.scores.query("congress == 3")
    assert follows(page.points("chamber")[:, 0], seats["ideal_point"])
    page.choose("across", "ideal_point_2")
    assert follows(page.points("chamber")[:, 0], seats["ideal_point_2"])
    page.click("#other-chart")
    x, y = page.points("chamber").T
    assert follows(x, seats["ideal_point"]) and follows(-y, seats["ideal_point_2"])
    for key, verdicts in [("party", seats["verdict"]), ("rival", seats["rival_verdict"])]:
        page.choose("scores", key)
        ringed = page.each("#chamber-figure .plot .marker", "e.hasAttribute('stroke')")
        assert ringed == (verdicts == "rebel").tolist() and any(ringed)
    page.click("#other-chart")
    assert follows(-page.points("chamber")[:, 1], seats["rival_loyalty"])


def test_without_loyalty_two_dimensions_open_on_the_map(show, small_chamber, mode):
    run = mode(small_chamber.data, Prior("none", dimensions=2))
    page, seats = show(run, view="chamber"), run.scores.query("congress == 2")
    x, y = page.points("chamber").T
    assert follows(x, seats["ideal_point"]) and follows(-y, seats["ideal_point_2"])
    assert page.text("#chamber-figure").startswith("Ideology on dimensions 1 and 2")
    assert not page.texts("#other-chart, select#choose-score, select#choose-across")


def test_a_career_shows_its_drift_unasked(show, wide_page, wide_run):
    member = wide_run.scores.groupby("legislator")["ideal_point"].std()[lambda sd: sd.index < 50].idxmax()
    page, career = (
        show(wide_page, view="members", member=member),
        wide_run.scores.query("legislator == @member"),
    )
    saved = page.csv("seats-1")
    for place, column in [(2, "ideal_point"), (3, "ideal_point_2")]:
        values = career[column].round(2)
        assert values.nunique() > 1 and follows(-page.points(f"career-{place}")[:, 1], values)
        assert "may drift" in page.text(f"#career-{place}-figure")
        high = career[column] + 1.96 * career[f"{column}_sd"]
        np.testing.assert_allclose(saved[f"{column}_high"], high, atol=0.0051)
    assert f"deviation of {wide_run.drift['step'][0]:.2g} (95%" in page.open(view="sources").text("#sources")


@pytest.mark.parametrize("principal", ["party", "rival"])
def test_coefficients_have_intervals(show, wide_page, wide_run, principal):
    page = show(wide_page, view="covariates", scores=principal)
    saved, expected = page.csv("coefficients"), wide_run.coefficients.query("principal == @principal")
    assert saved["covariate"].tolist() == ["z1", "z2"] and len(page.texts(".interval")) == 2
    np.testing.assert_allclose(*(table[["coefficient", "low", "high"]] for table in (saved, expected)))
    for row, (low, high) in zip(page.table("coefficients"), expected[["low", "high"]].values, strict=True):
        reading = "More loyalty" if low > 0 else "Less loyalty" if high < 0 else "No clear difference"
        assert row["More of it goes with"] == reading


def test_every_view_of_every_principal_fits_a_phone(show, wide_page, wide_run):
    page = show(wide_page, 390, scores="rival")
    assert f"{(wide_run.scores['rival_verdict'] == 'rebel').sum()} mark a rebel" in page.text("#principals")
    for view in page.each("nav a", "e.dataset.view"):
        page.click(f"nav [data-view={view}]")
        assert page.fits() and page.address()["scores"] == ["rival"]
        assert not {"nan", "undefined", "null", "false"} & set(page.find("main").text.lower().split())
    assert len(page.open(view="checks").table("rival_identification")) == 6


def test_a_principal_is_shown_though_the_first_is_silent(show, small_chamber, mode):
    page = show(mode(with_principal(with_positions(small_chamber.data, []), "line", "party-line")))
    assert "follows the party line" in page.text(".lead") and not page.texts("#choose-scores")
    assert len(page.open(view="rollcalls").table("rebellions")) == 25


def test_a_faction_and_a_covariate_keep_their_names_as_text(show, small_chamber, mode):
    """The faction is told to vote yea, and the rest of its party nay."""
    votes = long_votes(small_chamber.data)
    members = votes.query("party == 'R'")["legislator"].unique()
    groups = pd.DataFrame({"legislator": members, "group": np.where(members % 4, "others", HOSTILE)})
    asked = pd.DataFrame({"congress": 2, "rollnumber": votes.query("congress == 2")["rollnumber"].unique()})
    asked = pd.concat([asked.assign(group=HOSTILE, direction=1), asked.assign(group="others", direction=-1)])
    data = with_principal(small_chamber.data, "bloc", asked, groups=groups)
    income = votes[["legislator"]].drop_duplicates().eval("income = 1e6 * legislator")
    run = mode(with_covariates(data, income).assign_coords(covariate=[HOSTILE]))
    page = show(run, 390, view="rollcalls", scores="bloc")
    saved, cast = page.csv("rebellions"), votes.query("congress == 2").merge(groups)
    against = cast[cast["vote"] == np.where(cast["group"] == HOSTILE, -1, 1)]
    assert saved.groupby("group")["defectors"].sum().tolist() == against.groupby("group").size().tolist()
    assert set(saved["group"]) == {f"'{HOSTILE}", "others"}

    number = against.groupby("rollnumber")["group"].nunique().idxmax()
    page.open(view="rollcalls", scores="bloc", rollcall=number)
    assert f"Party R ({HOSTILE}): " in page.text(".position h3") and page.fits()
    listed = {frozenset(page.csv(f"defectors-{place}")["legislator"]) for place in (1, 2)}
    assert listed == set(against.query("rollnumber == @number").groupby("group")["legislator"].agg(frozenset))

    (row,) = page.open(view="covariates").table("coefficients")
    assert row["Covariate"] == HOSTILE and "95% interval" not in row and page.fits()
    assert float(row["For one unit"].replace("\u2212", "-")) == pytest.approx(
        run.coefficients["coefficient"][0], rel=0.01
    )
    assert not page.each("img", "1") and page.run("return window.hit") is None
    page.open(view="members", scores="bloc", member=1)
    assert "There is no score for Member 1 on loyalty to bloc." in page.text("main .notice")
