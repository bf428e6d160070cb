"""The estimates that belong to no seat or roll call: covariates' coefficients, and the step of the drift."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.analysis.naming import principal_name
from party_loyalty.models.posterior.predictor import dimension_ends

_SPREAD = ["sd", "low", "high"]


def coefficient_table(
    estimates: xr.Dataset, draws: xr.Dataset | None, identifications: Mapping[str, pd.DataFrame]
) -> pd.DataFrame:
    """A row per principal and covariate, without numbers if all of the principal's scores are withheld."""
    rows = []
    for prefix, checked in identifications.items():
        if (name := f"{prefix}gamma") in estimates:
            numbers = _summaries(name, estimates, draws) * (1 if checked["supported"].any() else np.nan)
            covariates = estimates[f"{prefix}covariate"].values.tolist()
            rows += [(principal_name(prefix), z, *row) for z, row in zip(covariates, numbers, strict=True)]
    return pd.DataFrame(rows, columns=["principal", "covariate", "coefficient", *_SPREAD])


def drift_table(estimates: xr.Dataset, draws: xr.Dataset | None) -> pd.DataFrame:
    """A row per dimension that drifts."""
    rows = [
        (dimension, *_summaries(f"drift_step{end}", estimates, draws)[0])
        for dimension, end in enumerate(dimension_ends(estimates), 1)
        if f"drift_step{end}" in estimates
    ]
    return pd.DataFrame(rows, columns=["dimension", "step", *_SPREAD])


def _summaries(name: str, estimates: xr.Dataset, draws: xr.Dataset | None) -> np.ndarray:
    """For each value of a quantity: its estimate, its sd and the ends of its 95% interval."""
    estimate = estimates[name].values.ravel()
    if draws is None:
        return np.column_stack([estimate, np.full((len(estimate), len(_SPREAD)), np.nan)])
    values = draws[name].values.reshape(-1, len(estimate)).astype(float)
    return np.column_stack([estimate, values.std(axis=0, ddof=1), *np.quantile(values, [0.025, 0.975], 0)])
