"""Whether two dimensions keep their meaning over two centuries: modes under the party line, whole and by era.

python benchmarks/axes.py --data DIR

A Congress keeps the meaning if the line between its two largest parties is within 30 degrees of the first
axis.
"""

import argparse

import numpy as np
import pandas as pd

from party_loyalty import fit, load_voteview
from party_loyalty.published import EDITIONS

MOST_DEGREES = 30


def degrees(congresses: range, chamber: str, folder: str) -> pd.Series:
    data = load_voteview(congresses, chamber=chamber, data_dir=folder, positions="party-line")
    run = fit(data, dimensions=2, method="mode", progress=False)
    print(congresses, run.diagnostics)

    def between_parties(seats: pd.DataFrame) -> float:
        largest = seats["party"].value_counts().index[:2]
        gap = (
            seats.groupby("party")[["ideal_point", "ideal_point_2"]].mean().loc[largest].diff().iloc[-1].abs()
        )
        return np.degrees(np.arctan2(gap["ideal_point_2"], gap["ideal_point"]))

    return run.scores.groupby("congress").apply(between_parties)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True)
    parser.add_argument("--chamber", default="senate")
    args, edition = parser.parse_args(), EDITIONS["party-line"]
    for name, spans in {"whole": [edition.congresses], "by era": edition.eras}.items():
        found = pd.concat(degrees(span, args.chamber, args.data) for span in spans)
        lost = found.index[found > MOST_DEGREES].tolist()
        print(f"{name}: {len(found) - len(lost)} of {len(found)} keep it; not {lost}", flush=True)


if __name__ == "__main__":
    main()
