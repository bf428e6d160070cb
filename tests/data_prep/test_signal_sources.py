import numpy as np
import pandas as pd
import pytest
import xarray as xr

from party_loyalty.data_prep import DataError, load_votes, load_voteview, select_congresses, with_positions
from party_loyalty.data_prep.party_line import party_line, party_line_congresses, with_party_line


def test_the_party_line_is_the_default_for_a_table(chamber):
    data = load_votes(chamber)
    margin = chamber.groupby(["congress", "rollcall", "party"])["vote"].sum().unstack().to_numpy()
    assert {0, 2, 4} <= set(margin.ravel())
    np.testing.assert_array_equal(data["signal"], np.sign(margin) * (abs(margin) >= 3))
    assert set(data["evidence"].values[data["signal"].values != 0]) == {"party_line"}
    assert not load_votes(chamber, [])["signal"].any()


@pytest.mark.parametrize("label", ["NA", "Independent"])
def test_members_of_no_party_have_no_line(chamber, label):
    data = load_votes(chamber.replace({"party": {"Blue": label}}))
    assert data["signal"].sel(party="Red").any() and not data["signal"].sel(party=label).any()


def test_the_line_is_derived_again_only_where_it_is_the_source(chamber, stances):
    data = load_votes(chamber, ["party-line", stances.query("congress == 1")])
    assert party_line_congresses(data) == [2]
    assert party_line_congresses(select_congresses(data, 1)) == []
    xr.testing.assert_equal(with_party_line(data), data)
    flipped, first = with_party_line(data.assign(vote=-data["vote"])), data["rollcall_congress"].values == 1
    np.testing.assert_array_equal(flipped["signal"][first], data["signal"][first])
    np.testing.assert_array_equal(flipped["signal"][~first], -party_line(data)[~first])
    assert np.count_nonzero(data["signal"][first]) == 2


def test_the_president_speaks_to_his_party(site):
    data = load_voteview(112, data_dir=site, positions="president")
    his = pd.read_csv(site / "votes" / "H112_votes.csv").query("icpsr == 99911 and rollnumber > 2")
    np.testing.assert_array_equal(data["signal"].sel(party="D"), np.where(his["cast_code"] <= 3, 1, -1))
    assert not data["signal"].sel(party="R").any() and 99911 not in data["legislator"]
    assert set(data["evidence"].values.ravel()) == {"", "president"}


def test_two_presidents_in_a_congress(shared):
    folder = shared / "voteview"
    data = load_voteview(88, chamber="senate", data_dir=folder, positions="president")
    presidents = pd.read_csv(folder / "members" / "S088_members.csv").query("chamber == 'President'")["icpsr"]
    votes = pd.read_csv(folder / "votes" / "S088_votes.csv.bz2")
    his = votes[votes["icpsr"].isin(presidents) & votes["cast_code"].between(1, 6)]
    his = his[his["rollnumber"].isin(data["rollnumber"].values)].sort_values("rollnumber")
    signal = data["signal"].sel(party="D").values
    assert his["icpsr"].nunique() == 2
    assert data["rollnumber"].values[signal != 0].tolist() == his["rollnumber"].tolist()
    np.testing.assert_array_equal(signal[signal != 0], np.where(his["cast_code"] <= 3, 1, -1))


def test_no_president(chamber, shared):
    with pytest.raises(DataError, match="no President"):
        load_votes(chamber, "president")
    with pytest.raises(DataError, match="President"):
        load_voteview(118, chamber="senate", data_dir=shared / "voteview", positions="president")


def test_voteview_defaults(shared):
    def sources(congresses, chamber):
        data = load_voteview(congresses, chamber=chamber, data_dir=shared / "voteview")
        return party_line_congresses(data), data["signal"].any().item()

    assert sources(111, "senate") == ([111], True)
    assert sources(102, "house") == ([102], True)
    assert sources("102-103", "house") == ([], True)


def test_an_unknown_source_lists_the_names(chamber):
    with pytest.raises(DataError, match="builtin, party-line, president"):
        with_positions(load_votes(chamber), "partyline")
