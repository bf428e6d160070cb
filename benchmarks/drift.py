"""Drifting ideal points against MCMCpack's MCMCdynamicIRT1d, on a small sample of the 107th-111th Senates.

python benchmarks/drift.py --data DIR [--iterations 12000]

The sample is 40 senators who served throughout, and 40 roll calls a Congress. Both samplers hold the step at
0.1.
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from efficiency import efficiency

from party_loyalty import Prior, load_votes, load_voteview
from party_loyalty.data_prep import long_votes
from party_loyalty.models.sampling import sample_posterior

SENATORS, ROLLCALLS, STEP = 40, 40, 0.1


def sample(folder: str) -> pd.DataFrame:
    votes, rng = (
        long_votes(load_voteview("107-111", chamber="senate", data_dir=folder)),
        np.random.default_rng(0),
    )
    cast = votes.groupby(["legislator", "congress"]).size().unstack()
    votes = votes[votes["legislator"].isin(rng.choice(cast.index[(cast > 400).all(axis=1)], SENATORS, False))]
    divided = votes.groupby(["congress", "rollnumber"])["vote"].mean().loc[lambda mean: mean.abs() < 0.9]
    chosen = divided.groupby("congress").sample(ROLLCALLS, random_state=0).index.to_frame(index=False)
    return votes.merge(chosen)[["congress", "rollnumber", "legislator", "party", "vote"]]


def run_r(votes: pd.DataFrame, iterations: int) -> tuple[np.ndarray, float]:
    """Draws by senator and Congress, and the CPU seconds."""
    matrix = votes.pivot_table("vote", "legislator", ["congress", "rollnumber"]).to_numpy().clip(0)
    with tempfile.TemporaryDirectory() as folder:
        matrix.tofile(Path(folder, "votes"))
        options = ["dynamic", folder, iterations, matrix.shape[1], ROLLCALLS, STEP]
        command = ["Rscript", Path(__file__).with_name("peers.R"), *map(str, options)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        draws = np.fromfile(Path(folder, "draws")).reshape(iterations, SENATORS, -1)
        return draws[iterations // 10 :], float(Path(folder, "seconds").read_text())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True)
    parser.add_argument("--iterations", type=int, default=12_000)
    args = parser.parse_args()
    data = load_votes(votes := sample(args.data), [])
    prior = Prior("none", drift=True, drift_median=STEP, drift_sd=1e-3)
    sample_posterior(data, prior, max_draws=20)  # loads the compiled code
    start = time.process_time()
    tree = sample_posterior(data, prior, cores=1)
    seconds = time.process_time() - start
    ours = tree["posterior"]["ideal_point"].sortby(["drift_seat_legislator", "drift_seat_congress"]).values
    theirs, took = run_r(votes, args.iterations)
    theirs = (theirs - theirs.mean(axis=(1, 2), keepdims=True)) / theirs.std(axis=(1, 2), keepdims=True)
    theirs = theirs.reshape(1, len(theirs), -1)
    theirs *= np.sign(theirs @ ours.mean(axis=(0, 1)))[..., None]
    print(
        pd.DataFrame(
            {"party-loyalty": efficiency(ours, seconds), "MCMCpack": efficiency(theirs, took)}
        ).round(1)
    )
    means = [draws.mean(axis=(0, 1)).reshape(SENATORS, -1) for draws in (ours, theirs)]
    print(f"ideal points: r {np.corrcoef(*map(np.ravel, means))[0, 1]:.4f}")
    print(
        f"their changes from term to term: r {np.corrcoef(*(np.diff(of).ravel() for of in means))[0, 1]:.4f}"
    )
    print(f"median ratio of sds: {np.median(ours.std(axis=(0, 1)) / theirs.std(axis=(0, 1))):.3f}")


if __name__ == "__main__":
    main()
