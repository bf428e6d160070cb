"""The linear predictor of every vote, a Congress at a time so that memory stays small."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.blocks import VoteBlock, principals, vote_blocks
from party_loyalty.models.effects import DRIFT_DIM
from party_loyalty.models.posterior.levels import pull


def predictor_blocks(data: xr.Dataset, parameters: xr.Dataset) -> Iterator[tuple[VoteBlock, np.ndarray]]:
    """Yield each Congress's votes with ``beta * x - alpha + (delta + party_level) * signal``.

    ``parameters`` is a fit's ``estimates``, one of its ``joint`` draws, or a part of either. Each dimension
    and each principal that it holds adds its term.
    """
    terms = PredictorTerms(data, parameters)
    for block in vote_blocks(data):
        predictor = (
            terms.beta[block.rows] @ terms.x[block.seats].T.astype(float) - terms.alpha[block.rows, None]
        )
        for principal, by_seat in terms.pulls:
            predictor += block.heard(principal) * by_seat[block.seats]
        yield block, predictor


def dimension_ends(parameters: xr.Dataset) -> list[str]:
    """The end of each dimension's names: ``["", "_2", ...]``."""
    return sorted(
        found[1] for name in parameters if (found := re.fullmatch(r"ideal_point(|_\d+)", str(name)))
    )


def at_seats(data: xr.Dataset, ideal_points: xr.DataArray) -> np.ndarray:
    """With the data's seats on the last axis, whether or not the ideal points drift."""
    if DRIFT_DIM not in ideal_points.dims:
        return ideal_points.sel(legislator=data["seat_legislator"].values).values
    keys = "legislator", "congress", "party"
    own = pd.MultiIndex.from_arrays([ideal_points[f"{DRIFT_DIM}_{key}"].values for key in keys])
    places = own.get_indexer(pd.MultiIndex.from_arrays([data[f"seat_{key}"].values for key in keys]))
    if (places < 0).any():
        raise ValueError("these ideal points drift, and lack some seats of the data")
    return ideal_points.isel({DRIFT_DIM: places}).values


class PredictorTerms:
    """``x (seat, dimension)``, ``alpha``, ``beta (rollcall, dimension)`` and each principal's pull by seat.

    Any axes of draws come first.
    """

    def __init__(self, data: xr.Dataset, parameters: xr.Dataset) -> None:
        ends = dimension_ends(parameters)
        self.x = np.stack([at_seats(data, parameters[f"ideal_point{end}"]) for end in ends], axis=-1)
        self.alpha = parameters["alpha"].values
        self.beta = np.stack([parameters[f"beta{end}"] for end in ends], axis=-1)
        self.pulls = []
        for principal in principals(data):
            if f"{principal.prefix}delta" in parameters:
                self.pulls.append((principal, by_seat := np.zeros(self.x.shape[:-1])))
                seats = parameters[f"{principal.prefix}seat"].values
                by_seat[..., seats] = pull(parameters, principal.prefix).values
