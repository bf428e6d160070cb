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
        labels = {text: spellings.setdefault(match_key(text), text) for text in table["group"].unique()}
        for group in labels.values():
            members.seats.setdefault(group, np.zeros(data.sizes["seat"], dtype=bool))
        _enrol(members, rows_for(table.assign(group=table["group"].map(labels)), data), data)
    return members


def _enrol(members: Membership, rows: pd.DataFrame, data: xr.Dataset) -> None:
    """A row stands for its whole party if the table has no column of members, or ``all`` in it."""
    who = rows[rows.columns.intersection(MEMBER_KEYS)]
    named = ~who.map(match_key).eq("all").any(axis=1) & (not who.columns.empty)
    if named.any():
        pairs, strangers = match_seats(rows[named], data)
        for group, seats in pairs["seat"].groupby(rows["group"][named].to_numpy()[pairs["row"]]):
            members.seats[str(group)][seats] = True
        for group, names in strangers.groupby(rows["group"]):
            members.strangers.setdefault(str(group), []).extend(names.unique())
    whole = rows[~named].reindex(columns=["group", "party", "congress"])
    refuse_rows(whole, whole["party"].fillna("") == "", "names neither a member nor a party")
    for group, party, congress in whole.assign(party=match_parties(whole, data)).itertuples(index=False):
        sitting = pd.isna(congress) | (data["seat_congress"].values == congress)
        members.seats[group] |= sitting & (data["seat_party"].values == party)


def _shipped_or_own(source: Source) -> Source:
    shipped = {path.stem: path for path in sorted((SHIPPED / "groups").glob("*.csv"))}
    if isinstance(source, str) and not Path(source).expanduser().is_file():
        if source not in shipped:
            raise DataError(f"{source}: no such file, and no such group as {', '.join(shipped)}")
        return shipped[source]
    return source
