"""The linear predictor of every vote, a Congress at a time so that memory stays small."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from party_loyalty.data_prep.blocks import VoteBlock, vote_blocks
from party_loyalty.models.posterior.levels import pull


def predictor_blocks(data: xr.Dataset, parameters: xr.Dataset) -> Iterator[tuple[VoteBlock, np.ndarray]]:
    """Yield each Congress's votes with ``beta * x - alpha + (delta + party_level) * signal``.

    ``parameters`` holds one value of ``ideal_point``, ``alpha``, ``beta`` and optionally ``delta`` with
    ``party_level``, such as a fit's ``estimates`` or one of its ``joint`` draws.
    """
    x = parameters["ideal_point"].sel(legislator=data["seat_legislator"].values).values
    alpha, beta = parameters["alpha"].values, parameters["beta"].values
    pulls = np.zeros(data.sizes["seat"])
    if "delta" in parameters:
        pulls[parameters["seat"].values] = pull(parameters).values
    for block in vote_blocks(data):
        rows, seats = block.rows, block.seats
        yield block, np.outer(beta[rows], x[seats]) - alpha[rows, None] + block.signal * pulls[seats]
