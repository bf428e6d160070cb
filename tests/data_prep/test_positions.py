import pandas as pd
import pytest
import xarray as xr

from party_loyalty.data_prep import (
    DataError,
    load_votes,
    load_voteview,
    long_votes,
    provenance,
    read_positions,
    with_positions,
)


def signals(data):
    rows = long_votes(data).query("signal != 0")[["congress", "rollnumber", "party", "signal"]]
    return set(rows.itertuples(index=False, name=None))


@pytest.fixture
def house(site):
    return load_voteview(112, data_dir=site, positions=[])


def position(**cells):
    return pd.DataFrame([{"congress": 112, "party": "R", "direction": 1} | cells])


@pytest.mark.parametrize(
    "cells",
    [
        {"rollcall": 4},
        {"rollnumber": "04", "party": "Republican", "direction": "Yea"},
        {"session": 1, "clerk_rollnumber": 5, "party": 200, "direction": "+1"},
        {"rollnumber": None, "session": 1, "clerk_rollnumber": 5, "chamber": "HOUSE"},
        {"rollnumber": 4.0, "session": 1, "clerk_rollnumber": 5, "vote_date": "2011-03-04"},
    ],
)
def test_ways_to_name_a_position(house, cells):
    data = with_positions(house, position(**cells))
    assert signals(data) == {(112, 4, "R", 1)}
    assert set(data["evidence"].values.ravel()) == {"", "user"}
    assert not house["signal"].any()


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"rollcall": 99}, "no roll call 99 in Congress 112"),
        ({"rollcall": 4, "party": "Whig"}, "the party 'Whig'"),
        ({"rollcall": 2, "party": "Whig"}, "the party 'Whig'"),
        ({"rollcall": 4, "chamber": "Senate"}, "a position in the Senate"),
        ({"rollcall": 4, "direction": "{maybe}"}, "the direction '{maybe}'"),
        ({"rollcall": None}, "names no roll call"),
        ({"session": 2, "clerk_rollnumber": 5}, "no roll call has the Clerk's"),
        ({"rollnumber": 5, "session": 1, "clerk_rollnumber": 5}, "its roll call does not have"),
        ({"rollnumber": 4, "vote_date": "2011-03-09"}, "its roll call was not held"),
    ],
)
def test_errors_name_the_row(house, cells, message):
    with pytest.raises(DataError, match=f"positions, row 1: {message}"):
        with_positions(house, position(**cells))


def test_other_congresses_are_ignored_and_lost_positions_counted(house):
    rows = [
        position(congress=111, rollcall=999),
        position(rollcall=1),
        position(session=1, clerk_rollnumber=3),
    ]
    data = with_positions(house, pd.concat(rows))
    assert signals(data) == set()
    assert provenance(data)["exclusions"]["positions_on_dropped_rollcalls"] == 2
    xr.testing.assert_identical(with_positions(data, []), house)


def test_strongest_evidence_disagreement_and_free_votes(house):
    rows = [
        (4, 1, "speaking_day"),
        (4, 1, "speech_implied"),
        (4, 1, "rule_coded"),
        (5, 1, "speech_explicit"),
        (5, -1, "speaking_day"),
        (6, "free", ""),
    ]
    data = with_positions(
        house, pd.DataFrame(rows, columns=["rollcall", "direction", "evidence"]).assign(party="R")
    )
    assert signals(data) == {(112, 4, "R", 1)}
    assert set(data["evidence"].values.ravel()) == {"", "speech_implied"}
    assert provenance(data)["exclusions"]["positions_with_leaders_divided"] == 1


def test_a_later_table_replaces_by_party_and_congress(chamber, stances):
    later = pd.DataFrame({"congress": [1], "rollcall": 9, "party": "blue", "direction": "aye"})
    data = load_votes(chamber, [stances, later])
    assert signals(data) == {(1, 9, "Blue", 1), (1, 3, "Red", 1), (2, 7, "Red", -1)}
    assert len(provenance(data)["inputs"]) == 3


def test_congress_is_needed_where_numbers_repeat(chamber, stances):
    with pytest.raises(DataError, match="more than one roll call"):
        load_votes(chamber, stances.drop(columns="congress"))
    with pytest.raises(DataError, match="several Congresses"):
        load_votes(chamber.query("congress == 1").drop(columns="congress"), stances)


def test_builtin_is_only_for_the_house(chamber):
    with pytest.raises(DataError, match="US House"):
        load_votes(chamber, "builtin")


def test_coded_positions_survive_a_spreadsheet(house, tmp_path):
    coded = position(
        chamber="House",
        rollnumber=4,
        session=1,
        clerk_rollnumber=5,
        vote_date="3/4/2011",
        direction=-1,
        evidence="rule_coded",
        confidence=0.85,
        sentence='Vote "no";\nI mean it, friends.',
    )
    coded.to_csv(tmp_path / "p.csv", sep=";", decimal=",", index=False, encoding="utf-8-sig")
    coded.assign(vote_date=pd.Timestamp("2011-03-04")).to_excel(tmp_path / "p.xlsx", index=False)
    for name in ("p.csv", "p.xlsx"):
        data = with_positions(house, tmp_path / name)
        assert signals(data) == {(112, 4, "R", -1)}
        assert "rule_coded" in data["evidence"].values


def test_builtin_table():
    table = read_positions()
    assert set(table["direction"]) == {1, -1}
    assert set(table["party"]) == {"D", "R"}
    assert "user" not in set(table["evidence"])
