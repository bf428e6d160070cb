"""Does the check under one more dimension tell real loyalty from a dimension that the fit lacks?

    python benchmarks/survival.py                  simulated chambers
    python benchmarks/survival.py --data VOTEVIEW  the Houses in ``HOUSES``

The rule, ``correlation * min(spread, 1) >= LEAST_KEPT``, was fixed before any real House was tried. Scores
should survive where there is one dimension and loyalty, and should not where there are two and no loyalty.
There the leaders stand at one end of the second dimension, which is what makes it pass for loyalty.
"""

import argparse
from itertools import product

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty import Prior, fit, load_voteview, simulate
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


def survival(data: xr.Dataset, **labels: object) -> pd.DataFrame:
    table = fit(data, cores=1, progress=False).survival
    return (
        pd.DataFrame([labels])
        if table is None
        else table.drop(columns=["principal", "survives"]).assign(**labels)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", help="a folder of Voteview's files")
    parser.add_argument("--positions", help="as for fit; by default the leaders' speeches")
    args = parser.parse_args()
    if args.data:
        tables = [
            survival(load_voteview(house, data_dir=args.data, positions=args.positions)) for house in HOUSES
        ]
    else:
        tables = [
            survival(make(SIZES[size], share, seed), truth=make.__name__, size=size, share=share, seed=seed)
            for make, size, share, seed in product(
                (with_loyalty, with_second_dimension), SIZES, SIGNAL_SHARES, SEEDS
            )
        ]
    print(pd.concat(tables).to_string(index=False, float_format="{:.2f}".format))


if __name__ == "__main__":
    main()
