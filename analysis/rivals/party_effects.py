"""The effect of party on each roll call, beyond preferences (Snyder and Groseclose 2000)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import stdtr

from party_loyalty.analysis.rivals.tallies import (
    Parties,
    close_votes,
    divided_votes,
    each_congress,
    rival_pairs,
    rollcall_keys,
)
from party_loyalty.data_prep.blocks import seat_legislators
from party_loyalty.models.design import make_design
from party_loyalty.models.sampler.starts import find_mode

MIN_FREE_VOTES = 10
_TOLERANCE = 0.01  # of an ideal point's own posterior sd
_ROUNDING = 1e-9
_COLUMNS = ["party_effect", "std_error", "p_value"]


def party_free_effects(term: xr.Dataset, free: np.ndarray, parties: Sequence[str]) -> pd.DataFrame:
    """``party_regression`` for one Congress, on the posterior mode of its ``free`` roll calls.

    With fewer than ``MIN_FREE_VOTES`` of them, or only one party, every effect is empty.
    """
    vote, party = term["vote"].values, term["seat_party"].values
    free = free & divided_votes(term)
    if free.sum() < MIN_FREE_VOTES or len(parties) < 2:
        return pd.DataFrame(np.nan, range(len(vote)), _COLUMNS)
    # Always a fresh start: one taken from another set of roll calls can end at a lower mode.
    mode = find_mode(make_design(term.isel(rollcall=free), "none"), tolerance=_TOLERANCE)
    ideal_point = mode.state.members[seat_legislators(term)]
    return party_regression(vote, ideal_point, party, parties)


def party_regression(
    vote: np.ndarray, ideal_point: np.ndarray, party: np.ndarray, parties: Sequence[str]
) -> pd.DataFrame:
    """Least squares of each row's yea (1) or nay (0) on ideal point and on being in ``parties[1]``.

    Returns that term's ``party_effect, std_error, p_value``. Members of other parties are left out. A perfect
    party-line vote has a p-value of zero; a vote on which one of the parties is absent has none.
    """
    design = np.column_stack([np.ones(len(party)), party == parties[1], ideal_point])
    design *= np.isin(party, parties)[:, None]
    products = (design[:, :, None] * design[:, None, :]).reshape(len(design), -1)
    gram, moments = ((vote != 0) @ products).reshape(-1, 3, 3), (vote > 0) @ design
    freedom = gram[:, 0, 0] - 3
    solvable = (freedom > 0) & (np.linalg.det(gram) > _ROUNDING * gram[:, 0, 0] ** 3)
    inverse = np.full_like(gram, np.nan)
    inverse[solvable] = np.linalg.inv(gram[solvable])
    coefficients = np.einsum("rij,rj->ri", inverse, moments)
    squares = np.maximum(moments[:, 0] - (coefficients * moments).sum(axis=1), _ROUNDING)
    effect, error = coefficients[:, 1], np.sqrt(squares / np.maximum(freedom, 1) * inverse[:, 1, 1])
    p_value = 2 * stdtr(freedom, -np.abs(effect) / error)
    return pd.DataFrame(np.column_stack([effect, error, p_value]), columns=_COLUMNS)


def snyder_groseclose(data: xr.Dataset, *, parties: Parties = None) -> pd.DataFrame:
    """A row per close roll call: ``congress, rollnumber, party_effect, std_error, p_value``, and two parties.

    ``party_effect`` is how much likelier a member of the party ``effect_of`` (Republicans, today) is to vote
    yea than one of ``effect_over`` with the same preferences. Preferences are one-dimensional probit ideal
    points from that Congress's lopsided votes, where the original uses several linear factors and instruments
    for their error. Without instruments, error in the ideal points inflates the effect.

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
    >>> table = pl.analysis.snyder_groseclose(data)
    >>> "party_effect" in table
    True
    """
    terms = zip(each_congress(data), rival_pairs(data, parties).values(), strict=True)
    effects = [
        party_free_effects(term, ~close_votes(term), pair).assign(effect_of=pair[-1], effect_over=pair[0])
        for term, pair in terms
    ]
    table = rollcall_keys(data).join(pd.concat(effects, ignore_index=True))
    return table[close_votes(data)].rename_axis("rollcall")
