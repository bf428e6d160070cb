"""Time and peak memory of a default fit, from a tenth to ten times the votes of the 103rd-113th.

    python benchmarks/scaling.py --plot scaling.png

The simulated Houses grow in Congresses and in roll calls a Congress, each by the root of the factor.
"""

import argparse
import json
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from measure import measure

SIMULATE = """
import party_loyalty
data = party_loyalty.simulate(435, {rollcalls}, {congresses}, signal_share=0.05, absence=0.045).data
data.to_netcdf({folder!r} + "/data.nc", engine="h5netcdf")
"""
FIT = """
import party_loyalty, xarray
run = party_loyalty.fit(xarray.load_dataset({folder!r} + "/data.nc")).save({folder!r} + "/run")
raise SystemExit(not run.converged)
"""


def cost(factor: float) -> dict[str, float]:
    congresses = round(11 * factor**0.5)
    rollcalls = round(12_643 * factor / congresses)
    with tempfile.TemporaryDirectory() as folder:
        measure("-c", SIMULATE.format(rollcalls=rollcalls, congresses=congresses, folder=folder))
        found = measure("-c", FIT.format(folder=folder))
        draws = json.loads(Path(folder, "run", "run.json").read_text())["diagnostics"]["draws"]
    return {"factor": factor, "congresses": congresses, "draws": draws, **found}


def plot(table: pd.DataFrame, path: str) -> None:
    figure, axes = plt.subplots(1, 2, figsize=(8, 3.2), layout="tight")
    for axis, column, label in zip(axes, ["wall", "megabytes"], ["Seconds", "Peak memory (MB)"], strict=True):
        axis.loglog(table[column], "o-", label="measured")
        axis.loglog(table.index, table.index * table.loc[1, column], "--", color="0.5", label="proportional")
        axis.set(xlabel="Votes, as a multiple of the 103rd-113th", ylabel=label)
    axes[0].legend(frameon=False)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--factors", type=float, nargs="+", default=[0.1, 0.3, 3, 10], help="besides 1")
    parser.add_argument("--plot", metavar="FILE")
    args = parser.parse_args()
    table = pd.DataFrame(map(cost, sorted({1, *args.factors}))).set_index("factor")
    ratios = (table / table.loc[1])[["wall", "megabytes"]].add_suffix(" ratio")
    print(table.join(ratios).round(2).to_string())
    if args.plot:
        plot(table, args.plot)


if __name__ == "__main__":
    main()
