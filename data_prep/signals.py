"""A Dataset's signals, from tables of positions and from named sources."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep import party_line
from party_loyalty.data_prep.codes import Codes
from party_loyalty.data_prep.dataset import provenance, validate
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.cells import advising
from party_loyalty.data_prep.files.columns import Columns
from party_loyalty.data_prep.files.tables import Source, add_hashes
from party_loyalty.data_prep.ledger import read_ledger, with_ledger
from party_loyalty.data_prep.matching import DROPPED, match_positions, source_rollcalls
from party_loyalty.data_prep.parties import unaffiliated
from party_loyalty.data_prep.positions import read_positions

type Positions = Source | Sequence[Source]
type PartyTerm = tuple[int, str]

# Smaller is stronger. A label of the user's own ranks with "user".
_RANK = {"speech_explicit": 0, "speech_implied": 1, "user": 2, "rule_coded": 3, "speaking_day": 4}
_LOSSES = ["positions_on_dropped_rollcalls", "positions_of_dropped_parties", "positions_with_leaders_divided"]


@dataclass(frozen=True)
class Layer:
    """What one source says. It replaces earlier sources for each (Congress, party) that it ``covers``."""

    signal: np.ndarray  # (rollcall, party)
    evidence: np.ndarray | str
    covers: set[PartyTerm]
    lost: Counter[tuple[PartyTerm, str]] = field(default_factory=Counter)  # positions, by cause
    hashes: dict[str, str] = field(default_factory=dict)


def _from_table(data: xr.Dataset, source: Source, **reading: Any) -> Layer:
    table, ledger = read_positions(source, **reading), read_ledger(data)
    rollcalls = source_rollcalls(data, ledger)
    rows = match_positions(table, data, rollcalls, ledger)
    rows["rank"] = rows["evidence"].map(_RANK).fillna(_RANK["user"])
    groups = rows.sort_values(["rank", "evidence"]).groupby(["source_row", "party"], as_index=False)
    stances = groups.first()
    divided = (groups["direction"].nunique()["direction"] > 1).to_numpy()
    rollcall = rollcalls["place"].to_numpy()[stances["source_row"].to_numpy(dtype=int)]
    party = data.indexes["party"].get_indexer(stances["party"])
    taken = ~divided & (stances["direction"] != 0).to_numpy()
    kept = taken & (rollcall != DROPPED) & (party != DROPPED)

    signal = np.zeros((data.sizes["rollcall"], data.sizes["party"]), dtype=np.int8)
    evidence = np.full(signal.shape, "", dtype=object)
    signal[rollcall[kept], party[kept]] = stances["direction"][kept]
    evidence[rollcall[kept], party[kept]] = stances["evidence"][kept]
    cause = np.select([taken & (rollcall == DROPPED), taken & (party == DROPPED), divided], _LOSSES, "")
    terms = list(zip(stances["congress"].tolist(), stances["party"].tolist(), strict=True))
    return Layer(signal, evidence, set(terms), Counter(zip(terms, cause, strict=True)), table.attrs["hash"])


def _party_line(data: xr.Dataset) -> Layer:
    outside = unaffiliated(data["party"].values.tolist())
    seats = zip(data["seat_congress"].values.tolist(), data["seat_party"].values.tolist(), strict=True)
    covers = {(congress, party) for congress, party in seats if party not in outside}
    return Layer(party_line.party_line(data), party_line.EVIDENCE, covers)


def _president(data: xr.Dataset) -> Layer:
    if "president_vote" not in data:
        raise DataError(
            "the votes hold no President: his positions are the votes of a member whose `chamber` is "
            "'President' or whose `state_abbrev` is 'USA'"
        )
    rollcall, party = np.nonzero(data["president_vote"].values)
    if not len(rollcall):
        raise DataError("the President took no position on any of these roll calls; choose other positions")
    congresses, parties = data["rollcall_congress"].values[rollcall], data["party"].values[party]
    covers = set(zip(congresses.tolist(), parties.tolist(), strict=True))
    return Layer(data["president_vote"].values, "president", covers)


NAMED_SOURCES: dict[str, Callable[[xr.Dataset], Layer]] = {
    "builtin": lambda data: _from_table(data, "builtin"),
    party_line.NAME: _party_line,
    "president": _president,
}


def house_default(congresses: Collection[int]) -> str:
    """The source for these US Houses: speeches if any of them has some, and otherwise the party line."""
    return "builtin" if read_positions("builtin")["congress"].isin(congresses).any() else party_line.NAME


def listed_sources(positions: Positions) -> Sequence[Source]:
    """One source or several, as a sequence."""
    return [positions] if isinstance(positions, str | os.PathLike | pd.DataFrame) else positions


def _layer(data: xr.Dataset, source: Source, **reading: Any) -> tuple[str, Layer]:
    """A source's name, and what it says."""
    if isinstance(source, str):
        if (name := source.strip().lower().replace("_", "-")) in NAMED_SOURCES:
            return name, NAMED_SOURCES[name](data)
        if not Path(source).expanduser().exists():
            raise DataError(f"{source}: no such file, and none of the sources {', '.join(NAMED_SOURCES)}")
    return "table", _from_table(data, source, **reading)


