"""Party calls and loyalty to them (Minozzi and Volden 2013; Hershberger, Minozzi and Volden 2018)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.analysis.rivals.party_effects import party_free_effects
from party_loyalty.analysis.rivals.tallies import (
    Parties,
    close_votes,
    divided_votes,
    each_congress,
    party_support,
    rival_pairs,
)
from party_loyalty.analysis.scores.keys import seat_keys

SIGNIFICANCE = 0.01
_SETTLING_ROUNDS, _EXTRA_ROUNDS, _MAX_ROUNDS = 15, 15, 100
_FEW_SWITCHES = 5
_DECIDING_ROUNDS = 5


@dataclass(frozen=True)
class PartyCalls:
    """The result of ``minozzi_volden``.

    Attributes
    ----------
    status : ndarray
        ``call``, ``free`` or ``gray`` for each roll call, and empty if it was not classified.
    members : DataFrame
        A row per seat: ``congress, legislator, party, mv_loyalty, party_calls``, where ``mv_loyalty`` is the
        percentage of the ``party_calls`` cast on which the member sided with their party.

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> len(pl.analysis.minozzi_volden(data).members)
    80
    """

    status: pd.Series
    members: pd.DataFrame

    @property
    def is_call(self) -> np.ndarray:
        return (self.status == "call").to_numpy()


def minozzi_volden(data: xr.Dataset, *, parties: Parties = None) -> PartyCalls:
    """Sort each Congress's roll calls into party calls and party-free votes, and score members on the calls.

    The lopsided votes start as party-free. Each round scales members on the party-free votes, and calls a
    vote a party call if party predicts it beside ideal point, at ``p <= 0.01``. A vote whose class changed in
    the last five rounds is gray. No step is random. A Congress is left unclassified if too few of its votes
    are party-free to scale members on.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    parties : pair of str, optional
        The two parties to compare; by default each term's largest.

    Returns
    -------
    PartyCalls

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> found = pl.analysis.minozzi_volden(data)
    >>> len(found.status)
    200
    """
    terms = zip(each_congress(data), rival_pairs(data, parties).values(), strict=True)
    found = np.concatenate([_status(term, pair) for term, pair in terms])
    status = pd.Series(pd.Categorical(found, ["call", "free", "gray"]), name="status")
    support = party_support(data, found == "call", parties)
    members = seat_keys(data).assign(mv_loyalty=support["score"], party_calls=support["votes"])
    return PartyCalls(status.rename_axis("rollcall"), members)


def _status(term: xr.Dataset, parties: list[str]) -> np.ndarray:
    history = _rounds(term, parties)
    if not history:
        return np.full(term.sizes["rollcall"], None)
    times_called = np.sum(history[-_DECIDING_ROUNDS:], axis=0)
    tests = [~divided_votes(term), times_called == _DECIDING_ROUNDS, times_called == 0]
    return np.select(tests, list(np.array([None, "call", "free"])[:, None]), "gray")


def _rounds(term: xr.Dataset, parties: list[str]) -> list[np.ndarray]:
    """Which roll calls are party calls after each round; nothing if the members cannot be scaled."""
    history = [close_votes(term)]
    following: dict[bytes, np.ndarray] = {}  # the rounds soon reach a fixed point or a cycle
    switches: list[int] = []
    last_round = _MAX_ROUNDS
    while len(switches) < last_round:
        calls = history[-1]
        if calls.tobytes() not in following:
            p_value = party_free_effects(term, ~calls, parties)["p_value"].to_numpy()
            if np.isnan(p_value).all():
                return []
            following[calls.tobytes()] = p_value <= SIGNIFICANCE
        history.append(following[calls.tobytes()])
        switches.append(int((history[-1] != calls).sum()))
        if len(switches) > _SETTLING_ROUNDS and not _FEW_SWITCHES < switches[-1] <= switches[-2]:
            last_round = min(last_round, len(switches) + _EXTRA_ROUNDS)
    return history
