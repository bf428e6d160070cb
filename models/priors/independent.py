"""Independent normal values: the prior of the ideal points, and ``--prior independent``."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from party_loyalty.models.priors.base import EffectPrior, Point, Variables
from party_loyalty.models.priors.level import with_level
from party_loyalty.models.priors.settings import Prior


def on_loyalty(seats: pd.DataFrame, settings: Prior, prefix: str) -> EffectPrior:
    return with_level(Independent(len(seats), settings.delta_sd), seats, settings, 0)


class Independent(EffectPrior):
    def __init__(self, units: int, sd: float | np.ndarray, mean: float | np.ndarray = 0.0) -> None:
        self.units, self.steps = units, sparse.eye_array(units, format="csr")
        self.sd, self.mean = np.full(units, sd, float), np.full(units, mean, float)

    def precision(self, scales: np.ndarray) -> np.ndarray:
        return self.sd**-2

    def pymc(self, name: str, dim: str) -> Any:
        import pymc as pm

        return pm.Normal(name, self.mean, self.sd, dims=dim)

    def free_variables(self, name: str, dim: str, values: np.ndarray, scales: np.ndarray) -> Variables:
        return {name: ((dim,), values)}

    def from_point(self, name: str, point: Point) -> tuple[np.ndarray, np.ndarray]:
        return point[name], self.median_scales
