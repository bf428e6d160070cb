"""Compute the rival measures: party unity, party calls, and party effects on each vote."""

import argparse
from pathlib import Path

from party_loyalty.reading import add_reading_arguments, input_files, load

_OWN_HEADER = b"congress,rollnumber,vote_type,unity_vote,close_vote,mv_status"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_reading_arguments(parser, positions=False)
    parser.add_argument(
        "--parties", nargs=2, metavar="PARTY", help="the two to compare (default: each term's largest)"
    )
    parser.add_argument("--out", required=True, type=Path, metavar="FILE.csv", help="a row per seat")
    parser.add_argument(
        "--rollcalls-out", type=Path, metavar="FILE.csv", help="also write a row per roll call"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace output files that exist")


def run(args: argparse.Namespace) -> int:
    from party_loyalty.analysis import minozzi_volden, rival_measures, rollcall_measures
    from party_loyalty.data_prep import provenance
    from party_loyalty.data_prep.files.writing import write_csv
    from party_loyalty.folders.outputs import output_file, refuse_input

    if _rollcalls_is_output(args):
        args.rollcalls, args.rollcalls_out = None, Path(args.rollcalls)
    out = output_file(args.out, [".csv"], overwrite=args.overwrite)
    by_rollcall = args.rollcalls_out and output_file(args.rollcalls_out, [".csv"], overwrite=args.overwrite)
    data = load(args, None if args.votes else [])
    inputs = [Path(path).expanduser() for path in input_files(args)]
    if args.data:
        names = provenance(data)["inputs"]
        inputs += [path for path in Path(args.data).expanduser().rglob("*.csv") if path.name in names]
    if by_rollcall and by_rollcall.resolve() == out.resolve():
        raise ValueError("--out and --rollcalls-out must name different files")
    for path in filter(None, (out, by_rollcall)):
        refuse_input(path, inputs)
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


def _rollcalls_is_output(args: argparse.Namespace) -> bool:
    """``--rollcalls`` also stands for ``--rollcalls-out``, wherever it cannot mean a table to read."""
    if not args.rollcalls or args.rollcalls_out:
        return False
    if args.congress:
        return True
    if args.members or args.columns or args.chamber:
        return False
    path = Path(args.rollcalls).expanduser()
    if not path.is_file() or (path.suffix == ".csv" and path == Path(args.votes).expanduser()):
        return True
    with path.open("rb") as file:
        return _OWN_HEADER in file.read(len(_OWN_HEADER) + 3)  # after any byte-order mark
