"""Draw chambers without loyalty to the first principal."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import xarray as xr

from party_loyalty.analysis.placebo.speeches import directed, directions
from party_loyalty.data_prep import party_line
from party_loyalty.data_prep.blocks import vote_blocks
from party_loyalty.models import simulate_votes


@dataclass(frozen=True)
class VoteLottery:
    """Draws every vote anew from the standard model, and derives each chamber's signals from its own votes.

    Speeches keep their roll calls but not their directions. A real leader always votes as they spoke and a
    simulated one would not, which would make the real chamber stand out. The President's positions stay,
    and so do a further principal's, unless they are the party line.
    """

    keeps_votes: ClassVar[bool] = False
    spoke: np.ndarray  # (rollcall, party) bool

    def real(self, data: xr.Dataset, rng: np.random.Generator) -> xr.Dataset:
        if self.spoke.any():
            led = data.assign(leader_vote=(data["signal"].dims, _leaders_votes(data)))
            speeches = directed(self.spoke, directions(led), rng)
            data = data.assign(signal=data["signal"].where(~self.spoke, speeches))
        return party_line.with_party_line(data)

    def placebo(self, data: xr.Dataset, standard: xr.Dataset, rng: np.random.Generator) -> xr.Dataset:
        return self.real(simulate_votes(data, standard, rng), rng)


def simulated_votes(data: xr.Dataset) -> VoteLottery:
    speech = ~np.isin(data["evidence"].values, [party_line.EVIDENCE, "president"])
    return VoteLottery(speech & (data["signal"].values != 0))


def _leaders_votes(data: xr.Dataset) -> np.ndarray:
    """Roll call by party: the way most of its marked leaders voted, or 0."""
    margins = np.zeros(data["signal"].shape, int)
    for block in vote_blocks(data):
        for column in np.flatnonzero(data["is_leader"].values[block.seats]):
            margins[block.rows, block.party[column]] += block.vote[:, column]
    return np.sign(margins)
