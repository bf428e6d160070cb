"""Fit one replicate. This is all that a worker runs, and it touches no file."""

import time
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import xarray as xr
from scipy.special import ndtr

from party_loyalty.analysis.checks.accuracy import rollcall_fit
from party_loyalty.analysis.placebo import shortcut
from party_loyalty.analysis.placebo.designs import Lottery
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.models.priors import Prior
from party_loyalty.models.sampling import sample_posterior
from party_loyalty.models.threads import one_blas_thread

REAL = 0  # the replicate that has the real speeches; the placebos are 1, 2, ...
_STANDARD, _SPEECHES, _SAMPLER = range(3)  # separate random streams


class Replicate(NamedTuple):
    """One fit's posterior means, by the Dataset's seats. Seats that heard no signal have no delta."""

    signal: np.ndarray
    ideal_point: np.ndarray
    delta: np.ndarray
    loyalty: np.ndarray
    gain: float  # in log-likelihood over the standard model, on the signalled roll calls
    seconds: float


@dataclass(frozen=True)
class Experiment:
    """All that a replicate depends on besides its number."""

    data: xr.Dataset
    prior: Prior
    lottery: Lottery
    standard: xr.Dataset
    seed: int
    full: bool = False

    def fit(self, number: int) -> Replicate:
        started = time.perf_counter()
        data = self.data
        if number != REAL:
            signal = self.lottery.draw(_stream(self.seed, _SPEECHES, number))
            data = data.assign(signal=data["signal"].copy(data=signal))
        rng = _stream(self.seed, _SAMPLER, number)
        with one_blas_thread():
            if self.full:
                tree = self._refit_fully(data, rng)
            else:
                tree = shortcut.refit(data, self.prior, self.standard, rng)
            replicate = self.describe(data, tree)
        return replicate._replace(seconds=time.perf_counter() - started)

    def describe(self, data: xr.Dataset, tree: xr.DataTree) -> Replicate:
        """Reduce a fit of ``data``, which may have other signals than the real ones, to what is compared."""
        rows = data["signal"].values.any(axis=1)
        part, standard = data.isel(rollcall=rows), self.standard.isel(rollcall=rows)
        estimates = tree["estimates"].to_dataset()
        if estimates.sizes["rollcall"] > part.sizes["rollcall"]:
            estimates = estimates.isel(rollcall=rows)
        with_delta, without = (
            rollcall_fit(part, fit)["log_likelihood"].sum() for fit in (estimates, standard)
        )
        delta, loyalty = np.full((2, data.sizes["seat"]), np.nan, np.float32)
        delta[estimates["seat"].values] = estimates["delta"].values
        loyalty[estimates["seat"].values] = 100 * ndtr(tree["posterior"]["delta"].values).mean(
            axis=(0, 1), dtype=float
        )
        ideal_point = estimates["ideal_point"].sel(legislator=data["seat_legislator"].values).values
        return Replicate(
            data["signal"].values,
            ideal_point.astype(np.float32),
            delta,
            loyalty,
            with_delta - without,
            np.nan,
        )

    def _refit_fully(self, data: xr.Dataset, rng: np.random.Generator) -> xr.DataTree:
        fit = Fit(data, sample_posterior(data, self.prior, seed=int(rng.integers(2**32)), cores=1))
        if not fit.converged:
            raise RuntimeError(f"the refit did not converge ({', '.join(fit.diagnostics['failed'])})")
        return fit.posterior


def fit_standard(data: xr.Dataset, prior: Prior, seed: int) -> xr.Dataset:
    """The fit without delta from which every replicate starts, and against which its gain is measured."""
    with one_blas_thread():
        return shortcut.fit_standard(data, prior, _stream(seed, _STANDARD))


def _stream(seed: int, *key: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
