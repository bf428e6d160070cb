"""How each party voted, and how often each member sided with theirs."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep import select_congresses
from party_loyalty.data_prep.blocks import vote_blocks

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


def party_majorities(data: xr.Dataset) -> pd.DataFrame:
    """Roll call by party: +1 or -1 as most of the party's voting members voted, 0 for a tie."""
    member = np.eye(data.sizes["party"], dtype=np.float32)
    margins = np.concatenate([block.vote @ member[block.party] for block in vote_blocks(data)])
    return pd.DataFrame(np.sign(margins).astype(np.int8), columns=data.indexes["party"])


def divided_votes(data: xr.Dataset) -> np.ndarray:
    """Whether each roll call has both a yea and a nay."""
    return (data["vote"].values.max(axis=1) > 0) & (data["vote"].values.min(axis=1) < 0)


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


def party_support(data: xr.Dataset, selected: np.ndarray, parties: Sequence[str]) -> pd.DataFrame:
    """By seat: ``votes`` cast on the selected roll calls, and ``score``, the percentage with the party.

    Roll calls on which the member's party was tied do not count, and members of other parties have no score.
    """
    line = party_majorities(data).to_numpy() * np.isin(data["party"].values, parties) * selected[:, None]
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
