"""Set and test the limits of ``check_identification`` by simulation.

    python benchmarks/identification.py terms       # single terms of many designs: sets MIN_RELIABILITY
    python benchmarks/identification.py panels      # a thin term among others: sets MIN_OWN_RELIABILITY
    python benchmarks/identification.py real RUN    # the design of a real fit

A party's loyalty is recovered if its members' estimated and true deltas correlate at least ``RECOVERED``.
A term has a say in its scores if, without the help of other terms, they correlate at least ``HEARD``.
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd
import xarray as xr
from scipy.stats import zscore

import party_loyalty
from party_loyalty.analysis.scores.identification import SPREAD, check_identification
from party_loyalty.models import simulate, simulate_votes
from party_loyalty.models.design import make_design
from party_loyalty.models.posterior.levels import Caucuses, pull
from party_loyalty.models.priors.settings import Prior
from party_loyalty.models.sampling import sample_posterior
from party_loyalty.models.simulation import draw_from_prior

RECOVERED = 0.5
HEARD = 0.3
DRAWS = 100  # a chain; enough for a posterior mean
KINDS = ["few signals", "nearly all signalled", "party lines", "party lines, nearly all signalled"]
WALK, ALONE = Prior(level_sd=0), Prior("independent", delta_sd=SPREAD)


def random_design(kind: str, rng: np.random.Generator) -> tuple[xr.Dataset, xr.Dataset]:
    """A term's rosters and signals, and its ideal points and roll calls."""

    def between(low: float, high: float) -> float:
        return float(np.exp(rng.uniform(np.log(low), np.log(high))))

    crowded = "nearly all" in kind
    rollcalls = between(15, 300) if crowded else between(60, 600)
    chamber = simulate(round(between(40, 160)), round(rollcalls), 1, seed=int(rng.integers(2**31)))
    data, truth = chamber.data, chamber.truth
    alpha, beta = truth["alpha"].values, truth["beta"].values
    if "party lines" in kind:  # cutpoints between the parties, and roll calls that are all alike
        variety = between(0.01, 0.5)
        alpha, beta = variety * alpha, np.sign(beta) * rng.lognormal(0, variety, len(beta))
    sharpness = between(0.7, 3)
    truth = truth.assign(alpha=("rollcall", sharpness * alpha), beta=("rollcall", sharpness * beta))
    centres = truth["ideal_point"].groupby(xr.DataArray(data["seat_party"].values, dims="legislator")).mean()
    preferred = np.sign(np.outer(beta, centres) - alpha[:, None])
    share = rng.choice([0.9, 0.97, 1]) if crowded else between(0.015, 0.4)
    signal = (preferred * (rng.random(preferred.shape) < share)).astype(np.int8)
    return data.assign(signal=data["signal"].copy(data=signal)), truth


def random_deltas(data: xr.Dataset, truth: xr.Dataset, rng: np.random.Generator) -> np.ndarray:
    """Against the prior, half the chambers are loyal on average, and in half extremists are less loyal."""
    mean, tie = rng.choice([0, 0.5]), rng.choice([0, -0.5])
    outward = truth["ideal_point"].values * np.where(data["seat_party"].values == "R", 1, -1)
    return mean + SPREAD * rng.normal(tie * zscore(outward), np.sqrt(1 - tie**2))


def trial(
    data: xr.Dataset,
    known: xr.Dataset,
    deltas: np.ndarray,
    rng: np.random.Generator,
    prior: Prior = WALK,
    method: str = "mcmc",
) -> pd.DataFrame:
    """Draw votes given these deltas, then check and fit them. A row per delta."""
    seats = make_design(data).loyalty[0].labels
    data = simulate_votes(
        data, known[["ideal_point", "alpha", "beta"]].assign(delta=xr.DataArray(deltas, {"seat": seats})), rng
    )
    seed = int(rng.integers(2**31))
    tree = sample_posterior(data, prior, method=method, seed=seed, cores=1, max_draws=DRAWS)
    table = pd.DataFrame({name: data[f"seat_{name}"].values[seats] for name in ("congress", "party")})
    table = table.assign(
        true=Caucuses(data, seats).split(deltas)[0], estimate=tree["estimates"]["delta"].values
    )
    return table.merge(check_identification(data, prior))


def prior_deltas(data: xr.Dataset, prior: Prior, rng: np.random.Generator) -> np.ndarray:
    design = make_design(data, replace(prior, level_sd=0))
    return draw_from_prior(design, rng, median_scales=True).members[design.units[1]]


