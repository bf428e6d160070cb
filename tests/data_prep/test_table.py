import pandas as pd
import pytest

from party_loyalty.data_prep import DataError, load_group, read_leaders
from party_loyalty.data_prep.files import cells as table_files
from party_loyalty.data_prep.files.tables import read_table

CLEAN = 'rollcall,name\n1,"Muñoz, Ana"\n2,NA\n'


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff Roll Call ;NAME;\r\n1,0; Muñoz,\xa0 Ana;\r\n;;\r\n2;NA;\r\n",
        "Votes, by name\n\nrollcall\tname\n1.0\tMuñoz, Ana\n\n2\tNA",
        'sep=,\nrollcall, name\n1, "Mun\u0303oz, Ana"\nrollcall, name\n2, NA\n',
    ],
)
def test_untidy_files_read_like_clean_ones(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    table = read_table(tmp_path / "t.csv", ["rollcall", "name"])
    assert table.to_dict("list") == {"rollcall": ["1", "2"], "name": ["Muñoz, Ana", "NA"]}


def test_a_column_of_numbers_stays_as_written(tmp_path):
    (tmp_path / "t.csv").write_text("name,1.1,1.10\nAna,+1,007\n")
    assert read_table(tmp_path / "t.csv").to_dict("list") == {"name": ["Ana"], "1_1": ["+1"], "1_10": ["007"]}


def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path):
    rows = pd.DataFrame([["Title", None], [None, None], ["a", "b"], [1, 2], [None, None], [3, 4]])
    rows.to_csv(tmp_path / "t.csv", header=False, index=False)
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        pd.DataFrame({"notes": ["none"]}).to_excel(book, sheet_name="About")
        rows.to_excel(book, sheet_name="Data", header=False, index=False)
    assert read_table(tmp_path / "t.csv").index.tolist() == [4, 6]
    assert read_table(tmp_path / "t.xlsx", ["a"]).index.tolist() == [4, 6]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", b"", "empty"),
        ("t.dta", b"", "cannot be read"),
        ("t.csv", CLEAN.encode("cp1252"), "not UTF-8"),
        ("t.csv", b"a,A\n1,2\n", "more than one column"),
        ("t.csv", b"a,b\n1,2\n3,4,5\n", "row 3: more cells than the header"),
        ("t.csv", b'a,b\n1,"2\n3,4\n', "row 2: a cell opens with a quotation mark"),
        *[(f"t.{ending}", b"junk" * 99, "cannot be read") for ending in ("xlsx", "dta", "parquet", "csv.gz")],
    ],
)
def test_bad_files(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(DataError, match=f"{name}.*{message}"):
        read_table(tmp_path / name)


@pytest.mark.parametrize("limit", ["MAX_CELLS", "MAX_BYTES"])
def test_size_limits(tmp_path, monkeypatch, limit):
    (tmp_path / "t.csv").write_bytes(CLEAN.encode())
    monkeypatch.setattr(table_files, limit, 5)
    with pytest.raises(DataError, match="the limit of"):
        read_table(tmp_path / "t.csv")


def test_groups(tmp_path):
    assert len(load_group("boehner_2015_rebels")) == 25
    assert 20738 in load_group("freedom_caucus_2015")["legislator"].values
    (tmp_path / "g.csv").write_text("My caucus\n\nLegislator\nAna\nBo\n")
    assert load_group(str(tmp_path / "g.csv"))["legislator"].tolist() == ["Ana", "Bo"]
    with pytest.raises(DataError, match="freedom_caucus_2015"):
        load_group("freedom")


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (["998", "1,000", "14,004"], [998, 1000, 14004]),
        (["1\xa0001", "\uff19\uff19\uff18", "1'002"], [1001, 998, 1002]),
        (["1,000", "2,000"], ["1,000", "2,000"]),
        (["103.001", "103.002"], ["103.001", "103.002"]),
    ],
)
def test_formatted_numbers(written, read):
    assert load_group(pd.DataFrame({"legislator": written}))["legislator"].tolist() == read
    assert list(read_table(pd.DataFrame(1, [0], written)).attrs["headers"].values()) == list(map(str, read))


@pytest.mark.parametrize("cell", ["Total", "n/a", "#REF!", "-", "1.23457E+11"])
def test_what_is_no_identifier(cell):
    with pytest.raises(DataError, match=r"row 3: legislator is .* no identifier"):
        load_group(pd.DataFrame({"legislator": ["Nan", "1e5", cell]}))


@pytest.mark.parametrize("style", ["%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"])
def test_leaders_dates(style):
    leaders = read_leaders()
    retyped = leaders.assign(start=leaders["start"].dt.strftime(style), end=leaders["end"].dt.strftime(style))
    pd.testing.assert_frame_equal(read_leaders(retyped), leaders)


def test_ambiguous_date_is_refused():
    with pytest.raises(DataError, match="row 1: the start date '1/6/1987' is unclear"):
        read_leaders(read_leaders().head(1).assign(start="1/6/1987"))
