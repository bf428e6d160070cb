"""From the vote Dataset to the index arrays that the kernels read."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.models.kernel.votes import BLOCK_ROWS, LANES, Layout
from party_loyalty.models.priors import Prior, as_prior


class Walk(NamedTuple):
    """How the deltas follow each other. Every array has an entry per delta."""

    previous: np.ndarray  # the member's delta before this one, always at a lower index; -1 at a walk's start
    elapsed: np.ndarray  # Congresses since then; 1 at a start
    party: np.ndarray  # index into Design.parties
    depth: np.ndarray  # steps since the start
    path: np.ndarray  # which walk it is, counting from 0


@dataclass(frozen=True)
class Design:
    """A Dataset and a prior, ready for the kernels."""

    data: xr.Dataset
    prior: Prior
    layout: Layout
    signalled: np.ndarray  # the roll calls on which a delta acts
    signalled_layout: Layout  # those roll calls alone
    seats: np.ndarray  # the Dataset's seats that have a delta
    parties: np.ndarray  # labels of the parties that have prior scales
    walk: Walk

    @property
    def n_legislators(self) -> int:
        return self.data.sizes["legislator"]

    @property
    def has_scales(self) -> bool:
        return len(self.parties) > 0


def make_design(data: xr.Dataset, prior: str | Prior = "random-walk") -> Design:
    """Index ``data`` for a prior. Only seats with a vote on a signalled roll call get a delta."""
    prior = as_prior(prior)
    n_congresses, width = data.sizes["congress"], -(-data.sizes["column"] // LANES) * LANES
    row_congress = data.indexes["congress"].get_indexer(data["rollcall_congress"].values)
    seat_congress = data.indexes["congress"].get_indexer(data["seat_congress"].values)
    seat_column = np.arange(len(seat_congress)) - np.searchsorted(seat_congress, seat_congress)

    def by_column(of_seat: np.ndarray) -> np.ndarray:
        table = np.full((n_congresses, width), -1, np.int32)
        table[seat_congress, seat_column] = of_seat
        return table

    vote = np.ascontiguousarray(np.pad(data["vote"].values, ((0, 0), (0, width - data.sizes["column"]))))
    party_signal = data["signal"].values * np.int8(prior.kind != "none")
    signalled = np.flatnonzero(party_signal.any(axis=1))
    column_party = by_column(data.indexes["party"].get_indexer(data["seat_party"].values))
    signal = party_signal[signalled[:, None], column_party[row_congress[signalled]]] * np.abs(vote[signalled])

    heard = np.zeros((n_congresses, width), bool)
    for congress in range(n_congresses):
        heard[congress] = signal[row_congress[signalled] == congress].any(axis=0)
    has_delta = heard[seat_congress, seat_column]
    seats = np.flatnonzero(has_delta)

    signal_row = np.zeros(len(vote), np.int32)
    signal_row[signalled] = np.arange(1, len(signalled) + 1)
    widths = -(-np.bincount(seat_congress, minlength=n_congresses) // LANES) * LANES
    layout = Layout(
        vote,
        np.ascontiguousarray(np.pad(signal, ((1, 0), (0, 0)))),
        signal_row,
        _blocks(row_congress, widths),
        by_column(data.indexes["legislator"].get_indexer(data["seat_legislator"].values)),
        by_column(np.where(has_delta, np.cumsum(has_delta) - 1, -1)),
    )
    signalled_layout = layout._replace(
        vote=vote[signalled],
        signal_row=signal_row[signalled],
        blocks=_blocks(row_congress[signalled], widths),
    )
    parties, party = np.unique(data["seat_party"].values[seats], return_inverse=True)
    is_walk = prior.kind == "random-walk"
    walk = _walk(data, seats, party, linked=is_walk)
    return Design(
        data, prior, layout, signalled, signalled_layout, seats, parties[: None if is_walk else 0], walk
    )


def congress_rows(layout: Layout) -> list[tuple[int, slice]]:
    """Each Congress that has roll calls in ``layout``, with its rows."""
    first, end, congress, _ = layout.blocks.T
    return [(int(c), slice(first[congress == c][0], end[congress == c][-1])) for c in np.unique(congress)]


def _blocks(row_congress: np.ndarray, widths: np.ndarray) -> np.ndarray:
    bounds = np.searchsorted(row_congress, np.arange(len(widths) + 1))
    blocks = [
        (first, min(first + BLOCK_ROWS, bounds[congress + 1]), congress, width)
        for congress, width in enumerate(widths)
        for first in range(bounds[congress], bounds[congress + 1], BLOCK_ROWS)
    ]
    return np.array(blocks, np.int64).reshape(-1, 4)


def _walk(data: xr.Dataset, seats: np.ndarray, party: np.ndarray, *, linked: bool) -> Walk:
    table = pd.DataFrame({name: data[f"seat_{name}"].values for name in ("legislator", "congress", "party")})
    # A spell is a member's unbroken service in one party, so returning to a party starts a new walk.
    # A gap in service breaks nothing.
    term = table.groupby("legislator")["congress"].rank(method="dense")
    table["spell"] = term - table.groupby(["legislator", "party"]).cumcount()
    table = table.iloc[seats].assign(position=np.arange(len(seats)))
    walks = table.groupby(["legislator", "party", "spell"] if linked else "position")
    return Walk(
        previous=walks["position"].shift(fill_value=-1).to_numpy(np.int64, copy=True),
        elapsed=walks["congress"].diff().fillna(1).to_numpy(np.float64, copy=True),
        party=party.astype(np.int64),
        depth=walks.cumcount().to_numpy(np.int64, copy=True),
        path=walks.ngroup().to_numpy(np.int64, copy=True),
    )
