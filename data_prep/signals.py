"""A Dataset's signals, from tables of positions and from named sources."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep import party_line
from party_loyalty.data_prep.audiences import NOBODY, Audiences
from party_loyalty.data_prep.codes import Codes
from party_loyalty.data_prep.covariates import require_covariates
from party_loyalty.data_prep.dataset import provenance, validate
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.cells import advising
from party_loyalty.data_prep.files.columns import Columns
from party_loyalty.data_prep.files.tables import Source, add_hashes
from party_loyalty.data_prep.ledger import read_ledger, with_facts, with_inputs, with_ledger
from party_loyalty.data_prep.matching import DROPPED, match_positions, source_rollcalls
from party_loyalty.data_prep.parties import unaffiliated
from party_loyalty.data_prep.positions import read_positions, read_stances

type Positions = Source | Sequence[Source]
type PartyTerm = tuple[int, str]

# Smaller is stronger. A label of the user's own ranks with "user".
_RANK = {"speech_explicit": 0, "speech_implied": 1, "user": 2, "rule_coded": 3, "speaking_day": 4}
_LOSSES = ["positions_on_dropped_rollcalls", "positions_of_dropped_parties", "positions_with_leaders_divided"]


@dataclass(frozen=True)
class Layer:
    """What one source says. It replaces earlier sources for each (Congress, party) that it ``covers``."""

    signal: np.ndarray  # (rollcall, audience)
    evidence: np.ndarray | str
    covers: set[PartyTerm]
    lost: Counter[tuple[PartyTerm, str]] = field(default_factory=Counter)  # positions, by cause
    hashes: dict[str, str] = field(default_factory=dict)


def _from_table(data: xr.Dataset, table: pd.DataFrame, audiences: Audiences) -> Layer:
    rollcalls = source_rollcalls(data, read_ledger(data))
    rows = audiences.hearing(data, match_positions(table, data, rollcalls))
    rows["rank"] = rows["evidence"].map(_RANK).fillna(_RANK["user"])
    groups = rows.sort_values(["rank", "evidence"]).groupby(["source_row", "party", "column"], as_index=False)
    stances = groups.first()
    divided = (groups["direction"].nunique()["direction"] > 1).to_numpy()
    rollcall = rollcalls["place"].to_numpy()[stances["source_row"].to_numpy(dtype=int)]
    column = stances["column"].to_numpy(dtype=int)
    taken = ~divided & (stances["direction"] != 0).to_numpy()
    kept = taken & (rollcall != DROPPED) & (column != NOBODY)

    signal = np.zeros((data.sizes["rollcall"], len(audiences.labels)), dtype=np.int8)
    evidence = np.full(signal.shape, "", dtype=object)
    signal[rollcall[kept], column[kept]] = stances["direction"][kept]
    evidence[rollcall[kept], column[kept]] = stances["evidence"][kept]
    cause = np.select([taken & (rollcall == DROPPED), taken & (column == NOBODY), divided], _LOSSES, "")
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


# The sources that the votes themselves hold, by party.
_IN_THE_VOTES: dict[str, Callable[[xr.Dataset], Layer]] = {
    party_line.NAME: _party_line,
    "president": _president,
}
NAMED_SOURCES = ["builtin", *_IN_THE_VOTES]


def house_default(congresses: Collection[int]) -> str:
    """The source for these US Houses: speeches if any of them has some, and otherwise the party line."""
    return "builtin" if read_positions("builtin")["congress"].isin(congresses).any() else party_line.NAME


def listed_sources(positions: Positions) -> Sequence[Source]:
    """One source or several, as a sequence."""
    return [positions] if isinstance(positions, str | os.PathLike | pd.DataFrame) else positions


def read_sources(
    positions: Positions,
    *,
    addressed: bool = False,
    direction_codes: Codes | None = None,
    columns: Columns | None = None,
    positions_encoding: str | None = None,
) -> list[tuple[str, pd.DataFrame | None]]:
    """Each source's name, and its table if it has one. Only ``addressed`` tables may speak to groups."""
    sources: list[tuple[str, pd.DataFrame | None]] = []
    for source in listed_sources(positions):
        if isinstance(source, str):
            if (name := source.strip().lower().replace("_", "-")) in NAMED_SOURCES:
                sources.append((name, None if name in _IN_THE_VOTES else read_positions(name)))
                continue
            if not Path(source).expanduser().exists():
                raise DataError(f"{source}: no such file, and none of the sources {', '.join(NAMED_SOURCES)}")
        with advising("positions_encoding"):
            table = read_stances(source, addressed, direction_codes, columns, positions_encoding)
        sources.append(("table", table if addressed else table.drop(columns="group", errors="ignore")))
    return sources


def _layer(data: xr.Dataset, name: str, table: pd.DataFrame | None, audiences: Audiences) -> Layer:
    if table is not None:
        return _from_table(data, table, audiences)
    layer = _IN_THE_VOTES[name](data)
    return replace(layer, signal=layer.signal[:, audiences.party])


def with_signals(
    data: xr.Dataset, sources: list[tuple[str, pd.DataFrame | None]], audiences: Audiences, prefix: str = ""
) -> tuple[xr.Dataset, dict[str, str]]:
    """``data`` with one principal's signal, evidence and entries in the ledger, and its files' hashes."""
    layers = [(name, _layer(data, name, table, audiences)) for name, table in sources]
    last = {term: place for place, (_, layer) in enumerate(layers) for term in layer.covers}
    ledger, parties = read_ledger(data), data["party"].values[audiences.party].tolist()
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
        entry[f"{prefix}sources"] = {}
        entry[f"{prefix}counts"] = entry.get(f"{prefix}counts", {}) | dict.fromkeys(_LOSSES, 0)
    for (congress, party), place in sorted(last.items()):
        ledger[congress][f"{prefix}sources"][party], layer = layers[place]
        for cause in _LOSSES:
            ledger[congress][f"{prefix}counts"][cause] += layer.lost[(congress, party), cause]

    dims = ("rollcall", f"{prefix}group" if prefix else "party")
    data = data.assign({f"{prefix}signal": (dims, signal), f"{prefix}evidence": (dims, evidence)})
    return with_ledger(data, ledger), hashes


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
    sources = read_sources(
        positions, direction_codes=direction_codes, columns=columns, positions_encoding=positions_encoding
    )
    data, hashes = with_signals(data, sources, Audiences.of(data, {}))
    data, files = with_inputs(data, hashes, "positions", provenance(data).get("positions", []))
    data = with_facts(data, positions=files, signal_sources=[name for name, _ in sources])
    return require_covariates(validate(data))
