"""Fit the loyalty model to roll calls, and write a run folder."""

import argparse
from pathlib import Path

from party_loyalty.commands import NOT_CONVERGED
from party_loyalty.reading import add_reading_arguments, load_for_prior


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_reading_arguments(parser, positions=True)
    parser.add_argument("--out", required=True, type=Path, metavar="RUN", help="the folder to write")
    parser.add_argument("--overwrite", action="store_true", help="replace an earlier run in that folder")

    model = parser.add_argument_group("model")
    model.add_argument("--prior", choices=["random-walk", "independent", "none"], default="random-walk")
    model.add_argument("--dimensions", type=int, metavar="K", help="of ideology, up to 5 (default: 1)")
    model.add_argument("--drift", action="store_true", help="let ideal points move from term to term")
    model.add_argument("--method", choices=["mcmc", "nuts", "mode"], default="mcmc")
    model.add_argument("--orient", metavar="WHO", help="party or member on the positive side (default: R)")
    model.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")
    model.add_argument("--cores", type=int, metavar="N", help="default: all")
    model.add_argument("--chains", type=int, metavar="N", help="default: 4")
    model.add_argument("--draws", type=int, metavar="N", help="the least for each chain (default: 400)")
    model.add_argument("--max-draws", type=int, metavar="N", help="the cap on each chain (default: 20000)")


def run(args: argparse.Namespace) -> int:
    from party_loyalty.fitting import fit
    from party_loyalty.folders.replacing import check_destination
    from party_loyalty.models.priors.settings import as_prior

    check_destination(args.out, overwrite=args.overwrite)
    prior = as_prior(args.prior, args.dimensions, args.drift)
    options = {
        name: getattr(args, name)
        for name in ("method", "seed", "cores", "orient", "chains", "draws", "max_draws")
    }
    data = load_for_prior(args)
    fitted = fit(data, prior, **{name: v for name, v in options.items() if v is not None})
    fitted.save(args.out, overwrite=args.overwrite)
    print(f"{fitted.summary()}\n\nWrote {args.out}: see scores.csv and report.html.")
    return 0 if fitted.converged else NOT_CONVERGED
