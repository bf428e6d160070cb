"""Write a run's scores or draws as CSV, Parquet or Stata."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN", help="a folder that fit or demo wrote")
    parser.add_argument("--out", required=True, type=Path, metavar="FILE", help=".csv, .parquet or .dta")
    parser.add_argument("--draws", type=int, metavar="N", help="a row per seat for each of N posterior draws")
    parser.add_argument("--overwrite", action="store_true", help="replace the file if it exists")


def run(args: argparse.Namespace) -> int:
    from party_loyalty.exporting import export

    print(f"Wrote {export(args.run, args.out, draws=args.draws, overwrite=args.overwrite)}")
    return 0
