"""Party unity and Minozzi-Volden scores against the published ones, and the CPU time that they take.

python benchmarks/rival_measures.py --data DIR --reference DIR [--time]
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty import fit
from party_loyalty.analysis import minozzi_volden, party_unity
from party_loyalty.analysis.rivals.party_calls import SIGNIFICANCE
from party_loyalty.analysis.rivals.party_effects import party_regression
from party_loyalty.analysis.rivals.tallies import party_support
from party_loyalty.analysis.scores.keys import seat_keys
from party_loyalty.data_prep import Filters, load_voteview, select_congresses
from party_loyalty.models.design import make_design
from party_loyalty.models.sampler.mode import climb
from party_loyalty.models.sampler.starts import first_ideal_points

KEYS = ["congress", "legislator"]


def published(folder: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(folder / f"{name}.csv").rename(columns={"icpsr": "legislator"})


def unity_gaps(data: xr.Dataset, reference: Path) -> pd.DataFrame:
    unity = party_unity(data).merge(published(reference, "voteview_party_unity_by_member"), on=KEYS)
    return unity.assign(gap=(unity["party_unity"] - 100 * unity["party_unity_score"]).abs())


def from_their_ideal_points(term: xr.Dataset, theirs: pd.DataFrame) -> tuple[int, float]:
    """Our count of calls and the scores' correlation, with the scaling step taken out of the comparison."""
    seats = seat_keys(term).merge(theirs, how="left", on=KEYS)
    known = seats.dropna(subset="party_free_ideal_point")
    x, party = known["party_free_ideal_point"].to_numpy(), known["party"].to_numpy()
    effects = party_regression(term["vote"].values[:, known.index], x, party, ["D", "R"])
    calls = (effects["p_value"] <= SIGNIFICANCE).to_numpy()
    scores = party_support(term, calls, ["D", "R"])["score"]
    return calls.sum(), scores.corr(seats["responsiveness_to_party_calls"])


def other_modes(term: xr.Dataset, starts: int = 10) -> pd.DataFrame:
    """Scale members on our party-free votes from our start (the first row) and from random ones."""
    design = make_design(term.isel(rollcall=~minozzi_volden(term).is_call), "none")
    ours, rng = first_ideal_points(design), np.random.default_rng(0)
    rows = []
    for start in [ours, *rng.standard_normal((starts, *ours.shape))]:
        mode = climb(design, design.state(start))
        x = mode.state.members[term.indexes["legislator"].get_indexer(term["seat_legislator"].values)]
        effects = party_regression(term["vote"].values, x, term["seat_party"].values, ["D", "R"])
        rows.append((round(mode.log_density), (effects["p_value"] <= SIGNIFICANCE).sum()))
    return pd.DataFrame(rows, columns=["log_posterior", "calls"])


def time_against_a_fit(panel: xr.Dataset, data_dir: Path) -> None:
    house = load_voteview(112, data_dir=data_dir)
    fit(house, cores=1, progress=False)  # compiles
    start = time.process_time()
    minozzi_volden(panel)
    middle = time.process_time()
    fit(house, cores=1, progress=False)
    calls, sampling = middle - start, time.process_time() - middle
    print(f"\nMinozzi-Volden, 101st-113th: {calls:.1f} CPU s, {calls / sampling:.2f} of a fit of the 112th")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="folder of Voteview's files")
    parser.add_argument("--reference", type=Path, required=True, help="folder of the published scores")
    parser.add_argument("--time", action="store_true", help="also time the party calls against a fit")
    args = parser.parse_args()
    data = load_voteview("101-117", data_dir=args.data, positions=[])

    unity = unity_gaps(data, args.reference)
    print(f"Party unity, 101st-117th: {len(unity):,} seats, of which these are over 0.5 points off")
    print(unity.query("gap > 0.5")[["congress", "bioname", "unity_votes", "total_unity_votes", "gap"]])
    filters = Filters(speaker_elections=False, delegates=False)
    unfiltered = load_voteview("101-117", data_dir=args.data, positions=[], filters=filters)
    largest = unity_gaps(unfiltered, args.reference)["gap"].max()
    print(f"Largest gap with Speaker elections and delegates: {largest:.2f}")

    panel = select_congresses(data, "101-113")
    calls = minozzi_volden(panel)
    table = pd.crosstab(panel["rollcall_congress"].values, calls.status)
    table = table.join(published(args.reference, "partycalls_by_congress").set_index("congress"), how="inner")
    table["excess_percent"] = 100 * (table["call"] / table["party_calls"] - 1)
    theirs = published(args.reference, "partycalls_by_member")
    members = calls.members.merge(theirs, on=KEYS)
    table["r"] = members.groupby("congress").apply(
        lambda seats: seats["mv_loyalty"].corr(seats["responsiveness_to_party_calls"])
    )
    table[["calls_given_theirs", "r_given_theirs"]] = [
        from_their_ideal_points(select_congresses(data, congress), theirs) for congress in table.index
    ]
    print(table.round(4).to_string())
    print(f"\nModes of the 107th's party-free votes\n{other_modes(select_congresses(data, 107))}")
    if args.time:
        time_against_a_fit(panel, args.data)


if __name__ == "__main__":
    main()
