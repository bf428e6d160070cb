"""Files that could be read wrongly without a word."""

import bz2
import gzip
import lzma
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xarray as xr

from party_loyalty.data_prep import DataError, load_group, load_votes, long_votes
from party_loyalty.data_prep.files import cells
from party_loyalty.data_prep.files.tables import read_table
from party_loyalty.data_prep.notes import loading_notes


@pytest.fixture
def term(chamber):
    return chamber.query("congress == 1").drop(columns="congress")


@pytest.fixture
def matrix(term):
    return term.pivot(index=["legislator", "party"], columns="rollcall", values="vote").reset_index()


def test_identifiers_come_before_names(chamber):
    chamber["legislator"] += 100 * chamber.eval("legislator == 101 and congress == 2")
    named = chamber.assign(member=(chamber["legislator"] % 100).map("Member {}".format))
    data = load_votes(named.rename(columns={"legislator": "member_id"}))
    assert data.sizes["legislator"] == 9
    assert data["name"].sel(legislator=[101, 201]).values.tolist() == ["Member 1"] * 2
    unclear = named.rename(columns={"legislator": "member_id", "member": "legislator"})
    with pytest.raises(DataError, match="'Member 1' has more than one member_id"):
        load_votes(unclear)
    assert load_votes(unclear, columns={"legislator": "member_id"}).sizes["legislator"] == 9


def test_positions_are_joined_by_the_column_of_their_own_name(term):
    both = term.rename(columns={"rollcall": "vote_id"}).assign(rollcall_number=31 - term["rollcall"])
    stance = pd.DataFrame({"rollcall": [3], "party": "Red", "direction": 1})
    by_id = stance.rename(columns={"rollcall": "vote_id"})
    xr.testing.assert_equal(load_votes(both, by_id), load_votes(term, stance))
    by_number = stance.rename(columns={"rollcall": "rollcall_number"})
    for unclear in (by_number, stance):
        with pytest.raises(DataError, match="--columns rollcall=rollcall_number"):
            load_votes(both, unclear)
    data = load_votes(both, by_number, columns={"rollcall": "rollcall_number"})
    xr.testing.assert_equal(data, load_votes(term.assign(rollcall=31 - term["rollcall"]), stance))


def test_a_vote_id_for_every_row_is_no_roll_call(term):
    table = term.rename(columns={"rollcall": "rollcall_number"}).assign(vote_id=range(len(term)))
    xr.testing.assert_equal(load_votes(table), load_votes(term))


def test_a_file_of_positions_for_each_party(chamber, stances):
    files = [rows for _, rows in stances.groupby("party")]
    xr.testing.assert_equal(load_votes(chamber, files), load_votes(chamber, stances))


def test_a_direction_of_zero_must_be_explained(chamber, stances):
    binary = stances.replace({"direction": {-1: 0}})
    with pytest.raises(DataError, match="--direction-codes"):
        load_votes(chamber, binary)
    as_nay = load_votes(chamber, binary, direction_codes={1: "yea", 0: "nay"})
    xr.testing.assert_equal(as_nay, load_votes(chamber, stances))
    assert np.count_nonzero(load_votes(chamber, binary, direction_codes={0: "missing"})["signal"]) == 1


def test_every_sheet_of_votes_is_read(chamber, stances, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "votes.xlsx") as book:
        chamber.query("congress == 1").assign(name="").to_excel(book, sheet_name="One", index=False)
        chamber.query("congress == 2").to_excel(book, sheet_name="Two", index=False)
        stances.to_excel(book, sheet_name="Whips", index=False)
    data = load_votes(path, path)
    xr.testing.assert_equal(data, load_votes(chamber, stances))
    assert loading_notes(data) == ["Sheets or tables that were not read: Whips."]


