"""Fit one replicate. This is all that a worker runs, and it touches no file."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from scipy.special import log_ndtr, ndtr

from party_loyalty.analysis.placebo import shortcut
from party_loyalty.analysis.placebo.designs import Lottery
from party_loyalty.analysis.placebo.reliability import chain_drift
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.data_prep.blocks import principals, signalled_rollcalls
from party_loyalty.models import Prior
from party_loyalty.models.posterior.levels import pull
from party_loyalty.models.posterior.names import keyed_draws
from party_loyalty.models.posterior.predictor import at_seats, dimension_ends, predictor_blocks
from party_loyalty.models.sampling import sample_posterior
from party_loyalty.models.threads import one_blas_thread

REAL = 0  # the replicate that has the real speeches and votes; the placebos are 1, 2, ...
_STANDARD, _LOTTERY, _SAMPLER = range(3)  # separate random streams
_BASELINE_DRAWS = 100  # a chain


class Replicate(NamedTuple):
    """One fit's posterior means, by the Dataset's seats. Seats that heard no signal have no delta."""

    signal: np.ndarray
    ideal_point: np.ndarray  # a row for each dimension, if there are several
    delta: np.ndarray
    loyalty: np.ndarray
    uncentred: np.ndarray  # the paper's loyalty, with the party's level in it
    gain: float  # in log-likelihood over ``fit_without``, on the first principal's roll calls, leaders apart
    drift: float = np.nan  # of the chain, if there is one
    seconds: float = np.nan


@dataclass(frozen=True)
class Experiment:
    """All that a replicate depends on besides its number. ``standard`` is from ``fit_standard``."""

    data: xr.Dataset
    prior: Prior
    lottery: Lottery
    standard: xr.Dataset
    seed: int
    full: bool = False
    model: Callable[[xr.Dataset], Any] | None = None  # builds a user's own, in place of ``prior``
    baseline: xr.Dataset | None = None  # ``fit_without`` of the real votes, where ``standard`` is not that

    def fit(self, number: int) -> Replicate:
        started = time.perf_counter()
        rng = _stream(self.seed, _LOTTERY, number)
        if number == REAL:
            data = self.lottery.real(self.data, rng)
        else:
            data = self.lottery.placebo(self.data, self.standard, rng)
        replicate = self.describe(data, self.refit(data, number), self._baseline(data, number))
        return replicate._replace(seconds=time.perf_counter() - started)

    def refit(self, data: xr.Dataset, number: int = REAL) -> xr.DataTree:
        """The loyalty model, by this experiment's method."""
        rng = _stream(self.seed, _SAMPLER, number)
        if self.model:
            return _converged_fit(data, rng, model=self.model)
        if self.full or not self.lottery.keeps_votes:  # the shortcut starts from a fit of the real votes
            return _converged_fit(data, rng, prior=self.prior, method="mcmc" if self.full else "mode")
        with one_blas_thread():
            return shortcut.refit(data, self.prior, self.standard, rng)

    def describe(self, data: xr.Dataset, tree: xr.DataTree, baseline: xr.Dataset | None = None) -> Replicate:
        """Reduce a fit of ``data`` to what is compared. ``baseline`` is ``fit_without`` of its votes."""
        estimates = tree["estimates"].to_dataset()
        draws = keyed_draws(tree) if "posterior" in tree else estimates
        seats = estimates["seat"].values
        by_seat = np.full((3, data.sizes["seat"]), np.nan, np.float32)
        by_seat[:, seats] = [estimates["delta"].values, _loyalty(draws["delta"]), _loyalty(pull(draws))]
        delta, loyalty, uncentred = by_seat
        ideal_points = [at_seats(data, estimates[f"ideal_point{end}"]) for end in dimension_ends(estimates)]
        without = signalled_log_likelihood(data, self.standard if baseline is None else baseline)
        return Replicate(
            data["signal"].values,
            np.squeeze(ideal_points).astype(np.float32),
            delta,
            loyalty,
            uncentred,
            gain=signalled_log_likelihood(data, estimates) - without,
            drift=chain_drift(draws["delta"]) if "draw" in draws.dims else np.nan,
        )

    def _baseline(self, data: xr.Dataset, number: int) -> xr.Dataset:
        if self.lottery.keeps_votes:
            return self.standard if self.baseline is None else self.baseline
        return fit_without(data, self.prior, _stream(self.seed, _STANDARD, number), full=self.full)


def fit_standard(data: xr.Dataset, prior: Prior, seed: int, lottery: Lottery | None = None) -> xr.Dataset:
    """The real votes' fit without delta: the shortcut's start and baseline, or the source of new votes."""
    rng = _stream(seed, _STANDARD)
    if lottery and not lottery.keeps_votes:
        return fit_without(data, prior, rng, full=False)
    with one_blas_thread():
        return shortcut.fit_standard(data, prior, rng)


def fit_baseline(data: xr.Dataset, prior: Prior, seed: int) -> xr.Dataset:
    """``Experiment.baseline``, for placebos that keep the votes and some further principals.

    Like the standard model it comes from short chains. All fits share it, so its error cannot bias the test.
    """
    tree = sample_posterior(
        without_first_principal(data), prior, seed=seed, cores=1, max_draws=_BASELINE_DRAWS
    )
    return tree["estimates"].to_dataset()


def fit_without(data: xr.Dataset, prior: Prior, rng: np.random.Generator, *, full: bool) -> xr.Dataset:
    """The estimates of the same model without the first principal. Any others keep their pull."""
    if kept_principals(data):
        data = without_first_principal(data)
    else:
        prior = replace(prior, kind="none")
    return _converged_fit(data, rng, prior=prior, method="mcmc" if full else "mode")["estimates"].to_dataset()


def kept_principals(data: xr.Dataset) -> list[str]:
    """The names of those whose signals no placebo replaces."""
    return [of.prefix.removesuffix("_") for of in principals(data)[1:] if of.signal.any()]


def without_first_principal(data: xr.Dataset) -> xr.Dataset:
    return data.assign(signal=xr.zeros_like(data["signal"]), evidence=xr.full_like(data["evidence"], ""))


def _converged_fit(data: xr.Dataset, rng: np.random.Generator, **options: Any) -> xr.DataTree:
    fit = Fit(data, sample_posterior(data, seed=int(rng.integers(2**32)), cores=1, **options))
    if not fit.converged:
        raise ValueError(f"the refit did not converge ({', '.join(fit.diagnostics['failed'][:8])})")
    return fit.posterior


def _loyalty(delta: xr.DataArray) -> np.ndarray:
    return 100 * ndtr(delta.values).reshape(-1, delta.sizes["seat"]).mean(axis=0, dtype=float)


def signalled_log_likelihood(data: xr.Dataset, estimates: xr.Dataset) -> float:
    """On the first principal's roll calls. Leaders are left out, since their own votes set the directions."""
    rows, follows = data["signal"].values.any(axis=1), ~data["is_leader"].values
    whole = estimates.sizes["rollcall"] == len(rows)  # the shortcut's has only the signalled roll calls
    estimates = estimates.isel(rollcall=rows if whole else rows[signalled_rollcalls(data)])
    return sum(
        log_ndtr((block.vote * predictor)[(block.vote != 0) & follows[block.seats]], dtype=np.float64).sum()
        for block, predictor in predictor_blocks(data.isel(rollcall=rows), estimates)
    )


def _stream(seed: int, *key: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
