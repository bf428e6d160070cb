"""The seats of a long table, and each term's matrix of votes."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from party_loyalty.data_prep.assembly import SourceTerm, check_matrix_size
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.tables import refuse_errors, refuse_rows
from party_loyalty.data_prep.files.text import (
    distinct,
    identifiers,
    is_missing,
    match_key,
    number_rows,
)
from party_loyalty.data_prep.sources.joins import PRESIDENT
from party_loyalty.data_prep.sources.vote_cells import VoteCells

type Leaders = int | str | Iterable[int | str]


def _is_leader(table: pd.DataFrame) -> np.ndarray:
    if "is_leader" not in table:
        return np.zeros(len(table), dtype=bool)
    codes, texts = distinct(table["is_leader"])
    yes = texts.str.lower().isin(["1", "true", "t", "yes", "y", "x"]).to_numpy()
    no = (texts.str.lower().isin(["0", "false", "f", "no", "n"]) | is_missing(texts)).to_numpy()
    refuse_rows(table, (~yes & ~no)[codes], "is_leader must be yes or no, not {is_leader!r}")
    return yes[codes]


def _refuse_twin_parties(table: pd.DataFrame, member: np.ndarray) -> None:
    """Initials like ``SP`` and ``Sp`` may be two parties. They are one only if some member has both."""
    codes, texts = distinct(table["party"])
    spellings = texts.str.normalize("NFKC").str.removesuffix(".")
    initials = spellings[spellings.str.len().between(2, 4) & ~spellings.str.islower()]
    for _, twins in initials.groupby(initials.map(match_key)):
        if twins.nunique() == 1:
            continue
        rosters = {text: set(pd.unique(member[(spellings == text).to_numpy()[codes]])) for text in twins}
        for text, own in rosters.items():
            others = [other for other in rosters if other != text]
            if all(own.isdisjoint(rosters[other]) for other in others):
                raise DataError(
                    f"{table.attrs['source']}: the parties {text!r} and {others[0]!r} are spelled almost "
                    "alike; give one party one spelling, or two parties different names"
                )


def _seats(table: pd.DataFrame, congress: np.ndarray, leaders: Leaders) -> tuple[np.ndarray, pd.DataFrame]:
    """Each row's seat, and the seats in order."""
    refuse_errors(table, "party")
    (member, ids), (party, parties) = identifiers(table["legislator"]), identifiers(table["party"])
    _refuse_twin_parties(table, member)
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
    if "state" not in table:
        table = table.rename(columns={"state_abbrev": "state"})
    for name in table.columns.intersection(["name", "state", "bioguide_id", PRESIDENT]):
        filled = table[name].array != ""
        seats[name] = pd.Series(table[name].array[filled]).groupby(seat[filled]).first().astype(object)
    own = seats.groupby("legislator")["name"].transform("last") if "name" in seats else seats["legislator"]
    seats["name"] = own.fillna(seats["legislator"].astype(str)).astype(str)
    return seat, seats


def read_source_terms(
    table: pd.DataFrame, congress: np.ndarray, ballots: VoteCells, leaders: Leaders
) -> list[SourceTerm]:
    """Each term's votes, before any filter."""
    seat_of_row, seats = _seats(table, congress, leaders)
    seat, cast = seat_of_row[ballots.row], ballots.sign != 0
    voted = np.bincount(ballots.row[cast], minlength=len(table)) > 0
    refuse_rows(
        table, voted & (table["party"].array == ""), "party is missing; give independents a label too"
    )
    if not voted.any():
        raise DataError(f"{table.attrs['source']}: holds no yea or nay")

    # Seats and roll calls are both in order of Congress, so each term is a block of the one matrix.
    column = seats.groupby("congress").cumcount().to_numpy()
    width = int(column.max()) + 1
    check_matrix_size(len(ballots.rollcalls), width, len(seat))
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
        first, second = table.index[np.sort(ballots.row[[one, other]])]
        rollnumber = ballots.rollcalls["rollnumber"].iloc[ballots.rollcall[one]]
        members = table["legislator"].array
        if 2 * len(members.take(ballots.row[bad]).unique()) < len(members.unique()):
            hint = "; if two members share that name, add a column 'legislator' with an identifier for each"
        else:
            hint = "" if "congress" in table else "; if numbers restart each term, add a column 'congress'"
        raise DataError(
            f"{table.attrs['source']}, rows {first} and {second}: duplicate votes conflict: "
            f"{members[ballots.row[one]]!r} has {what} on roll call {rollnumber}{hint}"
        )
