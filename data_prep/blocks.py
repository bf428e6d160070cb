"""The one way to read a Dataset's votes and signals seat by seat."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
import xarray as xr


@dataclass(frozen=True)
class Principal:
    """Someone whose positions pull on members. ``prefix`` starts its variables' names."""

    prefix: str
    signal: np.ndarray  # (rollcall, audience): +1, -1 or 0
    audience: np.ndarray  # (seat,): the column of ``signal`` that the seat hears


def principals(data: xr.Dataset) -> list[Principal]:
    """The parties' own signals, and then each ``NAME_signal``, whose audiences are in ``NAME_audience``."""
    further = [str(name).removesuffix("signal") for name in data if str(name).endswith("_signal")]
    return [Principal("", data["signal"].values, seat_parties(data))] + [
        Principal(prefix, data[f"{prefix}signal"].values, data[f"{prefix}audience"].values)
        for prefix in further
    ]


@dataclass(frozen=True)
class VoteBlock:
    """One Congress, at these ``rows`` and ``seats`` of the Dataset. Matrices are roll calls by seats."""

    congress: int
    rows: slice
    seats: slice
    vote: np.ndarray
    principals: list[Principal]

    @property
    def party(self) -> np.ndarray:
        """Each seat's place in the coordinate ``party``."""
        return self.principals[0].audience[self.seats]

    @property
    def signal(self) -> np.ndarray:
        """The position of each voter's party; 0 where it had none or the member did not vote."""
        return self.heard(self.principals[0])

    def heard(self, principal: Principal) -> np.ndarray:
        return principal.signal[self.rows].take(principal.audience[self.seats], axis=1) * np.abs(self.vote)

    def ever_heard(self, principal: Principal) -> np.ndarray:
        """By seat. Most roll calls have no signal, and are not read."""
        signal = principal.signal[self.rows]
        spoken = signal.any(axis=1)
        return (signal[spoken].take(principal.audience[self.seats], axis=1) * self.vote[spoken]).any(axis=0)


def vote_blocks(data: xr.Dataset) -> Iterator[VoteBlock]:
    """A Congress at a time, so that memory stays small."""
    vote, speakers = data["vote"].values, principals(data)
    congresses = data["rollcall_congress"].values, data["seat_congress"].values
    for congress in data["congress"].values.tolist():
        rows, seats = (slice(*np.searchsorted(of, [congress, congress + 1]).tolist()) for of in congresses)
        yield VoteBlock(congress, rows, seats, vote[rows, : seats.stop - seats.start], speakers)


def seat_parties(data: xr.Dataset) -> np.ndarray:
    """Each seat's place in the coordinate ``party``."""
    return data.indexes["party"].get_indexer(pd.Index(data["seat_party"].values))


def seat_legislators(data: xr.Dataset) -> np.ndarray:
    """Each seat's place in the coordinate ``legislator``."""
    return data.indexes["legislator"].get_indexer(pd.Index(data["seat_legislator"].values))


def signalled_rollcalls(data: xr.Dataset) -> np.ndarray:
    """The places of the roll calls on which any principal took a position."""
    return np.flatnonzero(np.any([p.signal.any(axis=1) for p in principals(data)], axis=0))


def addressed_seats(data: xr.Dataset) -> np.ndarray:
    """By seat: whether any principal gave it a position in its term, whether or not the member then voted."""
    return np.concatenate(
        [
            np.any(
                [p.signal[block.rows].any(axis=0)[p.audience[block.seats]] for p in block.principals], axis=0
            )
            for block in vote_blocks(data)
        ]
    )
