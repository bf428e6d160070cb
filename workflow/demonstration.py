"""Fit a simulated chamber, and compare the fit with the truth."""

import pandas as pd
import xarray as xr

from party_loyalty.fitting import fit
from party_loyalty.models.simulation import simulate
from party_loyalty.run import Run


def demo(*, seed: int = 0, cores: int | None = None) -> tuple[Run, pd.DataFrame]:
    """The run, and for ideal points and deltas their correlation with the truth and the intervals' coverage."""
    chamber = simulate(legislators=120, rollcalls=300, congresses=3, signal_share=0.25, seed=seed)
    run = fit(chamber.data, seed=seed, cores=cores)
    rows = {}
    for name in ("ideal_point", "delta"):
        truth = chamber.truth[name]
        low, high = run.draws[name].quantile([0.025, 0.975], ["chain", "draw"])
        rows[name] = {
            "correlation": float(xr.corr(truth, run.estimates[name])),
            "inside 95% interval": float(((low <= truth) & (truth <= high)).mean()),
        }
    return run, pd.DataFrame(rows).T
