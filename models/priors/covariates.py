"""Seats' covariates, which shift the mean of another prior: ``pull = that prior's value + z'gamma``.

They are centred within party and Congress, since a level would absorb the rest, and scaled to sd 1 for the
prior.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from party_loyalty.models.priors.base import Around, EffectPrior, Point, Variables
from party_loyalty.models.priors.settings import Prior


def with_covariates(
    inner: EffectPrior, seats: pd.DataFrame, covariates: pd.DataFrame, settings: Prior, prefix: str
) -> EffectPrior:
    """Those that vary within none of these seats' parties and Congresses are left out."""
    caucuses = covariates.groupby([seats["congress"], seats["party"]])
    varies = (caucuses.transform("min") < covariates).any()
    centred = (covariates - caucuses.transform("mean")).loc[:, varies]
    return Shifted(inner, centred, settings.covariate_sd, prefix) if varies.any() else inner


class Shifted(Around):
    """Its last values are the coefficients of the scaled covariates, each ``N(0, sd^2)``."""

    def __init__(self, inner: EffectPrior, centred: pd.DataFrame, sd: float, prefix: str) -> None:
        super().__init__(inner, np.full(centred.shape[1], sd))
        self.prefix, self.unit = prefix, centred.std(ddof=0).to_numpy()
        self.z, self.dim = centred.to_numpy() / self.unit, f"{prefix}covariate"
        self.coords = {self.dim: centred.columns.to_numpy(object)}
        self.shifts = np.pad(self.z, ((0, len(inner.mean) - self.units), (0, 0)))
        own = sparse.eye_array(len(self.sd))
        self.steps = sparse.block_array(
            [[inner.steps, -inner.steps @ self.shifts], [None, own]], format="csr"
        )

    def pymc(self, name: str, dim: str) -> Any:
        import pymc as pm

        scaled = pm.Normal(f"{name}_coefficient", 0, self.sd, dims=self.dim)
        pm.Deterministic(f"{self.prefix}gamma", scaled / self.unit, dims=self.dim)
        return self.inner.pymc(name, dim) + self.z @ scaled

    def free_variables(self, name: str, dim: str, values: np.ndarray, scales: np.ndarray) -> Variables:
        rest, scaled = np.split(values, [len(self.shifts)])
        inner = self.inner.free_variables(name, dim, rest - self.shifts @ scaled, scales)
        return inner | {f"{name}_coefficient": ((self.dim,), scaled)}

    def from_point(self, name: str, point: Point) -> tuple[np.ndarray, np.ndarray]:
        (rest, scales), scaled = self.inner.from_point(name, point), point[f"{name}_coefficient"]
        return np.append(rest + self.shifts @ scaled, scaled), scales

    def named_values(self, values: np.ndarray) -> Variables:
        return {f"{self.prefix}gamma": ((self.dim,), values[..., len(self.shifts) :] / self.unit)}

    def with_shared(self, units: sparse.csr_array) -> sparse.csr_array:
        still = sparse.csr_array((len(self.sd), units.shape[1]))
        return sparse.vstack([self.inner.with_shared(units), still], format="csr")

    def slow_directions(self) -> np.ndarray:
        return np.vstack([self.shifts, np.eye(len(self.sd))])
