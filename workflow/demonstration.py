"""Fit a simulated chamber, and compare the fit with the truth."""

import pandas as pd
import xarray as xr

from party_loyalty.fitting import fit
from party_loyalty.models.simulation import simulate
from party_loyalty.run import Run


def demo(*, seed: int = 0, cores: int | None = None) -> tuple[Run, pd.DataFrame]:
    """Fit a simulated chamber, and tabulate its correlations with the truth and its intervals' coverage.

    Parameters
    ----------
    seed : int
        Of the random numbers.
    cores : int, optional
        How many to use; by default all.

    Returns
    -------
    tuple of Run and DataFrame

    Examples
    --------
    >>> import party_loyalty as pl
    >>> run, recovery = pl.demo()
    >>> run.converged
    True
    """
    chamber = simulate(legislators=120, rollcalls=300, congresses=3, signal_share=0.25, seed=seed)
    run = fit(chamber.data, seed=seed, cores=cores)
    draws, truth = run.draws, chamber.truth
    rows = {
        "ideal point": _recovery(draws["ideal_point"], truth["ideal_point"]),
        "delta": _recovery(draws["delta"], truth["delta"]),
    }
    return run, pd.DataFrame(rows, ["correlation", "inside 95% interval"]).T


def _recovery(draws: xr.DataArray, truth: xr.DataArray) -> list[float]:
    below = (draws < truth).mean(["chain", "draw"])
    covered = (below >= 0.025) & (below <= 0.975)
    return [float(xr.corr(truth, draws.mean(["chain", "draw"]))), float(covered.mean())]
