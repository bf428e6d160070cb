"""Questions about loyalty, answered from the posterior draws."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.keys import CAUCUS
from party_loyalty.analysis.scores.leaders import rankable
from party_loyalty.analysis.scores.logit import Group, group_sample
from party_loyalty.analysis.scores.members import (
    Member,
    find_member,
    find_scored_seats,
    interval,
    scored_seats,
    seat_loyalty_draws,
)

_WHOLE = 0.9  # of a party's ranked seats: the few others leave its mean little room to differ from 50
_SEATS_AT_ONCE = 1000


@dataclass(frozen=True)
class Contrast:
    """One loyalty minus another, in points: the mean, 95% interval and chance of being positive.

    Every score is a standing among the member's co-partisans of that term. So a contrast across parties or
    terms says who stands higher in their own caucus, and not which caucus is more loyal.

    Attributes
    ----------
    difference : float
        The posterior mean.
    low : float
        The 2.5th percentile.
    high : float
        The 97.5th.
    probability : float
        That the difference is positive.

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> found = pl.analysis.compare_members(run, 2, 4)
    >>> found.low < found.difference < found.high
    True
    """

    difference: float
    low: float
    high: float
    probability: float

    def __str__(self) -> str:
        return f"{self.figures}, in standing within party and term"

    @property
    def figures(self) -> str:
        return f"{self.difference:+.1f} [{self.low:+.1f}, {self.high:+.1f}], Pr(> 0) = {self.probability:.2f}"


def contrast(
    run: Fit, first: pd.DataFrame, second: pd.DataFrame, *, principal: str | None = None
) -> Contrast:
    """The mean loyalty of some seats minus that of others, each given as for ``loyalty_draws``.

    A seat counts once, however often a merge repeated it. A whole party averages 50 by construction, so nine
    tenths of one or more can be set only against some of its own members.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    first : DataFrame
        Seats, with ``congress, legislator, party``.
    second : DataFrame
        The seats to subtract.
    principal : str, optional
        The name of a further principal; by default the first.

    Returns
    -------
    Contrast

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> seats = pl.analysis.scored_seats(run).query("party == 'R'")
    >>> wing = seats["extremism"] > 1
    >>> found = pl.analysis.contrast(run, seats[wing], seats[~wing])
    >>> 0 <= found.probability <= 1
    True
    """
    if not len(first) or not len(second):
        raise ValueError("one side of the comparison has no scored seat")
    one, other = (np.unique(find_scored_seats(run, side, principal)) for side in (first, second))
    _refuse_whole_parties(scored_seats(run, leaders=True, principal=principal), one, other)
    return _difference(run, one, other, principal)


def _refuse_whole_parties(seats: pd.DataFrame, *sides: np.ndarray) -> None:
    caucus, ranked = seats.groupby(CAUCUS).ngroup(), ~seats["circular"]
    whole = [
        ranked.loc[side].sum() >= max(_WHOLE * ranked[caucus.isin(caucus.loc[side])].sum(), 2)
        for side in sides
    ]
    for is_whole, side, other in zip(whole, sides, sides[::-1], strict=True):
        if is_whole and (all(whole) or caucus.loc[other].isin(caucus.loc[side]).mean() < 0.5):
            raise ValueError(
                "every party's scores average 50 in every term, so a whole party cannot be compared with "
                "another party or term; compare parts of parties, or see party_averages"
            )


def _difference(
    run: Fit, first: np.ndarray | pd.Index, second: np.ndarray | pd.Index, principal: str | None
) -> Contrast:
    draws = _mean_draws(run, np.asarray(first), principal) - _mean_draws(run, np.asarray(second), principal)
    low, high = interval(draws)
    return Contrast(float(draws.mean()), float(low), float(high), float((draws > 0).mean()))


def _mean_draws(run: Fit, seats: np.ndarray, principal: str | None) -> np.ndarray:
    parts = np.array_split(seats, 1 + len(seats) // _SEATS_AT_ONCE)
    return np.sum([seat_loyalty_draws(run, part, principal).sum(axis=1) for part in parts], axis=0) / len(
        seats
    )


def member_seats(
    run: Fit, member: Member, congress: int | None = None, principal: str | None = None
) -> pd.DataFrame:
    """One person's rows of ``scored_seats``, without any that is circular."""
    seats = scored_seats(run, leaders=True, principal=principal)
    seats = seats[seats["legislator"].isin(find_member(run.data, member))]
    where = ""
    if congress is not None:
        seats, where = seats[seats["congress"] == congress], f" in Congress {congress}"
    if seats.empty:
        raise ValueError(f"{member!r} has no loyalty score{where}")
    if (seats["is_leader"] & seats["circular"]).all():
        raise ValueError(f"{member!r} led the party{where}, and a leader's own score is circular")
    if seats["circular"].all():
        raise ValueError(
            f"{member!r} led the party, and the random walk carries that circular score into their other "
            "terms; fit without the terms as leader, or with the prior 'independent'"
        )
    return rankable(seats)


