"""Who led the parties, and how they voted."""

import logging

import numpy as np
import pandas as pd

from party_loyalty.data_prep.assembly import SourceTerm, agreed_vote
from party_loyalty.data_prep.congresses import format_congresses, opening_day
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.cells import column_key
from party_loyalty.data_prep.files.tables import (
    SHIPPED,
    Source,
    integers,
    is_missing,
    read_table,
    refuse_rows,
)

FLOOR_LEADERS = ["majority_leader", "minority_leader"]
WHIPS = ["majority_whip", "minority_whip"]
ROLES = ["speaker", *FLOOR_LEADERS, *WHIPS]
_FIRST_SHIPPED = 101
_log = logging.getLogger(__name__)


def read_leaders(path: Source | None = None) -> pd.DataFrame:
    """A row per spell in office: ``role, party, name, bioguide_id, icpsr, start, end``.

    The default is the shipped table of the 101st-119th Houses. ``start`` and ``end`` are timestamps, both
    inclusive, and ``end`` is ``NaT`` for someone still in office.

    Parameters
    ----------
    path : path, optional
        Your own table.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import party_loyalty as pl
    >>> "speaker" in set(pl.data_prep.read_leaders()["role"])
    True
    """
    table = read_table(
        SHIPPED / "leadership" / "leaders.csv" if path is None else path,
        ("role", "party", "name", "icpsr", "start", "end"),
        label="leaders",
    )
    if table.empty:
        raise DataError(f"{table.attrs['source']}: lists no leader")
    table["role"] = table["role"].map(column_key)
    refuse_rows(table, ~table["role"].isin(ROLES), "the role {role!r} is none of " + ", ".join(ROLES))
    party = table["party"].str.upper().str.extract("^(D|R)(?:EM|EMOCRAT|EMOCRATIC|EP|EPUBLICAN)?$")[0]
    refuse_rows(table, party.isna(), "the party must be D or R, not {party!r}")
    table["party"] = party
    table["icpsr"] = integers(table, "icpsr")
    table["bioguide_id"] = table["bioguide_id"].str.upper() if "bioguide_id" in table else ""
    table["start"], table["end"] = _dates(table, "start"), _dates(table, "end")
    refuse_rows(table, table["start"].isna(), "the start date is missing")
    refuse_rows(table, table["end"] < table["start"], "the spell ends before it starts")
    return table.reset_index(drop=True)


def shipped_leaders(congresses: list[int]) -> pd.DataFrame:
    """The shipped spells, cut to the Congresses that they cover in full. Warns of any later one."""
    spells = read_leaders()
    last_day = str(spells["end"].max().date())
    if later := [congress for congress in congresses if opening_day(congress) >= last_day]:
        message = "The shipped table of leaders ends on %s, so Congress %s has none; name them with --leaders"
        _log.warning(message, last_day, format_congresses(later))
    return spells.assign(start=spells["start"].clip(lower=pd.Timestamp(opening_day(_FIRST_SHIPPED))))


def _dates(table: pd.DataFrame, column: str) -> pd.Series:
    """Dates with a four-digit year. If that is last, the column must show whether day or month is first."""
    texts = table[column].mask(is_missing(table[column]))
    day_first = texts.str.extract(r"^(\d\d?)[./-](\d\d?)[./-]\d{4}").astype(float).max() > 12
    numeric = texts.str.match(r"\d\d?[./-]\d\d?[./-]", na=False)
    unclear = (numeric & (day_first.sum() != 1)) | (texts.notna() & ~texts.str.contains(r"\d{4}", na=False))
    cause = f"the {column} date {{{column}!r}} is unclear; write it like 2011-01-05"
    refuse_rows(table, unclear, cause)
    dates = pd.to_datetime(texts.where(~numeric), format="mixed", errors="coerce", utc=True)
    others = pd.to_datetime(
        texts[numeric], format="mixed", dayfirst=bool(day_first[0]), errors="coerce", utc=True
    )
    dates = dates.fillna(others)
    refuse_rows(table, dates.isna() & texts.notna(), cause)
    return dates.dt.tz_localize(None).dt.normalize().dt.as_unit("us")


def mark_leaders(term: SourceTerm, leaders: pd.DataFrame) -> None:
    """Set ``is_leader`` for the Speaker and floor leaders, and record each day's leader's and whip's vote.

    An undated roll call lies between its dated neighbours. The office is then given a vote only if all who
    held it in that span, and voted, voted alike. The same rule covers the day of a handover.
    """
    opens, closes = (pd.Timestamp(opening_day(term.congress + step)) for step in (0, 1))
    spells = leaders.fillna({"end": closes})
    spells = spells[(spells["start"] < closes) & (spells["end"] > opens)]
    roster = pd.Index(term.seats["legislator"])
    term.seats["is_leader"] = roster.isin(spells["icpsr"][~spells["role"].isin(WHIPS)])

    dates = pd.to_datetime(term.rollcalls["date"], format="%Y-%m-%d")
    earliest, latest = dates.ffill().fillna(opens).to_numpy(), dates.bfill().fillna(closes).to_numpy()
    column = roster.get_indexer(spells["icpsr"])
    held = (spells["start"].to_numpy() <= latest[:, None]) & (spells["end"].to_numpy() >= earliest[:, None])
    votes = term.vote[:, column] * (held & (column >= 0))
    role, party = spells["role"].to_numpy(), spells["party"].to_numpy()
    for variable, roles in [("leader_vote", FLOOR_LEADERS), ("whip_vote", WHIPS)]:
        holders = {name: votes[:, np.isin(role, roles) & (party == name)] for name in set(party)}
        term.party_votes[variable] = {name: agreed_vote(cast) for name, cast in holders.items()}
