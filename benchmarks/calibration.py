"""Simulation-based calibration of the default sampler (Talts et al. 2018; bands of Säilynoja et al. 2022).

    python benchmarks/calibration.py --chambers 300 --plot docs/figures/calibration.png
    python benchmarks/calibration.py --chambers 60 --wrong-ratio     # must fail
    python benchmarks/calibration.py --chambers 100 --coverage

Each chamber's parameters come from the prior and its votes from the model, with no filter. If the sampler is
right, the truth's rank among the draws is uniform. It exits with 1 if any rank's ECDF leaves its band.
"""

import argparse
from contextlib import nullcontext
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import xarray as xr
from scipy.stats import binom

import party_loyalty
from party_loyalty.data_prep import long_votes
from party_loyalty.models.design import Design, make_design
from party_loyalty.models.kernel.votes import VALUE
from party_loyalty.models.posterior.orientation import standardise
from party_loyalty.models.posterior.trace import labelled, named
from party_loyalty.models.priors import PRIOR_KINDS
from party_loyalty.models.sampler.chain import Chain, rough_mode, spread_start
from party_loyalty.models.sampler.moves import newton
from party_loyalty.models.simulation import draw_from_prior, simulate, simulate_votes
from party_loyalty.models.target import State, all_terms
from party_loyalty.models.threads import one_blas_thread

LEVEL = 0.05  # the chance that a right sampler fails, over all quantities and priors together


def prior_chamber(kind: str, rng: np.random.Generator, *size: int) -> tuple[Design, State]:
    """The signals come from an unrelated chamber, so they tell nothing about these parameters."""
    blank = make_design(simulate(*size, signal_share=0.4, seed=rng.integers(2**32)).data, kind)
    truth = draw_from_prior(blank, rng)
    return make_design(simulate_votes(blank.data, labelled(blank, named(truth)), rng), kind), truth


def quantities(design: Design, states: list[State]) -> pd.DataFrame:
    """A row per state. Ranks within a chamber depend on each other, so each quantity is one number."""
    values = [named(state) for state in states]
    table = pd.DataFrame([{name: np.ravel(array)[0] for name, array in row.items()} for row in values])
    table["log_likelihood"] = [all_terms(design, state).rollcall[:, VALUE].sum() for state in states]
    for name in {"ideal_point", "delta"} & set(table):
        draws = np.array([row[name] for row in values])
        table[f"{name}_distance"] = np.square((draws - draws.mean(axis=0)) / draws.std(axis=0)).sum(axis=1)
    if "delta" in table:
        table["party_mean"] = [state.delta[design.walk.party == 0].mean() for state in states]
    return table.sort_index(axis=1)


def ranks(kind: str, chambers: int, draws: int, thin: int, seed: int = 0) -> pd.DataFrame:
    """A row per chamber: how many of the thinned draws fall below the truth."""
    rows = []
    for rng in np.random.default_rng([seed, PRIOR_KINDS.index(kind)]).spawn(chambers):
        design, truth = prior_chamber(kind, rng, 20, 25, 3)
        mode = rough_mode(design)
        chain = Chain(design, spread_start(design, mode, rng), rng)
        states = [chain.sweep() for _ in range(chain.tune + draws * thin)][chain.tune + thin - 1 :: thin]
        table = quantities(design, [standardise(state, mode.x) for state in [truth, *states]])
        rows.append((table[1:] < table.iloc[0]).sum())
    return pd.DataFrame(rows)


def _extremity(counts: np.ndarray) -> np.ndarray:
    """The smallest pointwise binomial tail along the ECDF of each row of rank counts."""
    below, share = counts.cumsum(axis=-1)[..., :-1], np.arange(1, counts.shape[-1]) / counts.shape[-1]
    total = counts.sum(axis=-1, keepdims=True)
    return np.minimum(binom.cdf(below, total, share), binom.sf(below - 1, total, share)).min(axis=-1)


def _uniform_extremities(chambers: int, draws: int) -> np.ndarray:
    return _extremity(np.random.default_rng(0).multinomial(chambers, [1 / (draws + 1)] * (draws + 1), 20_000))


def p_values(table: pd.DataFrame, draws: int) -> pd.Series:
    """For each quantity, the chance that uniform ranks stray as far anywhere along the ECDF."""
    uniform = _uniform_extremities(len(table), draws)
    return table.apply(lambda r: (uniform <= _extremity(np.bincount(r, minlength=draws + 1))).mean())


