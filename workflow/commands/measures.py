"""Compute the rival measures: party unity, party calls, and party effects on each vote."""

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
    parser.add_argument("--out", required=True, type=Path, metavar="FILE.csv", help="a row per seat")
    parser.add_argument("--rollcalls", type=Path, metavar="FILE.csv", help="also write a row per roll call")
    parser.add_argument("--overwrite", action="store_true", help="replace output files that exist")


def run(args: argparse.Namespace) -> int:
    from party_loyalty.analysis import minozzi_volden, rival_measures, rollcall_measures
    from party_loyalty.data_prep import load_votes, load_voteview
    from party_loyalty.data_prep.files.writing import write_csv

    out = _destination(args.out, args.overwrite)
    by_rollcall = args.rollcalls and _destination(args.rollcalls, args.overwrite)
    files = [Path(path).expanduser().resolve() for path in (args.votes, out, by_rollcall) if path]
    if len(set(files)) < len(files):
        raise ValueError("--votes, --out and --rollcalls must name different files")
    if args.votes and (args.chamber or args.data):
        raise ValueError("--chamber and --data go with --congress, not with --votes")
    if args.votes:
        data = load_votes(args.votes, [])
    else:
        data = load_voteview(args.congress, chamber=args.chamber or "house", data_dir=args.data, positions=[])
    calls = minozzi_volden(data, parties=args.parties)
    table = rival_measures(data, parties=args.parties, calls=calls)
    write_csv(table.round(4), out)
    scored = table[["party_unity", "mv_loyalty"]].count()
    print(
        f"Wrote {len(table):,} seats to {out}: {scored['party_unity']:,} have a party unity score "
        f"and {scored['mv_loyalty']:,} a Minozzi-Volden score"
    )
    if by_rollcall:
        write_csv(
            rollcall_measures(data, parties=args.parties, calls=calls), by_rollcall, float_format="%.6g"
        )
        print(f"Wrote {data.sizes['rollcall']:,} roll calls to {by_rollcall}")
    return 0


def _destination(path: Path, overwrite: bool) -> Path:
    path = path.expanduser()
    if path.is_dir() or path.suffix.lower() != ".csv":
        raise ValueError(f"{path}: the output must be a .csv file")
    if path.exists() and not overwrite:
        raise FileExistsError(f"{path} exists; pass --overwrite to replace it")
    return path
