"""Checks of the default sampler on real votes.

python benchmarks/agreement.py --data DIR nuts 107     # against NUTS on the PyMC model
python benchmarks/agreement.py --data DIR nominate RUN  # a run against DW-NOMINATE
"""

import argparse
import time
from pathlib import Path

import arviz as az
import numpy as np
import pandas as pd

from party_loyalty import fit, load_voteview, open_run
from party_loyalty.models.threads import one_blas_thread


def nuts(folder: str, congresses: str) -> None:
    data, tables = load_voteview(congresses, data_dir=folder), []
    for method in ("mcmc", "nuts"):
        start = time.process_time()
        run = fit(data, method=method, progress=False)
        print(f"{method}: {time.process_time() - start:.0f} CPU seconds; {run.diagnostics}")
        tables.append(az.summary(run.posterior, fmt="xarray", round_to="none"))
    for name in ("ideal_point", "delta", "party_level", "tau_party"):
        ours, theirs = (table[name].to_dataset("summary").to_dataframe() for table in tables)
        z = (ours["mean"] - theirs["mean"]) / np.hypot(ours["mcse_mean"], theirs["mcse_mean"])
        print(
            f"{name}: r {ours['mean'].corr(theirs['mean']):.5f}, median ratio of sds "
            f"{(ours['sd'] / theirs['sd']).median():.3f}, root mean square gap {np.sqrt(np.mean(z**2)):.2f} "
            "Monte Carlo errors"
        )


def nominate(folder: str, run: str) -> None:
    scores = open_run(run).scores
    files = (Path(folder, "members", f"H{congress:03d}_members.csv") for congress in set(scores["congress"]))
    members = pd.concat(map(pd.read_csv, files)).drop_duplicates("icpsr")
    both = scores.drop_duplicates("legislator").merge(members, left_on="legislator", right_on="icpsr")
    for name, rows in [("all", both), *both.query("party in ('D', 'R')").groupby("party")]:
        print(f"{name}: {len(rows)} members, r {rows['ideal_point'].corr(rows['nominate_dim1']):.3f}")


def main() -> None:
    checks = {check.__name__: check for check in (nuts, nominate)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", required=True)
    parser.add_argument("check", choices=checks)
    parser.add_argument("subject")
    args = parser.parse_args()
    with one_blas_thread():
        checks[args.check](args.data, args.subject)


if __name__ == "__main__":
    main()
