"""Any legislature, from the user's own tables."""

from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.assembly import assemble
from party_loyalty.data_prep.codes import Codes
from party_loyalty.data_prep.files.cells import advising, column_key
from party_loyalty.data_prep.files.columns import ALIASES, ColumnMap, Columns, Wanted
from party_loyalty.data_prep.files.r_data import R_SUFFIXES
from party_loyalty.data_prep.files.tables import Source, add_hashes, input_hash, read_categories, require
from party_loyalty.data_prep.files.text import categorical, distinct
from party_loyalty.data_prep.filters import Filters, drop_uninformative, set_president_aside
from party_loyalty.data_prep.parties import NO_PARTY
from party_loyalty.data_prep.seating import SitsWith, seat_with_parties
from party_loyalty.data_prep.signals import Positions, listed_sources, with_positions
from party_loyalty.data_prep.sources import vote_shapes as shapes
from party_loyalty.data_prep.sources.joins import PRESIDENT, join_tables
from party_loyalty.data_prep.sources.pscl import read_rollcall_objects
from party_loyalty.data_prep.sources.rosters import Leaders, read_source_terms
from party_loyalty.data_prep.sources.vote_cells import read_terms, read_vote_cells

_ALIASES = ALIASES | shapes.VOTEVIEW_ALIASES
_MEMBER = ["legislator", *shapes.MEMBER_FACTS, *shapes.SITTING]
_ROLLCALL = ["rollcall", *shapes.ROLLCALL_TEXT, *shapes.CLERK, *shapes.SITTING]
# By table: its columns, and those that tell it from the other sheets of a workbook.
_TABLES = {
    "votes": ([*_MEMBER, *_ROLLCALL, "vote"], ["legislator", "rollcall", "vote"]),
    "members": (_MEMBER, ["legislator", "party"]),
    "rollcalls": (_ROLLCALL, ["rollcall"]),
}