def recovery(seats: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    groups = seats.groupby(by)
    table = groups[["members", "signalled_votes", "own_reliability", "reliability", "supported"]].mean()
    return table.assign(correlation=groups.apply(lambda rows: rows["true"].corr(rows["estimate"])))


def terms(args: argparse.Namespace, rng: np.random.Generator) -> None:
    trials = []
    for number in range(args.chambers):
        kind = KINDS[number % len(KINDS)]
        data, truth = random_design(kind, rng)
        if data["signal"].values.any():
            deltas = random_deltas(data, truth, rng)[make_design(data).loyalty[0].labels]
            trials.append(trial(data, truth, deltas, rng).assign(kind=kind, chamber=number))
    parties = recovery(pd.concat(trials), ["kind", "chamber", "party"]).reset_index()
    bands = pd.cut(parties["reliability"], [0, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7, 1], include_lowest=True)
    print(parties.pivot_table("correlation", bands, "kind").round(2).to_string())
    print_wrong_calls(parties, "reliability", RECOVERED)
    print_calls(parties)


def panels(args: argparse.Namespace, rng: np.random.Generator) -> None:
    """Three terms, of which one keeps 1 to 12 of each party's signals. Only that one is judged."""
    trials = []
    for number in range(args.chambers):
        share, seed = rng.uniform(0.02, 0.3), int(rng.integers(2**31))
        chamber = simulate(200, 150, 3, signal_share=share, turnover=rng.uniform(0.1, 0.7), seed=seed)
        data, thin = chamber.data, rng.integers(1, 4)
        in_thin = (data["rollcall_congress"].values == thin)[:, None] & (data["signal"].values != 0)
        surplus = in_thin & (in_thin.cumsum(axis=0) > np.exp(rng.uniform(0, np.log(13), 2)))
        data = data.assign(signal=data["signal"].where(~surplus, 0))
        for prior in (WALK, ALONE):
            seats = trial(data, chamber.truth, prior_deltas(data, prior, rng), rng, prior, "mode")
            trials.append(seats[seats["congress"] == thin].assign(prior=prior.kind, chamber=number))
    parties = recovery(pd.concat(trials), ["prior", "chamber", "party"])
    print("The thin term without the help of the others")
    print_wrong_calls(parties.loc[ALONE.kind], "own_reliability", HEARD)
    print("\nThe thin term under the random walk")
    print_wrong_calls(parties.loc[WALK.kind], "reliability", RECOVERED)
    print_calls(parties.loc[WALK.kind])


def real(args: argparse.Namespace, rng: np.random.Generator) -> None:
    """Keep a fit's rosters, absences, signals, ideal points, roll calls and party levels."""
    run = party_loyalty.open_run(args.run)
    prior = ALONE if args.alone else WALK
    means = (pull(run.estimates) - run.estimates["delta"]).values
    trials = [
        trial(run.data, run.estimates, means + prior_deltas(run.data, prior, rng), rng, prior, args.method)
        for _ in range(args.replicates)
    ]
    check = check_identification(run.data, prior).set_index(["congress", "party"])
    simulated = recovery(pd.concat(trials), ["congress", "party"])[["supported", "correlation"]]
    table = check.drop(columns="reason").join(simulated.add_prefix("simulated_"))
    print(table.round(2).to_string())


def print_wrong_calls(parties: pd.DataFrame, measure: str, wanted: float) -> None:
    reached = parties["correlation"] >= wanted
    limits = np.arange(1, 13) / 20
    wrong = pd.Series([((parties[measure] >= limit) != reached).sum() for limit in limits], limits)
    print(f"\nWrong calls on a correlation of {wanted} among {len(parties)} parties, by limit on {measure}:")
    print(wrong.to_frame("wrong").T.to_string())


def print_calls(parties: pd.DataFrame) -> None:
    calls = parties.assign(recovered=parties["correlation"] >= RECOVERED).groupby(parties["supported"] > 0)
    print("\nWith the limits in use:")
    print(calls[["correlation", "recovered"]].mean().assign(parties=calls.size()).round(2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, default=0)
    studies = parser.add_subparsers(required=True)
    for study in (terms, panels, real):
        options = studies.add_parser(study.__name__)
        options.set_defaults(study=study)
        if study is real:
            options.add_argument("run", help="a run folder")
            options.add_argument("--replicates", type=int, default=10)
            options.add_argument("--method", choices=["mcmc", "mode"], default="mcmc")
            options.add_argument("--alone", action="store_true", help="draw and fit independent deltas")
        else:
            options.add_argument("--chambers", type=int, default=200)
    args = parser.parse_args()
    args.study(args, np.random.default_rng(args.seed))


if __name__ == "__main__":
    main()
