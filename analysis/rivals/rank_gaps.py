"""How far a rival measure ranks a member from where loyalty does."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from party_loyalty.analysis.scores.keys import CAUCUS


def rank_gaps(seats: pd.DataFrame, measure: str, loyalty: np.ndarray) -> np.ndarray:
    """A seat's percentile on ``measure`` minus its percentile on ``loyalty``, within party and Congress.

    ``loyalty`` has the seats on its last axis, so it may hold draws. Negative means that ``measure``
    underrates the member. Seats without the measure have no gap and are not ranked.
    """
    rival, gaps = seats[measure].to_numpy(float), np.full(loyalty.shape, np.nan)
    for places in seats.groupby(CAUCUS).indices.values():
        known = places[~np.isnan(rival[places])]
        gaps[..., known] = (
            100 * (rankdata(rival[known]) - rankdata(loyalty[..., known], axis=-1)) / len(known)
        )
    return gaps
