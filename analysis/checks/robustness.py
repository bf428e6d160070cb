"""How far do the scores move under another prior, or without the weaker positions?"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd
import xarray as xr

from party_loyalty.analysis.checks.holdout import ideology_columns
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.keys import KEYS
from party_loyalty.analysis.scores.leaders import rankable
from party_loyalty.analysis.scores.members import scored_seats
from party_loyalty.data_prep.blocks import principals
from party_loyalty.models import Prior
from party_loyalty.models.sampling import sample_posterior


def without_evidence(data: xr.Dataset, kind: str) -> xr.Dataset:
    """``data`` without any principal's positions whose strongest evidence is of this kind."""
    for principal in principals(data):
        signal, evidence = f"{principal.prefix}signal", f"{principal.prefix}evidence"
        if evidence in data and not (kept := data[evidence] != kind).all():
            data = data.assign({signal: data[signal] * kept, evidence: data[evidence].where(kept, "")})
    return data


def sensitivity(
    run: Fit,
    *,
    priors: Mapping[str, Prior] | None = None,
    without: Sequence[str] = ("speaking_day", "speech_implied"),
    method: str = "mode",
    seed: int = 0,
    cores: int | None = None,
) -> pd.DataFrame:
    """Refit under each of ``priors``, and without each kind of evidence that the positions have.

    A row per variant, over the ``seats`` that keep a score: the correlation ``r`` with the unchanged scores,
    the same within party and Congress (``r_within``), and the mean and largest absolute change in points. The
    unchanged scores come from the same ``method``. By default the priors are the other kind, loyalty's scales
    halved and doubled, and likewise the roll calls' scale and any drift's. These keep the run's dimensions,
    drift, principals and covariates. The scores compared are the first principal's.

    Parameters
    ----------
    run : Run
        Of the built-in model.
    priors : dict of Prior, optional
        The variants, by label. Each is the whole model, so make it with ``dataclasses.replace(run.prior,
        ...)``. If any has other ``dimensions`` or ``drift`` than the run, the table has those columns.
    without : sequence of str
        Kinds of evidence to drop, one at a time.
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
    >>> run = pl.fit(data, progress=False)
    >>> table = pl.analysis.sensitivity(run, priors={"steady": pl.Prior(omega_median=0.1)})
    >>> table["variant"].tolist()
    ['steady']
    """

    def refit(data: xr.Dataset, prior: Prior) -> Fit:
        return Fit(data, sample_posterior(data, prior, method=method, seed=seed, cores=cores))

    if run.own_model:
        raise ValueError(
            "sensitivity refits under the built-in priors, and this run is of your own model; fit its "
            "variants with fit(data, model=...) and compare their scores"
        )
    scored_seats(run)  # refuses a fit without scores before any work is done
    baseline = scored_seats(run if run.method == method else refit(run.data, run.prior))
    variants = {
        name: (run.data, prior)
        for name, prior in (_other_priors(run.prior) if priors is None else priors).items()
    }
    for kind in without:
        if (fewer := without_evidence(run.data, kind)) is not run.data:
            variants[f"without {kind}"] = (fewer, run.prior)

    rows = []
    for name, variant in variants.items():
        other = refit(*variant)
        pairs = baseline.merge(
            rankable(other.scores)[[*KEYS, "loyalty"]].rename(columns={"loyalty": "other"})
        )
        scores = pairs[["loyalty", "other"]]
        within = scores - scores.groupby([pairs["congress"], pairs["party"]]).transform("mean")
        change = (pairs["other"] - pairs["loyalty"]).abs()
        rows.append(
            {
                "variant": name,
                "seats": len(pairs),
                "r": scores.corr().iloc[0, 1],
                "r_within": within.corr().iloc[0, 1],
                "mean_change": change.mean(),
                "largest_change": change.max(),
                "converged": other.converged,
            }
        )
    return pd.DataFrame(rows).assign(**ideology_columns([prior for _, prior in variants.values()], run.prior))


def _other_priors(prior: Prior) -> dict[str, Prior]:
    other = "independent" if prior.kind == "random-walk" else "random-walk"
    priors = {f"{other} prior": replace(prior, kind=other)}
    for word, factor in [("halved", 0.5), ("doubled", 2.0)]:
        priors[f"loyalty scales {word}"] = replace(
            prior,
            delta_sd=factor * prior.delta_sd,
            tau_median=factor * prior.tau_median,
            omega_median=factor * prior.omega_median,
            covariate_sd=factor * prior.covariate_sd,
        )
        priors[f"roll call scale {word}"] = replace(prior, rollcall_sd=factor * prior.rollcall_sd)
        if prior.drift:
            priors[f"drift scale {word}"] = replace(prior, drift_median=factor * prior.drift_median)
    return priors
