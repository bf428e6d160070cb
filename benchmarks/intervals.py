"""How often loyalty's 95% intervals hold the truth, in default fits of six families of simulated chambers.

python benchmarks/intervals.py [--seats 1500] [--family WORDS]

A family gets as many chambers as give it that many seats, and at least six, or two of over 2,000 seats.
The target is 92-98%.
"""

import argparse

import pandas as pd
from chambers import Recipe, beside_truth, make

import party_loyalty

FAMILIES = {
    "government against opposition": Recipe((25, 25, 25, 25), 250, signalled=0.4, levels=1.4, camps=True),
    "a whole party more loyal": Recipe((50, 50), 250, levels=(0.0, 0.5)),
    "40 terms of 30 seats": Recipe((15, 15), 100, terms=40, levels=0.3),
    "40 terms of 100 seats": Recipe((50, 50), 100, terms=40, levels=0.3),
    "small parties": Recipe((4, 30, 6, 3, 25, 8), 250, signalled=0.4, levels=0.5),
    "95% of votes signalled": Recipe((30, 20, 30, 20), 300, signalled=0.95, levels=0.7),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seats", type=int, default=1500)
    parser.add_argument("--family", default="")
    args = parser.parse_args()
    for name in (name for name in FAMILIES if args.family in name):
        recipe, rows = FAMILIES[name], []
        size = sum(recipe.sizes) * recipe.terms
        for seed in range(max(6 if size <= 2000 else 2, round(args.seats / size))):
            votes, positions, truth = make(recipe, seed)
            run = party_loyalty.fit(party_loyalty.load_votes(votes, positions), cores=1, progress=False)
            covered = beside_truth(run.scores, truth)["covered"]
            rows.append(
                [covered.sum(), covered.count(), len(covered), run.converged, run.diagnostics["draws"]]
            )
        total = pd.DataFrame(rows, columns=["covered", "scored", "seats", "converged", "draws"])
        print(
            f"{name}: {total['covered'].sum() / total['scored'].sum():.1%} of {total['scored'].sum():,} "
            f"scores ({total['seats'].sum():,} seats); {total['converged'].sum()} of {len(total)} converged, "
            f"within {total['draws'].max():,} draws",
            flush=True,
        )


if __name__ == "__main__":
    main()
