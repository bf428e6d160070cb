"""Derive the House leaders' positions from the Congressional Record."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--congress", required=True, help="such as 117 or 115-117; the Record starts in 1994")
    parser.add_argument("--record", metavar="PATH", help="folder or archive of granules (default: download)")
    parser.add_argument("--data", metavar="DIR", help="folder of Voteview's files (default: download)")
    parser.add_argument("--leaders", metavar="FILE", help="a newer table of leaders than the shipped one")
    parser.add_argument("--whips", action="store_true", help="code the whips' speeches too")
    parser.add_argument(
        "--min-confidence",
        type=float,
        default=0.5,
        metavar="P",
        help="leave out less certain rows (default: 0.5)",
    )
    parser.add_argument("--out", required=True, type=Path, metavar="FILE.csv")
    parser.add_argument("--overwrite", action="store_true", help="replace the output file if it exists")


def run(args: argparse.Namespace) -> int:
    from party_loyalty.data_prep.files.writing import write_csv
    from party_loyalty.data_prep.record import derive_positions
    from party_loyalty.folders.outputs import output_file, refuse_input

    out = output_file(args.out, [".csv"], overwrite=args.overwrite)
    refuse_input(out, [args.leaders] if args.leaders else [])
    if args.data:
        for kind in ("members", "rollcalls", "votes"):
            refuse_input(out, Path(args.data).expanduser().rglob(f"H*_{kind}.csv"))
    table = derive_positions(
        args.congress,
        record=args.record,
        data_dir=args.data,
        leaders=args.leaders,
        whips=args.whips,
        min_confidence=args.min_confidence,
    )
    write_csv(table, out)
    rollcalls = len(table.drop_duplicates(["congress", "rollnumber"]))
    print(f"Wrote {len(table)} positions on {rollcalls} roll calls to {out}")
    return 0
