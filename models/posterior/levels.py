"""Split a member's pull into the party's level, which the votes barely identify, and a score within it."""

import numpy as np
import pandas as pd
import xarray as xr
from scipy import sparse

from party_loyalty.data_prep.blocks import seat_parties

MIN_CAUCUS = 3  # scored seats, leaders apart; the deltas of two would only mirror each other


class Caucuses:
    """The scored ``seats`` of a Dataset, grouped by Congress and party."""

    def __init__(self, data: xr.Dataset, seats: np.ndarray) -> None:
        congress = data.indexes["congress"].get_indexer(pd.Index(data["seat_congress"].values[seats]))
        parties, party = np.unique(seat_parties(data)[seats], return_inverse=True)
        self.congresses, self.parties = data["congress"].values, data["party"].values[parties]
        self.cells, self.of_seat = np.unique(congress * len(parties) + party, return_inverse=True)
        follows = ~data["is_leader"].values[seats]
        self.followers = np.bincount(self.of_seat, follows).astype(int)
        counted = follows | (self.followers[self.of_seat] == 0)
        weight = counted / np.bincount(self.of_seat, counted)[self.of_seat]
        self.means = sparse.csr_array((weight, (np.arange(len(seats)), self.of_seat)))  # (seat, caucus)

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def labels(self) -> pd.DataFrame:
        """``congress, party`` of each caucus."""
        congress, party = np.divmod(self.cells, len(self.parties))
        return pd.DataFrame({"congress": self.congresses[congress], "party": self.parties[party]})

    def split(self, pull: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """``delta`` by seat and the level by caucus, from pulls that have the seats on their last axis."""
        level = (pull.reshape(-1, len(self.of_seat)) @ self.means).astype(pull.dtype)
        level = level.reshape(*pull.shape[:-1], len(self))
        return pull - level[..., self.of_seat], level

    def as_table(self, level: np.ndarray) -> np.ndarray:
        """The last axis of caucuses as Congresses by parties, empty where a party has no scored seat."""
        table = np.full((*level.shape[:-1], len(self.congresses) * len(self.parties)), np.nan, level.dtype)
        table[..., self.cells] = level
        return table.reshape(*level.shape[:-1], len(self.congresses), -1)


def split_level(data: xr.Dataset, parameters: xr.Dataset) -> xr.Dataset:
    """From parameters whose ``delta`` is the whole pull to those with ``delta`` and ``party_level``."""
    if "delta" not in parameters:
        return parameters
    pull, caucuses = parameters["delta"], Caucuses(data, parameters["seat"].values)
    delta, level = caucuses.split(pull.values)
    coords = {"congress": caucuses.congresses, "party": caucuses.parties}
    table = xr.DataArray(caucuses.as_table(level), coords, (*pull.dims[:-1], *coords))
    return parameters.assign(delta=pull.copy(data=delta), party_level=table)


def pull(parameters: xr.Dataset, prefix: str = "") -> xr.DataArray:
    """``delta + party_level`` by seat: the delta of the paper's equation 8, which is no score."""
    delta = parameters[f"{prefix}delta"]
    if f"{prefix}party_level" not in parameters:
        return delta
    places = {f"{prefix}party": delta[f"{prefix}seat_party"], "congress": delta[f"{prefix}seat_congress"]}
    return delta + parameters[f"{prefix}party_level"].sel(places).variable
