"""Where do members who vote against their party from its own flank fall on ideology, under each model?"""

from collections.abc import Callable, Iterable

import pandas as pd
import xarray as xr

from party_loyalty.analysis.rivals.tallies import each_congress
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.data_prep import with_positions, with_principal
from party_loyalty.models.posterior.predictor import at_seats
from party_loyalty.models.priors.settings import Prior
from party_loyalty.models.sampling import sample_posterior

MEMBERS = {"A000367": "Amash", "M001184": "Massie", "O000172": "Ocasio-Cortez"}  # by Bioguide identifier
# Each model's prior, and how its signals are made from a House with speeches.
MODELS: dict[str, tuple[Prior, Callable[[xr.Dataset], xr.Dataset]]] = {
    "no_loyalty": (Prior("none"), lambda house: house),
    "speeches": (Prior(), lambda house: house),
    "party_line": (Prior(), lambda house: with_positions(house, "party-line")),
    "two_dimensions": (Prior("none", dimensions=2), lambda house: house),
    "all_three": (Prior(dimensions=2), lambda house: with_principal(house, "line", "party-line")),
}
METHOD = (
    "Rank within party on the first dimension: 1 is the most conservative Republican or the most liberal "
    "Democrat. Fits are modes under the default prior. Two dimensions has no loyalty. All three has two "
    "dimensions, the party line and the speeches. Drift has the speeches, and is one fit of the Houses in "
    "this table; the others are of single Houses."
)


def has_members(data: xr.Dataset) -> bool:
    return bool(data["bioguide_id"].isin(list(MEMBERS)).any())


def ideology_ranks(data: xr.Dataset) -> pd.DataFrame:
    """A row for each term of ``MEMBERS`` as a Democrat or a Republican, and a column for each model."""
    seats = pd.DataFrame({key: data[f"seat_{key}"].values for key in ("congress", "party")})
    people = data["bioguide_id"].sel(legislator=data["seat_legislator"].values).values
    seats.insert(0, "member", pd.Series(people).map(MEMBERS))
    caucuses, outward = [seats["congress"], seats["party"]], seats["party"].map({"D": -1, "R": 1})
    seats["out_of"] = outward.groupby(caucuses).transform("size")

    houses = list(each_congress(data))
    parts: dict[str, tuple[Prior, Iterable[xr.Dataset]]]
    parts = {name: (prior, map(signals, houses)) for name, (prior, signals) in MODELS.items()}
    if len(houses) > 1:
        parts["drift"] = Prior(drift=True), [data]
    converged = pd.Series(True, seats.index)
    for name, (prior, datasets) in parts.items():
        modes = pd.concat([_mode(part, prior) for part in datasets], ignore_index=True)
        seats[name] = (outward * modes["ideal_point"]).groupby(caucuses).rank("min", ascending=False)
        converged &= modes["converged"]
    table = seats.assign(converged=converged).dropna().astype(dict.fromkeys(parts, int))
    return table.sort_values(["member", "congress"], ignore_index=True)


def _mode(data: xr.Dataset, prior: Prior) -> pd.DataFrame:
    fit = Fit(data, sample_posterior(data, prior, method="mode", orient="R"))
    return pd.DataFrame(
        {"ideal_point": at_seats(data, fit.estimates["ideal_point"]), "converged": fit.converged}
    )
