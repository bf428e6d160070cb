"""The party line's rule and its level, on simulated chambers of 700 roll calls and on real ones.

python benchmarks/party_line.py margins [--margins 1 3 5]
python benchmarks/party_line.py levels
python benchmarks/party_line.py identification
python benchmarks/party_line.py real --data DIR

Members follow what their party's average member prefers, and the line is then derived from their votes. The
margin to keep is the smallest at which no single member decides the line, at most 6% of members get a verdict
when nobody has any loyalty, and scores correlate at least 0.9 with a truth whose sd is 0.4.
"""

import argparse
import warnings
from unittest.mock import patch

import numpy as np
import pandas as pd
from chambers import Recipe, beside_truth, make

import party_loyalty
from party_loyalty import Prior
from party_loyalty.analysis import holdout_scores
from party_loyalty.data_prep import party_line

CHAMBERS = {(200, 200): 2, (100, 5, 20, 10, 50): 6, (10, 5, 5, 20, 5, 10): 8}  # party sizes: chambers
DRAWS = 150
RECOVERED = 0.5  # the correlation with the truth from which the identification check should pass a party
REAL = {"senate": [10, 30, 50, 70, 90, 110], "house": [20, 40, 60, 80, 100]}


def scores(
    tau: float, level: float = 0.0, prior: Prior | str = "random-walk", rollcalls: int = 700
) -> pd.DataFrame:
    tables = []
    for number, (sizes, chambers) in enumerate(CHAMBERS.items()):
        for seed in range(100 * number, 100 * number + chambers):
            votes, _, truth = make(Recipe(sizes, rollcalls, signalled=1, levels=level, tau=tau), seed)
            run = party_loyalty.fit(
                party_loyalty.load_votes(votes), prior, max_draws=DRAWS, cores=1, progress=False
            )
            table = beside_truth(run.scores, truth)
            table["estimate"] = run.estimates["delta"].to_series()  # also where the score is withheld
            tables.append(table.assign(seed=seed, size=table.groupby("party")["party"].transform("size")))
    return pd.concat(tables)


def by_size(table: pd.DataFrame) -> pd.DataFrame:
    sizes = table.assign(called=table["verdict"].isin(["rebel", "loyalist"])).groupby("size")
    found = sizes.agg(
        members=("seed", "size"),
        scored=("loyalty", "count"),
        called=("called", "mean"),
        covered=("covered", "mean"),
    )
    varies = table["true_delta"].std() > 0
    return (
        found.assign(r=sizes.apply(lambda t: t["delta"].corr(t["true_delta"])) if varies else np.nan)
        .round(3)
        .T
    )


def margins(candidates: list[int]) -> None:
    for margin in candidates:
        with patch.object(party_line, "MIN_MARGIN", margin):
            for tau in (0.0, 0.4):
                print(f"\nmargin {margin}, sd {tau}\n{by_size(scores(tau))}", flush=True)


def levels() -> None:
    for name, prior in {"pinned": Prior(), "free": Prior(free_line=[1])}.items():
        for tau, level in [(0.0, 0.0), (0.4, 0.0), (0.4, 1.0)][2 * (name == "pinned") :]:
            print(f"\n{name}, sd {tau}, true level {level}\n{by_size(scores(tau, level, prior))}", flush=True)


def identification() -> None:
    for rollcalls in (25, 50):
        table = scores(0.4, rollcalls=rollcalls)
        groups = table.groupby(["size", table["loyalty"].notna().rename("scored")])
        found = groups.apply(
            lambda t: pd.Series({"members": len(t), "r": t["estimate"].corr(t["true_delta"])})
        )
        print(
            f"\n{rollcalls} roll calls; a scored party should reach r = {RECOVERED}\n{found.round(2).T}",
            flush=True,
        )


def real(folder: str) -> None:
    """The held-out log score, and how the ideal points agree with the standard model's, at the mode."""
    rows = {}
    for chamber, congresses in REAL.items():
        for congress in congresses:
            data = party_loyalty.load_voteview(
                congress, chamber=chamber, data_dir=folder, positions="party-line"
            )
            priors = {
                "none": Prior("none"),
                "pinned": Prior(free_line=[]),
                "free": Prior(free_line=[congress]),
            }
            fits = {
                name: party_loyalty.fit(data, prior, method="mode", progress=False)
                for name, prior in priors.items()
            }
            x = pd.DataFrame({name: run.estimates["ideal_point"] for name, run in fits.items()})
            gain = holdout_scores(data, list(priors.values()))["gain"].set_axis(priors)
            rows[chamber, congress] = pd.concat({"gain": gain[1:], "r": x.corr()["none"].abs()[1:]})
    table = pd.DataFrame(rows).T
    print(pd.concat([table, table.agg(["mean", "min"])]).round(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("study", choices=["margins", "levels", "identification", "real"])
    parser.add_argument("--margins", type=int, nargs="+", default=[1, 3, 5])
    parser.add_argument("--data")
    args = parser.parse_args()
    warnings.simplefilter("ignore", party_loyalty.ConvergenceWarning)  # the chains are short by design
    studies = {"margins": lambda: margins(args.margins), "levels": levels, "real": lambda: real(args.data)}
    (studies | {"identification": identification})[args.study]()


if __name__ == "__main__":
    main()
