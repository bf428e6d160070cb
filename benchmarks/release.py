"""A default fit, from reading the files to writing the report, beside the same command of another release.

python benchmarks/release.py --data DIR --other OTHER/bin/python [--congress 103-113] [--seeds 2]
"""

import argparse
import sys
import tempfile

import pandas as pd
from measure import measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True)
    parser.add_argument("--other", required=True, help="a Python that has the other release")
    parser.add_argument("--congress", default="103-113")
    parser.add_argument("--seeds", type=int, default=2)
    args = parser.parse_args()
    pythons, costs = {"this": sys.executable, "other": args.other}, {}

    def fit(python: str, congress: str, seed: int) -> dict[str, float]:
        with tempfile.TemporaryDirectory() as run:
            options = ["--congress", congress, "--data", args.data, "--seed", seed, "--out", run]
            return measure("-m", "party_loyalty", "fit", *options, python=python)

    for python in pythons.values():
        fit(python, "107", 0)  # so that compiling is not timed
    for seed in range(args.seeds):
        costs |= {(name, seed): fit(python, args.congress, seed) for name, python in pythons.items()}
    table = pd.DataFrame(costs).T.sort_index()
    print(
        table.round(1), (table.loc["this"].mean() / table.loc["other"].mean()).drop("exit").round(2), sep="\n"
    )


if __name__ == "__main__":
    main()
