"""The votes and the roll calls of a long table, as numbers."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from party_loyalty.data_prep.codes import UNKNOWN, Codes, advice, decode
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.cells import column_key
from party_loyalty.data_prep.files.tables import integers, literal, refuse_errors, refuse_rows
from party_loyalty.data_prep.files.text import distinct, identifiers, number_rows, whole_digits
from party_loyalty.data_prep.sources.vote_shapes import CLERK, ROLLCALL_TEXT
from party_loyalty.data_prep.sources.voteview_files import SIGNS


@dataclass(frozen=True)
class VoteCells:
    """An entry for each row that holds a vote or says that none was cast."""

    row: np.ndarray  # its place in the table
    rollcall: np.ndarray  # its place in ``rollcalls``
    sign: np.ndarray
    rollcalls: pd.DataFrame  # congress, rollnumber and more; in order


def read_terms(table: pd.DataFrame) -> tuple[np.ndarray, list[str]]:
    """Each row's term as a number. Terms like ``2019-21`` count from 1, and come back too, in that order."""
    if "congress" not in table:
        return np.ones(len(table), dtype=np.int64), []
    codes, texts = distinct(table["congress"])
    if whole_digits(texts).notna().any() or (texts == "").any():
        return integers(table, "congress").to_numpy(), []
    # The random walk needs their order, which only their numbers can give.
    patterns = texts.map(lambda text: re.sub(r"\W", "", re.sub(r"\d+(st|nd|rd|th)?", "0", text.lower())))
    cause = f"the order of the terms {literal(repr(texts[0]))} and {{congress!r}} is unclear; number them"
    refuse_rows(table, (patterns != patterns[0]).to_numpy()[codes], cause)
    places, labels = identifiers(table["congress"])
    return places.astype(np.int64) + 1, labels.tolist()


def read_vote_cells(table: pd.DataFrame, congress: np.ndarray, codes: Codes | None) -> VoteCells:
    """The ballots of a table that ``long_table`` made."""
    places, labels = identifiers(table["rollcall"])
    rollcall, first = number_rows(congress, places)
    rollcalls = pd.DataFrame({"congress": congress[first], "rollnumber": labels[places[first]]})
    for name in table.columns.intersection(ROLLCALL_TEXT):
        rollcalls[name] = table[name].array.take(first).astype("str")
    for name in CLERK if set(CLERK) <= set(table) else []:
        rollcalls[name] = integers(table.iloc[first], name, optional=True).fillna(0).to_numpy(dtype="int64")

    refuse_errors(table, "vote")
    cells, texts = distinct(table["vote"])
    voteviews = column_key(table.attrs["headers"].get("vote")) == "cast_code" and (texts == "6").any()
    signs = decode(texts, codes or ({code: int(s) for code, s in enumerate(SIGNS)} if voteviews else None))
    if (signs == UNKNOWN).any():
        _refuse_unknown(table, cells, texts, signs == UNKNOWN)
    # A switcher's other rows in a matrix, and Voteview's "not a member", must not hide the vote itself.
    silent = (
        signs == 0 if "across" in table.attrs else texts.isin(["", "0"] if voteviews else [""]) & (signs == 0)
    )
    row = np.flatnonzero(~np.asarray(silent)[cells]).astype(np.int32)
    return VoteCells(row, rollcall[row], signs[cells[row]], rollcalls)


def _refuse_unknown(table: pd.DataFrame, cells: np.ndarray, texts: pd.Series, unknown: np.ndarray) -> None:
    if across := table.attrs.get("across"):
        # A column whose cells are mostly found in hardly any other is a fact, such as a district.
        column, headers = distinct(table[across])
        spread = np.bincount(cells[number_rows(cells, column)[1]], minlength=len(texts))
        odd = (unknown & (spread <= 2))[cells]
        suspect = 2 * np.bincount(column, odd) > np.bincount(column, (texts != "").to_numpy()[cells])
        if suspect.any():
            header, cell = headers[np.argmax(suspect)], np.argmax(odd & (column == np.argmax(suspect)))
            raise DataError(
                f"{table.attrs['source']}: the column {header!r} holds values like {texts[cells[cell]]!r} "
                f"and is likely no column of votes; remove it, or pass --columns ignore={column_key(header)}"
            )
    cause = "the vote {vote!r} on roll call {rollcall} " + literal(advice(texts, "codes"))
    refuse_rows(table, unknown[cells], cause)
