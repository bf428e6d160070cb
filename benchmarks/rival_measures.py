"""Party unity and Minozzi-Volden scores against the published ones, and the CPU time that they take.

python benchmarks/rival_measures.py --data DIR --reference DIR
"""

import argparse
import time
from pathlib import Path

import pandas as pd

from party_loyalty.analysis import minozzi_volden, party_unity
from party_loyalty.data_prep import load_voteview, select_congresses

KEYS = ["congress", "legislator"]


def published(folder: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(folder / f"{name}.csv").rename(columns={"icpsr": "legislator"})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="folder of Voteview's files")
    parser.add_argument("--reference", type=Path, required=True, help="folder of the published scores")
    args = parser.parse_args()
    data = load_voteview("101-117", data_dir=args.data, positions=[])

    unity = party_unity(data).merge(published(args.reference, "voteview_party_unity_by_member"), on=KEYS)
    unity["gap"] = (unity["party_unity"] - 100 * unity["party_unity_score"]).abs()
    print(f"Party unity, 101st-117th: {len(unity):,} seats, of which these are over 0.5 points off")
    print(unity.query("gap > 0.5")[["congress", "bioname", "unity_votes", "total_unity_votes", "gap"]])

    minozzi_volden(select_congresses(data, 107))  # compiles
    panel = select_congresses(data, "101-113")
    start = time.process_time()
    calls = minozzi_volden(panel)
    print(f"\nMinozzi-Volden, 101st-113th: {time.process_time() - start:.1f} CPU seconds")
    table = pd.crosstab(panel["rollcall_congress"].values, calls.status)
    table = table.join(published(args.reference, "partycalls_by_congress").set_index("congress"), how="inner")
    table["excess_percent"] = 100 * (table["call"] / table["party_calls"] - 1)
    members = calls.members.merge(published(args.reference, "partycalls_by_member"), on=KEYS)
    table["r"] = members.groupby("congress").apply(
        lambda seats: seats["mv_loyalty"].corr(seats["responsiveness_to_party_calls"])
    )
    print(table.round(3).to_string())


if __name__ == "__main__":
    main()
