"""Loyalty across parties and across ideology."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from party_loyalty.analysis.rivals.measures import RIVALS, rival_measures
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.members import interval, loyalty_draws, scored_seats

_CAUCUS = ["congress", "party"]


def party_averages(run: Fit) -> pd.DataFrame:
    """``congress, party, in_majority, loyalty, low, high``: each party's mean loyalty, leaders apart.

    The roll calls' parameters can absorb a shift of a whole party, so these averages are barely identified
    and their intervals overstate what is known. Read them only beside those of a placebo.
    """
    rows = []
    for (congress, party), caucus in scored_seats(run).groupby(_CAUCUS):
        means = loyalty_draws(run, caucus).mean(axis=1)
        rows.append((congress, party, caucus["in_majority"].iloc[0], means.mean(), *interval(means)))
    return pd.DataFrame(rows, columns=[*_CAUCUS, "in_majority", "loyalty", "low", "high"])


def seats_with_rivals(
    run: Fit, measures: pd.DataFrame | None, *, leaders: bool = False
) -> tuple[pd.DataFrame, list[str]]:
    """``scored_seats`` with ``measures``, by default ``rival_measures``, and the rivals that have scores."""
    seats = scored_seats(run, rival_measures(run.data) if measures is None else measures, leaders=leaders)
    return seats, [name for name in RIVALS if name in seats and seats[name].notna().any()]


def wings(seats: pd.DataFrame) -> pd.Series:
    """``moderate``, ``middle`` or ``extreme``: each seat's third of its party in that Congress."""
    place = seats.groupby(_CAUCUS)["extremism"].rank(pct=True)
    return pd.cut(place, [0, 1 / 3, 2 / 3, 1], labels=["moderate", "middle", "extreme"]).astype(str)


def rank_gaps(seats: pd.DataFrame, measure: str, loyalty: np.ndarray) -> np.ndarray:
    """A seat's percentile on ``measure`` minus its percentile on ``loyalty``, within party and Congress.

    ``loyalty`` has the seats on its last axis, so it may hold draws. Negative means that ``measure``
    underrates the member. Seats without the measure have no gap and are not ranked.
    """
    rival, gaps = seats[measure].to_numpy(float), np.full(loyalty.shape, np.nan)
    for places in seats.groupby(_CAUCUS).indices.values():
        known = places[~np.isnan(rival[places])]
        gaps[..., known] = (
            100 * (rankdata(rival[known]) - rankdata(loyalty[..., known], axis=-1)) / len(known)
        )
    return gaps