def wrong_ratio():
    """Leave the proposal's densities out of the members' acceptance ratio, as if it were symmetric."""
    return patch.object(newton, "log_hastings", lambda *arguments: 0.0)


def plot(tables: dict[str, pd.DataFrame], draws: int, level: float, path: str) -> None:
    figure, axes = plt.subplots(1, len(tables), figsize=(10, 3), sharey=True, squeeze=False, layout="tight")
    share = np.arange(draws + 2) / (draws + 1)
    for axis, (kind, table) in zip(axes[0], tables.items(), strict=True):
        tail = np.quantile(_uniform_extremities(len(table), draws), level)
        low, high = (binom.ppf(q, len(table), share) / len(table) - share for q in (tail, 1 - tail))
        axis.fill_between(share, low, high, color="0.88")
        for name in table:
            ecdf = np.bincount(table[name] + 1, minlength=draws + 2).cumsum() / len(table)
            axis.plot(share, ecdf - share, color="C0", linewidth=0.8)
        axis.set(title=f"{kind}: {table.shape[1]} quantities", xlabel="Rank of the truth")
    axes[0, 0].set_ylabel("ECDF less uniform")
    figure.savefig(path, dpi=110)


def coverage(chambers: int) -> pd.DataFrame:
    """How often delta's 95% intervals hold the truth, through the default filters and a short fit."""
    rows = []
    for seed, rng in enumerate(np.random.default_rng(1).spawn(chambers)):
        design, state = prior_chamber("random-walk", rng, 40, 80, 2)
        realistic = simulate(60, 150, 2, signal_share=0.25, seed=seed)
        for source, data, truth in [
            ("prior", design.data, labelled(design, named(state))),
            ("simulate()", realistic.data, realistic.truth),
        ]:
            rows.append({"roll calls from": source, **_covered(data, truth["delta"], seed)})
    return pd.DataFrame(rows).groupby("roll calls from").agg(["mean", "sem"])


def _covered(data: xr.Dataset, truth: xr.DataArray, seed: int) -> dict[str, float]:
    votes = long_votes(data)
    positions = votes.query("signal != 0").drop_duplicates(["congress", "rollnumber", "party"])
    positions = positions[["congress", "rollnumber", "party"]].assign(direction=positions["signal"])
    loaded = party_loyalty.load_votes(votes.drop(columns="signal"), positions)
    delta = party_loyalty.fit(loaded, seed=seed, cores=1, max_draws=150, progress=False).draws["delta"]
    keys = ["seat_congress", "seat_party", "seat_legislator"]
    error = delta.set_index(seat=keys) - truth.set_index(seat=keys)
    error = error.stack(sample=["chain", "draw"]).to_pandas()
    errors = {"delta": error, "less its party's mean": error - error.groupby(keys[:2]).transform("mean")}
    return {name: (e < 0).mean(axis=1).between(0.025, 0.975).mean() for name, e in errors.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--chambers", type=int, default=300)
    parser.add_argument("--draws", type=int, default=39)
    parser.add_argument("--thin", type=int, default=20)
    parser.add_argument("--prior", nargs="+", choices=PRIOR_KINDS, default=PRIOR_KINDS)
    parser.add_argument("--wrong-ratio", action="store_true")
    parser.add_argument("--coverage", action="store_true")
    parser.add_argument("--plot", metavar="FILE")
    args = parser.parse_args()
    if args.coverage:
        print(coverage(args.chambers).round(4))
        return 0
    with one_blas_thread(), wrong_ratio() if args.wrong_ratio else nullcontext():
        tables = {kind: ranks(kind, args.chambers, args.draws, args.thin) for kind in args.prior}
    found = pd.DataFrame({kind: p_values(table, args.draws) for kind, table in tables.items()})
    level = LEVEL / found.count().sum()
    print(found.round(4).to_string(na_rep=""))
    print(f"{(found < level).sum().sum()} of {found.count().sum()} ECDFs leave their band (p < {level:.4f})")
    if args.plot:
        plot(tables, args.draws, level, args.plot)
    return int((found < level).any(axis=None))


if __name__ == "__main__":
    raise SystemExit(main())
