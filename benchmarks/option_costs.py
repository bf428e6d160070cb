"""CPU seconds to convergence and peak memory of each option on the 103rd-113th, beside the default's.

python benchmarks/option_costs.py --data DIR

The target is at most three times the default's seconds, under 2 GB. The covariates are seniority and its
square.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import pandas as pd
from release import cost

from party_loyalty import load_voteview


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True)
    load = {"congresses": "103-113", "data_dir": parser.parse_args().data}
    data = load_voteview(**load)
    seats = pd.DataFrame({key: data[f"seat_{key}"] for key in ("legislator", "congress")}).drop_duplicates()
    served = seats.groupby("legislator").cumcount()
    with tempfile.TemporaryDirectory() as folder:
        seats.assign(served=served, squared=served**2).to_csv(
            covariates := Path(folder, "z.csv"), index=False
        )
        options = {
            "default": {},
            "two dimensions": {"dimensions": 2},
            "drift": {"drift": True},
            "the President": {"principals": {"president": "president"}},
            "the party line": {"principals": {"line": "party-line"}},
            "covariates": {"covariates": str(covariates)},
        }
        costs = {}
        for name, option in options.items():
            costs[name] = cost(sys.executable, load, "random-walk", option)
            print(
                name,
                costs[name],
                f"ratio {costs[name]['seconds'] / costs['default']['seconds']:.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