def load_votes(
    votes: Source,
    positions: Positions | None = None,
    *,
    members: Source | None = None,
    rollcalls: Source | None = None,
    columns: Columns | None = None,
    chamber: str | None = None,
    encoding: str | None = None,
    positions_encoding: str | None = None,
    codes: Codes | None = None,
    direction_codes: Codes | None = None,
    leaders: Leaders = (),
    sits_with: SitsWith | None = None,
    filters: Filters = Filters(),
) -> xr.Dataset:
    """Load a legislature from a table of votes.

    The table has one of these shapes, and may add ``congress`` (the term), ``chamber``, ``name`` and
    ``is_leader``:

    - long: ``legislator, rollcall, vote, party``;
    - a matrix of ``legislator, party`` and a column per roll call, or ``rollcall`` and a column per member;
    - a pscl ``rollcall`` object in an .rda or .rds file, or a list of them, one a term.

    Parameters
    ----------
    votes : path or DataFrame
        The table.
    positions : path, DataFrame, str or list, optional
        As in ``data_prep.with_positions``; by default the party line. With ``[]`` nobody needs a party.
    members : path or DataFrame, optional
        Supplies what ``votes`` lacks about members.
    rollcalls : path or DataFrame, optional
        The same for roll calls.
    columns : dict, optional
        Maps the usual names to your own headers, as in ``{"legislator": "people_id"}``.
    chamber : str, optional
        Picks one of several in the file.
    encoding : str, optional
        Of ``votes``, ``members`` and ``rollcalls``; by default UTF-8.
    positions_encoding : str, optional
        Of the positions' files; by default UTF-8.
    codes : dict, optional
        Maps other spellings of votes, as in ``{1: "yea", 2: "nay", 9: "missing"}``.
    direction_codes : dict, optional
        Maps other spellings of directions to ``"yea"``, ``"nay"`` or ``"missing"``.
    leaders : iterable
        Legislators who are leaders in every term.
    sits_with : dict, optional
        Counts members, or all with a label, with another party, as in ``{"I": "D"}``.
    filters : Filters
        Which members and roll calls to drop.

    Returns
    -------
    Dataset

    Examples
    --------
    >>> import party_loyalty as pl
    >>> pl.data_prep.long_votes(pl.simulate(20, 60, 1).data).to_csv("votes.csv", index=False)
    >>> pl.load_votes("votes.csv").sizes["legislator"]
    20
    """
    positions = "party-line" if positions is None else positions
    shared, columns = isinstance(columns, ColumnMap), ColumnMap.of(columns)
    given = {"votes": votes, "members": members, "rollcalls": rollcalls}
    with advising("encoding"):
        read = {
            kind: _read(kind, source, columns, encoding, codes)
            for kind, source in given.items()
            if source is not None
        }
    inputs: dict[str, str] = {}
    for part in read.values():
        add_hashes(inputs, input_hash(part))
    skipped = [name for part in read.values() for name in part.attrs["skipped"]]
    roster = shapes.with_legislator(read["members"]) if "members" in read else None
    if "rollcalls" in read:
        require(read["rollcalls"], ["rollcall"], shapes.MAP_ADVICE)
    table = shapes.long_table(read.pop("votes"), roster, one_term="congress" not in read.get("rollcalls", ()))
    table, chamber_name = join_tables(table, roster, read.get("rollcalls"), chamber)
    if len(listed_sources(positions)) == 0:
        table = _without_need_of_party(table)
    elif "party" not in table:
        advice = ". Loyalty needs one: see --members and --columns, or pass --prior none (positions=[])"
        require(table if roster is None else roster, ["party"], advice)

    congress, labels = read_terms(table)
    ballots = read_vote_cells(table, congress, table.attrs.get("codes", codes))
    terms = read_source_terms(table, congress, ballots, leaders)
    moves = seat_with_parties(terms, sits_with)
    for term in terms:
        term.record_votes("leader_vote", term.seats["is_leader"])
        if PRESIDENT in term.seats:
            set_president_aside(term, term.seats.pop(PRESIDENT).notna(), filters)
        drop_uninformative(term, filters)
    data = assemble(
        terms,
        chamber=chamber_name,
        chamber_chosen=chamber is not None,
        inputs=inputs,
        filters=asdict(filters),
        numbered_terms="congress" in table,
        rollcall_columns=_rollcall_columns(table),
        columns=columns.pairs,
        skipped_tables=skipped,
        sits_with=moves,
    )
    if labels := labels or table.attrs.get("terms"):
        data["term"] = ("congress", np.array(labels))
    data = with_positions(
        data,
        positions,
        direction_codes=direction_codes,
        columns=columns,
        positions_encoding=positions_encoding,
    )
    if not shared:  # otherwise the caller has more tables to read
        columns.refuse_unused()
    return data


def _read(
    kind: str, source: Source, columns: ColumnMap, encoding: str | None, codes: Codes | None
) -> pd.DataFrame:
    names, core = _TABLES[kind]
    wanted = Wanted(
        names, core, {other: usual for other, usual in _ALIASES.items() if usual in names}, columns
    )
    path = Path() if isinstance(source, pd.DataFrame) else Path(source).expanduser()
    if kind == "votes" and path.suffix.lower() in R_SUFFIXES:
        table = read_rollcall_objects(path, wanted, encoding, codes)
        if table is not None:
            return table
    return read_categories(source, wanted, encoding=encoding, label=kind, codes=codes or ())


def _without_need_of_party(table: pd.DataFrame) -> pd.DataFrame:
    """Label members who have no party. A blank beside a label of their own is still a gap."""
    if "party" not in table:
        return table.assign(party=categorical([NO_PARTY], np.zeros(len(table), dtype=np.int8)))
    codes, texts = distinct(table["party"])
    if (texts != "").all():
        return table
    member = distinct(table["legislator"])[0]
    labelled = np.bincount(member, (texts != "").to_numpy()[codes]) > 0
    return table.assign(party=categorical([*texts, NO_PARTY], np.where(labelled[member], codes, -1)))


def _rollcall_columns(table: pd.DataFrame) -> list[str]:
    """The headers that could identify a roll call, starting with the one that does."""
    others = [other for other, usual in _ALIASES.items() if usual == "rollcall" and other in table]
    others = [] if "rollcall" in table.attrs["chosen"] else others
    return [column_key(table.attrs["headers"].get("rollcall", "rollcall")), *others]
