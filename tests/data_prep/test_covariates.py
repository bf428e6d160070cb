import numpy as np
import pandas as pd
import pytest
import xarray as xr

from party_loyalty.data_prep import (
    DataError,
    load_votes,
    load_voteview,
    provenance,
    select_congresses,
    with_covariates,
    with_positions,
    with_principal,
)
from party_loyalty.data_prep.dataset import validate
from party_loyalty.data_prep.notes import loading_notes

IDS = list(range(101, 109))
NAMES = ["SMITH, Al", "SMITH, Al Ben", "MUÑOZ, Cy", "DAY, Di", "DAY, Ed", "FOX, Flo", "GIL, Gus", "HO, Hal"]
AGES = [30, 41, 52, 67, 35, 44, 58, 61]


@pytest.fixture
def data(chamber):
    members = pd.DataFrame({"legislator": IDS, "name": NAMES, "bioguide_id": [f"B{n}" for n in IDS]})
    return with_positions(load_votes(chamber, [], members=members), everyone())


def everyone():
    return pd.DataFrame(
        {"congress": [1, 1, 2, 2], "party": ["Red", "Blue"] * 2, "rollcall": 1, "direction": 1}
    )


def ages(**columns):
    return pd.DataFrame({"legislator": IDS, "age": AGES} | columns)


def values(data, table, **options):
    return with_covariates(data, table, **options)["seat_covariates"].to_pandas().to_dict("list")


@pytest.mark.parametrize(
    "key",
    [
        {"ICPSR": [f"0{n}.0" for n in IDS]},
        {"Bioguide": [f"b{n}" for n in IDS]},
        {"legislator": [f"B{n}" for n in IDS]},
        {"name": ["Al Smith", "Ben Smith", "Munoz", "Di Day", "day, ed", "Fox", "Gil", "Hal Ho"]},
        {"legislator": [None, "NA", *IDS[2:]], "name": NAMES},
        {"member_id": [f"z{n}" for n in IDS], "name": NAMES},
    ],
)
def test_members_by_any_key_in_any_order(data, key):
    assert values(data, pd.DataFrame(key | {"Age": AGES})[::-1]) == {"age": AGES * 2}


def test_rows_by_term_and_party(chamber):
    switched = (chamber["legislator"] == 104) & (chamber["congress"] == 2) & (chamber["rollcall"] > 15)
    chamber.loc[switched, "party"] = "Blue"
    data = load_votes(chamber, everyone())
    seats = data[["seat_legislator", "seat_congress", "seat_party"]].to_dataframe()
    table = seats.set_axis(["member", "term", "party"], axis=1).assign(size=np.arange(17.0) ** 2)
    table = pd.concat([table, table[:1], pd.DataFrame([[999, 7, "Red", "x"]], columns=table.columns)])
    found = with_covariates(data, table[::-1])
    np.testing.assert_array_equal(found["seat_covariates"][:, 0], np.arange(17) ** 2)
    assert provenance(found)["covariates"]["unmatched"] == []
    np.testing.assert_array_equal(select_congresses(found, 2)["seat_covariates"][:, 0], np.arange(8, 17) ** 2)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Yes", "no", "TRUE", "f"], [1, 0, 1, 0]),
        (["0,125", "1,250", "-2", "3,000"], [0.125, 1.25, -2, 3]),
        (["1,250.5", "2,000", "3", "1e2"], [1250.5, 2000, 3, 100]),
        (["1,250,000", "2,000", "3", "1 000"], [1250000, 2000, 3, 1000]),
        (["1.250,5", "2.000", "\N{FULLWIDTH DIGIT THREE}", "0,5"], [1250.5, 2000, 3, 0.5]),
        (["55%", "60.5 %", "7%", "0%"], [55, 60.5, 7, 0]),
    ],
)
def test_numbers_as_people_write_them(data, tmp_path, cells, expected):
    ages(age=cells * 2).to_csv(tmp_path / "c.csv", sep=";", index=False)
    assert values(data, tmp_path / "c.csv") == {"age": expected * 4}


def test_statas_labels_do_not_hide_numbers(data, tmp_path):
    labels = {"age": {0: "young", 1: "old"}}
    ages(age=[0, 1] * 4).to_stata(tmp_path / "c.dta", value_labels=labels)
    assert values(data, tmp_path / "c.dta") == {"age": [0, 1] * 8}


