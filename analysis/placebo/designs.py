"""Draw synthetic speeches: as many for each party and Congress as there are real ones."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.analysis.question_types import vote_types
from party_loyalty.analysis.rivals.tallies import party_majorities

DESIGNS = ("uniform", "matched")
MARGINS = (0.55, 0.65, 0.9)  # strata of the winning side's share of the votes


@dataclass(frozen=True)
class Lottery:
    """Shuffles who spoke among the roll calls of each stratum."""

    spoke: np.ndarray  # (rollcall, party) bool
    stratum: np.ndarray  # (rollcall,)
    together: bool  # whether the parties are shuffled as one, which keeps the roll calls that they share
    direction: np.ndarray  # (rollcall, party); 0 where the party is tied and no leader voted

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        """A table like the Dataset's ``signal``. A coin settles a tie, so that the counts stay exact."""
        places, spoke = np.argsort(self.stratum, kind="stable"), np.zeros_like(self.spoke)
        for parties in [slice(None)] if self.together else range(spoke.shape[1]):
            shuffled = np.lexsort((rng.random(len(places)), self.stratum))
            spoke[shuffled, parties] = self.spoke[places, parties]
        coin = rng.choice([-1, 1], spoke.shape)
        return (spoke * np.where(self.direction == 0, coin, self.direction)).astype(np.int8)


def make_lottery(data: xr.Dataset, design: str) -> Lottery:
    """``uniform`` draws within each Congress, and ``matched`` within its strata of vote type and margin."""
    if design not in DESIGNS:
        raise ValueError(f"unknown design {design!r}; choose from {', '.join(DESIGNS)}")
    strata = pd.DataFrame({"congress": data["rollcall_congress"].values})
    if design == "matched":
        yeas, nays = ((data["vote"].values == side).sum(axis=1) for side in (1, -1))
        strata["margin"] = np.digitize(np.maximum(yeas, nays) / np.maximum(yeas + nays, 1), MARGINS)
        strata["type"] = vote_types(data).cat.codes
    stratum = strata.groupby(list(strata)).ngroup().to_numpy()
    spoke = data["signal"].values != 0
    if (pd.DataFrame(spoke).groupby(stratum).nunique() == 1).all(axis=None):
        raise ValueError(
            f"the {design} design has nothing else to draw: each party spoke on all like roll calls or none"
        )
    return Lottery(spoke, stratum, design == "matched", _directions(data))


def _directions(data: xr.Dataset) -> np.ndarray:
    """The floor leader's vote, or else that of the party's majority."""
    leader = data["leader_vote"].values if "leader_vote" in data else 0
    return np.where(leader == 0, party_majorities(data), leader)
