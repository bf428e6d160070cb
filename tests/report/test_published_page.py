"""The explorer of the published scores, whose real names and careers also try the search."""

import pytest

from party_loyalty import published_scores
from party_loyalty.cli import main

SEARCHES = {
    "Bernie Sanders": "S000033",
    "Tom DeLay": "D000217",
    "tom de lay": "D000217",
    "Rep. Amash": "A000367",
    "Beto O\u2019Rourke": "O000170",
    "beto orourke": "O000170",
    "Sen. Ted Kennedy (D-MA)": "K000105",
    "Chuck Schumer": "S000148",
    "ocasio cortez": "O000172",
    "nydia velazquez": "V000081",
    "Pelosi, Nancy": "P000197",
    "Tip O'Neill": "O000098",
    "29147": "S000033",
}


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    path = tmp_path_factory.mktemp("published") / "page.html"
    assert main(["report", "--published", "--out", str(path)]) == 0
    return path


def test_it_holds_every_table_and_says_what_it_lacks(show, published):
    assert published.stat().st_size < 20e6
    page = show(published, 390)
    assert "1789" in page.text(".subject") and "Roll calls" not in page.texts("nav a") and page.fits()
    assert "no roll calls" in page.open(view="sources").text("#left-out")
    for signal, chamber, congress, party in [
        ("party-line", "senate", 88, "D"),
        ("party-line", "house", 27, "Whig"),
        ("speeches", "house", 113, "R"),
    ]:
        page.open(view="ranking", scores=f"{chamber}-{signal}", term=congress, party=party)
        seats = published_scores(signal).query(
            "chamber == @chamber and congress == @congress and party == @party"
        )
        saved, expected = (t.set_index("legislator").sort_index() for t in (page.csv("ranking"), seats))
        assert saved["rank"].astype(float).equals(expected["rank"].astype(float)) and page.fits()
        assert (saved["loyalty"] - expected["loyalty"]).abs().max() < 0.051


def test_people_are_found_by_the_names_that_readers_use(show, published):
    page = show(published, view="members", member="P000583")
    for words, person in SEARCHES.items():
        page.search(words)
        assert page.texts("#matches-table small")[0].endswith(person), words
        assert not page.texts("#member-name")
    page.search("John Smith")
    rows = [row["Member"].split(" · id")[0] for row in page.table("matches")]
    assert sum(row.startswith("SMITH, JohnD") for row in rows) > 1 and len(set(rows)) == len(rows)
    page.browser.refresh()
    assert len(page.settle().table("matches")) == len(rows)


def test_a_party_switcher_is_one_person(show, published):
    page = show(published, view="members")
    assert page.search("Arlen Specter") == ["SPECTER, Arlen"]
    page.click("#matches-table td a")
    assert page.texts("#career-1-figure .key")[:2] == ["Republicans", "Democrats"]
    assert page.each("#member-facts a", "e.href") == [
        f"https://voteview.com/person/{n}" for n in (14910, 94910)
    ]


def test_a_line_stops_for_years_out_of_office(show, published):
    page = show(published, view="members", member="P000583", score="ideal_point")  # Ron Paul
    assert "1975\u20131977, 1979\u20131985, 1997\u20132013" in page.text("#member-facts")
    assert page.each("#career-1-figure polyline", "e.points.length") == [1, 3, 8]
