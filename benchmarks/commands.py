"""Wall time and peak memory of each command, on a small and a large input.

python benchmarks/commands.py --data DIR --record PATH    # PATH holds the 117th's Record
"""

import argparse
import os
import tempfile

import pandas as pd
from measure import measure

COMMANDS = [
    "--help",
    "demo --out {out}/first",  # compiles
    "demo --out {out}/demo",
    "fit --congress 115 --data {data} --out {out}/115",
    "fit --congress 103-118 --data {data} --out {out}/103-118",
    "fit --congress 103-118 --data {data} --method mode --out {out}/mode",
    "fit --congress 115 --data {data} --dimensions 2 --principal line=party-line --out {out}/wide",
    "dimensions --congress 115 --data {data}",
    "dimensions --congress 103-118 --data {data}",
    "export {out}/demo --out {out}/demo.dta",
    "export {out}/103-118 --out {out}/103-118.dta",
    "report --published --out {out}/published.html",
    "report {out}/demo",
    "report {out}/103-118",
    "measures --congress 115 --data {data} --out {out}/115.csv",
    "measures --congress 101-119 --data {data} --out {out}/101-119.csv",
    "placebo {out}/demo --replicates 20",
    "placebo {out}/103-118 --replicates 20",
    "positions --congress 117 --data {data} --record {record} --out {out}/117.csv",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True)
    parser.add_argument("--record", required=True)
    paths = vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as out:
        os.environ["NUMBA_CACHE_DIR"] = out
        rows = {
            command: measure(
                "-m", "party_loyalty", *(word.format(out=out, **paths) for word in command.split())
            )
            for command in COMMANDS
        }
    print(pd.DataFrame(rows).T.round(1).to_string())


if __name__ == "__main__":
    main()
