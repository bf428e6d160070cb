"""Does the check under one more dimension tell real loyalty from a dimension that the fit lacks?

    python benchmarks/survival.py [--party-line]                  simulated chambers
    python benchmarks/survival.py [--party-line] --data VOTEVIEW  the Houses in ``HOUSES``

The rule's limits were fixed on these simulations, before any real House was tried. Scores should
survive where there is one dimension and loyalty, and should not where there are two and no loyalty.
There the leaders stand at one end of the second dimension, which is what makes it pass for loyalty.
"""

import argparse
from itertools import product

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty import Prior, fit, load_voteview, simulate
from party_loyalty.data_prep import with_positions
from party_loyalty.models import simulate_votes

HOUSES = (107, 110, 113, 118)
SIZES = {"senate": (100, 600), "house": (435, 800)}
SIGNAL_SHARES = (0.06, 0.3)
SEEDS = range(2)
LEADERS_END = 1.5  # on the second dimension, whose sd is 1


def with_loyalty(size: tuple[int, int], share: float, seed: int) -> xr.Dataset:
    return simulate(*size, 1, signal_share=share, seed=seed).data


def with_second_dimension(size: tuple[int, int], share: float, seed: int) -> xr.Dataset:
    chamber = simulate(*size, 1, signal_share=share, prior=Prior("none", dimensions=2), seed=seed)
    data, truth = chamber.data, chamber.truth
    centres = truth["ideal_point"].to_series().groupby(data["seat_party"].values).mean().to_numpy()
    lean = np.outer(truth["beta"], centres) + (LEADERS_END * truth["beta_2"] - truth["alpha"]).values[:, None]
    signal = np.abs(data["signal"].values) * np.sign(lean).astype(np.int8)
    return simulate_votes(
        data.assign(signal=data["signal"].copy(data=signal)), truth, np.random.default_rng(seed)
    )


def survival(data: xr.Dataset, party_line: bool, **labels: object) -> pd.DataFrame:
    table = fit(with_positions(data, "party-line") if party_line else data, cores=1, progress=False).survival
    if table is None:  # every score was withheld
        return pd.DataFrame([labels])
    return table.drop(columns=["principal", "survives"]).assign(**labels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", help="a folder of Voteview's files")
    parser.add_argument("--party-line", action="store_true", help="in place of the leaders' positions")
    args = parser.parse_args()
    line = args.party_line
    if args.data:
        tables = [survival(load_voteview(house, data_dir=args.data), line) for house in HOUSES]
    else:
        cases = product((with_loyalty, with_second_dimension), SIZES, [1.0] if line else SIGNAL_SHARES, SEEDS)
        tables = [
            survival(make(SIZES[size], share, seed), line, truth=make.__name__, size=size, share=share)
            for make, size, share, seed in cases
        ]
    print(pd.concat(tables).to_string(index=False, float_format="{:.2f}".format))


if __name__ == "__main__":
    main()
