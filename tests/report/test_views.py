"""Each view as a reader meets it, in headless Chromium."""

import io
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread

from party_loyalty.analysis.report import page as report_page
from party_loyalty.analysis.report import panels
from party_loyalty.analysis.report.measures import MEASURES, Measure
from party_loyalty.data_prep import load_votes, load_voteview, long_votes, with_positions
from party_loyalty.data_prep.positions import read_positions

Keys = pytest.importorskip("selenium.webdriver").Keys
VIEWS = ["overview", "ranking", "chamber", "members", "rollcalls", "checks", "sources"]
HOSTILE = [
    "</script><script>window.hit = 1</script>",
    '<img src="x" onerror="window.hit = 1">',
    '=HYPERLINK("x"),{{ 7 * 7 }} &amp; #a=b&view=%zz <!-- \x01',
]


def caucus(run, congress, party):
    return run.scores[(run.scores["congress"] == congress) & (run.scores["party"] == party)].sort_values(
        "loyalty"
    )


def defections(run):
    return long_votes(run.data).query("vote * signal < 0")


def test_the_overview_gives_the_ends_of_each_party_apart(show, small_page, small_run):
    page, counts = show(small_page, term=1), small_run.scores["verdict"].value_counts()
    assert f"{counts['rebel']} mark a rebel and {counts['loyalist']} a loyalist" in page.text(".lead")
    for place, party in enumerate("DR", 1):
        names = caucus(small_run, 1, party)["name"].tolist()
        assert page.texts(f"#ends-{place}-figure .label") == names[:5] + names[::-1][:5]
    page.click("#ends-2-figure .label")
    assert page.text("#member-name") == names[0]


def test_the_ranking_sorts_and_saves_one_party_in_one_term(show, small_page, small_run):
    page, seats = show(small_page, view="ranking", term=1, party="R"), caucus(small_run, 1, "R")
    rows, seat = page.table("ranking"), seats.iloc[0]
    assert [row["Member"] for row in rows] == seats["name"].tolist()
    assert [int(row["Rank"]) for row in rows] == list(range(len(seats), 0, -1))
    assert rows[0]["95% interval"] == f"{seat['loyalty_low']:.1f}\N{EN DASH}{seat['loyalty_high']:.1f}"
    page.click("#ranking-by-ideal_point")
    page.click("#ranking-by-ideal_point")
    saved = page.csv("ranking")
    assert saved["name"].tolist() == [row["Member"] for row in page.table("ranking")]
    assert saved["ideal_point"].is_monotonic_decreasing
    numbers = ["congress", "loyalty", "loyalty_low", "loyalty_high", "defections", "expected_defections"]
    expected = seats.set_index("legislator").loc[saved["legislator"], numbers]
    np.testing.assert_allclose(saved[numbers], expected, atol=0.051)


@pytest.mark.parametrize("width", [1200, 390])
def test_the_chart_places_everyone_and_drops_no_name(show, small_run, width):
    run = replace(small_run)
    crowd = caucus(small_run, 2, "R").index[:3]
    run.scores = small_run.scores.copy()
    run.scores.loc[crowd, ["ideal_point", "loyalty"]] = [[1, 0.1], [1, 0.2], [1, 0.3]]
    page, seats = show(run, width, view="chamber"), run.scores.query("congress == 2")
    x, y = page.points("chamber").T
    assert np.corrcoef(x, seats["ideal_point"])[0, 1] > 0.9999 < np.corrcoef(-y, seats["loyalty"])[0, 1]
    ends = [caucus(run, 2, party)["name"].iloc[[0, 1, 2, -3, -2, -1]] for party in "DR"]
    assert set(page.texts("#chamber-figure .label")) == {*ends[0], *ends[1]}
    boxes = page.each("#chamber-figure .label", "e.getBoundingClientRect().toJSON()")
    for place, a in enumerate(boxes):
        for b in boxes[:place]:
            assert min(a["right"], b["right"]) <= max(a["left"], b["left"]) or abs(a["top"] - b["top"]) >= 12