def with_positions(
    data: xr.Dataset,
    positions: Positions,
    *,
    direction_codes: Codes | None = None,
    columns: Columns | None = None,
    positions_encoding: str | None = None,
) -> xr.Dataset:
    """A copy of ``data`` whose signals come from ``positions`` alone.

    ``positions`` is a path, a DataFrame, ``"builtin"`` (House leaders' speeches), ``"party-line"``,
    ``"president"`` or a sequence of them. A later source replaces an earlier one for each party and Congress
    of which it speaks. A table's rows for other Congresses are ignored. Any other row must match a roll call,
    party and chamber of the votes, as they were before the filters. Rows that agree give one position, with
    the strongest evidence; where they disagree the party has none. The keywords are as in ``load_votes``.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    positions : path, DataFrame, str or list
        The sources, in order.
    direction_codes : dict, optional
        Maps other spellings of directions to ``"yea"``, ``"nay"`` or ``"missing"``.
    columns : dict, optional
        Maps the usual names to your own headers, as in ``{"legislator": "people_id"}``.
    positions_encoding : str, optional
        Of the positions' files; by default UTF-8.

    Returns
    -------
    Dataset

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> by_line = pl.data_prep.with_positions(data, "party-line")
    """
    reading = {"direction_codes": direction_codes, "columns": columns, "encoding": positions_encoding}
    with advising("positions_encoding"):
        layers = [_layer(data, source, **reading) for source in listed_sources(positions)]
    last = {term: place for place, (_, layer) in enumerate(layers) for term in layer.covers}
    facts, ledger, parties = provenance(data), read_ledger(data), data["party"].values.tolist()
    speaker = np.array([[last.get((congress, party), -1) for party in parties] for congress in ledger])
    speaker = speaker[np.searchsorted(data["congress"].values, data["rollcall_congress"].values)]
    signal, evidence = np.zeros(speaker.shape, dtype=np.int8), np.full(speaker.shape, "", dtype=object)
    hashes: dict[str, str] = {}
    for place, (_, layer) in enumerate(layers):
        heard = (speaker == place) & (layer.signal != 0)
        np.copyto(signal, layer.signal, where=heard)
        np.copyto(evidence, np.asarray(layer.evidence, dtype=object), where=heard)
        add_hashes(hashes, layer.hashes)

    for entry in ledger.values():
        entry["sources"] = {}
        entry["counts"] |= dict.fromkeys(_LOSSES, 0)
    for (congress, party), place in sorted(last.items()):
        ledger[congress]["sources"][party], layer = layers[place]
        for cause in _LOSSES:
            ledger[congress]["counts"][cause] += layer.lost[(congress, party), cause]

    dims = ("rollcall", "party")
    data = data.assign(signal=(dims, signal), evidence=(dims, evidence))
    inputs = {k: v for k, v in facts.get("inputs", {}).items() if k not in facts.get("positions", [])}
    hashes = {f"{name} (positions)" if name in inputs else name: digest for name, digest in hashes.items()}
    names = [name for name, _ in layers]
    return validate(
        with_ledger(data, ledger, inputs=inputs | hashes, positions=list(hashes), signal_sources=names)
    )