@pytest.mark.parametrize(("shape", "cell"), [("term", "D5"), ("term", "C5"), ("matrix", "F3")])
def test_a_spreadsheets_error_is_named(request, tmp_path, shape, cell):
    request.getfixturevalue(shape).to_excel(path := tmp_path / "votes.xlsx", index=False)
    book = openpyxl.load_workbook(path)
    book.active[cell] = "#REF!"
    book.save(path)
    with pytest.raises(DataError, match=f"row {cell[1]}: .*#REF! in cell {cell}"):
        load_votes(path)


@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize("closing", ['"Clean Air', 'A pipe of 12"', "none"])
def test_a_stray_quote_swallows_no_rows(tmp_path, separator, closing):
    rows = [["a", "b", "c"], ["1", "2", '"Clean Air'], ["3", "4", "x"], ["5", "6", closing]]
    (tmp_path / "t.txt").write_text("".join(separator.join(row) + "\n" for row in rows))
    with pytest.raises(DataError, match="row 2: a cell opens with a quotation mark"):
        read_table(tmp_path / "t.txt", "abc")


def test_a_cell_may_run_over_lines(tmp_path):
    (tmp_path / "t.csv").write_text('a,b,c\n1,2,"Roads\nrail, air, sea"\n3,4,x\n')
    assert read_table(tmp_path / "t.csv")["c"].tolist() == ["Roads rail, air, sea", "x"]


def test_parties_that_differ_in_case(term):
    with pytest.raises(DataError, match="'SP' and 'Sp'"):
        load_votes(term.replace({"party": {"Red": "SP", "Blue": "Sp"}}))
    sloppy = term.assign(party=term["party"].mask(term["rollcall"] == 1, term["party"].str.upper()))
    xr.testing.assert_equal(load_votes(sloppy), load_votes(term))
    term = term.replace({"party": {"Blue": "Liberal"}})
    typed = term["party"].mask(term["legislator"] == 101, "red").mask(term["legislator"] == 108, "LIBERAL")
    xr.testing.assert_equal(load_votes(term.assign(party=typed)), load_votes(term))


def test_leading_zeros_stay(term):
    padded = term.assign(**{name: term[name].map("{:05d}".format) for name in ("legislator", "rollcall")})
    data = load_votes(padded, pd.DataFrame({"rollcall": [3], "party": "Red", "direction": 1}))
    assert long_votes(data).query("signal != 0").iloc[0, 1:3].tolist() == ["00003", "00101"]
    assert load_group(padded.head(1))["legislator"].tolist() == ["00101"]


def test_the_notes_say_who_has_no_party_and_who_was_dropped(term):
    term.loc[term["legislator"] == 108, "party"] = "NA"
    dropped, missing = loading_notes(load_votes(term.query("legislator != 101 or rollcall < 5")))
    assert "1 seat with under 20 votes" in dropped and "101" in dropped
    assert "'NA', of 1 member" in missing


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_encodings(term, tmp_path, encoding):
    term = term.replace({"party": {"Red": "Grün"}})
    stance = pd.DataFrame({"rollcall": [3], "party": "Grün", "direction": 1})
    term.to_csv(votes := tmp_path / "votes.txt", index=False, sep="\t", encoding=encoding)
    stance.to_csv(positions := tmp_path / "positions.csv", index=False, encoding=encoding)
    with pytest.raises(DataError, match=r"votes.txt: not UTF-8.* --encoding"):
        load_votes(votes)
    with pytest.raises(DataError, match=r"positions.csv: not UTF-8.* --positions-encoding"):
        load_votes(votes, positions, encoding=encoding)
    data = load_votes(votes, positions, encoding=encoding, positions_encoding=encoding)
    xr.testing.assert_equal(data, load_votes(term, stance))
    with pytest.raises(DataError, match="unknown encoding"):
        load_votes(votes, encoding="klingon")


