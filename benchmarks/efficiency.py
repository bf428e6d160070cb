"""Effective samples a CPU second on one chamber, ours and the peers', warm-up included.

    python benchmarks/efficiency.py --data DIR --congress 112             # ideal points, against R
    python benchmarks/efficiency.py --data DIR --congress 112 --loyalty   # delta, against plain PyMC

We run a default fit. A peer runs one chain, and an R peer loses its first tenth as warm-up.
"""

import argparse
import time
import timeit

import arviz as az
import numpy as np
import nutpie
import pandas as pd
import xarray as xr
from peers import R_PEERS, iteration_seconds, plain_pymc, run_r

from party_loyalty import Prior, load_voteview, simulate
from party_loyalty.models import build_model
from party_loyalty.models.design import make_design
from party_loyalty.models.posterior.orientation import standardise
from party_loyalty.models.posterior.quantities import Quantities
from party_loyalty.models.pymc.nuts import Nuts
from party_loyalty.models.sampler.starts import rough_mode, spread_start
from party_loyalty.models.sampling import sample_posterior
from party_loyalty.models.threads import one_blas_thread


def efficiency(draws: np.ndarray, seconds: float) -> dict[str, float]:
    ess = az.ess(xr.Dataset({"value": (("chain", "draw", "member"), draws)}))["value"].values
    low, median = np.quantile(ess, [0.05, 0.5])
    return {"seconds": seconds, "draws": draws[..., 0].size, "5%": low / seconds, "median": median / seconds}


def ours(data: xr.Dataset, prior: Prior, *names: str) -> tuple[dict[str, float], np.ndarray]:
    sample_posterior(simulate(20, 30, 1).data, prior, max_draws=20)  # loads the compiled code
    start = time.process_time()
    tree = sample_posterior(data, prior, cores=1)
    seconds = time.process_time() - start
    draws = np.concatenate([tree["posterior"][name] for name in names], axis=2)
    return efficiency(draws, seconds), np.array([tree["estimates"][name] for name in names])


def against_r(data: xr.Dataset, seconds: float, dimensions: int) -> pd.DataFrame:
    """Each of a peer's draws is whitened and rotated, as ours are."""
    names = ["ideal_point", *(f"ideal_point_{k + 1}" for k in range(1, dimensions))]
    row, means = ours(data, Prior("none", dimensions=dimensions), *names)
    rows = {"party-loyalty": row}
    for peer in R_PEERS if dimensions == 1 else ["pscl"]:
        iterations = int(seconds / iteration_seconds(peer, data, dimensions=dimensions))
        draws, took = run_r(peer, data, iterations, dimensions=dimensions)
        draws = draws[len(draws) // 10 :]
        draws = standardise(draws, np.zeros((len(draws), 1 + dimensions, 1)), means)[0]
        agreement = np.corrcoef(draws.mean(axis=0), means).diagonal(dimensions)
        rows[peer] = efficiency(draws.reshape(1, len(draws), -1), took) | dict(
            zip(names, agreement, strict=True)
        )
    return pd.DataFrame(rows).T


def against_pymc(data: xr.Dataset, length: int) -> pd.DataFrame:
    row, means = ours(data, Prior(), "delta")
    design = make_design(data)
    mode = rough_mode(design)
    with plain_pymc():
        plain = build_model(data)
    sampler = Nuts(
        plain, design.to_point(spread_start(design, mode, np.random.default_rng(0))), {plain["ideal_point"]}
    )
    (fused_time, fused_value), (plain_time, plain_value) = (
        gradient_seconds(model, design.to_point(mode)) for model in (build_model(data), plain)
    )
    np.testing.assert_allclose(fused_value, plain_value, rtol=1e-5)
    per_vote = 1e9 / np.count_nonzero(data["vote"])
    print(
        f"Value and gradient: {fused_time * per_vote:.2f} ns a vote against {plain_time * per_vote:.1f}, "
        f"ratio {plain_time / fused_time:.0f}"
    )

    start = time.process_time()
    tree = nutpie.sample(sampler.compiled, chains=1, tune=length, draws=length, seed=0, progress_bar=False)
    took = time.process_time() - start
    points = ({name: tree["posterior"][name].values[0, k] for name in sampler.names} for k in range(length))
    draws = Quantities(design, design.ideal_points(mode.members)).of([*map(design.from_point, points)])[
        "delta"
    ]
    kept, warm_up = (int(tree[group]["n_steps"].sum()) for group in ("sample_stats", "warmup_sample_stats"))
    print(f"Warm-up is {warm_up / (kept + warm_up):.0%} of plain PyMC's gradients.")
    plain_row = efficiency(draws[None], took) | {"r": np.corrcoef(draws.mean(axis=0), means)[0, 1]}
    return pd.DataFrame({"party-loyalty": row, "plain PyMC": plain_row}).T


def gradient_seconds(model, point: dict[str, np.ndarray]) -> tuple[float, float]:
    function = model.logp_dlogp_function(ravel_inputs=True, mode="NUMBA")
    function.set_extra_values({})
    flat = np.concatenate([np.ravel(point[variable.name]) for variable in model.value_vars])
    value, _ = function(flat)
    return np.median(timeit.repeat(lambda: function(flat), timer=time.process_time, number=10)) / 10, value


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", required=True)
    parser.add_argument("--congress", default="112")
    parser.add_argument("--chamber", default="house")
    parser.add_argument("--dimensions", type=int, default=1)
    parser.add_argument("--loyalty", action="store_true")
    parser.add_argument("--seconds", type=float, default=600, help="for each R peer")
    parser.add_argument("--draws", type=int, default=300, help="for plain PyMC, after as many of warm-up")
    args = parser.parse_args()
    data = load_voteview(args.congress, chamber=args.chamber, data_dir=args.data)
    print(f"{args.chamber} {args.congress}: {np.count_nonzero(data['vote']):,} votes")
    with one_blas_thread():
        table = (
            against_pymc(data, args.draws) if args.loyalty else against_r(data, args.seconds, args.dimensions)
        )
    print(table.to_string(float_format="{:.5g}".format, na_rep=""))
    for column in ("5%", "median"):
        print(f"Ratio to the best peer, {column}: {table[column].iloc[0] / table[column][1:].max():.0f}")


if __name__ == "__main__":
    main()
