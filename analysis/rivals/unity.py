"""Party unity votes and scores, by Voteview's rule."""

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.analysis.rivals.tallies import (
    Parties,
    in_rival_pair,
    opposed,
    party_majorities,
    party_support,
)
from party_loyalty.analysis.scores.keys import seat_keys


def unity_votes(data: xr.Dataset, *, parties: Parties = None) -> np.ndarray:
    """For each roll call, whether most of one party opposed most of the other. A tie opposes nobody.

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
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> mask = pl.analysis.unity_votes(data)
    >>> mask.shape
    (200,)
    """
    return opposed(party_majorities(data).to_numpy() * in_rival_pair(data, parties))


def party_unity(data: xr.Dataset, *, parties: Parties = None) -> pd.DataFrame:
    """A row per seat: ``congress, legislator, party, party_unity, unity_votes``.

    ``party_unity`` is the percentage of the ``unity_votes`` cast on which the member sided with their party.
    ``parties`` names the two that are compared, by default each term's largest; others have no score.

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
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> table = pl.analysis.party_unity(data)
    >>> mavericks = table.query("party_unity < 80")
    """
    support = party_support(data, unity_votes(data, parties=parties), parties)
    return seat_keys(data).assign(party_unity=support["score"], unity_votes=support["votes"])
