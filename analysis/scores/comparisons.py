"""Questions about loyalty, answered from the posterior draws."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.logit import Group, group_sample
from party_loyalty.analysis.scores.members import Member, find_member, interval, loyalty_draws, scored_seats
from party_loyalty.analysis.scores.table import rankable


@dataclass(frozen=True)
class Contrast:
    """One loyalty minus another, in points: the mean, 95% interval and chance of being positive."""

    difference: float
    low: float
    high: float
    probability: float

    def __str__(self) -> str:
        return f"{self.difference:+.1f} [{self.low:+.1f}, {self.high:+.1f}], Pr(> 0) = {self.probability:.2f}"


def contrast(run: Fit, first: pd.DataFrame, second: pd.DataFrame) -> Contrast:
    """The mean loyalty of some rows of ``scored_seats``, minus that of others."""
    if first.empty or second.empty:
        raise ValueError("one side of the comparison has no scored seat")
    draws = loyalty_draws(run, first).mean(axis=1) - loyalty_draws(run, second).mean(axis=1)
    low, high = interval(draws)
    return Contrast(float(draws.mean()), float(low), float(high), float((draws > 0).mean()))


def member_seats(run: Fit, member: Member, congress: int | None = None) -> pd.DataFrame:
    """One person's rows of ``scored_seats``, leaving out any Congress in which they led their party."""
    seats = scored_seats(run, leaders=True)
    seats = seats[seats["legislator"].isin(find_member(run.data, member))]
    where = ""
    if congress is not None:
        seats, where = seats[seats["congress"] == congress], f" in Congress {congress}"
    if seats.empty:
        raise ValueError(f"{member!r} has no loyalty score{where}")
    if seats["is_leader"].all():
        raise ValueError(f"{member!r} led the party{where}, and a leader's own score is circular")
    return rankable(seats)


def compare_members(run: Fit, first: Member, second: Member, *, congress: int | None = None) -> Contrast:
    """Is ``first`` more loyal than ``second``? In one Congress, or on average over those they shared.

    Each score is relative to the member's own party.
    """
    one, other = member_seats(run, first, congress), member_seats(run, second, congress)
    shared = np.intersect1d(one["congress"], other["congress"])
    if not len(shared):
        raise ValueError(f"{first!r} and {second!r} have no scored Congress in common")
    if one.index.equals(other.index):
        raise ValueError(f"{first!r} and {second!r} are the same member")
    return contrast(run, one[one["congress"].isin(shared)], other[other["congress"].isin(shared)])


def loyalty_change(run: Fit, member: Member, start: int | None = None, end: int | None = None) -> Contrast:
    """Did a member's loyalty rise between two Congresses? By default their first and last with a score."""
    before, after = member_seats(run, member, start), member_seats(run, member, end)
    start, end = before["congress"].min(), after["congress"].max()
    if start == end:
        raise ValueError(f"a change in the loyalty of {member!r} needs two Congresses, not only {start}")
    return contrast(run, after[after["congress"] == end], before[before["congress"] == start])


def compare_group(run: Fit, group: Group, *, congress: int | None = None) -> Contrast:
    """Is a group more loyal than the rest of its party, leaders apart? By default in the last Congress."""
    seats = group_sample(scored_seats(run), group, congress=congress)
    if seats["party"].nunique() > 1:
        raise ValueError("the group spans parties, whose averages cannot be compared; split it by party")
    return contrast(run, seats[seats["in_group"]], seats[~seats["in_group"]])


def rank_intervals(run: Fit, *, congress: int | None = None) -> pd.DataFrame:
    """Each member's median ``rank`` within party and Congress, with ``rank_low, rank_high, out_of``.

    Rank 1 is the most loyal. Leaders are not ranked.
    """
    seats = scored_seats(run)
    if congress is not None:
        seats = seats[seats["congress"] == congress]
    if seats.empty:
        raise ValueError(f"nobody has a loyalty score in Congress {congress}")
    caucuses = []
    for _, caucus in seats.groupby(["congress", "party"]):
        ranks = rankdata(-loyalty_draws(run, caucus), method="ordinal", axis=1)
        low, median, high = np.quantile(ranks, [0.025, 0.5, 0.975], axis=0, method="inverted_cdf").astype(int)
        table = caucus[["congress", "legislator", "name", "party", "loyalty"]]
        table = table.assign(rank=median, rank_low=low, rank_high=high, out_of=len(caucus))
        caucuses.append(table.sort_values(["rank", "loyalty"], ascending=[True, False]))
    return pd.concat(caucuses, ignore_index=True)
