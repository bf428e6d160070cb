"""Simulation-based calibration of the default sampler (Talts et al. 2018; bands of Säilynoja et al. 2022).

    python benchmarks/calibration.py --chambers 300 --plot docs/figures/calibration.png
    python benchmarks/calibration.py --chambers 60 --wrong-ratio     # must fail

Each chamber's parameters come from the prior and its votes from the model, with no filter. If the sampler is
right, the truth's rank among the draws is uniform. It exits with 1 if any rank's ECDF leaves its band.
"""

import argparse
from contextlib import nullcontext
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from options import OPTIONS, prior_of
from scipy.stats import binom

from party_loyalty.data_prep import with_positions
from party_loyalty.models.design import Design, State, make_design
from party_loyalty.models.kernel.votes import VALUE
from party_loyalty.models.posterior.quantities import Quantities, as_estimates
from party_loyalty.models.priors.settings import PRIOR_KINDS
from party_loyalty.models.sampler.chain import Chain, warm_up
from party_loyalty.models.sampler.member_blocks import Factor
from party_loyalty.models.sampler.plan import Plan
from party_loyalty.models.sampler.scope import Scope
from party_loyalty.models.sampler.starts import rough_mode, spread_start
from party_loyalty.models.simulation import draw_from_prior, simulate, simulate_votes
from party_loyalty.models.threads import one_blas_thread

KINDS = (*PRIOR_KINDS, "pinned", *OPTIONS)  # "pinned" is the default prior under the party line
LEVEL = 0.05  # the chance that a right sampler fails, over all quantities and priors together


def prior_chamber(kind: str, rng: np.random.Generator) -> tuple[Design, State]:
    """The signals come from an unrelated chamber, so they tell nothing about these parameters.

    Few signals and many get different rounds of moves, so half of the chambers have each.
    """
    share, seed = rng.choice([0.14, 0.5]), rng.integers(2**32)
    data = simulate(20, 25, 3, signal_share=share, seed=seed, **OPTIONS.get(kind, {})).data
    prior = prior_of(kind) if kind in OPTIONS else kind
    if kind == "pinned":  # the line of those other votes, so that it is given, as the model supposes
        data, prior = with_positions(data, "party-line"), "random-walk"
    blank = make_design(data, prior)
    truth = draw_from_prior(blank, rng)
    return make_design(simulate_votes(blank.data, as_estimates(blank, truth), rng), prior), truth


def quantities(design: Design, states: list[State], mode: State) -> pd.DataFrame:
    """A row per state. Ranks within a chamber depend on each other, so each quantity is one number."""
    values = Quantities(design, design.ideal_points(mode.members)).of(states)
    table = pd.DataFrame({name: draws.reshape(len(states), -1)[:, 0] for name, draws in values.items()})
    table["log_likelihood"] = [Scope(design).evaluate(state).rollcall[:, VALUE].sum() for state in states]
    for name in {"ideal_point", "ideal_point_2", "delta", "rival_delta", "beta"} & set(table):
        draws = values[name]
        table[f"{name}_distance"] = np.square((draws - draws.mean(axis=0)) / (draws.std(axis=0) + 1e-9)).sum(
            axis=1
        )
    return table.sort_index(axis=1)


def ranks(kind: str, chambers: int, draws: int, thin: int, seed: int = 0) -> pd.DataFrame:
    """A row per chamber: how many of the thinned draws fall below the truth."""
    rows = []
    for rng in np.random.default_rng([seed, KINDS.index(kind)]).spawn(chambers):
        design, truth = prior_chamber(kind, rng)
        mode = rough_mode(design)
        chain = Chain(Plan(design), spread_start(design, mode, rng), rng)
        warm_up([chain])
        table = quantities(
            design, [truth, *[chain.sweep() for _ in range(draws * thin)][thin - 1 :: thin]], mode
        )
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
    """Leave the way back out of the members' acceptance ratio, as if no step had been made."""
    return patch.object(Factor, "in_sds", lambda factor, displacement: 0 * displacement)


def plot(tables: dict[str, pd.DataFrame], draws: int, level: float, path: str) -> None:
    figure, axes = plt.subplots(-(-len(tables) // 3), 3, figsize=(9, 7), sharey=True, layout="tight")
    share = np.arange(draws + 2) / (draws + 1)
    for axis, (kind, table) in zip(axes.flat, tables.items(), strict=False):
        tail = np.quantile(_uniform_extremities(len(table), draws), level)
        low, high = (binom.ppf(q, len(table), share) / len(table) - share for q in (tail, 1 - tail))
        axis.fill_between(share, low, high, color="0.88")
        for name in table:
            ecdf = np.bincount(table[name] + 1, minlength=draws + 2).cumsum() / len(table)
            axis.plot(share, ecdf - share, color="C0", linewidth=0.8)
        axis.set(title=f"{kind}: {table.shape[1]} quantities", xlabel="Rank of the truth")
    axes.flat[0].set_ylabel("ECDF less uniform")
    figure.savefig(path, dpi=110)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--chambers", type=int, default=300)
    parser.add_argument("--draws", type=int, default=29)
    parser.add_argument("--thin", type=int, default=10)
    parser.add_argument("--prior", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--wrong-ratio", action="store_true")
    parser.add_argument("--plot", metavar="FILE")
    args = parser.parse_args()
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
