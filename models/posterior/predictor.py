"""The linear predictor of every vote, a Congress at a time so that memory stays small."""

import re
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
    terms = PredictorTerms(data, parameters)
    for block in vote_blocks(data):
        predictor = (
            terms.beta[block.rows] @ terms.x[block.seats].T.astype(float) - terms.alpha[block.rows, None]
        )
        for principal, by_seat in terms.pulls:
            predictor += block.heard(principal) * by_seat[block.seats]
        yield block, predictor


class PredictorTerms:
    """``x (seat, dimension)``, ``alpha``, ``beta (rollcall, dimension)`` and each principal's pull by seat.

    Any axes of draws come first.
    """

    def __init__(self, data: xr.Dataset, parameters: xr.Dataset) -> None:
        ends = [found[1] for name in parameters if (found := re.fullmatch(r"beta(|_\d+)", str(name)))]
        members = data["seat_legislator"].values
        self.x = np.stack([parameters[f"ideal_point{end}"].sel(legislator=members) for end in ends], axis=-1)
        self.alpha = parameters["alpha"].values
        self.beta = np.stack([parameters[f"beta{end}"] for end in ends], axis=-1)
        self.pulls = []
        for principal in principals(data):
            if f"{principal.prefix}delta" in parameters:
                self.pulls.append((principal, by_seat := np.zeros(self.x.shape[:-1])))
                seats = parameters[f"{principal.prefix}seat"].values
                by_seat[..., seats] = pull(parameters, principal.prefix).values
