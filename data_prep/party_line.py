"""The party line: a signal that the votes themselves hold."""

import numpy as np
import xarray as xr

from party_loyalty.data_prep.blocks import vote_blocks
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


def party_line_terms(data: xr.Dataset) -> np.ndarray:
    """Congress by party: whether that party's signals in that Congress are its party line."""
    parties = data["party"].values.tolist()
    sources = [entry.get("sources", {}) for entry in read_ledger(data).values()]
    return np.array([[of.get(party) == NAME for party in parties] for of in sources], dtype=bool)


def party_line_congresses(data: xr.Dataset) -> list[int]:
    """The Congresses in which any party's signals are its party line."""
    return data["congress"].values[party_line_terms(data).any(axis=1)].tolist()


def with_party_line(data: xr.Dataset) -> xr.Dataset:
    """``data`` with the line derived again from its votes, wherever that is the source of the signals."""
    terms = party_line_terms(data)
    if not terms.any():
        return data
    derived = terms[np.searchsorted(data["congress"].values, data["rollcall_congress"].values)]
    signal = np.where(derived, party_line(data), data["signal"].values)
    evidence = np.where(derived, np.where(signal != 0, EVIDENCE, ""), data["evidence"].values)
    return data.assign(signal=(data["signal"].dims, signal), evidence=(data["signal"].dims, evidence))
