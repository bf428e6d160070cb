"""Test whether random speeches, or votes without loyalty, would give the same scores as the real ones."""

import argparse
from pathlib import Path

from party_loyalty.commands import NOT_CONVERGED


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN", help="a folder written by fit or demo")
    parser.add_argument(
        "--replicates", type=int, default=200, metavar="N", help="in all, with those saved (default: 200)"
    )
    parser.add_argument(
        "--design",
        choices=["uniform", "matched", "simulated"],
        help="draw speeches from all roll calls (the default) or from those like the real ones, or simulate "
        "votes without loyalty (the default for a party line)",
    )
    parser.add_argument("--full", action="store_true", help="make complete refits in place of quick ones")
    parser.add_argument(
        "--group", metavar="FILE", help="members to predict: a table, or a name such as freedom_caucus_2015"
    )
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--cores", type=int, metavar="N", help="local worker processes (default: one a core)")
    where.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler, such as tcp://node1:8786")
    parser.add_argument(
        "--overwrite", action="store_true", help="replace a saved batch that has another seed, method or data"
    )


def run(args: argparse.Namespace) -> int:
    from party_loyalty.placebos.batch import placebo

    names = ["replicates", "design", "full", "group", "seed", "scheduler", "cores", "overwrite"]
    result = placebo(args.run, **{name: getattr(args, name) for name in names})
    print(f"{result.summary()}\n\nWrote {args.run / 'placebo' / result.design}, and updated report.html.")
    return 1 if result.failed else NOT_CONVERGED if result.doubts else 0
