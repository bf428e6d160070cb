"""How each party voted, and how often each member sided with theirs."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.analysis.scores.majority import party_sizes
from party_loyalty.data_prep import select_congresses
from party_loyalty.data_prep.blocks import vote_blocks
from party_loyalty.data_prep.parties import unaffiliated

type Parties = Sequence[str] | None


def each_congress(data: xr.Dataset) -> Iterator[xr.Dataset]:
    """A Dataset for each Congress."""
    return (select_congresses(data, congress) for congress in data["congress"].values.tolist())


def two_parties(data: xr.Dataset, parties: Parties = None) -> list[str]:
    """``parties``, checked, or else the two with the most seats, in alphabetical order."""
    seats = pd.Series(data["seat_party"].values).value_counts()
    chosen = sorted(seats.index[:2]) if parties is None else list(parties)
    if len(chosen) != 2 or chosen[0] == chosen[1] or not set(chosen) <= set(seats.index):
        raise ValueError(f"this measure compares two of the parties {sorted(seats.index)}, not {chosen}")
    return chosen


def rival_pairs(data: xr.Dataset, parties: Parties = None) -> dict[int, list[str]]:
    """By Congress: ``parties``, or else its own two largest (or its only one), alphabetically."""
    chosen = two_parties(data, parties)
    if parties is not None:
        return dict.fromkeys(data["congress"].values.tolist(), chosen)
    outside, pairs = unaffiliated(data["party"].values.tolist()), {}
    for congress, sizes in zip(
        data["congress"].values.tolist(), party_sizes(data).to_dict("records"), strict=True
    ):
        ranked = sorted((party in outside, -size, str(party)) for party, size in sizes.items() if size)
        pairs[congress] = sorted(party for *_, party in ranked[:2])
    return pairs


def in_rival_pair(data: xr.Dataset, parties: Parties = None) -> np.ndarray:
    """Roll call by party: whether it is one of the two that are compared in that Congress."""
    compared = [
        np.isin(data["party"].values, pair) & (len(pair) == 2) for pair in rival_pairs(data, parties).values()
    ]
    return np.array(compared)[np.searchsorted(data["congress"].values, data["rollcall_congress"].values)]


def opposed(stances: np.ndarray) -> np.ndarray:
    """For each row of votes or stances, whether one is yea and another nay."""
    return (stances.max(axis=1) > 0) & (stances.min(axis=1) < 0)


def party_majorities(data: xr.Dataset) -> pd.DataFrame:
    """Roll call by party: +1 or -1 as most of the party's voting members voted, 0 for a tie."""
    member = np.eye(data.sizes["party"], dtype=np.float32)
    margins = np.concatenate([block.vote @ member[block.party] for block in vote_blocks(data)])
    return pd.DataFrame(np.sign(margins).astype(np.int8), columns=data.indexes["party"])


def divided_votes(data: xr.Dataset) -> np.ndarray:
    """Whether each roll call has both a yea and a nay."""
    return opposed(data["vote"].values)


def close_votes(data: xr.Dataset) -> np.ndarray:
    """Whether each roll call's yea share is strictly between 35% and 65% (Snyder and Groseclose 2000).

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.

    Returns
    -------
    ndarray of bool

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> mask = pl.analysis.close_votes(data)
    >>> mask.shape
    (200,)
    """
    vote = data["vote"].values
    return 10 * np.abs(vote.sum(axis=1)) < 3 * np.count_nonzero(vote, axis=1)


def party_support(data: xr.Dataset, selected: np.ndarray, parties: Parties) -> pd.DataFrame:
    """By seat: ``votes`` cast on the selected roll calls, and ``score``, the percentage with the party.

    Roll calls on which the member's party was tied do not count, and members of other parties have no score.
    """
    line = party_majorities(data).to_numpy() * in_rival_pair(data, parties) * selected[:, None]
    agreed, cast = np.zeros((2, data.sizes["seat"]), int)
    for block in vote_blocks(data):
        sided = block.vote * line[block.rows][:, block.party]
        agreed[block.seats], cast[block.seats] = (sided > 0).sum(axis=0), np.count_nonzero(sided, axis=0)
    return pd.DataFrame({"votes": cast, "score": 100 * agreed / np.where(cast > 0, cast, np.nan)})


def rollcall_keys(data: xr.Dataset) -> pd.DataFrame:
    """``congress, rollnumber`` of each roll call."""
    return pd.DataFrame(
        {"congress": data["rollcall_congress"].values, "rollnumber": data["rollnumber"].values}
    )
