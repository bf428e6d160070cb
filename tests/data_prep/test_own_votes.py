import numpy as np
import pandas as pd
import pytest
import rdata
import xarray as xr

from party_loyalty.data_prep import (
    DataError,
    Filters,
    assembly,
    load_votes,
    long_votes,
    provenance,
    select_congresses,
)


def as_matrix(chamber):
    return chamber.pivot(index=["congress", "legislator", "party"], columns="rollcall", values="vote")


def test_long_votes_gives_the_table_back(chamber, stances):
    data = load_votes(chamber.sample(frac=1, random_state=0), stances)
    expected = (
        chamber.merge(stances, how="left")
        .fillna(0)
        .rename(columns={"direction": "signal", "rollcall": "rollnumber"})
    )
    pd.testing.assert_frame_equal(long_votes(data), expected, check_dtype=False)


@pytest.mark.parametrize("shape", [lambda table: table, lambda table: as_matrix(table).reset_index()])
@pytest.mark.parametrize("ending", ["csv", "csv.gz", "xlsx", "parquet"])
def test_file_formats(chamber, stances, tmp_path, shape, ending):
    path, table = tmp_path / f"votes.{ending}", shape(chamber).rename(columns=str)
    {"xlsx": table.to_excel, "parquet": table.to_parquet}.get(ending, table.to_csv)(path, index=False)
    xr.testing.assert_equal(load_votes(path, stances), load_votes(chamber, stances))


def test_stata_value_labels(chamber, stances, tmp_path):
    coded = chamber.assign(vote=chamber["vote"].map({1: 1, -1: 2}))
    coded.to_stata(tmp_path / "votes.dta", write_index=False, value_labels={"vote": {1: "Aye", 2: "No"}})
    xr.testing.assert_equal(load_votes(tmp_path / "votes.dta", stances), load_votes(chamber, stances))


def test_matrix_with_row_names(chamber):
    matrix = as_matrix(chamber).loc[1].reset_index("party").rename(index="m{}".format).rename_axis(None)
    data = load_votes(matrix, [])
    assert data["legislator"].values.tolist() == list(matrix.index)
    np.testing.assert_array_equal(data["vote"], matrix.drop(columns="party").T)


def test_pscl_object_uses_its_own_codes(chamber, tmp_path):
    signs = as_matrix(chamber).loc[1].to_numpy()
    codes = {"yea": np.array([2.0]), "nay": np.array([1.0]), "notInLegis": np.array([0.0])}
    members = pd.DataFrame({"party": ["a", "b"] * 4, "state": ["USA"] + ["NY"] * 7}, dtype=object)
    rollcall = {"votes": np.where(signs > 0, 2.0, 1.0), "codes": codes, "legis.data": members}
    rdata.write_rda(tmp_path / "rc.rda", {"rc": rollcall})
    np.testing.assert_array_equal(load_votes(tmp_path / "rc.rda", [])["vote"], signs[1:].T)
    rdata.write_rda(tmp_path / "rc.rda", {"x": np.ones(2)})
    with pytest.raises(DataError, match="0 pscl rollcall objects"):
        load_votes(tmp_path / "rc.rda", [])


def recode(chamber, yea, nay, absent):
    votes = chamber["vote"].map({1: yea, -1: nay}).astype(object)
    votes[0] = absent
    return chamber.assign(vote=votes)


@pytest.mark.parametrize(
    ("spellings", "codes"),
    [
        (("Yea", " NAY ", "Not Voting"), None),
        (("aye", "No", None), None),
        ((1, 0, "NA"), None),
        ((True, False, None), None),
        (("+1", "\N{MINUS SIGN}1", 0), None),
        ((1.0, 0.0, 9), {9: "missing"}),
        ((1, 2, 0), {1: "yea", 2: "nay", 0: "missing"}),
        ((0, 1, "absent"), {0: 1, 1: -1}),
        (("SIM", "NÃO", "OBSTRUÇÃO"), {"Sim": "yea", "Não": "nay", "Obstrução": None}),
    ],
)
def test_spellings(chamber, spellings, codes):
    data = load_votes(recode(chamber, *spellings), [], codes=codes)
    np.testing.assert_array_equal(data["vote"].values.ravel(), [0, *chamber["vote"][1:]])


@pytest.mark.parametrize(
    ("spellings", "codes"),
    [
        ((1, 2, None), None),
        ((1, 0, 9), None),
        ((1, "nay", 0), None),
        (("+1", 0, None), None),
        ((1, 6, 0), {6: "nay", 1: "yea"}),
        ((0, 1, None), {0: "yea"}),
        (("Y", "N", "A"), None),
    ],
)
def test_ambiguous_codes_are_refused(chamber, spellings, codes):
    with pytest.raises(DataError, match=r"votes, row \d+: the vote .* unknown or ambiguous"):
        load_votes(recode(chamber, *spellings), [], codes=codes)


