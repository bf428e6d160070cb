"""Choose the number of dimensions of ideology by how well each predicts held-out votes."""

import argparse

from party_loyalty.commands import NOT_CONVERGED
from party_loyalty.reading import add_reading_arguments, load_for_prior


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_reading_arguments(parser, positions=True)
    model = parser.add_argument_group("model")
    model.add_argument("--prior", choices=["random-walk", "independent", "none"], default="random-walk")
    model.add_argument("--drift", action="store_true", help="let ideal points move from term to term")
    model.add_argument("--most", type=int, default=5, metavar="K", help="the most to try (default: 5)")
    model.add_argument("--seed", type=int, default=0, metavar="N", help="default: 0")


def run(args: argparse.Namespace) -> int:
    from party_loyalty.analysis.checks.dimensions import RULE, choose_dimensions
    from party_loyalty.models import Prior

    prior = Prior(args.prior, drift=args.drift)
    table = choose_dimensions(load_for_prior(args), prior, most=args.most, seed=args.seed)
    shown = table.drop(columns="recommended").to_string(index=False, float_format="{:.4f}".format, na_rep="")
    print(f"{shown}\n\n{RULE}")
    if not table["recommended"].any():
        print("NO RECOMMENDATION: a mode did not converge. Try another --seed, or a smaller --most.")
        return NOT_CONVERGED
    best = table.loc[table["recommended"], "dimensions"].item()
    print(f"Use --dimensions {best}." + " No more were tried." * (best == args.most))
    return 0
