"""The files in ``r`` hold one invented chamber: 12 members, and 40 roll calls of which one is unanimous."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rdata
import xarray as xr

from party_loyalty.data_prep import DataError, load_votes, select_congresses

FILES = Path(__file__).parent / "r"


@pytest.fixture(scope="module")
def expected():
    frame = rdata.read_rda(FILES / "data-frame.rda")["b"]
    return load_votes(frame.reset_index(drop=True), codes={1: "yea", 6: "nay"})


@pytest.mark.parametrize(
    "name", ["text-vote-matrix.rda", "legis-data-matrix.rda", "workspace.RData", "data-frame.rda"]
)
def test_what_r_users_save(expected, name):
    data = load_votes(FILES / name, codes={1: "yea", 6: "nay"} if "frame" in name else None)
    assert (data.sizes["legislator"], data.sizes["rollcall"], data.sizes["party"]) == (12, 39, 2)
    for variable in ("vote", "signal", "seat_party", "name"):
        np.testing.assert_array_equal(data[variable], expected[variable])


def test_a_list_is_read_as_terms(expected):
    data = load_votes(FILES / "list-of-rollcalls.rda")
    assert (data.sizes["congress"], data.sizes["legislator"], data.sizes["seat"]) == (2, 12, 24)
    np.testing.assert_array_equal(select_congresses(data, 1)["vote"], expected["vote"])


def rollcall(chamber, yea=1.0, nay=6.0, **members):
    signs = chamber.query("congress == 1")["vote"].to_numpy().reshape(30, 8).T
    return {
        "votes": np.where(signs > 0, yea, nay),
        "codes": {"yea": np.array([yea]), "nay": np.array([nay])},
        "legis.data": pd.DataFrame({"party": ["a", "b"] * 4} | members, dtype=object),
    }


def test_each_term_keeps_its_own_codes_and_name(chamber, tmp_path):
    ids = list("stuvwxyz")
    terms = {"Lula": rollcall(chamber, legislator=ids), "Dilma": rollcall(chamber, 6.0, 1.0, legislator=ids)}
    rdata.write_rds(tmp_path / "rc.rds", terms)
    data = load_votes(tmp_path / "rc.rds")
    assert data["term"].values.tolist() == ["Lula", "Dilma"]
    np.testing.assert_array_equal(data["vote"][:30], data["vote"][30:])


def test_what_is_ambiguous_is_refused(chamber, tmp_path):
    rdata.write_rda(tmp_path / "rc.rda", {"terms": [rollcall(chamber)] * 2})
    with pytest.raises(DataError, match="across terms"):
        load_votes(tmp_path / "rc.rda")
    rdata.write_rda(tmp_path / "rc.rda", {"old": rollcall(chamber), "new": rollcall(chamber)})
    with pytest.raises(DataError, match=r"several pscl rollcall objects \(old, new\)"):
        load_votes(tmp_path / "rc.rda")


def test_the_president_and_other_headers(chamber, tmp_path):
    item = rollcall(chamber, state=["USA"] + ["NY"] * 7)
    item["legis.data"] = item["legis.data"].rename(columns={"party": "bloc"})
    rdata.write_rds(tmp_path / "rc.rds", item)
    data = load_votes(tmp_path / "rc.rds", "president", columns={"party": "bloc"})
    his = chamber.query("congress == 1 and legislator == 101")["vote"]
    np.testing.assert_array_equal(data["signal"].sel(party="a"), his)
    assert data.sizes["legislator"] == 7


@pytest.mark.parametrize(("written", "encoding"), [("utf-8", None), ("cp1252", "cp1252")])
def test_accents_that_an_old_file_does_not_mark(chamber, tmp_path, written, encoding):
    path, name = tmp_path / "rc.rda", "Zoë".encode(written)
    stand_in = "#" * len(name)
    rdata.write_rda(path, {"rc": rollcall(chamber, name=[stand_in, *"tuvwxyz"])}, format_version=2)
    size = len(name).to_bytes(4, "big")
    content, marked = gzip.decompress(path.read_bytes()), b"\x00\x04\x00\x09" + size + stand_in.encode()
    assert marked in content
    path.write_bytes(content.replace(marked, b"\x00\x00\x00\x09" + size + name))
    data = load_votes(path, encoding=encoding)
    assert data["name"].values[0] == "Zoë"
    xr.testing.assert_equal(data["vote"], load_votes(path, encoding="latin-1")["vote"])
