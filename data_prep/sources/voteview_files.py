"""Voteview's file formats."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.cells import check_file, open_text, reading

_ORD_HEADER = 36
_SIGNS = np.array([0, 1, 1, 1, -1, -1, -1, 0, 0, 0], dtype=np.int8)  # by cast code
_PARTIES = {100: "D", 200: "R", 328: "I"}
_ROLLCALL_TEXT = {
    "date": "date",
    "bill_number": "bill",
    "vote_question": "question",
    "vote_desc": "description",
}


def _read(path: Path, congress: int, numbers: list[str], others: dict[str, pa.DataType]) -> pa.Table:
    """The named columns. Those in ``numbers``, and ``congress``, must be there, whole and without gaps."""
    check_file(path)
    # Voteview sometimes writes integers as decimals.
    types = dict.fromkeys(["congress", *numbers], pa.float32()) | others
    options = csv.ConvertOptions(
        column_types=types, include_columns=list(types), include_missing_columns=True
    )
    with reading(path):
        table = csv.read_csv(
            path,
            read_options=csv.ReadOptions(use_threads=False),
            parse_options=csv.ParseOptions(newlines_in_values=bool(others)),
            convert_options=options,
        )
    if not len(table):
        raise DataError(f"{path}: has no rows")
    for name in ["congress", *numbers]:
        if table[name].null_count == len(table):
            raise DataError(f"{path}: no column {name!r}; the file must be as Voteview publishes it")
        values = table[name].to_numpy()
        _refuse(path, ~((values == np.rint(values)) & (abs(values) < 10**6)), f"{name} is no whole number")
        table = table.set_column(table.column_names.index(name), name, pa.array(values.astype(np.int32)))
    _refuse(path, table["congress"].to_numpy() != congress, f"belongs to another Congress than {congress}")
    return table


def _refuse(path: Path, bad: np.ndarray | pd.Series, cause: str, first_row: int = 2) -> None:
    if bad.any():
        raise DataError(f"{path}, row {np.argmax(bad) + first_row}: {cause}")


def read_members(path: Path, congress: int) -> pd.DataFrame:
    """A row per ICPSR id. Parties other than D, R and I keep Voteview's number."""
    text = dict.fromkeys(["chamber", "state_abbrev", "bioname", "bioguide_id"], pa.string())
    table = _read(path, congress, ["icpsr", "party_code"], text | {"nominate_dim1": pa.float64()})
    for name in ("state_abbrev", "bioname"):
        if table[name].null_count:
            raise DataError(f"{path}: no column {name!r}; the file must be as Voteview publishes it")
    rows = table.to_pandas()
    members = pd.DataFrame(
        {
            "legislator": rows["icpsr"].astype("int64"),
            "party": [_PARTIES.get(code, str(code)) for code in rows["party_code"].tolist()],
            "is_leader": False,
            "name": rows["bioname"],
            "bioguide_id": rows["bioguide_id"],
            "state": rows["state_abbrev"],
            "nominate_dim1": rows["nominate_dim1"],
        }
    )
    return members.drop_duplicates("legislator").sort_values("legislator", ignore_index=True)


def read_rollcalls(path: Path, congress: int) -> pd.DataFrame:
    """A row per roll call, in order."""
    clerk = dict.fromkeys(["session", "clerk_rollnumber"], pa.float64())
    table = _read(path, congress, ["rollnumber"], clerk | dict.fromkeys(_ROLLCALL_TEXT, pa.string()))
    rows = pd.DataFrame(
        {"rollnumber": table["rollnumber"].to_numpy().astype("int64")}
        | {name: table[name].fill_null(0).to_numpy().astype("int64") for name in clerk}
        | {ours: table[theirs].fill_null("").to_pandas() for theirs, ours in _ROLLCALL_TEXT.items()}
    )
    _refuse(path, rows["rollnumber"].duplicated(), "repeats a roll call")
    dates = pd.to_datetime(rows["date"], format="%Y-%m-%d", errors="coerce")
    _refuse(path, dates.isna() & (rows["date"] != ""), "the date must be written like 2011-01-05")
    return rows.sort_values("rollnumber", ignore_index=True)


def read_votes(path: Path, congress: int, rollnumbers: pd.Index, ids: pd.Index) -> np.ndarray:
    """The matrix of +1, -1 and 0, roll calls by members, from a long CSV or an ``.ord`` file."""
    reader = _read_ord if ".ord" in path.suffixes else _read_long
    return reader(path, congress, rollnumbers, ids)


def _places(values: np.ndarray, index: pd.Index) -> np.ndarray:
    """``index.get_indexer(values)``, several times faster for small integers."""
    lookup = np.full(max(index.max(), 0) + 2, -1, dtype=np.int32)
    known = np.flatnonzero(index > 0)
    lookup[index[known]] = known
    return lookup.take(values, mode="clip")


def _read_long(path: Path, congress: int, rollnumbers: pd.Index, ids: pd.Index) -> np.ndarray:
    table = _read(path, congress, ["rollnumber", "icpsr", "cast_code"], {})
    row, column = (
        _places(table["rollnumber"].to_numpy(), rollnumbers),
        _places(table["icpsr"].to_numpy(), ids),
    )
    cast = table["cast_code"].to_numpy()
    _refuse(path, (cast < 0) | (cast > 9), "cast_code must be 0 to 9")
    _refuse(path, row < 0, "its roll call is not in the roll-call file, which may be older")
    _refuse(path, column < 0, "its member is not in the members file, which may be older")
    cell, sign = row.astype(np.intp) * len(ids) + column, _SIGNS.take(cast)
    vote = np.zeros(len(rollnumbers) * len(ids), dtype=np.int8)
    vote[cell] = sign
    # A member can have a second row that says "not a member", which must not hide the vote.
    if (vote.take(cell) != sign).any():
        vote[cell[sign != 0]] = sign[sign != 0]
        _refuse(
            path, (vote.take(cell) != sign) & (sign != 0), "another row gives this member the opposite vote"
        )
    return vote.reshape(len(rollnumbers), len(ids))


def _read_ord(path: Path, congress: int, rollnumbers: pd.Index, ids: pd.Index) -> np.ndarray:
    check_file(path)
    vote = np.zeros((len(rollnumbers), len(ids)), dtype=np.int8)
    columns = {icpsr: place for place, icpsr in enumerate(ids.tolist())}
    # Read as text: the header is 36 characters, which is more bytes if a name has an accent.
    with reading(path), open_text(path) as lines:
        for number, line in enumerate(lines, start=1):
            if not line.strip():
                continue
            where, casts = f"{path}, row {number}", line[_ORD_HEADER:].rstrip()
            if len(casts) != len(rollnumbers):
                raise DataError(f"{where}: {len(casts)} votes, but the roll-call file has {len(rollnumbers)}")
            if not (casts + line[:8].replace(" ", "0")).isdecimal() or not casts.isascii():
                raise DataError(f"{where}: the Congress, the ICPSR id and the votes must be digits")
            if int(line[:3]) != congress:
                raise DataError(f"{where}: belongs to another Congress than {congress}")
            if int(line[3:8]) not in columns:
                raise DataError(f"{where}: its member is not in the members file, which may be older")
            signs = _SIGNS[np.frombuffer(casts.encode(), dtype=np.uint8) - ord("0")]
            member = vote[:, columns[int(line[3:8])]]
            if (member * signs < 0).any():
                raise DataError(f"{where}: another row gives this member the opposite vote")
            member[signs != 0] = signs[signs != 0]
    return vote
