"""A free level for each party in each Congress, around which another prior spreads the members."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from party_loyalty.models.priors.base import EffectPrior, Point, Variables


def with_level(spread: EffectPrior, seats: pd.DataFrame, sd: float) -> EffectPrior:
    return Levelled(spread, seats.groupby(["congress", "party"]).ngroup().to_numpy(), sd) if sd else spread


class Levelled(EffectPrior):
    """A unit's value is the level of its ``caucus``, which is ``N(0, sd^2)``, plus a draw from ``spread``."""

    def __init__(self, spread: EffectPrior, caucus: np.ndarray, sd: float) -> None:
        self.spread, self.caucus, self.sd, self.levels = spread, caucus, sd, caucus.max() + 1
        self.units, self.mean = spread.units, np.append(spread.mean, np.zeros(self.levels))
        self.median_scales = spread.median_scales
        self.scale_of_step, self.group_of_scale = spread.scale_of_step, spread.group_of_scale
        self.membership = sparse.eye_array(self.levels, format="csr")[caucus]
        self.steps = sparse.block_array(
            [[spread.steps, -spread.steps @ self.membership], [None, sparse.eye_array(self.levels)]],
            format="csr",
        )

    def precision(self, scales: np.ndarray) -> np.ndarray:
        return np.append(self.spread.precision(scales), np.full(self.levels, self.sd**-2))

    def pymc(self, name: str, dim: str) -> Any:
        import pymc as pm

        pm.modelcontext(None).add_coord(f"{name}_caucus", np.arange(self.levels))
        level = pm.Normal(f"{name}_level", 0, self.sd, dims=f"{name}_caucus")
        return level[self.caucus] + self.spread.pymc(name, dim)

    def free_variables(self, name: str, dim: str, values: np.ndarray, scales: np.ndarray) -> Variables:
        units, level = np.split(values, [self.units])
        around = self.spread.free_variables(name, dim, units - level[self.caucus], scales)
        return around | {f"{name}_level": ((f"{name}_caucus",), level)}

    def from_point(self, name: str, point: Point) -> tuple[np.ndarray, np.ndarray]:
        (around, scales), level = self.spread.from_point(name, point), point[f"{name}_level"]
        return np.append(level[self.caucus] + around, level), scales

    def log_density_of_scales(self, scales: np.ndarray) -> np.ndarray:
        return self.spread.log_density_of_scales(scales)

    def draw_scales(self, rng: np.random.Generator, spread: float) -> np.ndarray:
        return self.spread.draw_scales(rng, spread)

    def move_scales(self, scales: np.ndarray, squares: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return self.spread.move_scales(scales, squares[: self.units], rng)

    def improve_scales(self, scales: np.ndarray, squares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.spread.improve_scales(scales, squares[: self.units])

    def named_scales(self, scales: np.ndarray) -> Variables:
        return self.spread.named_scales(scales)

    def with_shared(self, units: sparse.csr_array) -> sparse.csr_array:
        means = sparse.diags_array(1 / np.bincount(self.caucus)) @ self.membership.T @ units
        return sparse.vstack([units, means], format="csr")
