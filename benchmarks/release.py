"""CPU seconds of ``fit`` and peak memory, beside release 0.1.0 on the same votes.

python benchmarks/release.py --data DIR --other OTHER/bin/python [--work houses senates] [--keep FOLDER]

Each fit has its own process and one core, and starts with compiled code. ``--keep`` saves this release's
runs.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path
from typing import NamedTuple

import pandas as pd

ORD_HEADER = 36
FIT = """
import json, resource, sys, time, party_loyalty as pl
load, prior, options, replicates, keep = json.loads(sys.argv[1])
small = pl.simulate(40, 100, 2, signal_share=0.4).data
pl.fit(small, prior, max_draws=20, progress=False)
data, start = pl.load_voteview(**load), time.process_time()
run = pl.fit(data, prior, cores=1, progress=False, **options)
cost = {"seconds": time.process_time() - start, "draws": run.diagnostics["draws"], "converged": run.converged}
cost["gigabytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
if replicates:
    ends = [time.perf_counter()]
    for count in (2, 2, 2 + replicates):
        pl.placebo(run, count, design="matched", cores=1, progress=False)
        ends.append(time.perf_counter())
    cost["replicate"] = (ends[3] - 2 * ends[2] + ends[1]) / replicates
if keep:
    run.save(keep)
print(json.dumps(cost))
"""


class Work(NamedTuple):
    """Where ``line`` is set, this release fits the party line and the other keeps to ``prior``."""

    congresses: str
    chamber: str = "house"
    prior: str = "random-walk"
    line: bool = False
    replicates: int = 0


WORK = {
    "houses": [Work("103-113"), Work("114-116")],
    "placebo": [Work("114-116", replicates=20)],
    "senates": [Work("105-119", "senate", "none"), Work("85-99", "senate", "none")],
    "line": [Work("112", line=True), Work("115", line=True)],
    "all-houses": [Work("1-119", "house", "none", line=True)],
    "all-senates": [Work("1-119", "senate", "none", line=True)],
}


def cost(python: str, load: dict, prior: str, options: dict, replicates: int = 0, keep: str = "") -> dict:
    command = [python, "-W", "ignore", "-c", FIT, json.dumps([load, prior, options, replicates, keep])]
    return json.loads(subprocess.check_output(command))


def with_every_file(data: Path, folder: Path) -> str:
    """0.1.0 needs a file of roll calls for each Congress, so it gets bare ones where there are none."""
    (folder / "rollcalls").mkdir()
    for path in (data / "votes", data / "members", *data.glob("rollcalls/*")):
        (folder / path.relative_to(data)).symlink_to(path.resolve())
    for (letter, chamber), congress in product({"H": "House", "S": "Senate"}.items(), range(1, 120)):
        stem = f"{letter}{congress:03d}"
        if not any(folder.glob(f"rollcalls/{stem}_*")):
            votes = next(data.glob(f"votes/{stem}_*"))
            if votes.suffix == ".ord":
                last = len(votes.read_text().splitlines()[0]) - ORD_HEADER
            else:
                last = int(pd.read_csv(votes)["rollnumber"].max())
            table = pd.DataFrame({"congress": congress, "chamber": chamber, "rollnumber": range(1, last + 1)})
            table.to_csv(folder / "rollcalls" / f"{stem}_rollcalls.csv", index=False)
    return str(folder)


def compare(work: Work, args: argparse.Namespace, complete: str) -> pd.DataFrame:
    load = {"congresses": work.congresses, "chamber": work.chamber}
    ours = load | {"data_dir": str(args.data)} | ({"positions": "party-line"} if work.line else {})
    keep = str(args.keep / f"party-line-{work.chamber}") if args.keep else ""
    return pd.DataFrame(
        {
            "this": cost(
                sys.executable, ours, "random-walk" if work.line else work.prior, {}, work.replicates, keep
            ),
            "other": cost(args.other, load | {"data_dir": complete}, work.prior, {}, work.replicates),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True, type=Path)
    parser.add_argument("--other", required=True, help="a Python that has the other release")
    parser.add_argument("--work", nargs="+", choices=WORK, default=list(WORK))
    parser.add_argument("--keep", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        complete = with_every_file(args.data, Path(folder))
        for work in (work for name in args.work for work in WORK[name]):
            table = compare(work, args, complete).astype(float)
            print(work, table.assign(ratio=table["this"] / table["other"]).round(2), sep="\n", flush=True)


if __name__ == "__main__":
    main()