def test_a_chart_lets_the_page_scroll_and_a_point_opens_its_member(show, small_page, small_run):
    page, seats = show(small_page, 390, view="chamber"), small_run.scores.query("congress == 2")
    before = page.points("chamber")
    page.browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": True})
    for kind, y in [
        ("touchStart", 750),
        ("touchMove", 700),
        ("touchMove", 640),
        ("touchMove", 639),
        ("touchCancel", 0),
    ]:
        touch = {"type": kind, "touchPoints": [{"x": 200, "y": y}] if y else []}
        page.browser.execute_cdp_cmd("Input.dispatchTouchEvent", touch)
    page.browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": False})
    page.until(lambda: page.run("return scrollY") > 30)
    np.testing.assert_array_equal(page.points("chamber"), before)
    place = seats["ideal_point"].argmin()
    page.click(f"#chamber-figure .plot path:nth-of-type({place + 1})")
    assert page.text("#member-name") == seats["name"].iloc[place]
    career = small_run.scores[small_run.scores["name"] == page.text("#member-name")]
    x, y = page.points("career-1").T
    assert len(x) == len(career) and all((x > 0) & (x < 390) & (y > 0) & (y < 320))


def test_a_member_has_their_defections_and_can_be_compared(show, small_page, small_run):
    first, second = defections(small_run).groupby("legislator")["congress"].nunique().nlargest(2).index
    page = show(small_page, view="members")
    page.search(f"{first} MEMBER")
    page.click("#matches-table td a")
    defied = defections(small_run)
    defied = defied.assign(defectors=defied.groupby(["congress", "rollnumber", "party"]).transform("size"))
    columns, saved = ["congress", "rollnumber", "vote", "defectors"], page.csv("defections")
    listed = saved.assign(vote=saved["voted"].map({"Yea": 1, "Nay": -1}))[columns]
    assert sorted(listed.values.tolist()) == sorted(
        defied[defied["legislator"] == first][columns].values.tolist()
    )
    assert saved["percent_chance_of_following"].is_monotonic_decreasing

    assert page.search("nobody") == []
    assert page.text("#results") == "No member matches."
    page.search(f"member {second}")
    page.click("#matches-table .add")
    assert page.address()["member"] == [str(first), str(second)]
    assert page.texts("#career-1-figure .key")[:2] == [f"Member {n} ({'RD'[n % 2]})" for n in (first, second)]
    assert len(page.points("career-1")) == len(page.table("seats-1")) == 4
    page.click(".chips button")
    assert page.text("#member-name") == f"Member {second}"


def test_roll_calls_lead_to_who_rebelled(show, small_page, small_run):
    page, defied = show(small_page, view="rollcalls", term=1), defections(small_run).query("congress == 1")
    sizes = defied.groupby(["rollnumber", "party"]).size()
    saved = page.csv("rebellions")
    assert (
        saved.query("defectors > 0").set_index(["rollnumber", "party"])["defectors"].to_dict()
        == sizes.to_dict()
    )
    assert len(page.points("rebellions")) == len(sizes)
    page.click("#rebellions-table td a")
    number, party = saved.loc[0, ["rollnumber", "party"]]
    assert sizes[number, party] == sizes.max()
    rebels = defied[(defied["rollnumber"] == number) & (defied["party"] == party)]
    assert sorted(page.csv("defectors-1")["legislator"]) == sorted(rebels["legislator"])


def test_a_house_vote_has_the_clerks_number_its_link_and_its_speech(show, shared, mode):
    run = mode(load_voteview(113, data_dir=shared / "voteview"))
    page = show(run, view="rollcalls")
    page.search("H.J.Res. 59")
    row = page.table("rebellions")[0]
    assert (row["Date"], row["Clerk\u2019s no."], row["Voteview no."]) == (
        "2013-12-12",
        "640 (session 1)",
        "639",
    )
    page.click("#rebellions-table td a")
    assert "113th Congress (2013\u20132015)" in page.text("#rollcall-facts")
    assert page.each("#rollcall-facts a", "e.href") == ["https://voteview.com/rollcall/RH1130639"]
    spoken = read_positions().query("congress == 113 and rollnumber == 639 and party == 'R'")
    assert len(spoken) and all(granule in page.text(".position") for granule in spoken["granule"])
    assert "Model-labelled" in page.text(".position")


