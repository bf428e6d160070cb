"""Fit the model and record how."""

import json
import platform
import sys
import time
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

import xarray as xr

from party_loyalty.analysis.scores.identification import check_principals
from party_loyalty.analysis.scores.survival import obstacle
from party_loyalty.data_prep.covariates import with_covariates
from party_loyalty.data_prep.dataset import provenance, validate
from party_loyalty.data_prep.files.tables import Source
from party_loyalty.data_prep.principals import with_principals
from party_loyalty.data_prep.signals import Positions
from party_loyalty.data_prep.sources.groups import Groups
from party_loyalty.folders.formats import FORMAT_VERSION
from party_loyalty.models.posterior.convergence import CHAINS
from party_loyalty.models.priors.settings import Prior, as_prior
from party_loyalty.models.sampling import MAX_DRAWS, sample_posterior
from party_loyalty.models.threads import count_cores, crew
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
    dimensions: int | None = None,
    drift: bool | None = None,
    principals: Mapping[str, Positions] | None = None,
    groups: Groups | None = None,
    covariates: Source | None = None,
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
    """Fit the loyalty model to a chamber's votes.

        Pr(i votes yea on j) = Phi(beta[j] * x[i] - alpha[j] + (party_level + delta[i]) * signal[i, j])

    ``x`` is the ideal point, and ``signal`` is the position of the member's party: +1, -1 or 0. Loyalty is
    ``100 * Phi(delta)``, so 50 is the average co-partisan. The chains run until they converge. A
    quick mode with one more dimension then shows how well the scores survive it, in ``run.survival``.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    prior : str or Prior
        ``"random-walk"``, ``"independent"``, ``"none"``, or a ``Prior`` with other numbers.
    dimensions : int, optional
        Of ideology, up to 5; by default 1.
    drift : bool, optional
        Let ideal points follow a random walk over terms; by default they are fixed for a career.
    principals : dict, optional
        Further loyalties by name, as in ``{"president": "president"}``; see ``data_prep.with_principal``.
    groups : path, DataFrame, str or dict, optional
        Who is in the groups that they address.
    covariates : path or DataFrame, optional
        Facts about members that shift the mean of loyalty; see ``data_prep.with_covariates``.
    model : pymc.Model or callable, optional
        Your own model, built on ``models.observe_votes``, or a function that builds it from the data. It
        takes the place of ``prior`` and ``method``.
    posterior : DataTree, optional
        What ``pm.sample`` returned for ``model``. Nothing more is then sampled.
    method : {"mcmc", "nuts", "mode"}, optional
        By default the first, the blocked sampler. A mode has no intervals.
    seed : int
        Of the random numbers.
    cores : int, optional
        By default all. The result does not depend on it.
    orient : str or int, optional
        The party or member on the positive side; by default party ``R``, else the largest.
    chains : int
        From 4 to 64.
    draws : int, optional
        The least number in each chain; by default 400.
    max_draws : int
        The most in each chain. Reaching it without converging gives a ``ConvergenceWarning``.
    progress : bool
        Show progress on standard error.

    Returns
    -------
    Run

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> run.converged, len(run.scores)
    (True, 80)
    """
    started = time.perf_counter()
    validate(data)
    if isinstance(prior, str | Prior):
        prior = as_prior(prior, dimensions, drift)
    if (principals or covariates is not None) and model is None and as_prior(prior).kind == "none":
        raise ValueError("the prior 'none' has no loyalty, so takes no principals or covariates")
    if principals or groups is not None:
        data = with_principals(data, principals or {}, groups)
    if covariates is not None:
        data = with_covariates(data, covariates)
    built_in = model is None and isinstance(prior, str | Prior) and as_prior(prior).kind != "none"
    identifications = check_principals(data, prior) if built_in else {}
    if progress:
        for line in unsupported_lines(data, identifications):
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
    if identifications:
        run.identifications = identifications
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
        "survival": None,
    }
    if run.method != "mode" and not obstacle(run):
        with crew(count_cores(cores)):
            run.check_survival()
    run.info["seconds"] = round(time.perf_counter() - started, 2)
    run.warn_if_unconverged()
    return run
