"""Write the report of a run or of the published scores, one HTML page that works offline."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("run", nargs="?", type=Path, metavar="RUN", help="a folder that fit or demo wrote")
    source.add_argument("--published", action="store_true", help="the US Congress since 1789, with no fit")
    parser.add_argument(
        "--out", type=Path, metavar="FILE.html", help="default: RUN/report.html, or published-report.html"
    )


def run(args: argparse.Namespace) -> int:
    from party_loyalty.reporting import write_published_report, write_report

    path = write_published_report(args.out) if args.published else write_report(args.run, args.out)
    print(f"Wrote {path}")
    return 0
