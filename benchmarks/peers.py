"""The samplers that the benchmarks compare with. Install the R ones, and put their Rscript on PATH:

micromamba create -n peers -c conda-forge r-pscl r-mcmcpack
"""

import os
import subprocess
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import pymc as pm
import pytensor.tensor as pt
import xarray as xr

from party_loyalty.data_prep import long_votes
from party_loyalty.models.pymc import builder as builders

R_PEERS = ("pscl", "MCMCpack")


def indexed_votes(data: xr.Dataset) -> pd.DataFrame:
    """The long table, with the positions ``i`` of each vote's legislator and ``j`` of its roll call."""
    votes = long_votes(data)
    rollcalls = pd.MultiIndex.from_arrays([data["rollcall_congress"].values, data["rollnumber"].values])
    return votes.assign(
        i=data.indexes["legislator"].get_indexer(votes["legislator"]),
        j=rollcalls.get_indexer(pd.MultiIndex.from_frame(votes[["congress", "rollnumber"]])),
    )


def run_r(
    peer: str, data: xr.Dataset, iterations: int, start: xr.Dataset | None = None, dimensions: int = 1
) -> tuple[np.ndarray, float]:
    """One chain's draws of the ideal points, and the CPU seconds of the sampler's call alone."""
    votes = indexed_votes(data)
    matrix = np.full((data.sizes["legislator"], data.sizes["rollcall"]), np.nan)
    matrix[votes["i"], votes["j"]] = votes["vote"] > 0
    with tempfile.TemporaryDirectory() as folder:
        matrix.tofile(Path(folder, "votes"))
        if start is not None:
            start["ideal_point"].values.tofile(Path(folder, "x"))
            np.column_stack([start["beta"], start["alpha"]]).tofile(Path(folder, "b"))
        script = Path(__file__).with_suffix(".R")
        command = ["Rscript", script, peer, folder, str(iterations), str(matrix.shape[1]), str(dimensions)]
        one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=one_thread)
        draws = np.fromfile(Path(folder, "draws")).reshape(-1, dimensions, len(matrix))
        return draws, float(Path(folder, "seconds").read_text())


def iteration_seconds(
    peer: str, data: xr.Dataset, start: xr.Dataset | None = None, dimensions: int = 1
) -> float:
    """The cost of one iteration, without the set-up."""
    extra = max(40, 3 * 10**7 // data["vote"].size)
    short, long = (run_r(peer, data, iterations, start, dimensions)[1] for iterations in (2, 2 + extra))
    return (long - short) / extra


def plain_pymc():
    """Within this context ``build_model`` keeps its priors, but its likelihood is not the fused Op."""

    def observe_votes(data, ideal_points, alpha, betas, pulls):
        (x,), (beta,), (delta,) = ideal_points, betas, pulls
        votes = indexed_votes(data)
        seats = data[["seat_congress", "seat_legislator", "seat_party"]].to_dataframe()
        seats = pd.MultiIndex.from_frame(seats.iloc[builders.model_coords(data)["seat"]])
        seat = seats.get_indexer(pd.MultiIndex.from_frame(votes[["congress", "legislator", "party"]]))
        i, j, signal, vote = (votes[name].to_numpy() for name in ("i", "j", "signal", "vote"))
        predictor = beta[j] * x[i] - alpha[j] + delta[seat.clip(0)] * signal
        # Bernoulli(invprobit(...)) would lose the tails.
        pm.Potential("vote", pt.sum(pm.logcdf(pm.Normal.dist(), vote * predictor)))

    return patch.object(builders, "observe_votes", observe_votes)
