"""Join tables of members and of roll calls to a long table of votes, and keep one chamber."""

import numpy as np
import pandas as pd

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.tables import literal, refuse_rows, same_column
from party_loyalty.data_prep.files.text import (
    by_text,
    categorical,
    distinct,
    match_key,
    number_rows,
    whole_digits,
)
from party_loyalty.data_prep.sources.vote_shapes import CLERK, MEMBER_FACTS, ROLLCALL_TEXT, SITTING

PRESIDENT = "_president"  # no header's key starts with an underscore
_DECISIVE = ["legislator", "party", "is_leader", *SITTING]


def join_tables(
    votes: pd.DataFrame, members: pd.DataFrame | None, rollcalls: pd.DataFrame | None, chamber: str | None
) -> tuple[pd.DataFrame, str | None]:
    """One chamber's votes, with the columns that they lacked, and that chamber's name if it is known."""
    votes, name = _one_chamber(_with_presidents(votes), chamber)
    if rollcalls is not None:
        key = same_column(rollcalls, votes.attrs["headers"].get("rollcall", "rollcall"), "rollcall")
        facts = [*SITTING, *ROLLCALL_TEXT, *CLERK]
        votes = _join(votes, _within(rollcalls, name), {"rollcall": key}, facts, "roll call {rollcall}")
        if name is None:
            votes, name = _one_chamber(votes, chamber)
    if members is not None:
        members = _within(_with_presidents(members), name)
        key = _member_key(votes, members)
        facts = [*MEMBER_FACTS, "chamber", PRESIDENT] + (["legislator"] if key == "name" else [])
        votes = _join(votes, members, {"legislator": key}, facts, "the member {legislator!r}")
        if name is None:
            votes, name = _one_chamber(votes, chamber)
    if chamber is not None and name is None:
        raise DataError(
            f"{votes.attrs['source']}: `chamber` does not apply, as no column 'chamber' names one"
        )
    return votes, name


def _with_presidents(table: pd.DataFrame) -> pd.DataFrame:
    """Mark Voteview's Presidents. A ``state`` of USA would not do: in a world assembly that is a member."""
    found = np.zeros(len(table), dtype=bool)
    if "chamber" in table:
        found |= _keys(table["chamber"]) == "president"
    if "state_abbrev" in table:
        found |= table["state_abbrev"].array == "USA"
    return (
        table.assign(**{PRESIDENT: categorical(["", "yes"], found.view(np.int8))}) if found.any() else table
    )


def _keys(column: pd.Series) -> pd.Categorical:
    codes, texts = distinct(column)
    return categorical(texts.map(match_key), codes)


def _one_chamber(votes: pd.DataFrame, chamber: str | None) -> tuple[pd.DataFrame, str | None]:
    if "chamber" not in votes:
        return votes, None
    keys = _keys(votes["chamber"])
    found = [key for key in keys.categories if key not in ("", "president")]
    if not found:
        return votes.drop(columns="chamber"), None
    name = found[0] if chamber is None else match_key(chamber)
    if name not in found or (chamber is None and len(found) > 1):
        raise DataError(
            f"{votes.attrs['source']}: holds the votes of {', '.join(found[:12])}; choose one with "
            f"`chamber`, as in --chamber {found[0]}"
        )
    if len(found) == 1:
        return votes, name
    refuse_rows(votes, keys == "", "chamber is missing")
    return votes[keys.isin([name, "president"])], name


def _within(table: pd.DataFrame, chamber: str | None) -> pd.DataFrame:
    """The table without another chamber's rows, whose numbers and members may be the same."""
    if chamber is None or "chamber" not in table or chamber not in (keys := _keys(table["chamber"])):
        return table
    return table[keys.isin([chamber, "president", ""])]


def _member_key(votes: pd.DataFrame, members: pd.DataFrame) -> str:
    key = same_column(members, votes.attrs["headers"].get("legislator", "legislator"), "legislator")
    known = _keys(members[key]).isin(_keys(votes["legislator"]).categories).any()
    return "name" if "name" in members and not known else key


def _index(table: pd.DataFrame, columns: list[str]) -> pd.MultiIndex:
    def key(texts: pd.Series) -> pd.Series:
        return whole_digits(texts).fillna(texts).map(match_key)

    return pd.MultiIndex.from_arrays([by_text(table[column], key) for column in columns])


def _join(
    votes: pd.DataFrame, other: pd.DataFrame, keys: dict[str, str], facts: list[str], what: str
) -> pd.DataFrame:
    if "congress" in votes and "congress" in other:
        keys, what = keys | {"congress": "congress"}, what + " of term {congress}"
    facts = [name for name in facts if name in other and (name not in votes or name == "legislator")]
    rank, first = number_rows(*(distinct(votes[name])[0] for name in keys))
    ours, theirs = _index(votes.iloc[first], list(keys)), _index(other, list(keys.values()))
    repeated = theirs.duplicated()
    for name in set(facts).intersection(_DECISIVE):
        differs = repeated & ~_index(other, [*keys.values(), name]).duplicated() & theirs.isin(ours)
        cause = f"an earlier row for {{{next(iter(keys.values()))}!r}} has another {name}, so the votes "
        refuse_rows(other, differs, cause + f"need their own column {name!r}")
    found = theirs[~repeated].get_indexer(ours)
    refuse_rows(votes.iloc[first], found < 0, f"{what} is not in {literal(other.attrs['source'])}")
    row = np.flatnonzero(~repeated).astype(np.int32)[found][rank]
    return votes.assign(**{name: other[name].array.take(row) for name in facts})
