"""Which party holds a chamber in each term."""

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.analysis.naming import ChamberWords
from party_loyalty.data_prep.blocks import vote_blocks

# The second party organised these Senates, with independents or the Vice President's vote.
_ORGANISED_BY = {"US Senate": {47: "R", 117: "D", 118: "D"}}


def party_sizes(data: xr.Dataset) -> pd.DataFrame:
    """Congress by party: the seats held on the average roll call.

    A member holds a seat from their first vote to their last, so one who is replaced does not count twice.
    """
    sizes = []
    for block in vote_blocks(data):
        voted = block.vote != 0
        held = np.logical_or.accumulate(voted) & np.logical_or.accumulate(voted[::-1])[::-1]
        sizes.append(np.bincount(block.party, held.sum(axis=0) / max(len(held), 1), data.sizes["party"]))
    return pd.DataFrame(sizes, data.indexes["congress"], data.indexes["party"])


def in_majority(data: xr.Dataset) -> np.ndarray:
    """Whether each seat's party is the largest of its term or, in a close US Congress, organised it."""
    majority = party_sizes(data).idxmax(axis=1).to_dict() | _ORGANISED_BY.get(
        ChamberWords.of(data).chamber, {}
    )
    return pd.Series(data["seat_congress"].values).map(majority).to_numpy() == data["seat_party"].values
