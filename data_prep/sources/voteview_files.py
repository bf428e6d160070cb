"""Voteview's file formats. A CSV holds one Congress of one chamber, or is a combined file of several."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.cells import check_file, open_text, reading
from party_loyalty.data_prep.sources.voteview_parties import party_name

SIGNS = np.array([0, 1, 1, 1, -1, -1, -1, 0, 0, 0], dtype=np.int8)  # by cast code

_ORD_HEADER = 36
_ROLLCALL_TEXT = {
    "date": "date",
    "bill_number": "bill",
    "vote_question": "question",
    "vote_desc": "description",
}
# For each kind of file, the columns of whole numbers that it must have, and the others that are read.
_COLUMNS: dict[str, tuple[list[str], dict[str, pa.DataType]]] = {
    "members": (
        ["congress", "icpsr", "party_code"],
        dict.fromkeys(["state_abbrev", "bioname", "bioguide_id"], pa.string())
        | dict.fromkeys(["district_code", "nominate_dim1"], pa.float64()),
    ),
    "rollcalls": (
        ["congress", "rollnumber"],
        dict.fromkeys(["session", "clerk_rollnumber"], pa.float64())
        | dict.fromkeys([*_ROLLCALL_TEXT, "dtl_desc"], pa.string()),
    ),
    "votes": (["congress", "rollnumber", "icpsr", "cast_code"], {}),
}
_REQUIRED_TEXT = {"chamber", "state_abbrev", "bioname"}


def file_names(kind: str, chamber: str, congress: int) -> list[str]:
    """The names under which Voteview publishes a Congress, the most particular first."""
    letter, number = chamber[0].upper(), f"{congress:03d}"
    stems = [f"{letter}{number}", f"HS{number}", f"{letter}all", "HSall"]
    names = [f"{stem}_{kind}.csv{packing}" for stem in stems for packing in ("", ".gz", ".bz2")]
    return [*names[:3], f"{stems[0]}_votes.ord", *names[3:]] if kind == "votes" else names


class Reader:
    """Hands out each of some Congresses of a chamber once, and reads a combined file only once for all."""

    def __init__(self, chamber: str, congresses: Collection[int]) -> None:
        self._chamber, self._congresses = chamber, list(congresses)
        self._unread: dict[Path, dict[int, list[pd.DataFrame]]] = {}

    def members(self, path: Path, congress: int) -> pd.DataFrame:
        """A row per ICPSR id."""
        rows = self._rows(path, "members", congress)
        members = pd.DataFrame(
            {
                "legislator": rows["icpsr"].astype("int64"),
                "party": rows["party_code"].map(party_name),
                "is_leader": False,
                "name": rows["bioname"],
                "bioguide_id": rows["bioguide_id"],
                "state": rows["state_abbrev"],
                "district": rows["district_code"].fillna(0).astype("int64"),
                "nominate_dim1": rows["nominate_dim1"],
            }
        )
        return members.drop_duplicates("legislator").sort_values("legislator", ignore_index=True)

    def rollcalls(self, path: Path, congress: int) -> pd.DataFrame:
        """A row per roll call, in order."""
        rows = self._rows(path, "rollcalls", congress)
        _refuse(path, rows, rows["rollnumber"].duplicated(), "repeats a roll call")
        table = rollcall_table(rows)
        undated = pd.to_datetime(table["date"], format="%Y-%m-%d", errors="coerce").isna()
        _refuse(path, rows, undated & (table["date"] != ""), "the date must be written like 2011-01-05")
        return table.sort_values("rollnumber", ignore_index=True)

    def casts(
        self, path: Path, congress: int, ids: pd.Index, rollnumbers: pd.Index | None
    ) -> tuple[np.ndarray, pd.Index]:
        """The matrix of cast codes, roll calls by ``ids``, and its ``rollnumbers``: by default the file's."""
        if path.suffix == ".ord":
            return _ord_casts(path, congress, ids, rollnumbers)
        return _long_casts(path, self._rows(path, "votes", congress), ids, rollnumbers)

    def _rows(self, path: Path, kind: str, congress: int) -> pd.DataFrame:
        if path not in self._unread:
            self._unread[path] = self._read(path, kind, congress)
        if congress not in self._unread[path]:
            raise DataError(f"{path}: has no rows for the {self._chamber.title()} of Congress {congress}")
        return pd.concat(self._unread[path].pop(congress))

    def _read(self, path: Path, kind: str, congress: int) -> dict[int, list[pd.DataFrame]]:
        """The wanted rows by Congress, labelled by row number. In batches, for the sake of HSall_votes."""
        check_file(path)
        numbers, others = _COLUMNS[kind]
        both_chambers, all_congresses = path.name.startswith("HS"), "all_" in path.name
        # Voteview sometimes writes integers as decimals.
        types = dict.fromkeys(numbers, pa.float32()) | others
        types |= {"chamber": pa.string()} if both_chambers else {}
        parts, first_row = defaultdict(list), 2
        with reading(path):
            for batch in csv.open_csv(
                path,
                csv.ReadOptions(use_threads=False, block_size=2**23),
                csv.ParseOptions(newlines_in_values=bool(others)),
                csv.ConvertOptions(
                    column_types=types, include_columns=list(types), include_missing_columns=True
                ),
            ):
                rows = _checked(path, batch, numbers, first_row)
                first_row += len(rows)
                if not all_congresses:
                    cause = f"belongs to another Congress than {congress}"
                    _refuse(path, rows, rows["congress"] != congress, cause)
                if both_chambers:
                    rows = rows[rows.pop("chamber").isin([self._chamber.title(), "President"])]
                for number in np.intersect1d(rows["congress"].unique(), self._congresses).tolist():
                    parts[number].append(rows[rows["congress"] == number].drop(columns="congress"))
        return parts


