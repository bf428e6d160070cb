"""Any legislature, from the user's own tables."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.assembly import SourceTerm, assemble, check_matrix_size
from party_loyalty.data_prep.codes import Codes
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.tables import (
    ALIASES,
    Source,
    input_hash,
    integers,
    is_missing,
    match_key,
    missing_column,
    read_table,
    refuse_gaps,
    refuse_rows,
    require,
)
from party_loyalty.data_prep.filters import Filters, drop_uninformative, is_president, set_president_aside
from party_loyalty.data_prep.signals import Positions, with_positions
from party_loyalty.data_prep.sources import pscl
from party_loyalty.data_prep.sources.vote_cells import (
    MEMBER_COLUMNS,
    VoteCells,
    identifiers,
    number_rows,
    read_vote_cells,
)

_ALIASES = ALIASES | {"rollnumber": "rollcall", "cast_code": "vote", "icpsr": "legislator"}


def load_votes(
    votes: Source,
    positions: Positions = "party-line",
    *,
    codes: Codes | None = None,
    direction_codes: Codes | None = None,
    leaders: Iterable[int | str] = (),
    filters: Filters = Filters(),
) -> xr.Dataset:
    """Load a legislature from a table of votes and one of its parties' positions.

    ``votes`` is a path or DataFrame in one of three shapes:

    - long: ``legislator, rollcall, vote, party``;
    - a matrix: ``legislator, party`` and a column per roll call;
    - a pscl ``rollcall`` object in an .rda or .rds file.

    The tables may add ``congress`` (the term, a whole number), ``name`` and ``is_leader``. ``leaders`` marks
    legislators as leaders in every term. ``positions`` is as in ``with_positions``; ``[]`` means none.
    ``codes`` and ``direction_codes`` map other spellings of votes and directions to ``"yea"``, ``"nay"`` or
    ``"missing"``, as in ``{1: "yea", 2: "nay", 9: "missing"}``.
    """
    path = Path() if isinstance(votes, pd.DataFrame) else Path(votes).expanduser()
    if from_r := path.suffix.lower() in pscl.SUFFIXES:
        table, own_codes = pscl.read_rollcall_object(path)
        codes = {**own_codes, **(codes or {})}
    else:
        table = read_table(
            votes, optional=[*MEMBER_COLUMNS, "rollcall", "vote"], aliases=_ALIASES, label="votes"
        )
    inputs = input_hash(table)
    table = _with_legislator(table)
    congress = integers(table, "congress").to_numpy() if "congress" in table else np.ones(len(table), int)
    chamber = _chamber(table)

    terms = _terms(table, congress, read_vote_cells(table, congress, codes), leaders)
    for term in terms:
        term.record_votes("leader_vote", term.seats["is_leader"])
        if from_r and "state" in term.seats:
            set_president_aside(term, is_president(term.seats), filters)
        drop_uninformative(term, filters)
    facts = {"chamber": chamber, "inputs": inputs, "numbered_terms": "congress" in table}
    return with_positions(
        assemble(terms, filters=asdict(filters), **facts), positions, direction_codes=direction_codes
    )


def _with_legislator(table: pd.DataFrame) -> pd.DataFrame:
    """Names, or R's row names in a matrix, stand for missing identifiers."""
    candidates = ["legislator", "name"] + ([] if "vote" in table else ["unnamed_1"])
    column = next((name for name in candidates if name in table), None)
    if column is None:
        raise missing_column(table, "'legislator'")
    require(table, ["party"])
    if table.empty:
        raise DataError(f"{table.attrs['source']}: has no rows below its header")
    if column != "legislator":
        table = table.copy().assign(legislator=table[column])
    refuse_gaps(table, "legislator")
    return table


def _chamber(table: pd.DataFrame) -> str | None:
    if "chamber" not in table:
        return None
    chambers = table["chamber"].str.lower()
    named = chambers[~chambers.isin(["", "president"])]
    if named.empty:
        return None
    refuse_rows(table, chambers.isin(named.unique()[1:]), "a second chamber, {chamber}; load one at a time")
    return named.iloc[0]


def _is_leader(table: pd.DataFrame) -> np.ndarray:
    if "is_leader" not in table:
        return np.zeros(len(table), dtype=bool)
    marks = table["is_leader"].str.lower()
    yes = marks.isin(["1", "true", "t", "yes", "y", "x"])
    no = marks.isin(["0", "false", "f", "no", "n"]) | is_missing(marks)
    refuse_rows(table, ~yes & ~no, "is_leader must be yes or no, not {is_leader!r}")
    return yes.to_numpy()


