"""Does pooling two centuries bend the published party-line scores, or turn their scale over?

    python benchmarks/pooling.py VOTEVIEW [--no-fits]

These rules were committed before the pooled fits were made.

Direction
    In every Congress, Pearson's r of the published ideal points with NOMINATE's first dimension. It is weak
    under 0.7 and wrong under 0.
Agreement
    The Congresses in ``SAMPLE``, evenly spaced and not chosen for their history, are each given a default fit
    alone. Over the seats scored in both: r of loyalty and of ideal points, the root mean square difference in
    loyalty, r of loyalty in the party where it is lowest (of those with 10 seats or more), and the number of
    seats that are a rebel in one fit and a loyalist in the other.
"""

import argparse

import numpy as np
import pandas as pd

from party_loyalty import fit, load_voteview, published_scores
from party_loyalty.analysis.scores.keys import KEYS

SAMPLE = {"house": range(15, 120, 20), "senate": range(10, 120, 20)}
WEAK = 0.7
LEAST_PARTY = 10


def directions(pooled: pd.DataFrame, chamber: str, folder: str) -> pd.Series:
    data = load_voteview(pooled["congress"].unique(), chamber=chamber, data_dir=folder, positions=[])
    nominate = pooled["legislator"].map(data["nominate_dim1"].to_series())
    return pooled.groupby("congress")["ideal_point"].corr(nominate)


def agreement(pooled: pd.DataFrame, chamber: str, congress: int, folder: str) -> dict[str, object]:
    data = load_voteview(congress, chamber=chamber, data_dir=folder, positions="party-line")
    run = fit(data, cores=1, progress=False)
    both = pooled.merge(run.scores, on=KEYS, suffixes=("", "_alone"))
    scored = both.dropna(subset=["loyalty", "loyalty_alone"])
    parties = [rows for _, rows in scored.groupby("party") if len(rows) >= LEAST_PARTY]
    verdicts = scored["verdict"] + " " + scored["verdict_alone"]
    return {
        "chamber": chamber,
        "congress": congress,
        "converged": run.converged,
        "seats": len(both),
        "scored": len(scored),
        "r ideal point": both["ideal_point"].corr(both["ideal_point_alone"]),
        "r loyalty": scored["loyalty"].corr(scored["loyalty_alone"]),
        "r lowest party": min((r["loyalty"].corr(r["loyalty_alone"]) for r in parties), default=np.nan),
        "rms difference": np.sqrt(((scored["loyalty"] - scored["loyalty_alone"]) ** 2).mean()),
        "opposite verdicts": verdicts.isin(["rebel loyalist", "loyalist rebel"]).sum(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("voteview", help="a folder of Voteview's files")
    parser.add_argument("--no-fits", action="store_true", help="check the direction only")
    args = parser.parse_args()
    rows = []
    for chamber, pooled in published_scores("party-line").groupby("chamber"):
        r = directions(pooled, chamber, args.voteview)
        print(f"{chamber}: median r with NOMINATE {r.median():.2f}; weak or wrong:")
        print(r[r < WEAK].round(2).to_dict(), flush=True)
        if not args.no_fits:
            rows += [agreement(pooled, chamber, congress, args.voteview) for congress in SAMPLE[chamber]]
    if rows:
        print(pd.DataFrame(rows).round(2).to_string(index=False))


if __name__ == "__main__":
    main()
