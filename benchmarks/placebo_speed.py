"""A placebo batch on 1 and 2 workers, its overhead per replicate, and a replicate against a full fit.

python benchmarks/placebo_speed.py RUN [--replicates 12] [--no-full-fit]

RUN is only read.
"""

import argparse
import time
from dataclasses import dataclass, replace
from unittest.mock import patch

import numpy as np

import party_loyalty
from party_loyalty.analysis.placebo.experiment import Replicate
from party_loyalty.placebos import batch as placebo_batch
from party_loyalty.placebos.folder import BatchFolder

EMPTY_REPLICATES = 200
MANY_WORKERS = 100


@dataclass
class Timing:
    """In seconds. The first two leave out each worker's first fit, which loads the compiled code."""

    fit: float
    interval: float  # between one saved replicate and the next
    fixed: float  # the rest of the call: starting workers, the standard model and the tables, but no plots
    example: Replicate


@dataclass
class Canned:
    """An experiment whose fits take no time, so that only the overhead is left."""

    replicate: Replicate

    def fit(self, number: int) -> Replicate:
        return self.replicate


def time_batch(run: party_loyalty.Run, replicates: int, workers: int, group: str | None) -> Timing:
    ends, fits, save = [], [], BatchFolder.save

    def timed_save(folder: BatchFolder, number: int, fit: Replicate) -> None:
        save(folder, number, fit)
        ends.append(time.perf_counter())
        fits.append(fit)

    started = time.perf_counter()
    with patch.object(BatchFolder, "save", timed_save):
        party_loyalty.placebo(
            run, replicates - 1, design="matched", group=group, cores=workers, progress=False
        )
    total = time.perf_counter() - started
    # Workers end their fits in rounds, so each end is paired with the one a round before.
    interval = np.mean(np.subtract(ends[workers:], ends[:-workers])) / workers
    seconds = np.mean([fit.seconds for fit in fits[workers:]])
    return Timing(float(seconds), float(interval), total - replicates * interval, fits[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run")
    parser.add_argument("--replicates", type=int, default=12, help="for each worker")
    parser.add_argument("--group")
    parser.add_argument("--no-full-fit", action="store_true")
    args = parser.parse_args()
    run = replace(party_loyalty.open_run(args.run), folder=None)

    one, two = (time_batch(run, args.replicates * workers, workers, args.group) for workers in (1, 2))
    for name, timing in [("1 worker ", one), ("2 workers", two)]:
        print(
            f"{name}: a fit takes {timing.fit:.2f} s, one ends every {timing.interval:.2f} s, fixed cost "
            f"{timing.fixed:.0f} s; 200 replicates take {(timing.fixed + 201 * timing.interval) / 60:.1f} min"
        )
    print(f"speed-up on 2 workers: {one.interval / two.interval:.2f}")

    with (
        patch.object(placebo_batch, "Experiment", lambda *_: Canned(one.example)),
        patch.object(placebo_batch._Batch, "_early_doubts", lambda _: []),
    ):
        overhead = time_batch(run, EMPTY_REPLICATES, 1, args.group).interval
    print(f"overhead per replicate: {1000 * overhead:.0f} ms, {overhead / one.fit:.1%} of a fit")
    print(
        f"one client keeps {one.fit / overhead:.0f} workers busy; on {MANY_WORKERS}, 1,000 replicates would "
        f"take {1000 * max(overhead, one.fit / MANY_WORKERS):.0f} s plus the fixed cost",
        flush=True,
    )

    if not args.no_full_fit:
        started = time.perf_counter()
        party_loyalty.fit(run.data, run.prior, cores=1, progress=False)
        seconds = time.perf_counter() - started
        print(f"a full fit on one core: {seconds:.0f} s, {seconds / one.fit:.0f} times a replicate")


if __name__ == "__main__":
    main()
