"""How often the placebo test rejects on simulated chambers: its size under random speeches, and its power.

python benchmarks/placebo_size.py [--chambers 40] [--cases random,strong] [--designs uniform]
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd
import xarray as xr
from tqdm import tqdm

import party_loyalty
from party_loyalty.analysis.placebo.designs import DESIGNS, make_lottery
from party_loyalty.analysis.placebo.experiment import Experiment, fit_standard
from party_loyalty.analysis.placebo.results import LEVEL, Placebo, tabulate
from party_loyalty.analysis.placebo.statistics import measure
from party_loyalty.analysis.scores.members import scored_seats
from party_loyalty.models import Prior

REPLICATES = 19  # the fewest that can reject at 5%
# The sd of the true deltas. In the null case members differ just as much, but on roll calls unrelated to the
# speeches that the test is given, so that placebo scores are not mere noise.
CASES = {"random": 0.4, "weak": 0.2, "strong": 0.4}


def chamber(case: str, seed: int) -> xr.Dataset:
    prior = replace(Prior(), tau_median=CASES[case])
    data = party_loyalty.simulate(60, 200, 1, signal_share=0.25, prior=prior, seed=seed).data
    if case != "random":
        return data
    # Tossed here and not by the test's own lottery, so that a fault in that would show.
    spoke = np.random.default_rng([seed, 1]).random(data["signal"].shape) < 0.25
    margins = [data["vote"].values[:, data["seat_party"] == party].sum(axis=1) for party in data["party"]]
    signal = spoke * np.where(np.transpose(margins) > 0, 1, -1)
    return data.assign(signal=data["signal"].copy(data=signal.astype(np.int8)))


def p_values(data: xr.Dataset, design: str, seed: int) -> pd.Series:
    """The steps of ``party_loyalty.placebo``, without its processes and files."""
    prior, seats = Prior(), scored_seats(party_loyalty.fit(data, method="mode", progress=False))
    experiment = Experiment(data, prior, make_lottery(data, design), fit_standard(data, prior, seed), seed)
    fits = {n: measure(experiment.fit(n), seats, data["signal"].values, None) for n in range(REPLICATES + 1)}
    result = Placebo(design, False, seed, None, **tabulate(fits, seats), failed={})
    return pd.Series({"joint": result.p_value, **result.tests["p_value"]})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chambers", type=int, default=40, help="for each case and design")
    parser.add_argument("--cases", default=",".join(CASES))
    parser.add_argument("--designs", default=",".join(DESIGNS))
    args = parser.parse_args()
    for case in args.cases.split(","):
        for design in args.designs.split(","):
            # No chamber serves both designs, so their counts can be added.
            seeds = range(DESIGNS.index(design), 2 * args.chambers, 2)
            p = pd.DataFrame([p_values(chamber(case, s), design, s) for s in tqdm(seeds, disable=None)])
            table = pd.DataFrame({"rejected": (p <= LEVEL).sum(), "mean p": p.mean().round(2)}, dtype=object)
            print(f"\n{case} speeches, {design} design, {len(p)} chambers\n{table.T}", flush=True)


if __name__ == "__main__":
    main()
