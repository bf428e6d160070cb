"""Compute party unity and Minozzi-Volden scores for every member."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--congress", help="such as 112 or 103-113")
    source.add_argument("--votes", metavar="FILE", help="your own votes, in long form")
    parser.add_argument(
        "--chamber", type=str.lower, choices=["house", "senate"], help="with --congress (default: house)"
    )
    parser.add_argument("--data", metavar="DIR", help="folder of Voteview's files (default: download)")
    parser.add_argument(
        "--parties", nargs=2, metavar="PARTY", help="the two to compare (default: the largest)"
    )
    parser.add_argument("--out", required=True, type=Path, metavar="FILE.csv")
    parser.add_argument("--overwrite", action="store_true", help="replace the output file if it exists")


def run(args: argparse.Namespace) -> int:
    from party_loyalty.analysis import rival_measures
    from party_loyalty.data_prep import load_votes, load_voteview
    from party_loyalty.data_prep.output import write_csv

    out = args.out.expanduser()
    if out.is_dir() or out.suffix.lower() != ".csv":
        raise ValueError(f"{out}: --out must name a .csv file")
    if out.exists() and not args.overwrite:
        raise FileExistsError(f"{out} exists; pass --overwrite to replace it")
    if args.votes and (args.chamber or args.data):
        raise ValueError("--chamber and --data go with --congress, not with --votes")
    if args.votes:
        data = load_votes(args.votes, [])
    else:
        data = load_voteview(args.congress, chamber=args.chamber or "house", data_dir=args.data, positions=[])
    table = rival_measures(data, parties=args.parties)
    write_csv(table.round(4), out)
    scored = table[["party_unity", "mv_loyalty"]].count()
    print(
        f"Wrote {len(table):,} seats to {out}: {scored['party_unity']:,} have a party unity score "
        f"and {scored['mv_loyalty']:,} a Minozzi-Volden score"
    )
    return 0
