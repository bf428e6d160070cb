"""How far the shortcut is from complete refits of the same speeches, in placebo sds.

python benchmarks/placebo_agreement.py RUN [--design matched] [--refits 5] [--cores 2]

RUN holds a finished batch, and is only read.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from party_loyalty import open_run, placebo, read_placebos
from party_loyalty.analysis.placebo.statistics import measure, unit_rows
from party_loyalty.analysis.scores.members import scored_seats
from party_loyalty.placebos.folder import BatchFolder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--design", default="matched")
    parser.add_argument("--refits", type=int, default=5, help="placebos to refit, besides the real speeches")
    parser.add_argument("--cores", type=int)
    args = parser.parse_args()
    run, folder = open_run(args.run), BatchFolder(args.run, args.design)
    batch, seats, group = read_placebos(run)[args.design], scored_seats(run), folder.group(None)
    signal, shortcuts = run.data["signal"].values, dict(folder.saved())
    measured = {number: measure(fit, seats, signal, group) for number, fit in shortcuts.items()}
    sds, party_sds = batch.tests["placebo_sd"], batch.party_tests["placebo_sd"].to_numpy()

    with tempfile.TemporaryDirectory() as scratch:
        copy = replace(run).save(Path(scratch, "run"))
        placebo(copy, args.refits, design=args.design, full=True, seed=batch.seed, cores=args.cores)
        refits = dict(BatchFolder(copy.folder, args.design).saved())

    rows = {}
    for number, refit in refits.items():
        assert np.array_equal(refit.signal, shortcuts[number].signal)
        short, full = measured[number], measure(refit, seats, signal, group)
        others = unit_rows(np.array([fit.deviations for n, fit in measured.items() if n != number]))
        errors = pd.Series(short.statistics) - pd.Series(full.statistics)
        errors["mean_correlation"] = np.mean(
            others @ (unit_rows(short.deviations) - unit_rows(full.deviations))
        )
        by_seat = (short.seats["delta"] - full.seats["delta"]).abs() / batch.seats["placebo_sd"].to_numpy()
        rows[number] = {
            "r of delta": short.seats["delta"].corr(full.seats["delta"]),
            **(errors[sds.index] / sds),
            "worst party average": ((short.averages - full.averages).abs() / party_sds).max(),
            "median seat": by_seat.median(),
            "worst seat": by_seat.max(),
            "seats over a third": (by_seat > 1 / 3).sum(),
        }
    print(f"Shortcut minus complete refit, by replicate (0 has the real speeches); {len(seats)} seats")
    print(pd.DataFrame(rows).round(4).to_string())


if __name__ == "__main__":
    main()
