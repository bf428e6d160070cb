"""Rebuild the paper's tables and figures, and say which of its claims hold."""

import argparse
from pathlib import Path

from party_loyalty.commands import NOT_CONVERGED


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", required=True, type=Path, metavar="FOLDER", help="finished fits in it are reused"
    )
    parser.add_argument(
        "--data", dest="data_dir", metavar="DIR", help="folder of Voteview's files (default: download)"
    )
    parser.add_argument(
        "--positions",
        action="append",
        metavar="FILE",
        help="the leaders' positions (default: builtin); a later file replaces an earlier one "
        "by party and Congress",
    )
    parser.add_argument(
        "--congress",
        dest="congresses",
        metavar="RANGE",
        help="must end with 113 (default: from the first with positions, 103 for the builtin ones)",
    )
    parser.add_argument(
        "--replicates",
        type=int,
        metavar="N",
        help="of each matched placebo test; 0 skips them and Figure 5 (default: 200)",
    )
    parser.add_argument("--seed", type=int, metavar="N", help="default: 0")
    parser.add_argument("--cores", type=int, metavar="N", help="default: all")
    parser.add_argument("--overwrite", action="store_true", help="replace fits of other data or another seed")
    parser.add_argument(
        "--only-alternatives",
        action="store_true",
        help="only set the paper's model beside two dimensions and the party line; --congress may then be "
        "any (default: all with positions)",
    )


def run(args: argparse.Namespace) -> int:
    from party_loyalty.replication import replicate, replicate_alternatives

    names = ("data_dir", "positions", "congresses", "replicates", "seed", "cores", "overwrite")
    options = {name: getattr(args, name) for name in names if getattr(args, name) is not None}
    if args.only_alternatives:
        if options.pop("overwrite") or "cores" in options:
            raise ValueError("--cores and --overwrite do not apply with --only-alternatives")
        part = replicate_alternatives(args.out, **options)
        print(f"{part.summary()}\n\nWrote {args.out / 'alternatives'}.")
        return 0 if part.converged else NOT_CONVERGED
    result = replicate(args.out, **options)
    print(f"{result.summary()}\n\nWrote {args.out}: see claims.csv and the folders beside it.")
    return 0 if result.converged else NOT_CONVERGED
