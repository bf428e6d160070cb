"""Party leadership votes and party agenda votes (Cox and McCubbins 1991)."""

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.analysis.rivals.tallies import Parties, in_rival_pair, opposed, rival_pairs


def leadership_votes(data: xr.Dataset, *, parties: Parties = None) -> np.ndarray:
    """For each roll call, whether each party's leader and whip agreed and the two pairs were opposed.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    parties : pair of str, optional
        The two parties to compare; by default each term's largest.

    Returns
    -------
    ndarray of bool

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.load_voteview(112, data_dir="voteview")
    >>> mask = pl.analysis.leadership_votes(data)
    """
    return opposed(_joint_stance(data, parties).to_numpy())


def agenda_votes(data: xr.Dataset, *, parties: Parties = None) -> pd.DataFrame:
    """Roll call by party: whether its leader and whip agreed, and the other pair did not both join them.

    The paper says that the other pair "either vote together or are divided", which would exclude nothing. We
    read it as voting together *against* the first pair, or being divided. An absence counts as a division.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    parties : pair of str, optional
        The two parties to compare; by default each term's largest.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.load_voteview(112, data_dir="voteview")
    >>> table = pl.analysis.agenda_votes(data)
    """
    stance = _joint_stance(data, parties)
    return (stance != 0) & (abs(stance.to_numpy().sum(axis=1, keepdims=True)) < 2)


def knows_leaders_votes(data: xr.Dataset) -> bool:
    return all(name in data and data[name].values.any() for name in ("leader_vote", "whip_vote"))


def _joint_stance(data: xr.Dataset, parties: Parties) -> pd.DataFrame:
    if not knows_leaders_votes(data):
        raise ValueError("the votes do not say who the floor leaders and whips are; load them with leaders=")
    leader, whip = data["leader_vote"].values, data["whip_vote"].values
    stance = pd.DataFrame(
        leader * (leader == whip) * in_rival_pair(data, parties), columns=data.indexes["party"]
    )
    return stance[
        list(dict.fromkeys(party for pair in rival_pairs(data, parties).values() for party in pair))
    ]