def _checked(path: Path, batch: pa.RecordBatch, numbers: list[str], first_row: int) -> pd.DataFrame:
    rows = batch.to_pandas(use_threads=False).set_axis(pd.RangeIndex(first_row, first_row + len(batch)))
    for name in rows.columns.intersection([*numbers, *_REQUIRED_TEXT]):
        if batch[name].null_count == len(batch) > 0:
            raise DataError(f"{path}: no column {name!r}; the file must be as Voteview publishes it")
    for name in numbers:
        values = rows[name].to_numpy()
        whole = (values == np.rint(values)) & (abs(values) < 10**6)
        _refuse(path, rows, ~whole, f"{name} is no whole number")
    return rows.astype(dict.fromkeys(numbers, "int32"))


def _refuse(path: Path, rows: pd.DataFrame, bad: np.ndarray | pd.Series, cause: str) -> None:
    if bad.any():
        raise DataError(f"{path}, row {rows.index[np.argmax(bad)]}: {cause}")


def rollcall_table(rows: pd.DataFrame) -> pd.DataFrame:
    """The Dataset's variables of a roll call from Voteview's columns, of which ``rollnumber`` is enough."""
    numbers = rows.reindex(columns=["rollnumber", "session", "clerk_rollnumber"]).fillna(0).astype("int64")
    texts = rows.reindex(columns=[*_ROLLCALL_TEXT, "dtl_desc"], fill_value="").fillna("")
    # Before 1989 the detailed description is the only one.
    texts["vote_desc"] = texts["vote_desc"].where(texts["vote_desc"] != "", texts.pop("dtl_desc"))
    return numbers.join(texts.rename(columns=_ROLLCALL_TEXT))


def _places(values: np.ndarray, index: pd.Index) -> np.ndarray:
    """``index.get_indexer(values)``, several times faster for small integers."""
    lookup = np.full(max(index.max(), 0) + 2, -1, dtype=np.int32)
    known = np.flatnonzero(index > 0)
    lookup[index[known]] = known
    return lookup.take(values, mode="clip")


def _long_casts(
    path: Path, rows: pd.DataFrame, ids: pd.Index, rollnumbers: pd.Index | None
) -> tuple[np.ndarray, pd.Index]:
    if rollnumbers is None:
        rollnumbers = pd.Index(rows["rollnumber"].unique()).sort_values()
    row, column = _places(rows["rollnumber"].to_numpy(), rollnumbers), _places(rows["icpsr"].to_numpy(), ids)
    code = rows["cast_code"].to_numpy()
    _refuse(path, rows, (code < 0) | (code > 9), "cast_code must be 0 to 9")
    _refuse(path, rows, row < 0, "its roll call is not in the roll-call file, which may be older")
    _refuse(path, rows, column < 0, "its member is not in the members file, which may be older")
    cell, sign = row.astype(np.intp) * len(ids) + column, SIGNS.take(code)
    cast = np.zeros(len(rollnumbers) * len(ids), dtype=np.int8)
    cast[cell] = code
    # A member can have a second row that says "not a member", which must not hide the vote.
    if (cast.take(cell) != code).any():
        cast[cell[sign != 0]] = code[sign != 0]
        opposed = SIGNS.take(cast.take(cell)) * sign < 0
        _refuse(path, rows, opposed, "another row gives this member the opposite vote")
    return cast.reshape(len(rollnumbers), len(ids)), rollnumbers


def _ord_casts(
    path: Path, congress: int, ids: pd.Index, rollnumbers: pd.Index | None
) -> tuple[np.ndarray, pd.Index]:
    check_file(path)
    # Read as text: the header is 36 characters, which is more bytes if a name has an accent.
    with reading(path), open_text(path) as text:
        lines = {number: line.rstrip() for number, line in enumerate(text, start=1) if line.strip()}
    if not lines:
        raise DataError(f"{path}: has no rows")
    yardstick = "the longest row" if rollnumbers is None else "the roll-call file"
    if rollnumbers is None:
        rollnumbers = pd.RangeIndex(1, max(map(len, lines.values())) - _ORD_HEADER + 1)
    cast = np.zeros((len(rollnumbers), len(ids)), dtype=np.int8)
    columns = {icpsr: place for place, icpsr in enumerate(ids.tolist())}
    for number, line in lines.items():
        where, digits = f"{path}, row {number}", line[_ORD_HEADER:]
        if len(digits) != len(rollnumbers):
            raise DataError(f"{where}: {len(digits)} votes, but {yardstick} has {len(rollnumbers)}")
        if not (digits + line[:8].replace(" ", "0")).isdecimal() or not digits.isascii():
            raise DataError(f"{where}: the Congress, the ICPSR id and the votes must be digits")
        if int(line[:3]) != congress:
            raise DataError(f"{where}: belongs to another Congress than {congress}")
        if int(line[3:8]) not in columns:
            raise DataError(f"{where}: its member is not in the members file, which may be older")
        codes = np.frombuffer(digits.encode(), dtype=np.int8) - ord("0")
        member = cast[:, columns[int(line[3:8])]]
        earlier = SIGNS.take(member)
        if (earlier * SIGNS.take(codes) < 0).any():
            raise DataError(f"{where}: another row gives this member the opposite vote")
        np.copyto(member, codes, where=earlier == 0)
    return cast, rollnumbers
