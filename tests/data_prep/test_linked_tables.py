"""Votes whose members and roll calls are described in other tables, and members who sit with a party."""

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from party_loyalty.data_prep import DataError, Filters, load_votes, load_voteview, long_votes, provenance


@pytest.fixture
def parts(chamber):
    """The chamber with roll-call numbers that run on, and the same as three tables."""
    whole = chamber.assign(rollcall=chamber["rollcall"] + 100 * chamber["congress"])
    members, rollcalls = (
        whole[c].drop_duplicates() for c in (["legislator", "party"], ["rollcall", "congress"])
    )
    return whole, whole[["legislator", "rollcall", "vote"]], {"members": members, "rollcalls": rollcalls}


@pytest.mark.parametrize("across", [None, "rollcall", "legislator"])
def test_three_tables_in_any_shape(parts, across):
    whole, votes, tables = parts
    if across:
        down = "legislator" if across == "rollcall" else "rollcall"
        votes = votes.pivot(index=down, columns=across, values="vote")
    xr.testing.assert_equal(load_votes(votes, **tables), load_votes(whole))


def test_rows_without_identifiers_match_no_position_by_chance(parts, stances):
    _, votes, tables = parts
    across = votes.pivot(index="rollcall", columns="legislator", values="vote").reset_index(drop=True)
    assert load_votes(across, members=tables["members"]).sizes["rollcall"] == 60
    with pytest.raises(DataError, match="no roll call 3; the votes name theirs like row 1"):
        load_votes(across, stances.drop(columns="congress"), members=tables["members"])


def test_own_headers(parts):
    whole, votes, tables = parts
    votes = votes.set_axis(["Who", "Division", "Cast"], axis=1).assign(vote="by proxy")
    members = tables["members"].rename(columns={"legislator": "id"}).assign(first="Jo", last="Quill")
    rollcalls = tables["rollcalls"].rename(columns={"rollcall": "division"})
    columns = {"legislator": ["who", "id"], "rollnumber": "Division", "vote": "cast", "name": "first+last"}
    data = load_votes(votes, members=members, rollcalls=rollcalls, columns=columns)
    xr.testing.assert_equal(data, load_votes(whole.assign(name="Jo Quill")))
    assert set(provenance(data)["inputs"]) == {"votes", "members", "rollcalls"}
    for typo in ({"party": "prty"}, {"prty": "party"}):
        with pytest.raises(DataError, match="fits none of the tables"):
            load_votes(whole, columns=typo)


def test_nobody_is_lost_or_given_one_of_two_parties(parts):
    _, votes, tables = parts
    across = votes.pivot(index="rollcall", columns="legislator", values="vote")
    for table in (votes, across):
        with pytest.raises(DataError, match="the member '101' is not in members"):
            load_votes(table, members=tables["members"][1:])
    with pytest.raises(DataError, match="roll call 101 is not in rollcalls"):
        load_votes(votes, [], rollcalls=tables["rollcalls"][1:])
    with pytest.raises(DataError, match="members, row 9: an earlier row for '101' has another party"):
        load_votes(votes, members=pd.concat([tables["members"], tables["members"][:1].assign(party="Blue")]))


def test_one_chamber_of_two(chamber, stances):
    upper = chamber.assign(chamber="Upper", legislator=chamber["legislator"] + 100, vote=-chamber["vote"])
    both = pd.concat([chamber.assign(chamber="Lower"), upper])
    whips = pd.concat([stances.assign(chamber="Lower"), stances.assign(chamber="Upper", direction=1)])
    xr.testing.assert_equal(load_votes(both, whips, chamber="lower"), load_votes(chamber, stances))
    for choice in (None, "middle"):
        with pytest.raises(DataError, match=r"lower, upper; choose one .* --chamber"):
            load_votes(both, chamber=choice)


def test_roll_calls_with_few_voters(chamber):
    votes = chamber.query("rollcall != 1 or legislator > 102")
    data = load_votes(votes, filters=Filters(min_voters=7))
    xr.testing.assert_equal(data, load_votes(chamber.query("rollcall != 1")))


def test_voteviews_files_as_a_users_own(shared):
    files = {kind: shared / "formats" / f"S111_{kind}.csv" for kind in ("votes", "members", "rollcalls")}
    own = load_votes(positions="president", **files)
    usual = load_voteview(111, chamber="senate", data_dir=shared / "formats", positions="president")
    for name in ("vote", "legislator", "name", "state", "date", "clerk_rollnumber"):
        np.testing.assert_array_equal(own[name], usual[name])
    np.testing.assert_array_equal(own["signal"].sel(party="100"), usual["signal"].sel(party="D"))


def test_a_state_called_usa_is_no_president(chamber):
    assert load_votes(chamber.assign(state="USA")).sizes["legislator"] == 8


def test_a_label_joins_a_party(chamber):
    left = chamber.eval("legislator == 101 and rollcall > 25")
    votes = chamber.assign(party=chamber["party"].mask(left, "Ind"))
    for who in ("ind", 101):
        data = load_votes(votes, sits_with={who: "red"}, leaders=[101])
        xr.testing.assert_equal(data, load_votes(chamber, leaders=[101]))
    assert provenance(data)["sits_with"] == [{"who": "101", "party": "Red", "legislators": [101]}]
    for wrong, message in [({"Ind": "Green"}, "'Green' is none of"), ({"Nobody": "Red"}, "no member")]:
        with pytest.raises(DataError, match=message):
            load_votes(votes, sits_with=wrong)


def test_independents_by_name(shared):
    sits_with = {"Bernie Sanders": "D", "Jeffords": "Democrats"}
    data = load_voteview([107, 113], chamber="senate", data_dir=shared / "voteview", sits_with=sits_with)
    votes = long_votes(data)
    parties = votes.groupby("legislator")["party"].first()
    # Sanders, King, and Jeffords before and after he left the Republicans
    assert parties[[29147, 41300, 14240, 94240]].tolist() == ["D", "I", "R", "D"]
    assert votes.query("legislator == 29147")["signal"].any()