def test_terms_with_names(chamber, stances):
    names = {"congress": {1: "2009-11", 2: "2011-13"}}
    data = load_votes(chamber.replace(names)[::-1], stances.replace(names))
    assert data["term"].values.tolist() == ["2009-11", "2011-13"]
    xr.testing.assert_equal(data.drop_vars("term"), load_votes(chamber, stances))
    with pytest.raises(DataError, match="no term '2009-2011'"):
        load_votes(chamber.replace(names), stances.assign(congress="2009-2011"))
    with pytest.raises(DataError, match="order of the terms"):
        load_votes(chamber.replace({"congress": {1: "Spring 2019", 2: "Fall 2019"}}))


def test_a_member_who_returns_to_a_party(matrix):
    spells = matrix.iloc[[0, 0, 0]].reset_index(drop=True).assign(party=["Red", "Blue", "Red"])
    votes = spells.columns[2:]
    spells[votes] = spells[votes].where(np.arange(30) // 10 == np.arange(3)[:, None], 9)
    data = load_votes(pd.concat([spells, matrix[1:]]), codes={1: "yea", -1: "nay", 9: "missing"})
    assert (data.sizes["legislator"], data.sizes["seat"], np.count_nonzero(data["vote"])) == (8, 9, 240)


def test_a_fact_about_members_is_named(matrix):
    with pytest.raises(DataError, match=r"column 'Seat code' .* --columns ignore=seat_code"):
        load_votes(with_fact := matrix.assign(**{"Seat code": range(701, 709)}))
    xr.testing.assert_equal(load_votes(with_fact, columns={"ignore": "seat_code"}), load_votes(matrix))


def test_the_advice_on_conflicts_fits_the_cause(chamber, term):
    with pytest.raises(DataError, match="an identifier for each"):
        load_votes(term.replace({"legislator": {102: 101}}).rename(columns={"legislator": "name"}))
    with pytest.raises(DataError, match="add a column 'congress'"):
        load_votes(chamber.drop(columns="congress"))


def test_a_party_is_needed_only_for_signals(term):
    bare = term.drop(columns="party").set_axis(["RollNumber", "icpsr", "cast_code"], axis=1)
    with pytest.raises(DataError, match="no column 'party'; the header has: RollNumber, icpsr, cast_code"):
        load_votes(bare)
    np.testing.assert_array_equal(load_votes(bare, [])["vote"], load_votes(term)["vote"])


def test_stata_labels_with_codes_and_repeats(term, tmp_path):
    coded = term.assign(vote=term["vote"].map({1: 1, -1: 2}), party=(term["party"] == "Red") + 1)
    coded.loc[coded.eval("vote == 2 and rollcall == 1"), "vote"] = 3
    labels = {
        "vote": {1: "Pour", 2: "Contre", 3: "Contre"},
        "party": {1: "Blue", 2: "Red"},
        "legislator": {101: "Abel", 102: "Abel", **{n: f"B{n}" for n in range(103, 109)}},
    }
    coded.to_stata(path := tmp_path / "votes.dta", write_index=False, value_labels=labels)
    for codes in ({1: "yea", 2: "nay", 3: "nay"}, {"Pour": "yea", "Contre": "nay"}):
        data = load_votes(path, codes=codes)
        assert data["legislator"].values[:2].tolist() == ["Abel (101)", "Abel (102)"]
        xr.testing.assert_equal(data[["vote", "signal"]], load_votes(term)[["vote", "signal"]])


@pytest.mark.parametrize("ending", ["csv.gz", "csv.bz2", "csv.xz", "rda", "xlsx"])
def test_a_small_file_that_unpacks_past_the_limit(tmp_path, monkeypatch, ending):
    path, content = tmp_path / f"votes.{ending}", b"1,2,3\n" * 10_000
    if ending == "xlsx":
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("xl/worksheets/sheet1.xml", content)
    else:
        path.write_bytes({"csv.bz2": bz2, "csv.xz": lzma}.get(ending, gzip).compress(content))
    for limit in ("MAX_BYTES", "MAX_UNPACKED_BYTES"):
        monkeypatch.setattr(cells, limit, 50_000)
    with pytest.raises(DataError, match="more than the limit of 50,000 bytes"):
        load_votes(path)
