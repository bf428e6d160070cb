"""Set and test the limit of ``check_identification`` by simulation.

    python benchmarks/identification.py                # chambers of many designs
    python benchmarks/identification.py --run RUN      # the design of a real fit

A party's loyalty is recovered if its members' estimated and true deltas correlate at least ``RECOVERED``.
"""

import argparse

import numpy as np
import pandas as pd
import xarray as xr
from scipy.stats import zscore

import party_loyalty
from party_loyalty.analysis.identification import MIN_RELIABILITY, SPREAD, check_identification
from party_loyalty.models import sample_posterior, simulate, simulate_votes
from party_loyalty.models.design import make_design

RECOVERED = 0.5
DRAWS = 100  # a chain; enough for a posterior mean
KINDS = ["few signals", "nearly all signalled", "party lines", "party lines, nearly all signalled"]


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


def trial(data: xr.Dataset, known: xr.Dataset, deltas: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """Draw votes given each seat's delta, then check and fit them. A row per seat with a signalled vote."""
    seats = make_design(data).seats
    delta = xr.DataArray(deltas[seats], {"seat": seats})
    data = simulate_votes(data, known.drop_dims("seat").assign(delta=delta), rng)
    tree = sample_posterior(data, seed=int(rng.integers(2**31)), cores=1, max_draws=DRAWS)
    table = pd.DataFrame({name: data[f"seat_{name}"].values[seats] for name in ("congress", "party")})
    table = table.assign(true=delta.values, estimate=tree["estimates"]["delta"].values)
    return table.merge(check_identification(data))


def recovery(seats: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    groups = seats.groupby(by)
    table = groups[["members", "signalled_votes", "unsignalled_votes", "reliability", "supported"]].mean()
    return table.assign(correlation=groups.apply(lambda rows: rows["true"].corr(rows["estimate"])))


def many_designs(chambers: int, rng: np.random.Generator) -> pd.DataFrame:
    trials = []
    for number in range(chambers):
        kind = KINDS[number % len(KINDS)]
        data, truth = random_design(kind, rng)
        if data["signal"].values.any():
            seats = trial(data, truth, random_deltas(data, truth, rng), rng)
            trials.append(seats.assign(kind=kind, chamber=number))
    return recovery(pd.concat(trials), ["kind", "chamber", "party"]).reset_index()


def real_design(run: party_loyalty.Run, replicates: int, rng: np.random.Generator) -> pd.DataFrame:
    """Keep a fit's rosters, absences, signals, ideal points, roll calls and party means of delta."""
    delta = run.estimates["delta"].to_series().reindex(range(run.data.sizes["seat"]))
    means = delta.groupby([run.scores["congress"], run.scores["party"]]).transform("mean").to_numpy()
    seats = pd.concat(
        trial(run.data, run.estimates, rng.normal(means, SPREAD), rng) for _ in range(replicates)
    )
    real = run.identification.set_index(["congress", "party"])[["reliability", "supported"]]
    return recovery(seats, ["congress", "party"]).join(real.add_prefix("real_"))


def describe(parties: pd.DataFrame) -> None:
    bands = pd.cut(parties["reliability"], [0, 0.1, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.7, 1])
    print(
        parties.assign(band=bands)
        .pivot_table("correlation", "band", "kind", margins=True)
        .round(2)
        .to_string()
    )
    recovered = parties["correlation"] >= RECOVERED
    limits = np.arange(1, 20) / 20
    errors = pd.Series([((parties["reliability"] >= limit) != recovered).sum() for limit in limits], limits)
    print(f"\nWrong calls among {len(parties)} parties, by limit:\n{errors.to_frame('wrong').T.to_string()}")
    print(f"\nFewest at {errors.idxmin():.2f}. With the limit in use, {MIN_RELIABILITY}:")
    calls = parties.assign(recovered=recovered).groupby(parties["supported"] > 0)
    print(calls[["correlation", "recovered"]].mean().assign(parties=calls.size()).round(2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--run", help="a run folder")
    parser.add_argument("--replicates", type=int, default=15, help="of the run's design")
    parser.add_argument("--chambers", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng = np.random.default_rng(args.seed)
    if args.run:
        print(real_design(party_loyalty.open_run(args.run), args.replicates, rng).round(2).to_string())
    else:
        describe(many_designs(args.chambers, rng))


if __name__ == "__main__":
    main()
