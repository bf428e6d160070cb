"""The linear predictor of every vote, a Congress at a time so that memory stays small."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from party_loyalty.data_prep.blocks import VoteBlock, principals, vote_blocks
from party_loyalty.models.posterior.levels import pull


def predictor_blocks(data: xr.Dataset, parameters: xr.Dataset) -> Iterator[tuple[VoteBlock, np.ndarray]]:
    """Yield each Congress's votes with ``beta * x - alpha + (delta + party_level) * signal``.

    ``parameters`` is a fit's ``estimates``, one of its ``joint`` draws, or a part of either. Each dimension
    and each principal that it holds adds its term.
    """
    ends = [str(name).removeprefix("beta") for name in parameters if str(name).startswith("beta")]
    x = np.array(
        [parameters[f"ideal_point{end}"].sel(legislator=data["seat_legislator"].values) for end in ends]
    )
    alpha, beta = parameters["alpha"].values, np.column_stack([parameters[f"beta{end}"] for end in ends])
    pulls = []
    for principal in principals(data):
        if f"{principal.prefix}delta" in parameters:
            pulls.append((principal, by_seat := np.zeros(data.sizes["seat"])))
            by_seat[parameters[f"{principal.prefix}seat"].values] = pull(parameters, principal.prefix).values
    for block in vote_blocks(data):
        predictor = beta[block.rows] @ x[:, block.seats].astype(float) - alpha[block.rows, None]
        for principal, by_seat in pulls:
            predictor += block.heard(principal) * by_seat[block.seats]
        yield block, predictor
