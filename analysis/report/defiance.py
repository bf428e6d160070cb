"""The votes that members cast against their party's position."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.record import average_member_blocks

MOST_VOTES = 100_000  # so that the page stays small enough to open


def listed_a_seat(defections: np.ndarray) -> int:
    """The most defections that every seat can list within ``MOST_VOTES``, and at least one."""
    seats_with_more = len(defections) - np.cumsum(np.bincount(defections))
    return max(int(np.searchsorted(np.cumsum(seats_with_more), MOST_VOTES, "right")), 1)


def defiant_votes(run: Fit) -> pd.DataFrame:
    """Each seat's most surprising votes against its party's position, in order of ``seat``.

    ``vote`` is +1 or -1, ``expected`` is the chance of following the position at a loyalty of 50, and
    ``defiers`` of the party's ``voters`` voted the same way.
    """
    most, member = listed_a_seat(run.scores["defections"].to_numpy()), np.eye(run.data.sizes["party"])
    parts = []
    for block, predictor in average_member_blocks(run.data, run.estimates):
        vote, party, signal = block.vote, block.party, block.signal
        defied = vote * signal < 0
        row, column = np.nonzero(defied)
        part = {
            "seat": block.seats.start + column,
            "rollcall": block.rows.start + row,
            "vote": vote[row, column],
            "expected": ndtr(signal[row, column] * predictor[row, column]),
            "defiers": (defied @ member[party])[row, party[column]].astype(int),
            "voters": (np.abs(vote) @ member[party])[row, party[column]].astype(int),
        }
        ordered = pd.DataFrame(part).sort_values(["seat", "expected"], ascending=[True, False])
        parts.append(ordered.groupby("seat").head(most))
    return pd.concat(parts, ignore_index=True)
