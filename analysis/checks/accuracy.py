"""How well a fit's point estimates account for the votes."""

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import log_ndtr

from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.data_prep.blocks import principals
from party_loyalty.models.posterior.predictor import dimension_ends, predictor_blocks


def rollcall_fit(data: xr.Dataset, parameters: xr.Dataset) -> pd.DataFrame:
    """A row per roll call: ``yeas, nays``, the votes classified ``correct``, and ``log_likelihood``."""
    blocks = []
    for block, predictor in predictor_blocks(data, parameters):
        vote = block.vote
        signed = vote * predictor
        columns = {
            "yeas": vote > 0,
            "nays": vote < 0,
            "correct": signed > 0,
            "log_likelihood": log_ndtr(signed, dtype=np.float64) * np.abs(vote),
        }
        blocks.append(pd.DataFrame({name: cells.sum(axis=1) for name, cells in columns.items()}))
    return pd.concat(blocks, ignore_index=True).rename_axis("rollcall")


def fit_statistics(run: Fit, rollcalls: np.ndarray | None = None) -> pd.Series:
    """``votes, parameters, percent_correct, log_likelihood, aic, gmp, apre``, all plug-in.

    That is, they are taken at ``run.estimates`` and not averaged over draws. GMP is
    ``exp(log_likelihood / votes)`` and APRE is ``(minority votes - errors) / minority votes``. AIC counts
    each ideal point, alpha, beta and delta as a whole parameter, however much the prior shrinks it, less
    ``K * (K + 1)`` for the scale of ``K`` dimensions. Under drift each seat has its own ideal point.
    ``rollcalls`` is a mask that restricts the sums; AIC is then left empty.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    rollcalls : ndarray of bool, optional
        The roll calls to count.

    Returns
    -------
    Series

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> found = pl.analysis.fit_statistics(run)
    >>> bool(found["gmp"] > 0.5)
    True
    """
    table = rollcall_fit(run.data, run.estimates)
    table = table if rollcalls is None else table[rollcalls]
    votes, minority = (table["yeas"] + table["nays"]).sum(), table[["yeas", "nays"]].min(axis=1).sum()
    correct, log_likelihood = table["correct"].sum(), table["log_likelihood"].sum()
    parameters = _parameter_count(run.data, run.estimates)
    return pd.Series(
        {
            "votes": votes,
            "parameters": parameters,
            "percent_correct": 100 * correct / votes,
            "log_likelihood": log_likelihood,
            "aic": 2 * parameters - 2 * log_likelihood if rollcalls is None else np.nan,
            "gmp": np.exp(log_likelihood / votes),
            "apre": (minority - (votes - correct)) / minority,
        }
    )


def _parameter_count(data: xr.Dataset, estimates: xr.Dataset) -> int:
    ends = dimension_ends(estimates)
    names = ["alpha", *(name + end for name in ("ideal_point", "beta") for end in ends)]
    names += [f"{principal.prefix}delta" for principal in principals(data)]
    return sum(estimates[name].size for name in names if name in estimates) - len(ends) * (len(ends) + 1)