def _seats(
    table: pd.DataFrame, congress: np.ndarray, leaders: Iterable[int | str]
) -> tuple[np.ndarray, pd.DataFrame]:
    """Each row's seat, and the seats in order."""
    (member, ids), (party, parties) = identifiers(table["legislator"]), identifiers(table["party"])
    seat, first = number_rows(congress, member, party)
    keys = ids.map(match_key)
    named = [match_key(leader) for leader in ([leaders] if isinstance(leaders, str | int) else leaders)]
    if unknown := [leader for leader in named if leader not in keys]:
        raise DataError(f"{table.attrs['source']}: the leader {unknown[0]!r} is not among its legislators")
    seats = pd.DataFrame(
        {
            "congress": congress[first],
            "legislator": ids[member[first]],
            "party": parties.astype(str)[party[first]],
            "is_leader": keys.isin(named)[member[first]] | (np.bincount(seat, _is_leader(table)) > 0),
        }
    )
    for name in table.columns.intersection(["name", "state", "bioguide_id"]):
        seats[name] = table[name].mask(table[name] == "").groupby(seat).first()
    own = seats.groupby("legislator")["name"].transform("last") if "name" in seats else seats["legislator"]
    seats["name"] = own.fillna(seats["legislator"].astype(str)).astype(str)
    return seat, seats


def _terms(
    table: pd.DataFrame, congress: np.ndarray, ballots: VoteCells, leaders: Iterable[int | str]
) -> list[SourceTerm]:
    seat_of_row, seats = _seats(table, congress, leaders)
    seat, cast = seat_of_row[ballots.row], ballots.sign != 0
    voted = np.bincount(ballots.row[cast], minlength=len(table)) > 0
    refuse_rows(table, voted & (table["party"] == ""), "party is missing; give independents a label too")
    if not voted.any():
        raise DataError(f"{table.attrs['source']}: holds no yea or nay")

    # Seats and roll calls are both in order of Congress, so each term is a block of the one matrix.
    column = seats.groupby("congress").cumcount().to_numpy()
    width = int(column.max()) + 1
    check_matrix_size(len(ballots.rollcalls), width)
    vote = np.zeros((len(ballots.rollcalls), width), dtype=np.int8)
    cell = ballots.rollcall * np.int64(width) + column[seat]
    vote.ravel()[cell] = ballots.sign
    _refuse_clash(table, ballots, vote.ravel()[cell] != ballots.sign, cell, ballots.sign, "different votes")

    member = pd.factorize(seats["legislator"])[0]
    switches = cast & seats.duplicated(["congress", "legislator"], keep=False).to_numpy()[seat]
    occasion = ballots.rollcall * np.int64(len(seats)) + member[seat]
    twice = np.zeros(len(seat), dtype=bool)
    twice[switches] = (
        pd.Series(seat[switches]).groupby(occasion[switches]).transform("first") != seat[switches]
    )
    _refuse_clash(table, ballots, twice, np.where(cast, occasion, -1), seat, "a vote for each of two parties")

    terms = []
    for number, roster in seats.groupby("congress"):
        held = (ballots.rollcalls["congress"] == number).to_numpy()
        rollcalls, roster = (part.drop(columns="congress") for part in (ballots.rollcalls[held], roster))
        labelled = np.flatnonzero(roster["party"] != "")
        terms.append(SourceTerm(int(number), vote[held][:, labelled], rollcalls, roster.iloc[labelled]))
    return terms


def _refuse_clash(
    table: pd.DataFrame, ballots: VoteCells, bad: np.ndarray, key: np.ndarray, value: np.ndarray, what: str
) -> None:
    """Name the first ``bad`` ballot, and another with its ``key`` but a different ``value``."""
    if bad.any():
        one = int(np.argmax(bad))
        other = int(np.argmax((key == key[one]) & (value != value[one])))
        first, second = sorted(table.index[ballots.row[[one, other]]])
        rollnumber = ballots.rollcalls["rollnumber"].iloc[ballots.rollcall[one]]
        hint = "" if "congress" in table else "; if numbers restart each term, add a column 'congress'"
        raise DataError(
            f"{table.attrs['source']}, rows {first} and {second}: duplicate votes conflict: "
            f"{table['legislator'][first]!r} has {what} on roll call {rollnumber}{hint}"
        )
