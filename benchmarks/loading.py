"""CPU time of ``load_voteview`` on long CSV files, against ``pandas.read_csv`` on their votes files alone.

python benchmarks/loading.py --data DIR [--congress 101-113]
"""

import argparse
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from party_loyalty.data_prep import Filters, load_voteview
from party_loyalty.data_prep.congresses import parse_congresses

KEEP_ALL = Filters(president=False, delegates=False, speaker_elections=False, unanimous=False, min_votes=0)


def write_long_csv(source: Path, congress: int, folder: Path) -> Path:
    """Write a Congress in Voteview's long layout, with a row for every member on every roll call."""
    data = load_voteview(congress, data_dir=source, positions=[], filters=KEEP_ALL)
    for kind in ("members", "rollcalls"):
        shutil.copy(source / kind / f"H{congress:03d}_{kind}.csv", folder)
    vote = data["vote"].values
    rows = {
        "congress": congress,
        "chamber": "House",
        "rollnumber": data["rollnumber"].values.repeat(vote.shape[1]),
        "icpsr": np.tile(data["seat_legislator"].values, len(vote)),
        "cast_code": np.array([6, 9, 1])[vote.ravel() + 1],
        "prob": np.random.default_rng(congress)
        .uniform(50, 100, vote.size)
        .round(1),  # only its width matters
    }
    path = folder / f"H{congress:03d}_votes.csv"
    pd.DataFrame(rows).to_csv(path, index=False)
    return path


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="a folder laid out like Voteview's site")
    parser.add_argument("--congress", default="101-113")
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    congresses = parse_congresses(args.congress)
    with tempfile.TemporaryDirectory() as folder:
        paths = [write_long_csv(args.data, congress, Path(folder)) for congress in congresses]
        megabytes = sum(path.stat().st_size for path in paths) / 1e6
        times = [
            (
                cpu_seconds(lambda: load_voteview(congresses, data_dir=folder)),
                cpu_seconds(lambda: [pd.read_csv(path) for path in paths]),
            )
            for _ in range(args.repeats)
        ]
    ours, theirs = np.median(times, axis=0)
    print(f"{len(paths)} votes files, {megabytes:.0f} MB; CPU seconds, median of {args.repeats}")
    print(f"load_voteview    {ours:.2f}\npandas.read_csv  {theirs:.2f}\nratio            {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
