"""Lists of members, such as a caucus."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.cells import advising
from party_loyalty.data_prep.files.columns import ALIASES, Columns
from party_loyalty.data_prep.files.tables import (
    SHIPPED,
    Source,
    add_hashes,
    input_hash,
    integers,
    missing_column,
    read_table,
    refuse_gaps,
    refuse_rows,
)
from party_loyalty.data_prep.files.text import are_integers, is_missing, match_key
from party_loyalty.data_prep.matching import match_parties
from party_loyalty.data_prep.members import MEMBER_KEYS, SEAT_ALIASES, SEAT_KEYS, match_seats, rows_for

type Groups = Source | Mapping[str, Source]

_IDENTIFIERS = ("legislator", "icpsr")
_ALIASES = {other: usual for other, usual in ALIASES.items() if other not in _IDENTIFIERS}


def load_group(name_or_path: Source) -> pd.DataFrame:
    """A shipped group, or a table of members with a column ``legislator`` or ``icpsr``.

    The shipped groups are ``freedom_caucus_2015``, ``boehner_2015_rebels`` and ``speaker_rebels``. The
    result always has ``legislator``: integers if all the identifiers are, otherwise text.

    Parameters
    ----------
    name_or_path : str or path
        A shipped group's name, or a file.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import party_loyalty as pl
    >>> "legislator" in pl.load_group("freedom_caucus_2015")
    True
    """
    source = _shipped_or_own(name_or_path)
    table = read_table(source, optional=(*_IDENTIFIERS, "name"), aliases=_ALIASES, label="group")
    names_only = table.attrs["headers"].get("legislator", "").lower() == "member" and "icpsr" in table
    column = "icpsr" if names_only else next((name for name in _IDENTIFIERS if name in table), None)
    if column is None:
        raise missing_column(table, "'legislator' or 'icpsr'")
    if table.empty:
        raise DataError(f"{table.attrs['source']}: lists no member")
    refuse_gaps(table, column)
    if column == "icpsr" or are_integers(table[column]):
        table[column] = integers(table, column)
    for name in table.columns.intersection(["congress", "icpsr"]).difference([column]):
        table[name] = integers(table, name, optional=True)
    return table.assign(legislator=table[column]).reset_index(drop=True)


@dataclass
class Membership:
    """For each group, who is in it by seat, and those whom it lists and the votes lack."""

    seats: dict[str, np.ndarray] = field(default_factory=dict)
    strangers: dict[str, list[str]] = field(default_factory=dict)
    hashes: dict[str, str] = field(default_factory=dict)


def read_groups(
    groups: Groups, data: xr.Dataset, owner: str | None, columns: Columns, encoding: str | None
) -> Membership:
    """Tables of members or parties, each under its group's name, or under "" with a column ``group``.

    A table with neither is the group of the principal ``owner``.
    """
    members, spellings = Membership(), dict[str, str]()
    for name, source in (groups if isinstance(groups, Mapping) else {"": groups}).items():
        with advising("encoding"):
            table = read_table(
                _shipped_or_own(source),
                optional=[*SEAT_KEYS, "group"],
                aliases=SEAT_ALIASES,
                columns=columns,
                encoding=encoding,
                label="groups",
            )
        add_hashes(members.hashes, input_hash(table))
        if table.columns.intersection([*MEMBER_KEYS, "party"]).empty:
            raise missing_column(table, "'legislator', 'icpsr', 'bioguide_id', 'name' or 'party'")
        if name or "group" not in table:
            if not (name or owner):
                raise missing_column(
                    table, "'group'", "; add it, or name the group, as in --groups NAME=FILE"
                )
            table = table.assign(group=name or owner)
        table = table[~is_missing(table["group"])]
        for key, rows in table.groupby(table["group"].map(match_key), sort=False):
            group = spellings.setdefault(str(key), rows["group"].iloc[0])
            seats, strangers = _seats_of(rows_for(rows, data), data)
            members.seats[group] = members.seats.get(group, False) | seats
            members.strangers.setdefault(group, []).extend(strangers)
    return members


def _seats_of(rows: pd.DataFrame, data: xr.Dataset) -> tuple[np.ndarray, list[str]]:
    """A row stands for its whole party if the table has no column of members, or ``all`` in it."""
    seats, strangers = np.zeros(data.sizes["seat"], dtype=bool), list[str]()
    who = rows[rows.columns.intersection(MEMBER_KEYS)]
    named = ~who.map(match_key).eq("all").any(axis=1) & (not who.columns.empty)
    if named.any():
        pairs, strangers = match_seats(rows[named], data)
        seats[pairs["seat"]] = True
    whole = rows[~named].reindex(columns=["party", "congress"])
    refuse_rows(whole, whole["party"].fillna("") == "", "names neither a member nor a party")
    for party, congress in set(zip(match_parties(whole, data), whole["congress"], strict=True)):
        seats |= (data["seat_party"].values == party) & (
            pd.isna(congress) | (data["seat_congress"].values == congress)
        )
    return seats, strangers


def _shipped_or_own(source: Source) -> Source:
    shipped = {path.stem: path for path in sorted((SHIPPED / "groups").glob("*.csv"))}
    if isinstance(source, str) and not Path(source).expanduser().is_file():
        if source not in shipped:
            raise DataError(f"{source}: no such file, and no such group as {', '.join(shipped)}")
        return shipped[source]
    return source
