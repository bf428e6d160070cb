"""Does loyalty help to predict votes that the fit has not seen?"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import log_ndtr

from party_loyalty.analysis.checks.draws import joint_draws, rollcalls_to_check
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.data_prep import long_votes
from party_loyalty.data_prep.blocks import principals, vote_blocks
from party_loyalty.data_prep.party_line import hears_party_line, with_party_line
from party_loyalty.models.posterior.predictor import predictor_blocks
from party_loyalty.models.priors.settings import Prior, as_prior
from party_loyalty.models.sampling import sample_posterior

type Split = tuple[xr.Dataset, xr.Dataset, np.ndarray]


def holdout_scores(
    data: xr.Dataset,
    priors: Sequence[str | Prior] = ("none", "independent", "random-walk"),
    *,
    share: float = 0.1,
    method: str = "mode",
    seed: int = 0,
    cores: int | None = None,
) -> pd.DataFrame:
    """Hide a random ``share`` of the votes on signalled roll calls, refit under each prior, and score them.

    A row per prior. ``log_score`` is the mean log probability of a hidden vote, and ``gain`` and
    ``gain_over_previous`` are its excess over the first row and over the row before. Standard errors are
    clustered by roll call and by member. Method ``mode`` predicts from the mode, in seconds; ``mcmc``
    averages each probability over posterior draws, and costs a whole fit for each prior.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    priors : sequence of str or Prior
        The models to compare, the baseline first. If any has several ``dimensions`` or ``drift``, the table
        has those columns. All but ``"none"`` have every principal and covariate of ``data``.
    share : float
        Of the votes to hide.
    method : {"mode", "mcmc"}
        How each refit is made.
    seed : int
        Of the random numbers.
    cores : int, optional
        How many to use; by default all.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> table = pl.analysis.holdout_scores(data, ["none", "random-walk"])
    >>> table["prior"].tolist()
    ['none', 'random-walk']
    """
    settings = [as_prior(prior) for prior in priors]
    rows = score_refits(split_votes(data, share, seed), settings, method=method, seed=seed, cores=cores)
    return pd.DataFrame(rows).assign(**ideology_columns(settings, Prior()))


def ideology_columns(priors: Sequence[Prior], usual: Prior) -> dict[str, list[int]]:
    """The settings of ideology in which any of ``priors`` differs from ``usual``."""
    columns = {name: [getattr(prior, name) for prior in priors] for name in ("dimensions", "drift")}
    return {name: values for name, values in columns.items() if set(values) - {getattr(usual, name)}}


def score_refits(
    split: Split, priors: Iterable[Prior], *, method: str, seed: int, cores: int | None
) -> Iterator[dict[str, Any]]:
    """The rows of ``holdout_scores``, each fitted when it is asked for."""
    training, test, rows = split
    cells, scores = long_votes(test), []
    for prior in priors:
        run = Fit(training, sample_posterior(training, prior, method=method, seed=seed, cores=cores))
        scores.append(score := _log_scores(run, test, rows))
        row = {
            "prior": run.prior.kind,
            "votes": len(score),
            "percent_correct": 100 * (score > -np.log(2)).mean(),
        }
        for name, values in [
            ("log_score", score),
            ("gain", score - scores[0]),
            ("gain_over_previous", score - scores[-2:][0]),
        ]:
            row |= {name: values.mean(), f"{name}_std_error": _clustered_error(values, cells)}
        yield row | {"converged": run.converged}


def split_votes(data: xr.Dataset, share: float, seed: int, *, everywhere: bool = False) -> Split:
    """The votes to fit, the hidden votes, and the latter's roll calls. No signal knows a hidden vote.

    Votes are hidden on the signalled roll calls, or ``everywhere``. Any principal's party line is derived
    again from the votes that remain. Any roll call may carry it, since whether one does depends on the votes
    too. Leaders' votes are never hidden: a position may be read from them.
    """
    if not 0 < share < 1:
        raise ValueError(f"share must be between 0 and 1, not {share}")
    eligible = np.full(data.sizes["rollcall"], everywhere)
    if not everywhere:
        on_line = np.any([hears_party_line(data, of.prefix) for of in principals(data)], axis=0)
        eligible = np.isin(data["rollcall_congress"].values, data["seat_congress"].values[on_line])
        eligible[rollcalls_to_check(data)] = True
    rng, hidden = np.random.default_rng(seed), np.zeros_like(data["vote"].values)
    for block in vote_blocks(data):
        chosen = (rng.random(block.vote.shape) < share) & ~data["is_leader"].values[block.seats]
        hidden[block.rows, : chosen.shape[1]] = block.vote * (chosen & eligible[block.rows, None])
    if np.count_nonzero(hidden) < 2:
        raise ValueError(f"a share of {share} hides too few votes to score")
    training = with_party_line(data.assign(vote=data["vote"] - hidden))
    rows = np.flatnonzero(eligible)
    return training, training.assign(vote=(data["vote"].dims, hidden)).isel(rollcall=rows), rows


def _log_scores(run: Fit, test: xr.Dataset, rows: np.ndarray) -> np.ndarray:
    """The log predictive probability of each vote in ``test``, in the order of ``long_votes``."""
    total, count = np.array(-np.inf), 0
    for parameters in joint_draws(run, rows):
        signed = [(block.vote * z)[block.vote != 0] for block, z in predictor_blocks(test, parameters)]
        total, count = np.logaddexp(total, log_ndtr(np.concatenate(signed))), count + 1
    return total - np.log(count)


def _clustered_error(values: np.ndarray, cells: pd.DataFrame) -> float:
    """The standard error of a mean, clustered two ways (Cameron, Gelbach and Miller 2011)."""
    residuals = cells.assign(residual=values - values.mean())
    by_rollcall, by_member = (
        (residuals.groupby(keys)["residual"].sum() ** 2).sum()
        for keys in (["congress", "rollnumber"], "legislator")
    )
    # The two-way sum can fall below a one-way sum, or below zero, by chance.
    variance = max(by_rollcall + by_member - (residuals["residual"] ** 2).sum(), by_rollcall, by_member)
    return float(np.sqrt(variance) / len(values))
