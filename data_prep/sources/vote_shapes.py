"""A user's table of votes in any shape, brought to a row per member and roll call."""

import re

import numpy as np
import pandas as pd

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.cells import column_key
from party_loyalty.data_prep.files.columns import ALIASES
from party_loyalty.data_prep.files.tables import missing_column, refuse_gaps, refuse_rows, require
from party_loyalty.data_prep.files.text import categorical, distinct, joined, match_key, number_rows

MEMBER_FACTS = ["name", "party", "is_leader", "state", "state_abbrev", "bioguide_id"]
CLERK = ["session", "clerk_rollnumber"]
ROLLCALL_TEXT = ["date", "bill", "question", "description"]
SITTING = ["congress", "chamber"]
VOTEVIEW_ALIASES = {"rollnumber": "rollcall", "cast_code": "vote", "party_code": "party", "bioname": "name"}
MAP_ADVICE = ". Say which is which with `columns` (--columns legislator=people_id,vote=choice)"

_MEMBER_IDS = [other for other, usual in ALIASES.items() if usual == "legislator"]
_ABOUT_MEMBERS = ["legislator", *MEMBER_FACTS, *SITTING, *_MEMBER_IDS, "district", "party_code", "bioname"]
_ABOUT_ROLLCALLS = ["rollcall", *ROLLCALL_TEXT, *CLERK, *SITTING]


def long_table(table: pd.DataFrame, members: pd.DataFrame | None, *, one_term: bool) -> pd.DataFrame:
    """A table of ``legislator, rollcall, vote``. ``attrs["across"]`` says what a matrix's headers were.

    Unless the votes are of ``one_term``, an empty cell of a matrix is no roll call of that row's term.
    """
    if table.empty and not table.columns.empty:
        raise DataError(f"{table.attrs['source']}: has no rows below its header")
    by_member = any(name in table for name in ("legislator", "name", "party"))
    if "vote" in table or (by_member and "rollcall" in table):
        return _long(with_legislator(table))
    if "rollcall" in table or not (by_member or "unnamed_1" in table or members is None):
        return _members_across(table, members)
    return _rollcalls_across(with_legislator(table), one_term)


def with_legislator(table: pd.DataFrame) -> pd.DataFrame:
    """Names, or R's row names outside a long table, stand for missing identifiers."""
    candidates = ["legislator", "name"] + ([] if "vote" in table else ["unnamed_1"])
    column = next((name for name in candidates if name in table), None)
    if column is None:
        raise missing_column(table, "'legislator'", MAP_ADVICE)
    table = table.copy().assign(legislator=table[column])
    if "member" in table and "name" not in table:
        table["name"] = table["member"]
    refuse_gaps(table, "legislator")
    if "legislator" not in table.attrs["chosen"]:
        rivals = ["legislator_id", "member_id"] if column == "legislator" else ["bioguide_id", "state"]
        for rival in table.columns.intersection([*rivals, "icpsr"]):
            _refuse_namesakes(table, table.attrs["headers"][column], rival)
    return table


def _refuse_namesakes(table: pd.DataFrame, header: str, rival: str) -> None:
    """Refuse an identifier that joins people whom the ``rival`` column tells apart."""
    # Voteview gives someone who changes party a new ICPSR number.
    within = ["legislator", "party"] if rival == "icpsr" and "party" in table else ["legislator"]
    rows = table.iloc[number_rows(*(distinct(table[name])[0] for name in [*within, rival]))[1]]
    rows = rows[rows[rival] != ""]
    keys = rows[[*within, rival]].astype(object).map(match_key)
    several = keys.groupby(within)[rival].transform("nunique") > 1
    cause = f"{{legislator!r}} has more than one {rival}; say which column identifies a member, as in "
    refuse_rows(rows, several, cause + f"--columns legislator={column_key(header)} or legislator={rival}")


def _long(table: pd.DataFrame) -> pd.DataFrame:
    if set(CLERK) <= set(table) and "rollcall" not in table:
        for name in CLERK:
            refuse_gaps(table, name)
        table = table.assign(rollcall=joined(table, CLERK, "-"))
    require(table, ["rollcall", "vote"], MAP_ADVICE)
    headers, numbers = table.attrs["headers"], table.columns.intersection(["rollcall_number", "rollnumber"])
    # Some sources give every single vote an id of its own.
    if column_key(headers.get("rollcall")) == "vote_id" and len(numbers) and table["rollcall"].is_unique:
        table = table.drop(columns="rollcall").rename(columns={numbers[0]: "rollcall"})
        headers["rollcall"] = headers.pop(numbers[0])
    refuse_gaps(table, "rollcall")
    return table


