"""Draw chambers without loyalty."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import xarray as xr

from party_loyalty.data_prep.party_line import with_party_line
from party_loyalty.models import simulate_votes


@dataclass(frozen=True)
class VoteLottery:
    """Draws every vote anew from the standard model. A party line is derived again; other signals stay."""

    keeps_votes: ClassVar[bool] = False

    def real(self, data: xr.Dataset, rng: np.random.Generator) -> xr.Dataset:
        return with_party_line(data)

    def placebo(self, data: xr.Dataset, standard: xr.Dataset, rng: np.random.Generator) -> xr.Dataset:
        return with_party_line(simulate_votes(data, standard, rng))
