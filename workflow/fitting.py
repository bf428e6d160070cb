"""Fit the model and record how."""

import json
import platform
import sys
import time
from importlib.metadata import version
from typing import Any

import xarray as xr

from party_loyalty.analysis.naming import ChamberWords
from party_loyalty.analysis.scores.identification import check_identification
from party_loyalty.data_prep.dataset import provenance, validate
from party_loyalty.folders.formats import FORMAT_VERSION
from party_loyalty.models.posterior.convergence import CHAINS
from party_loyalty.models.priors.settings import Prior, as_prior
from party_loyalty.models.sampling import MAX_DRAWS, sample_posterior
from party_loyalty.run import Run
from party_loyalty.summary import unsupported_lines

_LIBRARIES = [
    "party-loyalty",
    "pymc",
    "pytensor",
    "nutpie",
    "arviz",
    "numba",
    "numpy",
    "scipy",
    "pandas",
    "xarray",
]


def fit(
    data: xr.Dataset,
    prior: str | Prior = "random-walk",
    *,
    model: Any = None,
    posterior: xr.DataTree | None = None,
    method: str | None = None,
    seed: int = 0,
    cores: int | None = None,
    orient: str | int | None = None,
    chains: int = CHAINS,
    draws: int | None = None,
    max_draws: int = MAX_DRAWS,
    progress: bool = True,
) -> Run:
    """Fit ``Pr(yea) = Phi(beta * x - alpha + delta * signal)`` to a Dataset from one of the loaders.

    ``prior`` is ``"random-walk"``, ``"independent"``, ``"none"`` or a ``Prior``. ``method`` is ``"mcmc"``
    (the blocked sampler), ``"nuts"`` or ``"mode"``. Four chains run until they converge or each has
    ``max_draws`` draws, which gives a ``ConvergenceWarning``. The result depends on ``seed`` but not on
    ``cores``. ``orient`` names the party or member to put on the positive side: by default party ``R``, else
    the largest.
    """
    started = time.perf_counter()
    validate(data)
    built_in = model is None and isinstance(prior, str | Prior) and as_prior(prior).kind != "none"
    identification = check_identification(data, prior) if built_in else None
    if progress and identification is not None:
        for line in unsupported_lines(identification, ChamberWords.of(data)):
            print(line, file=sys.stderr)
    tree = sample_posterior(
        data,
        prior,
        model=model,
        posterior=posterior,
        method=method,
        seed=seed,
        cores=cores,
        orient=orient,
        chains=chains,
        draws=draws,
        max_draws=max_draws,
        progress=progress,
    )
    run = Run(data, tree, {})
    if identification is not None:
        run.identification = identification
    run.info = {
        "format_version": FORMAT_VERSION,
        "options": {
            "congresses": data["congress"].values.tolist(),
            "prior": json.loads(tree.attrs["prior"]),
            "method": run.method,
            "positive_side": tree.attrs["positive_side"],
            "chains": run.diagnostics.get("chains"),
            "draws": draws and int(draws),
            "max_draws": int(max_draws),
            "model": run.own_model,
        },
        "seed": int(seed),
        "versions": {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES},
        **provenance(data),
        "diagnostics": run.diagnostics,
        "seconds": round(time.perf_counter() - started, 2),
    }
    run.warn_if_unconverged()
    return run
