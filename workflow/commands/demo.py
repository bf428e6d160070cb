"""Simulate a chamber with known loyalties, fit it, and show how well they are recovered."""

import argparse
from pathlib import Path

from party_loyalty.commands import NOT_CONVERGED


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", type=Path, metavar="RUN", help="a folder for the run (default: save nothing)"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier run in that folder")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    parser.add_argument("--cores", type=int, metavar="N", help="default: all, up to one a chain")


def run(args: argparse.Namespace) -> int:
    from party_loyalty.demonstration import demo
    from party_loyalty.folders.replacing import check_destination

    if args.out:
        check_destination(args.out, overwrite=args.overwrite)
    fitted, recovered = demo(seed=args.seed, cores=args.cores)
    print(fitted.summary())
    print(f"\nAgainst the simulated truth\n{recovered.to_string(float_format='{:.3f}'.format)}")
    if args.out:
        fitted.save(args.out, overwrite=args.overwrite)
        print(f"\nWrote {args.out}: see scores.csv and report.html.")
    return 0 if fitted.converged else NOT_CONVERGED
