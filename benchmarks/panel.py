"""Many Congresses at once, in units of one iteration of pscl::ideal on the same votes.

python benchmarks/panel.py --data DIR --fit 103-113 101-119 --mode 101-113
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import numpy as np
from measure import measure

from party_loyalty import load_voteview, simulate
from party_loyalty.models.sampling import sample_posterior


def whole_command(folder: str, congresses: str, seed: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as run:
        options = ["--congress", congresses, "--data", folder, "--seed", seed, "--cores", 2, "--out", run]
        cost = measure("-m", "party_loyalty", "fit", *options)
        return cost | {"draws": json.loads(Path(run, "run.json").read_text())["diagnostics"]["draws"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True)
    parser.add_argument("--fit", nargs="*", default=["103-113"])
    parser.add_argument("--mode", nargs="*", default=["101-113"])
    parser.add_argument("--seeds", type=int, default=1)
    args = parser.parse_args()
    # A child's peak memory starts from its parent's, so the commands run before anything large is loaded.
    costs = {span: [whole_command(args.data, span, seed) for seed in range(args.seeds)] for span in args.fit}
    from peers import iteration_seconds

    sample_posterior(simulate(20, 30, 1).data, "none", method="mode")  # loads the compiled code
    for span in dict.fromkeys([*args.fit, *args.mode]):
        data = load_voteview(span, data_dir=args.data)
        start = time.process_time()
        mode = sample_posterior(data, "none", method="mode")
        seconds = time.process_time() - start
        unit = iteration_seconds("pscl", data, mode["estimates"].to_dataset())
        print(f"{span}: {np.count_nonzero(data['vote']):,} votes, {unit:.3f} s a pscl iteration")
        print(f"  mode: {seconds:.2f} s = {seconds / unit:.1f} iterations; {mode.attrs['diagnostics']}")
        for cost in costs.get(span, []):
            details = ", ".join(f"{name} {value:.0f}" for name, value in cost.items())
            print(f"  fit: {cost['wall'] / unit:.0f} iterations; {details}")


if __name__ == "__main__":
    main()
