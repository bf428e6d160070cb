"""What is left out before a fit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from party_loyalty.data_prep.assembly import SourceTerm
from party_loyalty.data_prep.errors import DataError

_TERRITORIES = ["AS", "DC", "GU", "MP", "PR", "VI"]


@dataclass(frozen=True)
class Filters:
    """What to drop when votes are read.

    Parameters
    ----------
    president : bool
        Drop the President, whom Voteview and pscl list as a voter.
    delegates : bool
        Drop the delegates in Voteview's files.
    speaker_elections : bool
        Drop the elections of the Speaker in Voteview's files.
    unanimous : bool
        Drop roll calls without both a yea and a nay.
    min_votes : int
        Drop a member from a term in which they cast fewer yeas and nays on the roll calls that remain.
    min_voters : int
        Drop roll calls with fewer yeas and nays.

    Examples
    --------
    >>> import party_loyalty as pl
    >>> votes = pl.data_prep.long_votes(pl.simulate(20, 15, 1).data)
    >>> pl.load_votes(votes, filters=pl.Filters(min_votes=5)).sizes["legislator"]
    20
    """

    president: bool = True
    delegates: bool = True
    speaker_elections: bool = True
    unanimous: bool = True
    min_votes: int = 20
    min_voters: int = 0


def is_president(members: pd.DataFrame) -> pd.Series:
    """The id cannot tell: party switchers get ids that start with 9 too."""
    return members["state"] == "USA"


def set_president_aside(term: SourceTerm, presidents: np.ndarray | pd.Series, filters: Filters) -> None:
    """Keep the Presidents' announced positions as ``president_vote``, and drop their seats."""
    term.record_votes("president_vote", presidents)
    if filters.president:
        term.drop_seats("president", presidents)


def is_delegate(members: pd.DataFrame) -> pd.Series:
    return members["state"].isin(_TERRITORIES)


def drop_uninformative(term: SourceTerm, filters: Filters) -> None:
    """Drop unanimous roll calls and members with few votes, repeatedly, since each can cause the other."""
    member = pd.factorize(term.seats["legislator"])[0]
    if filters.min_voters > 0:
        voters = np.count_nonzero(term.vote[:, term.kept_seats], axis=1)
        term.drop_rollcalls("rollcalls_with_few_voters", voters < filters.min_voters)
    while True:
        if filters.unanimous:
            vote = term.vote[:, term.kept_seats]
            divided = (vote.max(axis=1, initial=0) > 0) & (vote.min(axis=1, initial=0) < 0)
            term.drop_rollcalls("unanimous_rollcalls", ~divided)
        if filters.min_votes <= 0:
            break
        cast = np.count_nonzero(term.vote[term.kept_rollcalls], axis=0)
        # Someone who switched party has two seats, whose votes count together.
        few = (np.bincount(member, cast)[member] < filters.min_votes) | (cast == 0)
        term.few_votes += term.seats["name"][few & term.kept_seats].tolist()
        if not term.drop_seats("members_with_few_votes", few):
            break
    if not (term.kept_rollcalls.any() and term.kept_seats.any()):
        raise DataError(
            f"nothing is left of Congress {term.congress} ({len(term.rollcalls):,} roll calls) without "
            f"unanimous roll calls and members with under {filters.min_votes} votes; "
            "leave it out or lower min_votes" + (" or min_voters" if filters.min_voters else "")
        )