def compare_members(
    run: Fit, first: Member, second: Member, *, congress: int | None = None, principal: str | None = None
) -> Contrast:
    """Is ``first`` more loyal than ``second``? In one Congress, or on average over those they shared.

    Members of different parties are compared by their standing, each in their own.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    first : int or str
        An identifier or a name.
    second : int or str
        Another.
    congress : int, optional
        By default all that they shared.
    principal : str, optional
        The name of a further principal; by default the first.

    Returns
    -------
    Contrast

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> found = pl.analysis.compare_members(run, "Member 2", "Member 4")
    >>> 0 <= found.probability <= 1
    True
    """
    one, other = (member_seats(run, member, congress, principal) for member in (first, second))
    shared = np.intersect1d(one["congress"], other["congress"])
    if not len(shared):
        raise ValueError(f"{first!r} and {second!r} have no scored Congress in common")
    if one.index.equals(other.index):
        raise ValueError(f"{first!r} and {second!r} are the same member")
    return _difference(
        run, one.index[one["congress"].isin(shared)], other.index[other["congress"].isin(shared)], principal
    )


def loyalty_change(
    run: Fit,
    member: Member,
    start: int | None = None,
    end: int | None = None,
    *,
    principal: str | None = None,
) -> Contrast:
    """Did a member's standing in the party rise between two Congresses? By default their first and last.

    A change that the whole party shares is no part of it.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    member : int or str
        An identifier or a name.
    start : int, optional
        The earlier Congress.
    end : int, optional
        The later one.
    principal : str, optional
        The name of a further principal; by default the first.

    Returns
    -------
    Contrast

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> veteran = run.scores["legislator"].mode()[0]
    >>> found = pl.analysis.loyalty_change(run, int(veteran))
    >>> 0 <= found.probability <= 1
    True
    """
    before, after = (member_seats(run, member, congress, principal) for congress in (start, end))
    start, end = before["congress"].min(), after["congress"].max()
    if start == end:
        raise ValueError(f"a change in the loyalty of {member!r} needs two Congresses, not only {start}")
    return _difference(
        run, after.index[after["congress"] == end], before.index[before["congress"] == start], principal
    )


def compare_group(
    run: Fit, group: Group, *, congress: int | None = None, principal: str | None = None
) -> Contrast:
    """Is a group more loyal than the rest of its party, or parties? By default in the last Congress.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    group : list, DataFrame, path or str
        Legislators' identifiers, a table of them, or the name of a shipped group.
    congress : int, optional
        By default the last.
    principal : str, optional
        The name of a further principal; by default the first.

    Returns
    -------
    Contrast

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> caucus = list(range(2, 40, 6))
    >>> found = pl.analysis.compare_group(run, caucus)
    >>> 0 <= found.probability <= 1
    True
    """
    seats = group_sample(scored_seats(run, principal=principal), group, congress=congress)
    return _difference(run, seats.index[seats["in_group"]], seats.index[~seats["in_group"]], principal)


def rank_intervals(run: Fit, *, congress: int | None = None, principal: str | None = None) -> pd.DataFrame:
    """Each member's median ``rank`` within party and Congress, with ``rank_low, rank_high, out_of``.

    Rank 1 is the most loyal. Leaders' ``circular`` scores are not ranked.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    congress : int, optional
        Only this Congress.
    principal : str, optional
        The name of a further principal; by default the first.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> table = pl.analysis.rank_intervals(run, congress=2)
    >>> len(table)
    40
    """
    seats = scored_seats(run, principal=principal)
    if congress is not None:
        seats = seats[seats["congress"] == congress]
    if seats.empty:
        raise ValueError(f"nobody has a loyalty score in Congress {congress}")
    caucuses = []
    for _, caucus in seats.groupby(CAUCUS):
        draws = seat_loyalty_draws(run, caucus.index.to_numpy(), principal)
        ranks = rankdata(-draws, method="ordinal", axis=1)
        low, median, high = np.quantile(ranks, [0.025, 0.5, 0.975], axis=0, method="inverted_cdf").astype(int)
        table = caucus[["congress", "legislator", "name", "party", "loyalty"]]
        table = table.assign(rank=median, rank_low=low, rank_high=high, out_of=len(caucus))
        caucuses.append(table.sort_values(["rank", "loyalty"], ascending=[True, False]))
    return pd.concat(caucuses, ignore_index=True)
