"""How many members get a verdict in chambers with two dimensions, or drift, and no loyalty at all.

python benchmarks/false_verdicts.py --data DIR [--chambers 5]

Each is fitted with the default model and with the matching one, whose target is at most 6%. The Houses keep
their real speeches, and their votes are drawn from the mode of their own two dimensions, or drift.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty import Prior, fit, load_voteview, simulate
from party_loyalty.models import simulate_votes

TRUTHS = {
    "two dimensions": (Prior(dimensions=2), "113"),
    "drift": (Prior(drift=True, drift_median=0.25), "111-113"),
}


def chambers(truth: Prior, congresses: str, folder: str, count: int) -> Iterator[tuple[str, xr.Dataset]]:
    truth = replace(truth, kind="none")
    for seed in range(count):
        yield "simulated", simulate(100, 300, 3, signal_share=0.3, prior=truth, seed=seed).data
    real = load_voteview(congresses, data_dir=folder)
    mode = fit(real, truth, method="mode", progress=False).estimates
    yield f"House {congresses}", simulate_votes(real, mode, np.random.default_rng(0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True)
    parser.add_argument("--chambers", type=int, default=5)
    args, rows = parser.parse_args(), []
    for name, (truth, congresses) in TRUTHS.items():
        models = {"default": Prior(), "matching": Prior(dimensions=truth.dimensions, drift=truth.drift)}
        for chamber, data in chambers(truth, congresses, args.data, args.chambers):
            for model, prior in models.items():
                run = fit(data, prior, cores=1, progress=False)
                counts = (
                    run.scores["loyalty"].count(),
                    run.scores["verdict"].isin(["rebel", "loyalist"]).sum(),
                )
                rows.append([name, chamber, model, *counts, run.converged])
    keys = ["truth", "chamber", "model"]
    table = pd.DataFrame(rows, columns=[*keys, "scored", "verdicts", "converged"]).groupby(keys).sum()
    print(table.assign(percent=(100 * table["verdicts"] / table["scored"]).round(1)).to_string())


if __name__ == "__main__":
    main()