def test_the_address_survives_reload_back_and_leaving(show, small_page):
    page = show(small_page, view="chamber")
    latest = page.points("chamber")
    page.run("arguments[0].focus()", page.find("#choose-term"))
    page.press(Keys.DOWN)
    chosen = page.points("chamber")
    assert not np.array_equal(chosen, latest)

    def shows(term, points):
        assert page.each("#choose-term", "e.value") == [term]
        np.testing.assert_array_equal(page.points("chamber"), points)

    page.browser.get("about:blank")
    page.browser.back()
    page.settle()
    shows("1", chosen)
    page.browser.refresh()
    page.settle()
    shows("1", chosen)
    page.click("nav [data-view=ranking]")
    assert page.text("h2") == "Party D, term 1"
    page.back()
    shows("1", chosen)
    page.back()
    shows("2", latest)


def test_an_address_from_another_report_is_explained(show, small_page):
    page = show(small_page, view="members", member="A000367")
    assert page.text("main .notice") == "Nobody in this report has the id A000367."
    assert "no roll call 9999" in page.open(view="rollcalls", rollcall=9999).text("main .notice")
    page.open(view="ranking", term=113, party="Whig", score="x", **{"ranking-sort": "y"})
    assert page.text("h2") == "Party D, term 2"
    assert page.open(view="constructor").texts("nav [aria-current]") == ["Overview"]


def test_the_keyboard_is_enough(show, small_page):
    page = show(small_page)
    page.press(Keys.TAB * 2, Keys.ENTER)
    page.press(Keys.TAB, Keys.DOWN)
    page.press(Keys.TAB, Keys.DOWN)
    assert page.text("h2") == "Party R, term 1"
    page.press(Keys.TAB * 2, Keys.ENTER)
    assert page.table("ranking")[0]["Rank"] == "1"
    page.run("document.querySelector('nav [data-view=members]').focus()")
    page.press(Keys.ENTER)
    page.press("member 12", Keys.ENTER)
    assert page.text("#member-name") == "Member 12"


def test_every_view_fits_a_phone_and_asks_for_nothing(show, small_page):
    page = show(small_page, 390)
    assert page.each("nav a", "e.dataset.view") == VIEWS
    for view in VIEWS:
        page.click(f"nav [data-view={view}]")
        assert page.fits()
        assert page.text("header .notice").startswith("These data are simulated.")
        assert not {"nan", "undefined", "null", "false"} & set(page.find("main").text.lower().split())
    assert {url.split("#")[0] for url in page.requests()} <= {small_page.as_uri(), "about:blank"}


def test_a_saved_figure_stands_alone(show, small_page):
    page = show(small_page, 390, view="chamber")
    picture = ElementTree.fromstring(page.saved("#chamber-figure .svg"))
    words = " ".join("".join(picture.itertext()).split())
    for part in (
        "Loyalty to the leaders and ideal point, term 2",
        "Party R",
        "Simulated data. Source: party-loyalty",
    ):
        assert part in words
    pixels = imread(io.BytesIO(page.saved("#chamber-figure .png")))
    assert pixels.shape[1] == 2.5 * int(picture.get("width")) > 2000
    assert pixels[..., 3].min() == 1 and 0.01 < (pixels[..., 0] < 0.9).mean() < 0.2


