"""How many draws each single House takes to converge, under each prior.

python benchmarks/convergence.py --data DIR [--congress 103-118] [--seeds 0 1 7]

The target is that all converge within 2,000 draws a chain.
"""

import argparse
import json
from itertools import product

import pandas as pd

from party_loyalty import load_voteview
from party_loyalty.data_prep.congresses import parse_congresses
from party_loyalty.models.priors.settings import PRIOR_KINDS
from party_loyalty.models.sampling import sample_posterior

MOST_DRAWS = 2000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True)
    parser.add_argument("--congress", default="103-118")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 7])
    args = parser.parse_args()
    rows = []
    for congress in parse_congresses(args.congress):
        data = load_voteview(congress, data_dir=args.data)
        for prior, seed in product(PRIOR_KINDS, args.seeds):
            tree = sample_posterior(data, prior, seed=seed, cores=1, max_draws=MOST_DRAWS)
            found = json.loads(tree.attrs["diagnostics"])
            rows.append({"prior": prior, "draws": found["draws"], "converged": found["converged"]})
            print(congress, prior, seed, found["draws"], *found["failed"][:3], flush=True)
    table = pd.DataFrame(rows)
    print(table.groupby("prior").agg({"converged": ["sum", "size"], "draws": ["median", "max"]}))
    return int(not table["converged"].all())


if __name__ == "__main__":
    raise SystemExit(main())
