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
    provenance,
    read_leaders,
    select_congresses,
)
from party_loyalty.data_prep.congresses import parse_congresses
from party_loyalty.data_prep.record import derive_positions
from party_loyalty.data_prep.sources.voteview_parties import party_name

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


def rewrite(site, kind, change):
    path = site / kind / f"H112_{kind}.csv"
    change(pd.read_csv(path)).to_csv(path, index=False)


def renumber(site, congress):
    """Make the invented House another Congress."""
    for path in list(site.glob("*/H112_*.csv")):
        table = pd.read_csv(path).assign(congress=congress)
        table.to_csv(path.with_name(path.name.replace("112", f"{congress:03d}")), index=False)


def test_roll_calls_newer_than_the_votes_are_not_unanimous(site, caplog):
    rewrite(site, "votes", lambda votes: votes.query("rollnumber <= 26"))
    for filters, unanimous in [(Filters(), 1), (KEEP_ALL, 0)]:
        data = load(site, filters=filters)
        counts = provenance(data)["exclusions"]
        assert (counts.get("unanimous_rollcalls", 0), counts["rollcalls_without_votes"]) == (unanimous, 4)
        assert data["rollnumber"].values[-1] == 26
    assert "lacks 4 of the roll calls" in caplog.text


@pytest.mark.parametrize("as_ord", [False, True])
def test_the_roll_call_file_is_optional(site, as_ord):
    expected = load(site)
    (site / "rollcalls" / "H112_rollcalls.csv").unlink()
    if as_ord:
        write_ord(site)
    data = load(site)
    pd.testing.assert_frame_equal(long_votes(data), long_votes(expected))
    assert set(data["date"].values) == {""} and not data["clerk_rollnumber"].any()


@pytest.mark.parametrize("stem", ["HSall", "Hall", "HS112"])
def test_combined_files(site, tmp_path, stem):
    renumber(site, 111)
    congresses = [112] if stem == "HS112" else [111, 112]
    for kind in ("members", "rollcalls", "votes"):
        house = pd.read_csv(site / kind / f"H112_{kind}.csv").assign(chamber="House")
        # The same ids and roll numbers, with other parties and votes.
        senate = house.assign(chamber="Senate", party_code=200, cast_code=1)[house.columns]
        if kind == "members":
            house.loc[0, "chamber"], senate = "President", senate[1:]
        table = pd.concat([senate, house] if "S" in stem else [house])
        held = [110, *congresses] if "all" in stem else congresses
        table = pd.concat([table.assign(congress=congress) for congress in held])
        table.to_csv(tmp_path / f"{stem}_{kind}.csv", index=False)
    data = load_voteview(congresses, data_dir=tmp_path, positions=[])
    xr.testing.assert_equal(data, load_voteview(congresses, data_dir=site, positions=[]))
    assert len(provenance(data)["inputs"]) == 3
    if "S" in stem:
        senate = load(tmp_path, chamber="senate", filters=KEEP_ALL)
        assert (senate["vote"] == 1).all() and senate.sizes["seat"] == 8
    if "all" in stem:
        with pytest.raises(DataError, match="no rows for the House of Congress 113"):
            load_voteview(113, data_dir=tmp_path)


def test_historical_parties_and_each_seats_constituency(site):
    renumber(site, 111)
    codes = [100, 100, 29, 37, 4444, 12345, 200, 200]
    rewrite(site, "members", lambda rows: rows.assign(party_code=codes, district_code=np.arange(8.0)))
    rewrite(site, "members", lambda rows: rows.replace({"NY": "OH"}))
    data = load_voteview("111-112", data_dir=site, positions=[])
    names = ["Whig", "Constitutional Unionist (code 37)", "Constitutional Unionist", "12345", "R"]
    assert data["seat_party"].values[5:].tolist() == names
    moved = data["seat_legislator"].values == 2
    assert data["seat_state"].values[moved].tolist() == ["NY", "OH"]
    assert data["seat_district"].values[moved].tolist() == [0, 2]


def test_no_two_party_codes_share_a_name():
    assert len({party_name(code) for code in range(10_000)}) == 10_000


def test_speaker_elections_outside_the_shipped_list(site):
    wordings = {5: "ELECTION OF SPEAKER. (SECOND BALLOT)", 6: "TO POSTPONE THE ELECTION OF A SPEAKER."}
    rewrite(site, "rollcalls", lambda rows: rows.assign(dtl_desc=rows["rollnumber"].map(wordings)))
    rewrite(site, "rollcalls", lambda rows: rows.drop(columns="vote_question"))
    plain = {2: 1, 3: 1, 4: 6, 5: 6}
    rewrite(site, "votes", lambda votes: votes.replace({"cast_code": plain}))
    votes = pd.read_csv(site / "votes" / "H112_votes.csv")
    votes.loc[votes["rollnumber"] == 8, "cast_code"] = [0, 0, 1, 1, 2, 2, 2, 6]  # three candidates
    votes.loc[votes["rollnumber"] == 9, "cast_code"] = [0, 0, 1, 2, 2, 5, 5, 6]  # two pairs
    rewrite(site, "votes", lambda _: votes)
    renumber(site, 50)
    data = load_voteview(50, data_dir=site, positions=[], filters=Filters(unanimous=False))
    assert set(range(1, 31)) - set(data["rollnumber"].values) == {5, 8}
    assert wordings[6] in data["description"].values


def test_a_new_congress_gets_no_old_leaders_and_needs_its_questions(site, caplog):
    speaker = read_leaders().query("role == 'speaker'")["icpsr"].iloc[-1]
    for kind in ("members", "votes"):
        rewrite(site, kind, lambda rows: rows.replace({"icpsr": {3: speaker}}))
    renumber(site, 119)
    renumber(site, 120)
    assert load_voteview(119, data_dir=site, positions=[])["is_leader"].sum() == 1 and not caplog.text
    data = load_voteview(120, data_dir=site, positions=[])
    assert not data["is_leader"].any() and "Congress 120 has none" in caplog.text
    assert data["rollnumber"].values[0] == 3
    with pytest.raises(DataError, match=r"no speaker or .* for Congress 120"):
        derive_positions(120, data_dir=site, record=site)
    (site / "rollcalls" / "H120_rollcalls.csv").unlink()
    with pytest.raises(DataError, match=r"elections of the Speaker.*H120_rollcalls"):
        load_voteview(120, data_dir=site, positions=[])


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


def test_real_history(shared):
    data = load_voteview("1,34,37,68,88,100", data_dir=shared / "voteview", positions=[])
    assert {"Pro-Administration", "Opposition", "Farmer-Labor"} < set(data["party"].values)
    assert not any(map(str.isdecimal, data["party"].values)) and not data["is_leader"].any()
    first = data["rollnumber"].groupby(data["rollcall_congress"]).min().to_series()
    assert first[[68, 88, 100]].tolist() == [10, 2, 2]  # it took nine ballots to elect Gillett in 1923


def test_real_senate(shared):
    options = {"chamber": "Senate", "data_dir": shared / "formats"}
    data = load_voteview(111, **options)
    assert set(data["evidence"].values.ravel()) == {"", "party_line"}
    assert "USA" not in data["state"].values
    with pytest.raises(DataError, match="position in the House, but the votes are from the senate"):
        load_voteview(111, positions="builtin", **options)