def test_duplicates(chamber):
    again = chamber.iloc[[4]]
    xr.testing.assert_equal(load_votes(pd.concat([chamber, again]), []), load_votes(chamber, []))
    for clash in (again.assign(vote=-again["vote"]), again.assign(vote=0), again.assign(party="Red")):
        with pytest.raises(DataError, match="rows 5 and 481: duplicate votes conflict"):
            load_votes(pd.concat([chamber, clash]), [])


@pytest.mark.parametrize("column", ["legislator", "rollcall", "vote", "party"])
def test_missing_column(chamber, column):
    with pytest.raises(DataError, match=f"no column '{column}'"):
        load_votes(chamber.drop(columns=column))


@pytest.mark.parametrize("column", ["legislator", "rollcall", "party", "congress"])
def test_missing_cell(chamber, column):
    with pytest.raises(DataError, match=f"row 3: {column}"):
        load_votes(chamber.assign(**{column: chamber[column].mask(chamber.index == 2)}), [])


def test_long_table_with_other_headers_is_no_matrix(chamber):
    with pytest.raises(DataError, match="no column 'rollcall' or 'vote'"):
        load_votes(chamber.rename(columns={"rollcall": "bill", "vote": "choice"}).assign(x=1), [])


def test_switcher_has_two_seats_and_each_partys_signal(chamber):
    chamber.loc[chamber.eval("legislator == 101 and congress == 1 and rollcall > 25"), "party"] = "Blue"
    positions = pd.DataFrame({"congress": 1, "rollcall": [2, 2, 28, 28], "party": ["Red", "Blue"] * 2})
    positions["direction"] = [1, -1, 1, -1]
    data = load_votes(chamber, positions)
    assert data.sizes["seat"] == 17
    signalled = long_votes(data).query("legislator == 101 and signal != 0")
    assert signalled[["rollnumber", "party", "signal"]].values.tolist() == [[2, "Red", 1], [28, "Blue", -1]]
    xr.testing.assert_equal(load_votes(as_matrix(chamber), positions), data)
    xr.testing.assert_equal(select_congresses(data, 2), load_votes(chamber.query("congress == 2"), []))


def test_filters_repeat_until_stable():
    # Dropping d makes roll call 3 unanimous, which leaves c too few votes, which makes 2 unanimous.
    votes = {"a": [1, 1, 1, 1], "b": [-1, 1, None, -1], "c": [None, -1, 1, None], "d": [None, None, -1, None]}
    matrix = pd.DataFrame.from_dict(votes, orient="index", columns=[1, 2, 3, 4]).assign(party="P")
    data = load_votes(matrix, [], filters=Filters(min_votes=2))
    assert data["legislator"].values.tolist() == ["a", "b"]
    assert data["rollnumber"].values.tolist() == [1, 4]
    assert provenance(data)["exclusions"]["members_with_few_votes"] == 2
    with pytest.raises(DataError, match="nothing is left"):
        load_votes(matrix, [])


def test_leaders(chamber):
    marked = chamber.assign(is_leader=chamber.eval("legislator == 102 and congress == 2"))
    data = load_votes(marked, [], leaders=[105])
    assert data["seat_legislator"].values[data["is_leader"].values].tolist() == [105, 102, 105]
    with pytest.raises(DataError, match="leader '7'"):
        load_votes(chamber, [], leaders=[7])


def test_text_identifiers_survive_netcdf(chamber, tmp_path):
    named = chamber.assign(legislator=chamber["legislator"].map("Zoë {}".format))
    data = load_votes(named.assign(rollcall=chamber["rollcall"].map("v{}".format)), [])
    assert data["rollnumber"].values[:11].tolist() == [f"v{n}" for n in range(1, 12)]
    data.to_netcdf(tmp_path / "data.nc", engine="h5netcdf")
    xr.testing.assert_identical(xr.load_dataset(tmp_path / "data.nc", engine="h5netcdf"), data)


def test_matrix_limit(chamber, monkeypatch):
    monkeypatch.setattr(assembly, "MAX_MATRIX_CELLS", 479)
    with pytest.raises(DataError, match="60 roll calls by 8 seats"):
        load_votes(chamber, [])


def test_a_large_and_nearly_empty_matrix_is_refused():
    rng = np.random.default_rng(0)
    votes = pd.DataFrame({"legislator": np.arange(100_000) % 20_000, "rollcall": np.arange(100_000) % 8999})
    with pytest.raises(DataError, match="100,000 votes fill under 1 in 25"):
        load_votes(votes.assign(party="A", vote=rng.choice(["yea", "nay"], len(votes))), [])


def test_a_party_has_a_leader_vote_where_its_leaders_who_voted_agree(chamber):
    chamber.loc[chamber.eval("legislator == 102 and rollcall <= 10"), "vote"] = 0
    data = load_votes(chamber, [], leaders=[101, 102])
    first, second = (chamber["vote"][chamber["legislator"] == who].to_numpy() for who in (101, 102))
    assert (first == -second).any()
    np.testing.assert_array_equal(data["leader_vote"].sel(party="Red"), np.sign(first + second))
    assert not data["leader_vote"].sel(party="Blue").any()
    assert "leader_vote" not in load_votes(chamber, [])
