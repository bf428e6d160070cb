"""A level for each party in each Congress, around which another prior spreads the members.

Announced positions get a free level. Under the party line a free one would take over the cleavage between the
parties, and leave the ideal points whatever cuts across it. So there the level is pinned: it cancels the
members' mean, and their pulls sum to about zero.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from party_loyalty.models.priors.base import Around, EffectPrior, Point, Variables
from party_loyalty.models.priors.settings import Prior

PINNED_SUM_SD = 0.4  # of a party's pulls; about as tight as lets its members move one at a time


def with_level(spread: EffectPrior, seats: pd.DataFrame, settings: Prior, free_sd: float) -> EffectPrior:
    """With ``free_sd`` zero, only the pinned parties have a level."""
    seats = seats.assign(
        pinned=seats["party_line"] & ~seats["congress"].isin(settings.free_line or ())
    ).reset_index(drop=True)
    caucuses = seats[seats["pinned"] | (free_sd > 0)].groupby(["congress", "party"])
    if not caucuses.ngroups:
        return spread
    caucus, pinned = caucuses.ngroup(), caucuses["pinned"].first().to_numpy()
    membership = sparse.csr_array((np.ones(len(caucus)), (caucus.index, caucus)), (len(seats), len(pinned)))
    return Levelled(spread, membership, pinned, np.where(pinned, PINNED_SUM_SD / caucuses.size(), free_sd))


class Levelled(Around):
    """A unit's value is a draw from ``spread`` plus its caucus's level.

    That is ``N(0, sd^2)``, less the mean of the caucus's draws where it is ``pinned``.
    """

    def __init__(
        self, spread: EffectPrior, membership: sparse.csr_array, pinned: np.ndarray, sd: np.ndarray
    ) -> None:
        super().__init__(spread, sd)
        self.membership = membership
        self.means = sparse.diags_array(1 / membership.sum(axis=0)) @ membership.T
        self.cancelled = sparse.diags_array(pinned, dtype=float) @ self.means
        free = sparse.diags_array(~pinned, dtype=float)
        self.steps = sparse.block_array(
            [[spread.steps, -spread.steps @ membership], [self.cancelled, free]], format="csr"
        )
        self.steps.eliminate_zeros()

    def pymc(self, name: str, dim: str) -> Any:
        import pymc as pm

        pm.modelcontext(None).add_coord(f"{name}_caucus", np.arange(len(self.sd)))
        level = pm.Normal(f"{name}_level", 0, 1, dims=f"{name}_caucus") * self.sd
        around, (unit, caucus) = self.inner.pymc(name, dim), self.membership.nonzero()
        if self.cancelled.count_nonzero():
            level = level[caucus].inc(-(around * self.cancelled.sum(axis=0))[unit])
        return around[unit].inc(level[caucus])

    def free_variables(self, name: str, dim: str, values: np.ndarray, scales: np.ndarray) -> Variables:
        units, level = np.split(values, [self.units])
        around = self.inner.free_variables(name, dim, units - self.membership @ level, scales)
        return around | {
            f"{name}_level": ((f"{name}_caucus",), (self.steps @ values)[self.units :] / self.sd)
        }

    def from_point(self, name: str, point: Point) -> tuple[np.ndarray, np.ndarray]:
        around, scales = self.inner.from_point(name, point)
        level = point[f"{name}_level"] * self.sd - self.cancelled @ around
        return np.append(around + self.membership @ level, level), scales

    def with_shared(self, units: sparse.csr_array) -> sparse.csr_array:
        return sparse.vstack([units, self.means @ units], format="csr")
