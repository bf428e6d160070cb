"""How often the placebo test rejects on simulated chambers: its size where nothing is there, and its power.

python benchmarks/placebo_size.py [--chambers 100] [--cases leader,line-null] [--designs uniform] [--cores 2]

With no options it runs every case under each of its designs.
"""

import argparse
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr
from tqdm import tqdm

import party_loyalty
from party_loyalty.analysis.placebo.designs import DESIGNS, make_lottery
from party_loyalty.analysis.placebo.experiment import Experiment, fit_standard
from party_loyalty.analysis.placebo.reliability import drift_doubts
from party_loyalty.analysis.placebo.results import LEVEL, Placebo, tabulate
from party_loyalty.analysis.placebo.statistics import measure
from party_loyalty.analysis.scores.members import scored_seats
from party_loyalty.models import Prior

REPLICATES = 19  # the fewest that can reject at 5%
MEMBERS, ROLLCALLS, SIGNAL_SHARE = 60, 200, 0.25
NULL_CHAMBERS, POWER_CHAMBERS = 100, 20


def loyal_chamber(sd: float, seed: int) -> xr.Dataset:
    """Members differ in how far they follow the speeches."""
    prior = Prior(tau_median=sd, level_sd=0)
    return party_loyalty.simulate(
        MEMBERS, ROLLCALLS, 1, signal_share=SIGNAL_SHARE, prior=prior, seed=seed
    ).data


def random_speeches(seed: int) -> xr.Dataset:
    """Members differ in loyalty, but on roll calls unrelated to the speeches that the test is given."""
    data = loyal_chamber(0.4, seed)
    # Tossed here and not by the test's own lottery, so that a fault in that would show.
    spoke = np.random.default_rng([seed, 1]).random(data["signal"].shape) < SIGNAL_SHARE
    margins = [data["vote"].values[:, data["seat_party"] == party].sum(axis=1) for party in data["party"]]
    signal = spoke * np.where(np.transpose(margins) > 0, 1, -1)
    return data.assign(signal=data["signal"].copy(data=signal.astype(np.int8)))


def own_legislature(
    seed: int, *, second: float = 0.0, sd: float = 0.0, marked: bool = True, line: bool = False
) -> xr.Dataset:
    """A user's tables, through ``load_votes``. Members 0 and 1 lead the two parties.

    ``second`` is the sd of the roll calls' loadings on a second dimension, against 1.4 on the first, and
    ``sd`` that of loyalty to the side that the party's centre prefers. The signal is the party line, or
    speeches on random roll calls that follow the leader's own vote.
    """
    rng = np.random.default_rng([seed, 2])
    side = np.arange(MEMBERS) % 2
    party, centre = np.array(["Left", "Right"]), np.array([-0.8, 0.8])[side]
    x, y, delta = rng.normal(centre, 0.5), rng.normal(size=MEMBERS), rng.normal(0, sd, MEMBERS)
    y[:2] = 1.5, -1.5  # the leaders stand apart on the second dimension, as a faction's would
    alpha, beta, gamma = rng.normal(0, [[0.9], [1.4], [second]], (3, ROLLCALLS))[..., None]
    utility = beta * x + gamma * y - alpha + delta * np.sign(beta * centre - alpha)
    vote = np.where(utility > rng.standard_normal(utility.shape), "yea", "nay")
    rollcall, member = np.indices(vote.shape).reshape(2, -1)
    votes = {"legislator": member, "party": party[side[member]], "rollcall": rollcall, "vote": vote.ravel()}
    rows, leader = np.nonzero(rng.random((ROLLCALLS, 2)) < SIGNAL_SHARE)
    speeches = pd.DataFrame({"rollcall": rows, "party": party[leader], "direction": vote[rows, leader]})
    return party_loyalty.load_votes(
        pd.DataFrame(votes | ({"is_leader": member < 2} if marked else {})),
        "party-line" if line else speeches,
    )


class Case(NamedTuple):
    chamber: Callable[[int], xr.Dataset]
    designs: tuple[str, ...]
    chambers: int


_SPEECHES = ("uniform", "matched")
CASES = {
    "random": Case(random_speeches, _SPEECHES, NULL_CHAMBERS),
    "leader": Case(partial(own_legislature, second=0.5), _SPEECHES, NULL_CHAMBERS),
    "unmarked-leader": Case(partial(own_legislature, second=0.5, marked=False), _SPEECHES, NULL_CHAMBERS),
    "speech-null": Case(own_legislature, ("simulated",), NULL_CHAMBERS),
    "line-null": Case(partial(own_legislature, line=True), ("simulated",), NULL_CHAMBERS),
    "weak": Case(partial(loyal_chamber, 0.2), tuple(DESIGNS), POWER_CHAMBERS),
    "strong": Case(partial(loyal_chamber, 0.4), tuple(DESIGNS), POWER_CHAMBERS),
    "line-weak": Case(partial(own_legislature, sd=0.2, line=True), ("simulated",), POWER_CHAMBERS),
}


def placebo_test(data: xr.Dataset, design: str, seed: int) -> tuple[Placebo, bool]:
    """The steps of ``party_loyalty.placebo`` without its processes and files, and whether chains drifted."""
    prior, lottery = Prior(), make_lottery(data, design)
    with warnings.catch_warnings(action="ignore", category=party_loyalty.ConvergenceWarning):
        seats = scored_seats(party_loyalty.fit(data, method="mode", progress=False))  # only to name them
    experiment = Experiment(data, prior, lottery, fit_standard(data, prior, seed, lottery), seed)
    fits = {n: measure(experiment.fit(n), seats, data["signal"].values, None) for n in range(REPLICATES + 1)}
    drifted = lottery.keeps_votes and bool(drift_doubts([fit.drift for fit in fits.values()]))
    return Placebo(design, False, seed, None, **tabulate(fits, seats, design), failed={}), drifted


def p_values(case: str, design: str, seed: int) -> pd.Series:
    result, drifted = placebo_test(CASES[case].chamber(seed), design, seed)
    return pd.Series({"joint": result.p_value, **result.tests["p_value"], "drifted": float(drifted)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--chambers", type=int, help=f"default: {NULL_CHAMBERS}, or {POWER_CHAMBERS} for power"
    )
    parser.add_argument("--cases", default=",".join(CASES))
    parser.add_argument("--designs", default=",".join(DESIGNS))
    parser.add_argument("--cores", type=int, default=1)
    args = parser.parse_args()
    with ProcessPoolExecutor(args.cores) as pool:
        for case in args.cases.split(","):
            for design in [name for name in CASES[case].designs if name in args.designs.split(",")]:
                # No chamber serves two designs, so their counts can be added.
                seeds = len(DESIGNS) * np.arange(args.chambers or CASES[case].chambers)
                tests = pool.map(partial(p_values, case, design), (seeds + [*DESIGNS].index(design)).tolist())
                p = pd.DataFrame(tqdm(tests, total=len(seeds), disable=None))
                heading = f"{case}, {design} design, {len(p)} chambers, {p.pop('drifted').sum():.0f} drifting"
                table = pd.DataFrame(
                    {"rejected": (p <= LEVEL).sum(), "mean p": p.mean().round(2)}, dtype=object
                )
                print(f"\n{heading}\n{table.T}", flush=True)


if __name__ == "__main__":
    main()