def test_users_text_stays_text(show, tables, mode):
    votes, positions = tables
    parties = {"party": {"D": HOSTILE[0], "R": HOSTILE[2]}}
    ids = {n: f"{HOSTILE[n % 3]}{n}" for n in votes["legislator"].unique()}
    votes = votes.assign(name=[f"{HOSTILE[n % 3]} Zoë {n}" for n in votes["legislator"]])
    votes = votes.assign(**dict.fromkeys(["description", "state", "chamber"], HOSTILE[1]))
    votes["legislator"] = votes["legislator"].map(ids)
    run = mode(load_votes(votes.replace(parties), positions.assign(evidence=HOSTILE[0]).replace(parties)))
    page = show(run, 390)
    for view in VIEWS:
        page.click(f"nav [data-view={view}]")
        assert page.fits() and not page.each("img, a[href='x']", "1")
    assert page.table("evidence")[0]["Evidence"] == HOSTILE[0]
    for number in (3, 4, 5):
        page.open(view="members").search(f"zoe {number}")
        page.click("#matches-table td a")
        page.browser.refresh()
        member = run.scores[run.scores["name"].str.endswith(f" {number}")].iloc[0]
        assert page.settle().each("#member-name", "e.textContent") == [member["name"]]
        assert page.address()["member"] == [member["legislator"]]
    assert page.table("defections")[0]["Roll call"] == HOSTILE[1]
    assert page.csv("seats-1").loc[0, "name"] == "'" + member["name"]
    picture = ElementTree.fromstring(page.saved("#career-1-figure .svg"))
    assert {node.tag.split("}")[1] for node in picture.iter()} <= {
        "svg",
        "g",
        "rect",
        "text",
        "tspan",
        "path",
        "line",
        "polyline",
    }
    assert '=HYPERLINK("x")' in "".join(picture.itertext())
    assert page.run("return window.hit") is None


def test_many_parties_and_named_terms(show, tables, mode):
    votes, _ = tables
    votes["party"] += " wing of a long name " + (votes["legislator"] // 2 % 5).astype(str)
    votes["congress"] = votes["congress"].map({1: "2019-21", 2: "2021-23"})
    page = show(mode(load_votes(votes)), 390, view="chamber")
    assert page.texts("#choose-term option") == ["2021-23", "2019-21"]
    styles = page.each("#chamber-figure .key path", "e.getAttribute('fill') + e.getAttribute('d')")
    assert len(set(styles)) == len(styles) > 5
    assert page.fits() and not page.texts("header .notice")


def test_a_page_that_would_be_too_large_keeps_the_largest_rebellions(show, small_chamber, mode, monkeypatch):
    run = mode(with_positions(small_chamber.data, "party-line"))
    page = show(run, view="rollcalls")
    whole = page.csv("rebellions")
    assert not page.texts("main .notice")
    room = sum(page.each("script[type='application/gzip']", "e.textContent.length")) // 2
    monkeypatch.setattr(report_page, "DATA_BYTES", room)
    page = show(run, view="rollcalls")
    assert sum(page.each("script[type='application/gzip']", "e.textContent.length")) <= room
    kept = page.csv("rebellions")
    assert 5 < len(kept) < len(whole) and kept.head(5).equals(whole.head(5))
    assert "this page lists only" in page.text("main .notice")
    for text in (page.open().find("main").text, run.summary()):
        assert "the party line" in text and "the leaders" not in text


def test_a_further_score_is_an_entry_in_the_list(show, small_run, monkeypatch):
    monkeypatch.setattr(panels, "MEASURES", [*MEASURES, Measure("delta", "Pull", 2)])
    page = show(small_run, view="ranking", score="delta")
    assert page.table("ranking")[0]["Pull"] == f"{caucus(small_run, 2, 'D')['delta'].min():.2f}".replace(
        "-", "\u2212"
    )
    page.open(view="chamber", across="delta")
    assert (
        np.corrcoef(page.points("chamber")[:, 0], small_run.scores.query("congress == 2")["delta"])[0, 1]
        > 0.999
    )
    assert (
        page.open(view="members", member=1, score="delta")
        .text("#career-1-figure")
        .startswith("Pull: Member 1")
    )
