"""Draw synthetic speeches: as many for each party and Congress as there are real ones."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.analysis.question_types import vote_types
from party_loyalty.analysis.rivals.tallies import party_majorities
from party_loyalty.data_prep.party_line import party_line_congresses

MARGINS = (0.55, 0.65, 0.9)  # strata of the winning side's share of the votes


@dataclass(frozen=True)
class SpeechLottery:
    """Shuffles who spoke among the roll calls of each stratum.

    One rule gives the directions of the placebos and of the real speeches. Otherwise real directions that
    follow anything else, such as an unmarked leader's vote, would stand out on any roll calls at all.
    """

    keeps_votes: ClassVar[bool] = True
    spoke: np.ndarray  # (rollcall, party) bool
    stratum: np.ndarray  # (rollcall,)
    together: bool  # whether the parties are shuffled as one, which keeps the roll calls that they share
    direction: np.ndarray  # (rollcall, party); 0 where the party is tied and no leader voted

    def real(self, data: xr.Dataset, rng: np.random.Generator) -> xr.Dataset:
        return data.assign(signal=data["signal"].copy(data=directed(self.spoke, self.direction, rng)))

    def placebo(self, data: xr.Dataset, standard: xr.Dataset, rng: np.random.Generator) -> xr.Dataset:
        return data.assign(signal=data["signal"].copy(data=self.draw(rng)))

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        """A table like the Dataset's ``signal``."""
        places, spoke = np.argsort(self.stratum, kind="stable"), np.zeros_like(self.spoke)
        for parties in [slice(None)] if self.together else range(spoke.shape[1]):
            shuffled = np.lexsort((rng.random(len(places)), self.stratum))
            spoke[shuffled, parties] = self.spoke[places, parties]
        return directed(spoke, self.direction, rng)


def uniform_speeches(data: xr.Dataset) -> SpeechLottery:
    """Drawn within each Congress."""
    return _lottery(data, {}, together=False)


def matched_speeches(data: xr.Dataset) -> SpeechLottery:
    """Drawn within each Congress's strata of margin and vote type."""
    yeas, nays = ((data["vote"].values == side).sum(axis=1) for side in (1, -1))
    margin = np.digitize(np.maximum(yeas, nays) / np.maximum(yeas + nays, 1), MARGINS)
    return _lottery(data, {"margin": margin, "type": vote_types(data).cat.codes.to_numpy()}, together=True)


def _lottery(data: xr.Dataset, kinds: dict[str, np.ndarray], *, together: bool) -> SpeechLottery:
    if party_line_congresses(data):
        raise ValueError(
            "the party line is on nearly every roll call, so there are no others to draw; "
            "use --design simulated"
        )
    strata = pd.DataFrame({"congress": data["rollcall_congress"].values} | kinds)
    stratum = strata.groupby(list(strata)).ngroup().to_numpy()
    spoke = data["signal"].values != 0
    if (pd.DataFrame(spoke).groupby(stratum).nunique() == 1).all(axis=None):
        raise ValueError(
            "this design has nothing else to draw: each party spoke on all like roll calls or none; "
            "use --design simulated"
        )
    return SpeechLottery(spoke, stratum, together, directions(data))


def directions(data: xr.Dataset) -> np.ndarray:
    """The floor leader's vote, or else that of the party's majority."""
    leader = data["leader_vote"].values if "leader_vote" in data else 0
    return np.where(leader == 0, party_majorities(data), leader)


def directed(spoke: np.ndarray, direction: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A table like the Dataset's ``signal``. A coin settles a tie, so that the counts stay exact."""
    return (spoke * np.where(direction == 0, rng.choice([-1, 1], spoke.shape), direction)).astype(np.int8)
