"""Ideal points that start at ``N(0, 1)`` and follow a random walk over a member's terms.

All dimensions share the step, so that no rotation of them is likelier than another.
"""

from typing import Any

import numpy as np
import pandas as pd

from party_loyalty.data_prep.errors import DataError
from party_loyalty.models.priors.base import EffectPrior, Point, Variables
from party_loyalty.models.priors.settings import Prior
from party_loyalty.models.priors.walks import Walks, improve_log_sd, step_log_sd

_SCALE = "log_drift"


class Drift(EffectPrior):
    """``seats`` has ``legislator`` and ``congress``. Squares of steps come as ``(dimension, seat)``."""

    def __init__(self, seats: pd.DataFrame, settings: Prior) -> None:
        self.walks, self.units = Walks(seats["congress"], seats["legislator"]), len(seats)
        if not self.walks.later.any():
            raise DataError("drift needs members who serve in two or more terms; fit more terms, or no drift")
        self.steps, self.mean = self.walks.steps, np.zeros(self.units)
        self.median_scales, self.scale_sd = np.log([settings.drift_median]), np.array([settings.drift_sd])
        self.scale_of_step, self.group_of_scale = np.zeros(self.units, int), np.zeros(1, int)

    def precision(self, scales: np.ndarray) -> np.ndarray:
        return np.where(self.walks.later, np.exp(-2 * scales[0]) / self.walks.elapsed, 1)

    def log_density_of_scales(self, scales: np.ndarray) -> np.ndarray:
        return -(((scales - self.median_scales) / self.scale_sd) ** 2) / 2

    def draw_scales(self, rng: np.random.Generator, spread: float) -> np.ndarray:
        return rng.normal(self.median_scales, spread * self.scale_sd)

    def move_scales(self, scales: np.ndarray, squares: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return scales + step_log_sd(*self._evidence(scales, squares), rng)

    def improve_scales(self, scales: np.ndarray, squares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        step, sd = improve_log_sd(*self._evidence(scales, squares))
        return scales + step, sd

    def pymc(self, name: str, dim: str) -> Any:
        import pymc as pm

        model = pm.modelcontext(None)
        if model.name_for(_SCALE) not in model.named_vars:
            pm.Normal(_SCALE, self.median_scales[0], self.scale_sd[0])
        sd = pm.math.exp(model[_SCALE] * self.walks.later)
        return pm.Deterministic(name, self.walks.pymc(name, dim, sd), dims=dim)

    def free_variables(self, name: str, dim: str, values: np.ndarray, scales: np.ndarray) -> Variables:
        steps = self.steps @ values * np.sqrt(self.precision(scales))
        return {f"{name}_step": ((dim,), steps), _SCALE: ((), scales[0])}

    def from_point(self, name: str, point: Point) -> tuple[np.ndarray, np.ndarray]:
        scales = np.atleast_1d(point[_SCALE])
        return self.values_of(point[f"{name}_step"] / np.sqrt(self.precision(scales))), scales

    def _evidence(
        self, scales: np.ndarray, squares: np.ndarray
    ) -> tuple[np.ndarray, float, np.ndarray, np.ndarray]:
        scaled = (squares * self.precision(scales))[:, self.walks.later]
        return scales - self.median_scales, self.scale_sd[0], np.array([scaled.size]), scaled.sum()[None]
