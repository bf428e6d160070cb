import hashlib

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from party_loyalty.data_prep import (
    DataError,
    Filters,
    load_voteview,
    long_votes,
    parse_congresses,
    provenance,
    select_congresses,
)

KEEP_ALL = Filters(president=False, delegates=False, speaker_elections=False, unanimous=False, min_votes=0)


def load(site, **options):
    return load_voteview(112, data_dir=site, **{"positions": []} | options)


def write_ord(site):
    path = site / "votes" / "H112_votes.csv"
    casts = pd.read_csv(path).groupby("icpsr")["cast_code"].agg(lambda codes: "".join(map(str, codes)))
    path.unlink()
    lines = [f"112{icpsr:5d}13 1NEW YORK100  {'MUÑOZ':11}{digits}\n" for icpsr, digits in casts.items()]
    path.with_suffix(".ord").write_text("".join(lines), encoding="utf-8")
    return path.with_suffix(".ord")


@pytest.mark.parametrize(
    ("given", "numbers"),
    [(112, [112]), ("103,105-107", [103, 105, 106, 107]), ("112th, 111", [111, 112]), (np.arange(2), [0, 1])],
)
def test_congress_lists(given, numbers):
    assert parse_congresses(given) == numbers


@pytest.mark.parametrize("given", ["", "113-103", "x", "1-99999999999", [], 1.5])
def test_bad_congress_lists(given):
    with pytest.raises(DataError, match="names no Congress"):
        parse_congresses(given)


def test_default_filters_are_counted_and_inputs_hashed(site):
    data = load(site)
    assert data["legislator"].values.tolist() == [2, 3, 4, 5, 99342]
    assert data["seat_party"].values.tolist() == ["D", "D", "R", "I", "R"]
    assert data["rollnumber"].values.tolist() == list(range(3, 31))
    facts = provenance(data)
    causes = ["president", "delegates", "speaker_elections", "unanimous_rollcalls", "members_with_few_votes"]
    assert [facts["exclusions"][cause] for cause in causes] == [1] * 5
    digest = hashlib.sha256((site / "votes" / "H112_votes.csv").read_bytes()).hexdigest()
    assert facts["inputs"]["H112_votes.csv"] == digest


def test_cast_codes_with_filters_off(site):
    raw = pd.read_csv(site / "votes" / "H112_votes.csv").pivot(index="rollnumber", columns="icpsr")[
        "cast_code"
    ]
    expected = raw.isin([1, 2, 3]).astype(int) - raw.isin([4, 5, 6]).astype(int)
    np.testing.assert_array_equal(load(site, filters=KEEP_ALL)["vote"], expected)


def test_ord_with_accents_equals_csv(site):
    expected = load(site)
    write_ord(site)
    xr.testing.assert_equal(load(site), expected)


def test_ord_of_the_wrong_length(site):
    path = write_ord(site)
    path.write_bytes(path.read_bytes()[:-4])
    with pytest.raises(DataError, match="row 8: 27 votes"):
        load(site)


@pytest.mark.parametrize("ending", [".csv.gz", ".csv.bz2"])
def test_compressed_shuffled_and_decimal(site, ending):
    expected = load(site)
    path = site / "votes" / "H112_votes.csv"
    pd.read_csv(path).astype(float).iloc[::-1, ::-1].to_csv(path.with_suffix(ending), index=False)
    path.unlink()
    xr.testing.assert_equal(load(site), expected)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("112,3,3,6", "opposite vote"),
        ("112,31,3,1", "row 242: its roll call"),
        ("112,3,77,1", "row 242: its member"),
        ("112,3,3,12", "row 242: cast_code"),
        ("112,3,3,", "row 242: cast_code"),
        ("113,3,3,1", "row 242: belongs to another"),
        ("112,3", "cannot be read"),
    ],
)
def test_bad_rows(site, line, message):
    with (site / "votes" / "H112_votes.csv").open("a") as file:
        file.write(line + "\n")
    with pytest.raises(DataError, match=message):
        load(site)


def test_missing_congress_names_the_file(site):
    with pytest.raises(DataError, match="H113_members"):
        load_voteview(113, data_dir=site)


def test_leader_of_the_day_and_undated_roll_calls(site):
    leaders = pd.DataFrame(
        [
            ("majority_leader", "D", "A", 3, "2009-01-03", "2011-03-10"),  # always yea
            ("majority_leader", "D", "B", 4, "2011-03-11", None),  # always nay
            ("minority_whip", "R", "C", 5, "2011-01-05", None),
            ("speaker", "R", "D", 2, "2007-01-04", "2011-01-03"),
        ],
        columns=["role", "party", "name", "icpsr", "start", "end"],
    )
    path = site / "rollcalls" / "H112_rollcalls.csv"
    rollcalls = pd.read_csv(path)
    rollcalls.loc[rollcalls["rollnumber"].isin([5, 10, 11]), "date"] = None
    rollcalls.to_csv(path, index=False)
    data = load(site, leaders=leaders)
    assert data["leader_vote"].sel(party="D").values.tolist() == [1] * 7 + [0, 0] + [-1] * 19
    np.testing.assert_array_equal(data["whip_vote"].sel(party="R"), data["vote"][:, 3])
    assert data["seat_legislator"].values[data["is_leader"].values].tolist() == [3, 4]


def test_netcdf_round_trip(site, tmp_path):
    data = load(site, positions=pd.DataFrame({"rollcall": [4], "party": "R", "direction": 1}))
    data.to_netcdf(tmp_path / "data.nc", engine="h5netcdf")
    xr.testing.assert_identical(xr.load_dataset(tmp_path / "data.nc", engine="h5netcdf"), data)


def test_real_house(shared):
    everything = load_voteview("101-113", data_dir=shared / "voteview", filters=KEEP_ALL)
    assert everything.sizes["rollcall"] == 16304
    data = load_voteview("101-119", data_dir=shared / "voteview")
    for congress, roll, tally in [(111, 1150, (219, 212)), (101, 818, (226, 203))]:
        votes = data["vote"].values[(data["rollcall_congress"] == congress) & (data["rollnumber"] == roll)]
        assert ((votes > 0).sum(), (votes < 0).sum()) == tally
    assert not {"USA", "DC", "PR"} & set(data["state"].values)
    assert not any("of the speaker" in question.lower() for question in data["question"].values)

    signalled = (data["signal"].sel(party=["D", "R"]) != 0).groupby(data["rollcall_congress"]).any()
    assert signalled["rollcall_congress"][signalled.all("party")].values.tolist() == list(range(103, 120))

    part = select_congresses(data, 112)
    alone = load_voteview(112, data_dir=shared / "voteview")
    pd.testing.assert_frame_equal(long_votes(part), long_votes(alone))
    assert provenance(part)["exclusions"] == provenance(alone)["exclusions"]
    leaders = part["name"].sel(legislator=part["seat_legislator"][part["is_leader"]]).values
    assert {name.split(",")[0] for name in leaders} == {"CANTOR", "PELOSI"}  # the Speaker seldom voted


def test_real_senate(shared):
    options = {"chamber": "Senate", "data_dir": shared / "formats"}
    data = load_voteview(111, **options)
    assert set(data["evidence"].values.ravel()) == {"", "party_line"}
    assert "USA" not in data["state"].values
    with pytest.raises(DataError, match="position in the House, but the votes are from the senate"):
        load_voteview(111, positions="builtin", **options)
