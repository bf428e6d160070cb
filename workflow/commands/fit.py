"""Fit the loyalty model to roll calls, and write a run folder."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from party_loyalty.commands import NOT_CONVERGED

if TYPE_CHECKING:
    import xarray as xr


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--congress", help="Voteview's Congresses, such as 112 or 103-113")
    source.add_argument("--votes", metavar="FILE", help="your own votes: a long table or a matrix")
    parser.add_argument("--out", required=True, type=Path, metavar="RUN", help="the folder to write")
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier run in that folder")

    data = parser.add_argument_group("data")
    data.add_argument("--chamber", type=str.lower, choices=["house", "senate"], help="default: house")
    data.add_argument("--data", metavar="DIR", help="folder of Voteview's files (default: download)")
    data.add_argument(
        "--positions",
        action="append",
        metavar="FILE",
        help="the leaders' positions (default for the House: builtin); a later file replaces an earlier one "
        "Congress by Congress",
    )
    data.add_argument("--leaders", metavar="FILE", help="a newer table of House leaders than the shipped one")
    data.add_argument("--codes", type=_codes, metavar="MAP", help="vote codes, as in 1=yea,2=nay,9=missing")
    data.add_argument("--direction-codes", type=_codes, metavar="MAP", help="the same for directions")
    data.add_argument("--min-votes", type=int, metavar="N", help="drop members with fewer (default: 20)")

    model = parser.add_argument_group("model")
    model.add_argument("--prior", choices=["random-walk", "independent", "none"], default="random-walk")
    model.add_argument("--method", choices=["mcmc", "nuts", "mode"], default="mcmc")
    model.add_argument("--orient", metavar="WHO", help="party or member on the positive side (default: R)")
    model.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    model.add_argument("--cores", type=int, metavar="N", help="default: all, up to one a chain")
    model.add_argument("--max-draws", type=int, metavar="N", help="the cap on each chain (default: 20000)")


def run(args: argparse.Namespace) -> int:
    from party_loyalty.fitting import fit
    from party_loyalty.folders.replacing import check_destination

    check_destination(args.out, overwrite=args.overwrite)
    options = {name: getattr(args, name) for name in ("method", "seed", "cores", "orient", "max_draws")}
    fitted = fit(_load(args), args.prior, **{name: v for name, v in options.items() if v is not None})
    fitted.save(args.out, overwrite=args.overwrite)
    print(f"{fitted.summary()}\n\nWrote {args.out}: see scores.csv and report.html.")
    return 0 if fitted.converged else NOT_CONVERGED


def _load(args: argparse.Namespace) -> "xr.Dataset":
    from party_loyalty.data_prep import Filters, load_votes, load_voteview

    source, unusable = ("votes", ["chamber", "data", "leaders"]) if args.votes else ("congress", ["codes"])
    for name in unusable:
        if getattr(args, name):
            raise ValueError(f"--{name} does not apply with --{source}")
    filters = Filters() if args.min_votes is None else Filters(min_votes=args.min_votes)
    common = {"direction_codes": args.direction_codes, "filters": filters}
    if args.votes:
        return load_votes(
            args.votes,
            args.positions or ([] if args.prior == "none" else "party-line"),
            codes=args.codes,
            **common,
        )
    return load_voteview(
        args.congress,
        chamber=args.chamber or "house",
        data_dir=args.data,
        positions=args.positions,
        leaders=args.leaders,
        **common,
    )


def _codes(text: str) -> dict[str, str]:
    pairs = [item.rpartition("=") for item in text.split(",")]
    if not all(equals for _, equals, _ in pairs):
        raise argparse.ArgumentTypeError("write it as in 1=yea,2=nay,9=missing")
    return {code.strip(): meaning.strip().lower() for code, _, meaning in pairs}
