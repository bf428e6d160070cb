"""Is the slope of `regress` unbiased, and does its 95% interval cover?

    python benchmarks/regression.py [--replicates N] [--fits N]

Outcomes depend on the true loyalty and two controls, with errors that are correlated within a member and
counts that are overdispersed. Most chambers are measured by an exact Gaussian stand-in for the fit. The rest
are sampled from simulated votes, and each of those fits serves for several sets of controls and outcomes.

The rule: a row passes if its bias is within 5% of the slope or within 3 Monte Carlo errors, and its coverage
is within 3 Monte Carlo errors of 95%. The errors treat a chamber as one observation.
"""

import argparse
import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from scipy.optimize import minimize
from scipy.special import expit, ndtr

import party_loyalty
from party_loyalty import analysis
from party_loyalty.analysis.regression.estimation import FAMILIES

SLOPE = 0.03  # a point of loyalty, whose sd is about 18
MEMBERS, TERMS = 300, 4
DRAWS = 4
OUTCOMES_A_FIT = 5


@dataclass
class Chamber:
    """``truth`` has the keys with ``true_delta`` and ``true_x``. ``draws`` of loyalty follow its rows."""

    truth: pd.DataFrame
    scores: object
    draws: np.ndarray


def stand_in(rng: np.random.Generator, members: int = MEMBERS) -> Chamber:
    """Walks seen through normal noise as large as the speeches', with scales fitted by maximum likelihood."""
    term = np.arange(TERMS)
    delta = np.cumsum(rng.normal(0, np.where(term, 0.25, 0.4), (members, TERMS)), axis=1)
    serves = term <= rng.integers(0, 2 * TERMS, (members, 1))
    precision = rng.gamma(3, 2, delta.shape) * serves
    pull = precision * delta + np.sqrt(precision) * rng.standard_normal(delta.shape)

    def posterior(scales: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        prior = np.exp(2 * scales[0]) + np.exp(2 * scales[1]) * np.minimum.outer(term, term)
        total = np.linalg.inv(prior) + precision[:, :, None] * np.eye(TERMS)
        covariance = np.linalg.inv(total)
        mean = np.einsum("mst,mt->ms", covariance, pull)
        return np.linalg.slogdet(prior @ total)[1].sum() - (mean * pull).sum(), mean, covariance

    best = minimize(lambda scales: posterior(scales)[0], np.log([0.4, 0.25]), bounds=[(-3, 1)] * 2, tol=1e-5)
    _, mean, covariance = posterior(best.x)
    member, place = np.nonzero(serves)
    keys = pd.DataFrame({"congress": TERMS - serves.sum(axis=1)[member] + place + 1, "legislator": member})
    keys, x = keys.assign(party="A"), rng.standard_normal(members)[member]
    sd = np.sqrt(covariance[member, place, place])
    noise = np.einsum("mst,dmt->dms", np.linalg.cholesky(covariance), rng.normal(size=(DRAWS, *delta.shape)))
    draws = 100 * ndtr(mean + noise)[:, serves]
    loyalty = 100 * ndtr(mean[serves] / np.sqrt(1 + sd**2))
    scores = keys.assign(ideal_point=x, delta=mean[serves], delta_sd=sd, loyalty=loyalty)
    return Chamber(keys.assign(true_delta=delta[serves], true_x=x), scores, draws)


def sampled(seed: int, prior: str) -> Chamber:
    chamber = party_loyalty.simulate(150, 200, 3, seed=seed)
    run = party_loyalty.fit(chamber.data, prior, seed=seed, cores=1, progress=False)
    seats = analysis.scored_seats(run)
    truth = seats[["congress", "legislator", "party"]].assign(
        true_delta=chamber.truth["delta"].sel(seat=seats.index.to_numpy()).values,
        true_x=chamber.truth["ideal_point"].sel(legislator=seats["legislator"].to_numpy()).values,
    )
    return Chamber(truth.reset_index(drop=True), run, analysis.loyalty_draws(run, seats, DRAWS)[:DRAWS])


def outcomes(truth: pd.DataFrame, correlation: float, rng: np.random.Generator) -> pd.DataFrame:
    """``trait`` is fixed for a career and follows its mean loyalty; ``effort`` follows each term's."""
    member = pd.factorize(truth["legislator"])[0]
    lasting, passing = (
        rng.standard_normal((2, member.max() + 1))[:, member],
        rng.normal(size=(2, len(member))),
    )
    career, rest = truth.groupby("legislator")["true_delta"].transform("mean"), np.sqrt(1 - correlation**2)
    trait = correlation * stats.zscore(career.to_numpy()) + rest * lasting[0]
    effort = correlation * stats.zscore(truth["true_delta"].to_numpy()) + rest * passing[0]
    predictor = SLOPE * (100 * ndtr(truth["true_delta"]) - 50) + 0.2 * (trait + effort + truth["true_x"])
    error = np.sqrt(0.3) * lasting[1] + np.sqrt(0.7) * passing[1]
    return truth.assign(
        trait=trait,
        effort=effort,
        linear=predictor + error,
        logit=1 * (ndtr(error) < expit(predictor)),
        count=stats.nbinom.ppf(ndtr(error), 3, 3 / (3 + np.exp(predictor))),
    )


def corrected(chamber: Chamber, table: pd.DataFrame, family: str, controls: str) -> tuple[float, bool]:
    """The slope, and whether its interval covers. A refusal counts as a miss."""
    try:
        model = analysis.regress(f"{family} ~ loyalty + {controls}", table, chamber.scores, family=family)
    except ValueError:
        return np.nan, False
    slope = model.coefficients.loc["loyalty"]
    return slope["estimate"], slope["low"] < SLOPE < slope["high"]


def naive(table: pd.DataFrame, loyalties: np.ndarray, family: str) -> tuple[float, bool]:
    """Clustered fits on each row of ``loyalties`` as if it were exact, pooled by Rubin's rules."""
    controls = table[["trait", "effort", "ideal_point"]].assign(intercept=1).to_numpy()
    fits = [
        sm.GLM(table[family].to_numpy(), np.column_stack([loyalty, controls]), FAMILIES[family][0]()).fit(
            cov_type="cluster", cov_kwds={"groups": table["legislator"].to_numpy()}, tol=1e-4
        )
        for loyalty in loyalties
    ]
    slopes = np.array([fit.params[0] for fit in fits])
    between = (1 + 1 / len(fits)) * slopes.var(ddof=1) if len(fits) > 1 else 0
    error = np.sqrt(np.mean([fit.bse[0] ** 2 for fit in fits]) + between)
    return slopes.mean(), abs(slopes.mean() - SLOPE) < 1.96 * error


def trial(
    chamber: Chamber, rng: np.random.Generator, correlation: float = 0.5, last_term: bool = False
) -> list[dict]:
    scores = getattr(chamber.scores, "scores", chamber.scores)
    table = outcomes(chamber.truth, correlation, rng)
    table = table[table["congress"] == TERMS] if last_term else table
    merged, rows = table.merge(scores), []
    for family in FAMILIES:
        results = {
            "regress": corrected(chamber, table, family, "trait + effort + ideal_point"),
            "means": naive(merged, merged["loyalty"].to_numpy()[None], family),
            "draws": naive(merged, chamber.draws[:, table.index], family),
        }
        rows += [{"family": family, "method": m, "slope": s, "covers": c} for m, (s, c) in results.items()]
    return rows


def member_effects(chamber: Chamber, rng: np.random.Generator) -> list[dict]:
    slope, covers = corrected(chamber, outcomes(chamber.truth, 0.5, rng), "linear", "effort + C(legislator)")
    return [{"family": "linear", "method": "regress", "slope": slope, "covers": covers}]


def summary(rows: pd.DataFrame) -> pd.DataFrame:
    cells = ["design", "family", "method"]
    rows = rows.assign(bias=100 * (rows["slope"] / SLOPE - 1), coverage=100.0 * rows["covers"])
    chambers = rows.groupby([*cells, "chamber"], sort=False)[["bias", "coverage"]].mean()
    chambers, trials = (table.groupby(cells, sort=False) for table in (chambers, rows))
    table = chambers.mean().join(chambers.sem().add_suffix("_error"))
    table["coverage_error"] = np.maximum(table["coverage_error"], np.sqrt(95 * 5 / trials.size()))
    table["refused"] = trials.size() - trials["slope"].count()
    table["passes"] = (table["bias"].abs() <= np.maximum(5, 3 * table["bias_error"])) & (
        (table["coverage"] - 95).abs() <= 3 * table["coverage_error"]
    )
    return table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--replicates", type=int, default=200, help="stand-in chambers")
    parser.add_argument("--fits", type=int, default=12, help="sampled chambers, under each prior")
    args, rows = parser.parse_args(), []
    warnings.simplefilter("ignore", party_loyalty.ConvergenceWarning)
    for seed in range(args.replicates):
        rng = np.random.default_rng(seed)
        chamber = stand_in(rng)
        designs = {
            "unrelated controls": trial(chamber, rng, correlation=0),
            "correlated controls": trial(chamber, rng),
            "one term": trial(chamber, rng, last_term=True),
        }
        if seed % 2 == 0:  # the slowest
            designs["member effects"] = member_effects(chamber, rng)
        rows += [row | {"design": name, "chamber": seed} for name in designs for row in designs[name]]
    for prior in ("random-walk", "independent"):
        for seed in range(args.fits):
            chamber, rng = sampled(seed, prior), np.random.default_rng([seed, 1])
            for _ in range(OUTCOMES_A_FIT):
                rows += [row | {"design": f"votes, {prior}", "chamber": seed} for row in trial(chamber, rng)]
    print(summary(pd.DataFrame(rows)).round(1).to_string())


if __name__ == "__main__":
    main()
