"""The party line: a signal that the votes themselves hold."""

import numpy as np
import xarray as xr

from party_loyalty.data_prep.blocks import principals, seat_parties, vote_blocks
from party_loyalty.data_prep.ledger import read_ledger

NAME = "party-line"
EVIDENCE = "party_line"
# One member who changes sides moves a margin by 2, so from 3 on no single member decides the line.
MIN_MARGIN = 3


def party_line(data: xr.Dataset) -> np.ndarray:
    """Roll call by party, int8: the way most of the party voted, or 0 if by under ``MIN_MARGIN`` votes."""
    line = np.zeros((data.sizes["rollcall"], data.sizes["party"]), dtype=np.int8)
    for block in vote_blocks(data):
        for party in np.unique(block.party):
            margin = block.vote[:, block.party == party].sum(axis=1, dtype=np.int32)
            line[block.rows, party] = np.sign(margin) * (abs(margin) >= MIN_MARGIN)
    return line


def party_line_terms(data: xr.Dataset, prefix: str = "") -> np.ndarray:
    """Congress by party: whether this principal's signals for that party are then its party line."""
    parties = data["party"].values.tolist()
    sources = [entry.get(f"{prefix}sources", {}) for entry in read_ledger(data).values()]
    return np.array([[of.get(party) == NAME for party in parties] for of in sources], dtype=bool)


def party_line_congresses(data: xr.Dataset, prefix: str = "") -> list[int]:
    """The Congresses in which this principal's signals for any party are its party line."""
    return data["congress"].values[party_line_terms(data, prefix).any(axis=1)].tolist()


def hears_party_line(data: xr.Dataset, prefix: str = "") -> np.ndarray:
    """By seat: whether this principal's signals for it are its party line."""
    congress = np.searchsorted(data["congress"].values, data["seat_congress"].values)
    return party_line_terms(data, prefix)[congress, seat_parties(data)]


def with_party_line(data: xr.Dataset) -> xr.Dataset:
    """``data`` with the line derived again from its votes, wherever that is the source of any signals."""
    following = [
        principal for principal in principals(data) if party_line_terms(data, principal.prefix).any()
    ]
    if not following:
        return data
    line = party_line(data)
    congress = np.searchsorted(data["congress"].values, data["rollcall_congress"].values)
    for principal in following:
        prefix, party = principal.prefix, np.arange(principal.signal.shape[1])
        party[principal.audience] = seat_parties(data)
        derived = party_line_terms(data, prefix)[:, party][congress]
        signal = np.where(derived, line[:, party], principal.signal)
        evidence = np.where(derived, np.where(signal != 0, EVIDENCE, ""), data[f"{prefix}evidence"].values)
        dims = data[f"{prefix}signal"].dims
        data = data.assign({f"{prefix}signal": (dims, signal), f"{prefix}evidence": (dims, evidence)})
    return data
