"""Take the fit's prior out of a table of scores, leaving what each seat's own votes say."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import brentq

_POOLING = 5  # a party's scales lean on everyone's as if by this many members, about as in the fit
_LEAST_PRECISION = 0.25  # Monte Carlo error in an sd can leave a seat with less than none


@dataclass(frozen=True)
class Careers:
    """Seats in order of career and Congress, each with the likelihood ``exp(pull d - precision d^2 / 2)``.

    ``rows`` are their places in the table. ``later`` marks a seat that continues the one before it, and
    ``variance`` is that of a random walk's step to the seat, or of its start.
    """

    rows: np.ndarray
    career: np.ndarray
    congress: np.ndarray
    later: np.ndarray
    variance: np.ndarray
    precision: np.ndarray
    pull: np.ndarray


def careers(scores: pd.DataFrame, independent_sd: float | None) -> Careers:
    """From ``delta`` and ``delta_sd``, fitted under the random walk or else under ``N(0, independent_sd^2)``.

    The posterior is taken to be normal. A walk's precision is tridiagonal, so the sds fix all of it. Where
    covariates moved the prior, ``prior_mean`` is the part of ``delta`` that they account for.
    """
    party = ["chamber", "party"] if "chamber" in scores else ["party"]
    seats = scores.reset_index(drop=True).dropna(subset=["delta", "delta_sd"])
    seats = seats.assign(career=seats.groupby([*party, "legislator"], dropna=False, observed=True).ngroup())
    seats = seats.sort_values(["career", "congress"])
    mean, spread = seats["delta"].to_numpy(float), seats["delta_sd"].to_numpy(float) ** 2
    elapsed = seats.groupby("career")["congress"].diff().to_numpy(float, na_value=np.nan)
    later = ~np.isnan(elapsed)
    parties = seats.groupby(party, dropna=False, observed=True).ngroup().to_numpy()
    own = mean - np.asarray(seats.get("prior_mean", 0.0))
    variance = _walk_variances(own, spread, elapsed, parties)

    if independent_sd is None:
        prior = walk_precision(variance, later)
        link = -prior.diagonal(1)
        shared = link * _covariance(spread[:-1], spread[1:], link)
        total = (1 + np.append(shared, 0) + np.append(0, shared)) / spread
    else:
        prior, total = sparse.eye_array(len(seats)) / independent_sd**2, 1 / spread
    precision = np.maximum(total - prior.diagonal(), _LEAST_PRECISION)
    pull = prior @ own + precision * mean
    if "circular" in seats:
        kept = ~seats["circular"].isin([True]).to_numpy()
        precision, pull = precision * kept, pull * kept
    career, congress = seats["career"].to_numpy(), seats["congress"].to_numpy(float)
    return Careers(seats.index.to_numpy(), career, congress, later, variance, precision, pull)


def walk_precision(variance: np.ndarray, later: np.ndarray) -> sparse.dia_array:
    link = (later / variance)[1:]
    return sparse.diags_array([-link, 1 / variance + np.append(link, 0), -link], offsets=[-1, 0, 1])


def _covariance(first: np.ndarray, second: np.ndarray, link: np.ndarray) -> np.ndarray:
    """Of neighbours in a Markov chain that have these variances, and ``-link`` in their precision."""
    return 2 * link * first * second / (1 + np.sqrt(1 + 4 * link**2 * first * second))


def _walk_variances(
    mean: np.ndarray, spread: np.ndarray, elapsed: np.ndarray, parties: np.ndarray
) -> np.ndarray:
    """A scale that was learned from the votes is the posterior mean square of what it governs."""
    first, squares = np.isnan(elapsed), mean**2 + spread

    def step_variance(seats: np.ndarray, pooled: float, weight: float) -> float:
        before, gap = seats - 1, elapsed[seats]
        apart = (mean[seats] - mean[before]) ** 2 + spread[seats] + spread[before]

        def excess(variance: float) -> float:
            steps = apart - 2 * _covariance(spread[seats], spread[before], 1 / (variance * gap))
            return (steps / gap - variance).sum() + weight * (pooled - variance)

        least = 1e-6
        return brentq(excess, least, apart.max(initial=pooled) + 1) if excess(least) > 0 else least

    start = squares[first].mean()
    step = step_variance(np.flatnonzero(~first), start, 1e-3)
    variance = np.empty(len(mean))
    for party in np.unique(parties):
        starts, steps = (np.flatnonzero((parties == party) & kind) for kind in (first, ~first))
        variance[starts] = (squares[starts].sum() + _POOLING * start) / (len(starts) + _POOLING)
        variance[steps] = step_variance(steps, step, _POOLING) * elapsed[steps]
    return variance