def test_which_columns_count(data, caplog):
    table = ages(name=NAMES, state="NY", district=range(8), V12=[0, 1] * 4, home="Rome")
    assert list(values(data, table, columns={"chair": "V12", "ignore": "home"})) == ["chair", "age"]
    assert "Not taken as covariates" in caplog.text and "state; district" in caplog.text
    assert list(values(data, pd.DataFrame({"X": range(8)}).join(ages()))) == ["age"]
    assert list(values(data, ages().rename(columns={"age": "x"}))) == ["x"]
    assert list(values(data, table, keep=["District", "age"])) == ["district", "age"]


def test_strangers_are_named_and_dropped_members_are_not(site):
    data = load_voteview(112, data_dir=site, positions="president")
    found = with_covariates(data, pd.DataFrame({"icpsr": [1, 2, 3, 6, 77, 99911, None], "age": range(7)}))
    assert "The votes lack 2 members with covariates: 77; row 7." in loading_notes(found)
    assert found["covariates_known"].values.tolist() == (data["seat_party"] == "D").values.tolist()
    rebels = pd.DataFrame({"rollcall": [9], "party": "R", "direction": 1})
    for add in (lambda: with_positions(found, rebels), lambda: with_principal(found, "boss", rebels)):
        with pytest.raises(DataError, match="2 seats without covariates: WHIP, E"):
            add()


def test_a_second_table_replaces_the_first_and_survives_a_file(data, tmp_path):
    ages().to_csv(tmp_path / "first.csv", index=False)
    found = with_covariates(with_covariates(data, tmp_path / "first.csv"), ages(chair=[0, 1] * 4))
    assert provenance(found)["inputs"].keys() - provenance(data)["inputs"].keys() == {"covariates"}
    found.to_netcdf(tmp_path / "data.nc", engine="h5netcdf")
    stored = validate(xr.load_dataset(tmp_path / "data.nc", engine="h5netcdf"))
    xr.testing.assert_equal(stored["seat_covariates"], found["seat_covariates"])
    with pytest.raises(DataError, match="finite"):
        validate(found.assign(seat_covariates=found["seat_covariates"] * np.nan))


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (ages()[1:], r"no row for 2 seats: SMITH, Al \(101, Red, term 1\)"),
        (ages(congress=1), "no row for 8 seats"),
        (ages(party="Red"), "no row for 8 seats: DAY, Ed"),
        (ages(legislator=[*IDS[:7], 180]), "HO, Hal.*rows for 180 match nobody"),
        (ages(legislator=range(8)), "no row is for a member"),
        (ages(congress=9), "no row is for a member"),
        (ages(age=[*AGES[:7], "NA"]), "age is missing for 2 seats: HO, Hal"),
        (ages(age=[*AGES[:7], np.inf]), "row 8: age is 'inf', which is infinite"),
        (ages(age=[*AGES[:7], "#DIV/0!"]), "row 8: .*spreadsheet"),
        (ages(age=[*AGES[:7], "1,250"]), "row 8: .*decimals or thousands"),
        (ages(age=[*AGES[:7], "5%"]), "row 8: .*not a number"),
        (ages(region=["North", "South"] * 4), "region is 'North'.*ignore=region"),
        (ages(red=[0.1] * 4 + [0] * 4), "red does not vary within any party and term"),
        (
            ages(a=[0, 1] * 4, born=[1990 - x + 9 * (n > 3) for n, x in enumerate(AGES)]),
            "collinear with age;",
        ),
        (pd.concat([ages(), ages(age=1)[:1]]), "row 9: row 1 gives the same member another age"),
        (ages(**{f"v{n}": 1 for n in range(20)}), "21 covariates are more than the limit of 20"),
        (ages(legislator=["Day", *NAMES[1:]]), r"row 1: 'Day' fits several members.*DAY, Ed \(105\)"),
        (ages().drop(columns="legislator"), "no column 'legislator'"),
        (ages().drop(columns="age"), "no column of covariates"),
        (ages()[:0], "no row is for a member"),
    ],
)
def test_refusals(data, table, cause):
    with pytest.raises(DataError, match=cause):
        with_covariates(data, table)


def test_a_published_table(shared):
    data = load_voteview(110, chamber="senate", data_dir=shared / "voteview")
    path = shared / "criteria" / "party_unity_by_member.csv.xz"
    found = with_covariates(data, path, keep="party_unity_score")
    published = pd.read_csv(path).query("congress == 110 and chamber == 'Senate'").set_index("icpsr")
    known = found.isel(seat=found["covariates_known"].values)
    expected = published["party_unity_score"][known["seat_legislator"].values]
    assert len(expected) >= 100
    np.testing.assert_allclose(known["seat_covariates"][:, 0], expected)
