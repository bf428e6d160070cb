"""Write a run's report, one HTML page that works offline."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN", help="a folder that fit or demo wrote")
    parser.add_argument("--out", type=Path, metavar="FILE.html", help="default: RUN/report.html")


def run(args: argparse.Namespace) -> int:
    from party_loyalty.reporting import write_report

    print(f"Wrote {write_report(args.run, args.out)}")
    return 0
