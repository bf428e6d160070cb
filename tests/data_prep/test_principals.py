import numpy as np
import pandas as pd
import pytest
import xarray as xr

from party_loyalty.data_prep import (
    DataError,
    load_votes,
    load_voteview,
    long_votes,
    provenance,
    select_congresses,
    with_positions,
    with_principal,
)
from party_loyalty.data_prep.dataset import validate
from party_loyalty.data_prep.notes import loading_notes
from party_loyalty.data_prep.party_line import hears_party_line, party_line, with_party_line
from party_loyalty.data_prep.principals import with_principals

RED, BLUE = [101, 102, 103, 104], [105, 106, 107, 108]
GROUPS = pd.DataFrame({"group": ["Greens", "greens", "Farm"], "legislator": [101, 105, 102]})


@pytest.fixture
def data(chamber, stances):
    return load_votes(chamber, stances)


def told(data, name="boss"):
    """Who was told what, by term and roll call."""
    votes = long_votes(data).query(f"{name}_signal != 0")
    return votes.groupby(["congress", "rollnumber", f"{name}_signal"])["legislator"].agg(sorted).to_dict()


def table(**columns):
    return pd.DataFrame({"congress": 1, "rollcall": [5], "direction": "yea"} | columns)


def test_a_table_of_parties_reads_as_the_first_principals_does(data, stances):
    both = with_principal(data, "boss", stances)
    np.testing.assert_array_equal(both["boss_signal"], data["signal"])
    np.testing.assert_array_equal(both["boss_evidence"], data["evidence"])
    xr.testing.assert_equal(both[[*data, "congress"]], data)
    facts = provenance(both)
    assert facts["principals"]["boss"]["files"] == ["positions (boss)"]
    assert facts["inputs"]["positions (boss)"] == facts["inputs"]["positions"]
    assert facts["exclusions"] == provenance(data)["exclusions"]


@pytest.mark.parametrize(
    ("address", "groups", "hearers"),
    [
        ({}, None, RED + BLUE),
        ({"party": "All"}, None, RED + BLUE),
        ({"group": "everyone"}, None, RED + BLUE),
        ({"group": "red"}, None, RED),
        ({"group": "GREENS"}, GROUPS, [101, 105]),
        ({"party": "Greens"}, GROUPS, [101, 105]),
        ({"party": "Blue", "group": "Greens"}, GROUPS, [105]),
        ({}, pd.DataFrame({"icpsr": [103, 108]}), [103, 108]),
        ({}, pd.DataFrame({"icpsr": [103, 108, 102], "term": [1, 2, None]}), [102, 103]),
        ({"group": "a"}, {"a": pd.DataFrame({"member": [104]}), "b": GROUPS}, [104]),
        ({"group": "gov"}, pd.DataFrame({"group": "gov", "party": ["Red", "Blue"], "term": [2, 1]}), BLUE),
        ({}, pd.DataFrame({"party": ["Red", ""], "legislator": ["All", 108]}), [*RED, 108]),
        ({}, pd.DataFrame({"party": ["Red", ""], "legislator": [None, 108]}), [108]),
    ],
)
def test_whom_a_table_addresses(data, address, groups, hearers):
    assert told(with_principal(data, "boss", table(**address), groups=groups)) == {(1, 5, 1): hearers}


def test_a_seat_told_opposite_things_hears_neither(data):
    positions = table(rollcall=5, group=["Red", "Greens", "Farm"], direction=["yea", "nay", "yea"])
    both = with_principal(data, "boss", positions, groups=GROUPS)
    assert told(both) == {(1, 5, 1): [102, 103, 104], (1, 5, -1): [105]}
    assert "In 1 case boss told the same members different things" in " ".join(loading_notes(both))


def test_a_groups_strangers_are_named(data, caplog):
    both = with_principal(data, "boss", table(), groups=pd.DataFrame({"legislator": [101, 999]}))
    assert "lack 1 member of boss's groups: 999" in caplog.text
    assert caplog.messages[-1] in loading_notes(both)


def test_the_president_needs_no_first_principal(site):
    data = load_voteview(112, data_dir=site, positions=[])
    both = with_principal(data, "president", "president")
    assert both["president_signal"].any() and not both["signal"].any()
    np.testing.assert_array_equal(both["president_signal"], data["president_vote"])


def test_the_party_line_follows_the_votes_through_every_rewrite(data, tmp_path):
    greens = table(congress=2, group="Greens", party="Red")
    both = with_principal(data, "boss", ["party-line", greens], groups=GROUPS)
    derived = (data["seat_congress"] == 1) | (data["seat_party"] == "Blue")
    np.testing.assert_array_equal(hears_party_line(both, "boss_"), derived)
    assert not hears_party_line(both, "").any() and party_line(data).any()
    flipped = told(with_party_line(both.assign(vote=-both["vote"])))
    assert flipped == {(c, r, s if who == [101] else -s): who for (c, r, s), who in told(both).items()}
    assert told(with_positions(both, "party-line")) == told(both)
    both.to_netcdf(tmp_path / "data.nc", engine="h5netcdf")
    stored = validate(xr.load_dataset(tmp_path / "data.nc", engine="h5netcdf"))
    assert told(with_party_line(stored)) == told(both)


def test_selecting_terms_keeps_who_hears_what(chamber):
    chamber.loc[(chamber["congress"] == 1) & (chamber["party"] == "Blue"), "party"] = "Azure"
    both = with_principal(load_votes(chamber, []), "boss", "party-line")
    later = with_party_line(select_congresses(both, 2))
    assert later["boss_group"].values.tolist() == ["Blue", "Red"]
    assert told(later) == {key: who for key, who in told(both).items() if key[0] == 2} != {}


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        *(([name], "letters a to z") for name in ["", "2nd", "a b", "a-b", "líder", "a_", "a/b"]),
        *(([name], "own names") for name in ["drift", "Ideal_point", "seat", "party", "expected", "log"]),
        (["a" * 17], "limit of 16"),
        (["boss", "Boss"], "already"),
        (["boss", "boss_expected"], "clash"),
        (list("abcdef"), "limit of 5"),
    ],
)
def test_unusable_names(data, names, cause):
    with pytest.raises(DataError, match=cause):
        with_principals(data, dict.fromkeys(names, "party-line"))


@pytest.mark.parametrize(
    ("source", "groups", "cause"),
    [
        (table(congress=9), None, "has no position"),
        (table(direction="free"), None, "has no position"),
        (table(), pd.DataFrame({"legislator": [999]}), "has no position"),
        (table(party=""), None, "row 1: addresses nobody"),
        (table(party="Pink"), None, "'Pink' is not among"),
        (table(group="Pink"), None, "--groups"),
        (table(group="Pink"), GROUPS, "not among the groups: Greens; Farm"),
        (table(), pd.DataFrame({"legislator": [101, "#REF!"]}), "row 2: .*spreadsheet"),
        (table(), GROUPS, "no position is addressed to any of the groups"),
        ("party-line", GROUPS, "source is a table"),
        ("presidnet", None, "no such file"),
    ],
)
def test_refusals(data, source, groups, cause):
    with pytest.raises(DataError, match=cause):
        with_principal(data, "boss", source, groups=groups)


def test_validate_checks_a_further_principal(data):
    both = with_principal(data, "boss", "party-line")
    for broken in [
        both.drop_vars("boss_audience"),
        both.assign(boss_audience=both["boss_audience"] + 1),
        both.assign(boss_signal=both["boss_signal"] * 2),
        both.assign(boss_evidence=both["evidence"]),
    ]:
        with pytest.raises(DataError, match="boss_"):
            validate(broken)
