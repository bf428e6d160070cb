"""The US House or Senate, from Voteview's files."""

import logging
import os
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.assembly import SourceTerm, assemble
from party_loyalty.data_prep.codes import Codes
from party_loyalty.data_prep.congresses import Congresses, parse_congresses
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.tables import Source, file_hash
from party_loyalty.data_prep.filters import (
    Filters,
    drop_uninformative,
    is_delegate,
    is_president,
    set_president_aside,
)
from party_loyalty.data_prep.seating import SitsWith, seat_with_parties
from party_loyalty.data_prep.signals import Positions, house_default, with_positions
from party_loyalty.data_prep.sources import voteview_files as files
from party_loyalty.data_prep.sources.download import download
from party_loyalty.data_prep.sources.leaders import mark_leaders, read_leaders, shipped_leaders
from party_loyalty.data_prep.sources.speaker_elections import elects_speaker

_KINDS = ("members", "rollcalls", "votes")
_log = logging.getLogger(__name__)


def load_voteview(
    congresses: Congresses,
    *,
    chamber: str = "house",
    data_dir: str | os.PathLike[str] | None = None,
    positions: Positions | None = None,
    direction_codes: Codes | None = None,
    positions_encoding: str | None = None,
    filters: Filters = Filters(),
    leaders: Source | None = None,
    sits_with: SitsWith | None = None,
) -> xr.Dataset:
    """Load the votes of the US House or Senate, with their signals.

    Source: Lewis, Poole, Rosenthal, Boche, Rudkin and Sonnet, *Voteview: Congressional Roll-Call Votes
    Database*, https://voteview.com.

    Parameters
    ----------
    congresses : int, str or iterable of int
        Such as ``112``, ``range(103, 114)`` or ``"103,105-107"``.
    chamber : {"house", "senate"}
        Whose votes.
    data_dir : path, optional
        Voteview's files, in one folder or in ``votes/``, ``members/`` and ``rollcalls/``. By default they are
        downloaded into the user's cache.
    positions : path, DataFrame, str or list, optional
        As in ``data_prep.with_positions``; by default ``"builtin"`` if that has any of the Houses, and else
        ``"party-line"``.
    direction_codes : dict, optional
        Maps other spellings of directions to ``"yea"``, ``"nay"`` or ``"missing"``.
    positions_encoding : str, optional
        Of the positions' files; by default UTF-8.
    filters : Filters
        Which members and roll calls to drop.
    leaders : path, optional
        Replaces the shipped table of House leaders; see ``data_prep.read_leaders``.
    sits_with : dict, optional
        Counts members, or all with a label, with another party, as in ``{"I": "D"}``.

    Returns
    -------
    Dataset

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.load_voteview(112, data_dir="voteview")
    >>> data["congress"].values.tolist()
    [112]
    """
    chamber = chamber.strip().lower()
    if chamber not in ("house", "senate"):
        raise DataError(f"the chamber must be 'house' or 'senate', not {chamber!r}")
    house = chamber == "house"
    numbers = parse_congresses(congresses)
    offices = read_leaders(leaders) if leaders is not None else shipped_leaders(numbers) if house else None
    paths = {
        congress: download(_KINDS, chamber, congress)
        if data_dir is None
        else _locate(Path(data_dir).expanduser(), chamber, congress)
        for congress in numbers
    }

    reader, terms = files.Reader(chamber, numbers), []
    for congress in numbers:
        term, cast = _read_term(reader, congress, paths[congress])
        if offices is not None:
            mark_leaders(term, offices)
        set_president_aside(term, is_president(term.seats), filters)
        if filters.delegates:
            term.drop_seats("delegates", is_delegate(term.seats))
        if filters.speaker_elections and house:
            term.drop_rollcalls("speaker_elections", elects_speaker(congress, term.rollcalls, cast))
        _drop_unrecorded(term, cast, paths[congress]["votes"])
        drop_uninformative(term, filters)
        terms.append(term)

    read = dict.fromkeys(path for by_kind in paths.values() for path in by_kind.values())
    inputs = {path.name: file_hash(path) for path in read}
    moves = seat_with_parties(terms, sits_with)
    data = assemble(terms, chamber=chamber, inputs=inputs, filters=asdict(filters), sits_with=moves)
    if positions is None:
        positions = house_default(data["congress"].values) if house else "party-line"
    return with_positions(
        data, positions, direction_codes=direction_codes, positions_encoding=positions_encoding
    )


def _locate(folder: Path, chamber: str, congress: int) -> dict[str, Path]:
    """The files of a Congress, by kind. The roll calls' may be absent."""
    paths = {}
    for kind in _KINDS:
        names = files.file_names(kind, chamber, congress)
        candidates = (place / name for name in names for place in (folder / kind, folder))
        if path := next(filter(Path.is_file, candidates), None):
            paths[kind] = path
        elif kind != "rollcalls":
            raise DataError(f"{folder}: no {kind}/{names[0]}; add it, or leave out --data to download it")
    return paths


def _read_term(reader: files.Reader, congress: int, paths: dict[str, Path]) -> tuple[SourceTerm, np.ndarray]:
    """A Congress, and the cast codes behind its votes."""
    seats = reader.members(paths["members"], congress)
    calls = reader.rollcalls(paths["rollcalls"], congress) if "rollcalls" in paths else None
    listed = None if calls is None else pd.Index(calls["rollnumber"])
    cast, rollnumbers = reader.casts(paths["votes"], congress, pd.Index(seats["legislator"]), listed)
    if calls is None:
        calls = files.rollcall_table(pd.DataFrame({"rollnumber": rollnumbers}))
    return SourceTerm(congress, files.SIGNS[cast], calls, seats), cast


def _drop_unrecorded(term: SourceTerm, cast: np.ndarray, votes: Path) -> None:
    """Leave out roll calls that the votes file lacks, which would otherwise pass for unanimous."""
    if (absent := term.kept_rollcalls & ~cast.any(axis=1)).any():
        count = term.drop_rollcalls("rollcalls_without_votes", absent)
        message = "%s may be older than the roll-call file: it lacks %d of the roll calls of Congress %d"
        _log.warning(message, votes, count, term.congress)
