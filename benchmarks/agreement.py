"""Checks of the default sampler on real votes.

python benchmarks/agreement.py --data DIR nuts 107        # against NUTS on the PyMC model
python benchmarks/agreement.py --data DIR apart 103-113   # chains that start far apart
python benchmarks/agreement.py --data DIR nominate RUN    # a run against DW-NOMINATE
"""

import argparse
import time
from pathlib import Path

import arviz as az
import numpy as np
import pandas as pd

from party_loyalty import fit, load_voteview, open_run
from party_loyalty.models.design import make_design
from party_loyalty.models.posterior.convergence import diagnose
from party_loyalty.models.sampler.chain import Chain, rough_mode, spread_start
from party_loyalty.models.sampler.mode import settle_rollcalls
from party_loyalty.models.threads import one_blas_thread


def nuts(folder: str, congresses: str) -> None:
    data, tables = load_voteview(congresses, data_dir=folder), []
    for method in ("mcmc", "nuts"):
        start = time.process_time()
        run = fit(data, method=method, progress=False)
        print(f"{method}: {time.process_time() - start:.0f} CPU seconds; {run.diagnostics}")
        tables.append(az.summary(run.posterior, fmt="xarray", round_to="none"))
    for name in ("ideal_point", "delta", "tau_party"):
        ours, theirs = (table[name].to_pandas().T for table in tables)
        z = (ours["mean"] - theirs["mean"]) / np.hypot(ours["mcse_mean"], theirs["mcse_mean"])
        print(
            f"{name}: r {ours['mean'].corr(theirs['mean']):.5f}, median ratio of sds "
            f"{(ours['sd'] / theirs['sd']).median():.3f}, root mean square gap {np.sqrt(np.mean(z**2)):.2f} "
            "Monte Carlo errors"
        )


def apart(folder: str, congresses: str) -> None:
    """Each party's deltas start half a unit above or below the mode, with the roll calls settled to match."""
    design = make_design(load_voteview(congresses, data_dir=folder))
    mode, chains = rough_mode(design), []
    for seed, shifts in enumerate([(-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)]):
        rng = np.random.default_rng(seed)
        start = spread_start(design, mode, rng)
        start.delta = mode.delta + np.array(shifts)[design.walk.party]
        settle_rollcalls(design, start, 0.3)
        chain = Chain(design, start, rng)
        chains.append([chain.sweep().delta for _ in range(chain.tune + 400)][chain.tune :])
    delta = np.array(chains)
    means = np.array([delta[..., design.walk.party == k].mean(axis=2) for k in range(2)])
    print(pd.DataFrame(means.mean(axis=2), design.parties).assign(sd=means.std(axis=(1, 2))).round(4))
    print(diagnose(design, {"delta": delta}).filter(like="party_mean", axis=0).describe().round(3))


def nominate(folder: str, run: str) -> None:
    scores = open_run(run).scores
    files = (Path(folder, "members", f"H{congress:03d}_members.csv") for congress in set(scores["congress"]))
    members = pd.concat(map(pd.read_csv, files)).drop_duplicates("icpsr")
    both = scores.drop_duplicates("legislator").merge(members, left_on="legislator", right_on="icpsr")
    for name, rows in [("all", both), *both.query("party in ('D', 'R')").groupby("party")]:
        print(f"{name}: {len(rows)} members, r {rows['ideal_point'].corr(rows['nominate_dim1']):.3f}")


def main() -> None:
    checks = {check.__name__: check for check in (nuts, apart, nominate)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", required=True)
    parser.add_argument("check", choices=checks)
    parser.add_argument("subject")
    args = parser.parse_args()
    with one_blas_thread():
        checks[args.check](args.data, args.subject)


if __name__ == "__main__":
    main()