def _rollcalls_across(table: pd.DataFrame, one_term: bool) -> pd.DataFrame:
    columns = table.columns.difference([*_ABOUT_MEMBERS, "unnamed_1"], sort=False)
    whose = table[table.columns.intersection(["congress", "legislator", "party"])]
    # Otherwise a long table with other headers would pass for a matrix of two or three roll calls.
    if len(columns) < 3 or len(table) >= 2 * len(whose.drop_duplicates()) + 2:
        wanted = "'rollcall' or 'vote', and no matrix with a row per member either"
        raise missing_column(table, wanted, MAP_ADVICE)
    one_term = one_term and ("congress" not in table or table["congress"].nunique() == 1)
    return _melt(table, _ABOUT_MEMBERS, _headers(table, columns), "rollcall", keep_empty=one_term)


def _members_across(table: pd.DataFrame, members: pd.DataFrame | None) -> pd.DataFrame:
    headers = _headers(table, table.columns.difference([*_ABOUT_ROLLCALLS, "unnamed_1"], sort=False))
    if members is not None:
        headers = _known_members(table, headers, members)
    if len(headers) < 3:
        raise missing_column(table, "'legislator' or 'vote', and none for each member either", MAP_ADVICE)
    if "rollcall" not in table:
        # Not bare numbers, which positions that mean the chamber's own would match by chance.
        rows = categorical([f"row {row}" for row in table.index], np.arange(len(table)))
        table = table.copy().assign(rollcall=rows)
    refuse_gaps(table, "rollcall")
    cause = (
        "roll call {rollcall} has a row already. With a column per member, each row needs its own "
        "identifier; a long table needs the columns 'legislator' and 'vote'"
    )
    keys = table.columns.intersection(["rollcall", *SITTING])
    refuse_rows(table, table.duplicated(keys) & ~table.duplicated(), cause + MAP_ADVICE)
    return _melt(table, _ABOUT_ROLLCALLS, headers, "legislator", keep_empty=False)


def _known_members(table: pd.DataFrame, headers: dict[str, str], members: pd.DataFrame) -> dict[str, str]:
    """The columns that hold votes, and whose. A header may put a word before the id, as in ``mpid40034``."""
    ids = {match_key(member): member for member in members["legislator"].unique()}
    names = {match_key(name): name for name in members.get("name", [])}
    found = {}
    for column, header in headers.items():
        key = match_key(header)
        if member := ids.get(key) or names.get(key) or ids.get(match_key(re.sub(r"^\D+(?=\d+$)", "", key))):
            found[column] = member
    # A column that is spelled like the members' is a member too, whom their table should not lack.
    spellings = {text for column in found for text in table[column].unique()} | {""}
    return {
        column: found.get(column, header)
        for column, header in headers.items()
        if column in found or (table[column].isin(spellings).all() and (table[column] != "").any())
    }


def _headers(table: pd.DataFrame, columns: pd.Index) -> dict[str, str]:
    headers = {column: table.attrs["headers"][column] for column in columns}
    if blank := [column.removeprefix("unnamed_") for column, header in headers.items() if not header]:
        raise DataError(f"{table.attrs['source']}: column {blank[0]} has votes but no header")
    return headers


def _melt(
    table: pd.DataFrame, facts: list[str], headers: dict[str, str], across: str, *, keep_empty: bool
) -> pd.DataFrame:
    texts = {"": 0}
    cells = np.empty((len(table), len(headers)), dtype=np.int32)
    for place, name in enumerate(headers):
        values = table[name].array
        own = np.array([texts.setdefault(text, len(texts)) for text in values.categories.tolist()])
        cells[:, place] = own[values.codes]
    row, column = np.nonzero((cells != 0) | keep_empty)
    long = table[table.columns.intersection(facts)].take(row)
    long[across] = categorical(list(headers.values()), column)
    long["vote"] = categorical(list(texts), cells[row, column])
    long.attrs["across"] = across
    return long
