"""The US House or Senate, from Voteview's files."""

import os
from dataclasses import asdict
from pathlib import Path

import pandas as pd
import xarray as xr

from party_loyalty.data_prep.assembly import SourceTerm, assemble
from party_loyalty.data_prep.codes import Codes
from party_loyalty.data_prep.congresses import Congresses, parse_congresses
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.tables import SHIPPED, Source, file_hash
from party_loyalty.data_prep.filters import (
    Filters,
    drop_uninformative,
    is_delegate,
    is_president,
    set_president_aside,
)
from party_loyalty.data_prep.signals import Positions, house_default, with_positions
from party_loyalty.data_prep.sources import voteview_files as files
from party_loyalty.data_prep.sources.leaders import mark_leaders, read_leaders

_KINDS = ("members", "rollcalls", "votes")
_ENDINGS = (".csv", ".csv.gz", ".csv.bz2", ".ord")


def load_voteview(
    congresses: Congresses,
    *,
    chamber: str = "house",
    data_dir: str | os.PathLike[str] | None = None,
    positions: Positions | None = None,
    direction_codes: Codes | None = None,
    filters: Filters = Filters(),
    leaders: Source | None = None,
) -> xr.Dataset:
    """Load Congresses such as ``112``, ``range(103, 114)`` or ``"103,105-107"``.

    ``data_dir`` is laid out like Voteview's site (``votes/``, ``members/``, ``rollcalls/``) or holds the
    files directly; without it they are downloaded once into the user's cache. ``positions`` is as in
    ``with_positions``, by default ``"builtin"`` if that has any of the Houses, and else ``"party-line"``.
    ``leaders`` replaces the shipped table of House leaders (see ``read_leaders``).

    Source: Lewis, Poole, Rosenthal, Boche, Rudkin and Sonnet, *Voteview: Congressional Roll-Call Votes
    Database*, https://voteview.com.
    """
    chamber = chamber.strip().lower()
    if chamber not in ("house", "senate"):
        raise DataError(f"the chamber must be 'house' or 'senate', not {chamber!r}")
    house = chamber == "house"
    offices = read_leaders(leaders) if house or leaders is not None else None
    elections = pd.read_csv(SHIPPED / "leadership" / "speaker_elections.csv")
    paths = {
        congress: [_locate(data_dir, kind, f"{chamber[0].upper()}{congress:03d}_{kind}") for kind in _KINDS]
        for congress in parse_congresses(congresses)
    }

    terms = []
    for congress, (members, rollcalls, votes) in paths.items():
        term = _read_term(congress, members, rollcalls, votes)
        if offices is not None:
            mark_leaders(term, offices)
        set_president_aside(term, is_president(term.seats), filters)
        if filters.delegates:
            term.drop_seats("delegates", is_delegate(term.seats))
        if filters.speaker_elections and house:
            term.drop_rollcalls("speaker_elections", _elects_speaker(term, elections))
        drop_uninformative(term, filters)
        terms.append(term)

    inputs = {path.name: file_hash(path) for three in paths.values() for path in three}
    data = assemble(terms, chamber=chamber, inputs=inputs, filters=asdict(filters))
    if positions is None:
        positions = house_default(data["congress"].values) if house else "party-line"
    return with_positions(data, positions, direction_codes=direction_codes)


def _locate(data_dir: str | os.PathLike[str] | None, kind: str, stem: str) -> Path:
    if data_dir is None:
        from party_loyalty.data_prep.sources.download import download

        return download(kind, f"{stem}.csv")
    folder = Path(data_dir).expanduser()
    for path in (place / f"{stem}{ending}" for place in (folder / kind, folder) for ending in _ENDINGS):
        if path.is_file():
            return path
    raise DataError(f"{folder}: no {kind}/{stem}.csv; add it, or leave out --data to download it")


def _read_term(congress: int, members: Path, rollcalls: Path, votes: Path) -> SourceTerm:
    seats, calls = files.read_members(members, congress), files.read_rollcalls(rollcalls, congress)
    vote = files.read_votes(votes, congress, pd.Index(calls["rollnumber"]), pd.Index(seats["legislator"]))
    return SourceTerm(congress, vote, calls, seats)


def _elects_speaker(term: SourceTerm, elections: pd.DataFrame) -> pd.Series:
    """Voteview codes these as yea and nay. The shipped list covers those that have no question."""
    listed = term.rollcalls["rollnumber"].isin(
        elections["rollnumber"][elections["congress"] == term.congress]
    )
    return listed | term.rollcalls["question"].str.fullmatch("election of (the )?speaker", case=False)
