"""The rival measures side by side: of members, and of roll calls."""

import pandas as pd
import xarray as xr

from party_loyalty.analysis.question_types import vote_types
from party_loyalty.analysis.rivals.leadership import agenda_votes, knows_leaders_votes, leadership_votes
from party_loyalty.analysis.rivals.party_calls import PartyCalls, minozzi_volden
from party_loyalty.analysis.rivals.party_effects import snyder_groseclose
from party_loyalty.analysis.rivals.tallies import Parties, close_votes, rollcall_keys
from party_loyalty.analysis.rivals.unity import party_unity, unity_votes
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.keys import seat_keys
from party_loyalty.analysis.scores.members import scored_seats
from party_loyalty.analysis.scores.table import member_facts
from party_loyalty.data_prep.blocks import seat_legislators

RIVALS = ("party_unity", "mv_loyalty")


def rival_measures(
    data: xr.Dataset, *, parties: Parties = None, calls: PartyCalls | None = None
) -> pd.DataFrame:
    """A row per seat, with the columns of ``party_unity`` and of ``minozzi_volden(...).members``.

    Both scores run from 0 to 100, and neither uses the leaders' positions. Pass ``calls`` if you have them.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    parties : pair of str, optional
        The two parties to compare; by default each term's largest.
    calls : PartyCalls, optional
        The result of ``minozzi_volden``, to save computing it again.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> table = pl.analysis.rival_measures(data)
    >>> len(table)
    80
    """
    calls = calls or minozzi_volden(data, parties=parties)
    table = party_unity(data, parties=parties).merge(calls.members)
    about = seat_keys(data).assign(name=data["name"].values[seat_legislators(data)], **member_facts(data))
    table = table.merge(about, how="left")
    first = ["congress", "legislator", "name", "party", *RIVALS]
    return table[[*first, *table.columns.difference(first, sort=False)]]


def seats_with_rivals(run: Fit, measures: pd.DataFrame | None) -> tuple[pd.DataFrame, list[str]]:
    """``scored_seats`` with ``measures``, by default ``rival_measures``, and the rivals that have scores."""
    seats = scored_seats(run, rival_measures(run.data) if measures is None else measures)
    return seats, [name for name in RIVALS if name in seats and seats[name].notna().any()]


def rollcall_measures(
    data: xr.Dataset, *, parties: Parties = None, calls: PartyCalls | None = None
) -> pd.DataFrame:
    """A row per roll call: ``congress, rollnumber, vote_type, unity_vote, close_vote, mv_status``.

    Close votes also have the columns of ``snyder_groseclose``. Where the leaders' and whips' votes are known
    there are ``leadership_vote`` and each party's ``agenda_vote_PARTY``.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    parties : pair of str, optional
        The two parties to compare; by default each term's largest.
    calls : PartyCalls, optional
        The result of ``minozzi_volden``, to save computing it again.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> table = pl.analysis.rollcall_measures(data)
    >>> len(table)
    200
    """
    table = rollcall_keys(data).assign(
        vote_type=vote_types(data),
        unity_vote=unity_votes(data, parties=parties),
        close_vote=close_votes(data),
        mv_status=(calls or minozzi_volden(data, parties=parties)).status,
    )
    table = table.merge(snyder_groseclose(data, parties=parties), how="left")
    if knows_leaders_votes(data):
        table["leadership_vote"] = leadership_votes(data, parties=parties)
        table = table.join(agenda_votes(data, parties=parties).add_prefix("agenda_vote_"))
    return table
