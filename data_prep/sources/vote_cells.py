"""Long tables and member-by-vote matrices, brought to one shape."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from party_loyalty.data_prep.codes import UNKNOWN, Codes, advice, decode
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.tables import integers, match_key, missing_column, refuse_gaps, require

MEMBER_COLUMNS = ["legislator", "name", "party", "congress", "chamber", "is_leader", "state", "bioguide_id"]
_NOT_VOTES = [*MEMBER_COLUMNS, "district", "icpsr", "unnamed_1"]
_ROLLCALL_TEXT = ["date", "bill", "question", "description"]
_CLERK = ["session", "clerk_rollnumber"]


@dataclass(frozen=True)
class VoteCells:
    """An entry for each cell of a table that holds a vote or says that none was cast."""

    row: np.ndarray  # its place in the table
    rollcall: np.ndarray  # its place in ``rollcalls``
    sign: np.ndarray
    rollcalls: pd.DataFrame  # congress, rollnumber and more; in order


def identifiers(texts: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Each cell's place among the distinct identifiers, and those in natural order (``v2`` before ``v10``).

    Spellings that differ in letter case are one identifier, which takes the commonest of them. If all are
    whole numbers they become integers.
    """
    codes, spellings = pd.factorize(texts)
    table = pd.DataFrame({"text": spellings, "key": spellings.map(match_key), "uses": np.bincount(codes)})
    labels = table.sort_values(["uses", "text"], ascending=[False, True]).drop_duplicates("key")
    labels = labels.sort_values("key", key=lambda keys: keys.map(_natural))
    places = pd.Index(labels["key"]).get_indexer(table["key"]).astype(np.int32)
    numeric = labels["text"].str.fullmatch("[0-9]{1,18}").all()
    return places[codes], pd.Index(labels["text"].astype("int64") if numeric else labels["text"])


def _natural(key: str) -> str:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), key)


def read_vote_cells(table: pd.DataFrame, congress: np.ndarray, codes: Codes | None) -> VoteCells:
    """The ballots of a table, which is long if it has a column ``vote`` or ``rollcall``."""
    reader = _from_long if "vote" in table or "rollcall" in table else _from_matrix
    return reader(table, congress, codes)


def _from_long(table: pd.DataFrame, congress: np.ndarray, codes: Codes | None) -> VoteCells:
    clerk = _CLERK if set(_CLERK) <= set(table) else []
    numbers = {name: integers(table, name, optional="rollcall" in table).fillna(0) for name in clerk}
    if clerk and "rollcall" not in table:
        table = table.assign(rollcall=table["session"] + "-" + table["clerk_rollnumber"])
    require(table, ["rollcall", "vote"])
    refuse_gaps(table, "rollcall")
    rollcall, first, rollcalls = _number(congress, *identifiers(table["rollcall"]))
    for name in table.columns.intersection(_ROLLCALL_TEXT):
        rollcalls[name] = table[name].array.take(first)
    for name, column in numbers.items():
        rollcalls[name] = column.to_numpy(dtype="int64")[first]
    cells, texts = pd.factorize(table["vote"])
    row = np.flatnonzero((texts != "")[cells]).astype(np.int32)
    ballots = VoteCells(row, rollcall[row], decode(texts, codes)[cells[row]], rollcalls)
    _refuse_unknown(table, ballots, cells[row], texts)
    return ballots


def _from_matrix(table: pd.DataFrame, congress: np.ndarray, codes: Codes | None) -> VoteCells:
    columns = table.columns.difference(_NOT_VOTES, sort=False)
    whose = table[table.columns.intersection(["congress", "legislator", "party"])]
    # Otherwise a long table with other headers would pass for a matrix of two or three roll calls.
    if len(columns) < 3 or len(table) >= 2 * len(whose.drop_duplicates()) + 2:
        raise missing_column(table, "'rollcall' or 'vote', and no matrix with a row per member either")
    headers = pd.Series([table.attrs["headers"][name] for name in columns], dtype="str")
    if (headers == "").any():
        place = columns[np.argmax(headers == "")].removeprefix("unnamed_")
        raise DataError(f"{table.attrs['source']}: column {place} has votes but no header")
    column_places, labels = identifiers(headers)
    cells, texts = pd.factorize(pd.concat([table[name] for name in columns], ignore_index=True))
    filled = np.flatnonzero((texts != "")[cells])
    column, row = np.divmod(filled, len(table))
    # With one term, a column without any vote is still a roll call, which a position may name.
    spare = column_places if len(np.unique(congress)) == 1 else column_places[:0]
    rollcall, _, rollcalls = _number(
        np.append(congress[row], congress[:1].repeat(len(spare))),
        np.append(column_places[column], spare),
        labels,
    )
    ballots = VoteCells(row, rollcall[: len(row)], decode(texts, codes)[cells[filled]], rollcalls)
    _refuse_unknown(table, ballots, cells[filled], texts)
    return ballots


def number_rows(*keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each entry's rank among the distinct combinations of the keys, and the first entry of each."""
    combined = np.zeros(len(keys[0]), dtype=np.int64)
    for key in keys:
        codes, values = pd.factorize(key, sort=True)
        combined = combined * len(values) + codes
    ranks, values = pd.factorize(combined, sort=True)
    first = np.full(len(values), len(ranks))
    np.minimum.at(first, ranks, np.arange(len(ranks)))
    return ranks.astype(np.int32), first


def _number(
    congress: np.ndarray, places: np.ndarray, labels: pd.Index
) -> tuple[np.ndarray, np.ndarray, pd.DataFrame]:
    rollcall, first = number_rows(congress, places)
    return rollcall, first, pd.DataFrame({"congress": congress[first], "rollnumber": labels[places[first]]})


def _refuse_unknown(table: pd.DataFrame, ballots: VoteCells, cells: np.ndarray, texts: pd.Index) -> None:
    unknown = np.flatnonzero(ballots.sign == UNKNOWN)
    if len(unknown):
        entry = unknown[np.argmin(ballots.row[unknown])]
        rollnumber = ballots.rollcalls["rollnumber"].iloc[ballots.rollcall[entry]]
        raise DataError(
            f"{table.attrs['source']}, row {table.index[ballots.row[entry]]}: the vote "
            f"{texts[cells[entry]]!r} on roll call {rollnumber} {advice(texts, 'codes')}"
        )
