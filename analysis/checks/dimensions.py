"""How many dimensions of ideology do held-out votes support?"""

from dataclasses import replace
from numbers import Integral
from typing import Any

import pandas as pd
import xarray as xr

from party_loyalty.analysis.checks.holdout import score_refits, split_votes
from party_loyalty.models.priors.settings import MAX_DIMENSIONS, Prior, as_prior

# In a House even a trifling gain is many standard errors, so it must be of some size too.
LEAST_ERRORS, LEAST_SHARE = 2, 0.01
RULE = (
    f"A dimension is kept if it raises the held-out log score by more than {LEAST_ERRORS} standard errors "
    f"and by more than {LEAST_SHARE:.0%}."
)


def choose_dimensions(
    data: xr.Dataset, prior: str | Prior = "random-walk", *, most: int = 5, share: float = 0.1, seed: int = 0
) -> pd.DataFrame:
    """Hide a random ``share`` of all votes, and predict them from modes with 1, 2, ... dimensions.

    A dimension is kept if it raises the log score by more than two standard errors and by more than 1%. The
    search ends at the first that does not, or at ``most``.

    Parameters
    ----------
    data : Dataset
        Votes and signals, with any further principals and covariates.
    prior : str or Prior
        The rest of the model that you mean to fit. Without loyalty (``"none"``) a dimension may stand in
        for it.
    most : int
        The most dimensions to try.
    share : float
        Of the votes to hide.
    seed : int
        Of the random numbers.

    Returns
    -------
    DataFrame
        A row for each number of ``dimensions``. ``log_score`` is the mean log probability of a hidden vote,
        and ``gain`` its excess over the row before, with a ``gain_std_error`` clustered by roll call and by
        member. ``recommended`` marks the last that is kept, or none if a mode has not ``converged``.

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> pl.analysis.choose_dimensions(data).query("recommended")["dimensions"].item()
    1
    """
    if not isinstance(most, Integral) or not 2 <= most <= MAX_DIMENSIONS:
        raise ValueError(f"most must be a whole number from 2 to {MAX_DIMENSIONS}, not {most}")
    priors = [replace(as_prior(prior), dimensions=k) for k in range(1, most + 1)]
    split = split_votes(data, share, seed, everywhere=True)
    rows: list[dict[str, Any]] = []
    kept = 0
    for row in score_refits(split, priors, method="mode", seed=seed, cores=1):
        gain, error = row["gain_over_previous"], row["gain_over_previous_std_error"]
        rows.append(row | {"dimensions": kept + 1, "gain": gain, "gain_std_error": error})
        if kept and gain <= max(LEAST_ERRORS * error, -LEAST_SHARE * rows[-2]["log_score"]):
            break
        kept += 1
    table = pd.DataFrame(rows)[
        ["dimensions", "votes", "percent_correct", "log_score", "gain", "gain_std_error", "converged"]
    ]
    table.loc[0, ["gain", "gain_std_error"]] = float("nan")
    return table.assign(recommended=(table["dimensions"] == kept) & table["converged"].all())
