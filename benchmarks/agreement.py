"""Checks of the default sampler against others.

python benchmarks/agreement.py --data DIR nuts 107     # against NUTS on the PyMC model
python benchmarks/agreement.py --data DIR options dimensions,drift,principal,covariates,all
python benchmarks/agreement.py --data DIR nominate RUN  # a run against DW-NOMINATE
"""

import argparse
from pathlib import Path

import arviz as az
import numpy as np
import pandas as pd
import xarray as xr
from options import OPTIONS, prior_of

from party_loyalty import Prior, fit, load_voteview, open_run, simulate
from party_loyalty.models.threads import one_blas_thread


def against_nuts(data: xr.Dataset, prior: Prior) -> None:
    tables = []
    for method in ("mcmc", "nuts"):
        run = fit(data, prior, method=method, cores=1, progress=False)
        print(method, {name: run.diagnostics.get(name) for name in ("converged", "draws", "divergences")})
        tables.append(pd.concat(az.summary(run.posterior, [name], round_to="none") for name in run.draws))
    ours, theirs = (table.dropna() for table in tables)
    for statistic in ("mean", "sd"):
        error = np.hypot(ours[f"mcse_{statistic}"], theirs[f"mcse_{statistic}"])
        z = (ours[statistic] - theirs[statistic]) / error
        print(
            f"  {len(z)} {statistic}s differ by {np.sqrt(np.mean(z**2)):.2f} Monte Carlo errors (root mean "
            f"square), and at most {z.abs().max():.1f} ({z.abs().idxmax()})",
            flush=True,
        )


def nuts(folder: str, congresses: str) -> None:
    against_nuts(load_voteview(congresses, data_dir=folder), Prior())


def options(folder: str, names: str) -> None:
    for name in names.split(","):
        print(name)
        against_nuts(simulate(30, 60, 3, signal_share=0.4, **OPTIONS[name]).data, prior_of(name))


def nominate(folder: str, run: str) -> None:
    scores = open_run(run).scores
    files = (Path(folder, "members", f"H{congress:03d}_members.csv") for congress in set(scores["congress"]))
    members = pd.concat(map(pd.read_csv, files)).drop_duplicates("icpsr")
    both = scores.drop_duplicates("legislator").merge(members, left_on="legislator", right_on="icpsr")
    for name, rows in [("all", both), *both.query("party in ('D', 'R')").groupby("party")]:
        print(f"{name}: {len(rows)} members, r {rows['ideal_point'].corr(rows['nominate_dim1']):.3f}")


def main() -> None:
    checks = {check.__name__: check for check in (nuts, options, nominate)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", required=True)
    parser.add_argument("check", choices=checks)
    parser.add_argument("subject")
    args = parser.parse_args()
    with one_blas_thread():
        checks[args.check](args.data, args.subject)


if __name__ == "__main__":
    main()
