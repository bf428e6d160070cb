"""Match the rows of a table about members to a Dataset's seats."""

from collections import defaultdict
from collections.abc import Collection, Iterator

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.blocks import seat_legislators
from party_loyalty.data_prep.dataset import provenance
from party_loyalty.data_prep.files.columns import ALIASES
from party_loyalty.data_prep.files.tables import literal, refuse_errors, refuse_rows
from party_loyalty.data_prep.files.text import is_missing, match_key
from party_loyalty.data_prep.ledger import read_ledger
from party_loyalty.data_prep.matching import in_terms
from party_loyalty.data_prep.names import name_words
from party_loyalty.data_prep.parties import party_spellings

MEMBER_KEYS = ["legislator", "bioguide_id", "name"]
SEAT_KEYS = [*MEMBER_KEYS, "congress", "party", "chamber"]
SEAT_ALIASES = {other: usual for other, usual in ALIASES.items() if usual in SEAT_KEYS} | {
    "bioguide": "bioguide_id",
    "bioname": "name",
    "party_code": "party",
}
_DROPPED = -1


def rows_for(table: pd.DataFrame, data: xr.Dataset) -> pd.DataFrame:
    """The rows for this chamber and these terms, with ``congress`` a number. No term means every term."""
    if (chamber := provenance(data).get("chamber")) and "chamber" in table:
        table = table[table["chamber"].map(match_key).isin([chamber, chamber[0], ""])]
    if "congress" not in table:
        return table
    always = is_missing(table["congress"])
    dated = in_terms(table[~always], data) if not always.all() else table[:0]
    rows = table[always | table.index.isin(dated.index)]
    return rows.assign(congress=dated.get("congress", np.nan))


def match_seats(table: pd.DataFrame, data: xr.Dataset) -> tuple[pd.DataFrame, pd.Series]:
    """Pairs of a ``row``'s place and a ``seat``, and by row those whom the votes never had.

    ``table`` comes from ``rows_for``, and has one of ``MEMBER_KEYS``. A row is known by the first that it
    fills in, of those that fit anyone.
    """
    refuse_errors(table, next(column for column in MEMBER_KEYS if column in table))
    roster = _roster(data)
    columns = [table[column] for column in MEMBER_KEYS if column in table]
    found = [
        pd.DataFrame(_candidates(keys.unique(), roster), columns=["key", "place", "rank"]) for keys in columns
    ]
    keys = pd.Series("", table.index)
    for column in [keys for keys, fits in zip(columns, found, strict=True) if len(fits)] or columns:
        keys = keys.mask(is_missing(keys) & (column != ""), column)
    rows = pd.DataFrame({"row": np.arange(len(table)), "key": keys.to_numpy()}, dtype=object)
    pairs = rows.merge(pd.concat(found).drop_duplicates().astype({"key": object})).astype(
        {"row": int, "place": int, "rank": int}
    )
    if "congress" in table:
        pairs["term"] = table["congress"].to_numpy(dtype=float)[pairs["row"]]
        pairs = pairs[pairs["term"].isna() | (pairs["term"] == roster["congress"].to_numpy()[pairs["place"]])]
    strangers = ~rows["row"].isin(pairs["row"]).to_numpy()
    pairs = pairs.join(roster, on="place")
    if "party" in table:
        # A label that the votes lack tells none of a member's seats apart.
        spellings = party_spellings(data["party"].values.tolist())
        party = table["party"].map(match_key).map(spellings).to_numpy(dtype=object)[pairs["row"]]
        moved = [who for move in provenance(data).get("sits_with", []) for who in move["legislators"]]
        pairs = pairs[pd.isna(party) | (party == pairs["party"]) | pairs["legislator"].isin(moved)]
    pairs = _one_person(table.assign(key=keys), pairs)
    pairs = pairs[pairs["seat"] != _DROPPED]
    # Voteview renumbers someone who changes party. Their other number serves a seat that has no row.
    pairs = pairs[(pairs["rank"] != 1) | ~pairs["seat"].isin(pairs["seat"][pairs["rank"] == 0])]
    names = table.get("name", keys)
    labels = keys.mask((names != keys) & (names != ""), names + " (" + keys + ")")
    labels = labels.mask(is_missing(keys), "row " + table.index.astype("str").to_series(index=table.index))
    return pairs[["row", "seat"]], labels[strangers]


def _roster(data: xr.Dataset) -> pd.DataFrame:
    """The seats, and then those that the filters dropped. ``person`` joins one person's identifiers."""
    person = seat_legislators(data)
    seats = pd.DataFrame({key: data[f"seat_{key}"].values for key in ("legislator", "congress", "party")})
    seats = seats.assign(**{key: data[key].values[person] for key in MEMBER_KEYS[1:] if key in data})
    dropped = [
        member | {"congress": congress, "seat": _DROPPED}
        for congress, entry in read_ledger(data).items()
        for member in entry.get("members", [])
    ]
    roster = pd.DataFrame([*seats.assign(seat=np.arange(len(seats))).to_dict("records"), *dropped])
    bioguide = roster.get("bioguide_id", pd.Series("", roster.index)).fillna("")
    return roster.assign(person=bioguide.mask(bioguide == "", roster["legislator"].astype(str)))


def _candidates(keys: Collection[str], roster: pd.DataFrame) -> Iterator[tuple[str, int, int]]:
    """Each key's places in the roster. Rank: 0 by id, 1 by another id, 2 by name, 3 by part of a name."""
    by_id = roster.groupby(roster["legislator"].map(match_key)).indices
    person = roster["person"].map(match_key).to_numpy()
    by_person = roster.groupby(person).indices
    words, by_word = [set(name_words(str(name))) for name in roster["name"]], defaultdict(set)
    for place, name in enumerate(words):
        for word in name:
            by_word[word].add(place)
    for text in keys:
        if (key := match_key(text)) in by_id:
            own = by_id[key]
            yield from ((text, at, int(at not in own)) for at in {*own, *by_person[person[own[0]]]})
        elif key in by_person:
            yield from ((text, at, 0) for at in by_person[key])
        elif not key.isdecimal() and (asked := set(name_words(text))):
            places = set.intersection(*(by_word[word] for word in asked))
            yield from ((text, at, 2 if words[at] == asked else 3) for at in places)


def _one_person(table: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    """A whole name comes before a part of one. A name that still fits two people is refused."""
    pairs = pairs[(pairs["rank"] < 3) | (pairs.groupby("row")["rank"].transform("min") == 3)]
    named = pairs[pairs["rank"] >= 2]
    shared = named[named.groupby("row")["person"].transform("nunique") > 1]
    first = shared[shared["row"] == shared["row"].min()].drop_duplicates("person")[:8]
    choices = "; ".join(
        f"{name} ({id_})" for name, id_ in zip(first["name"], first["legislator"], strict=True)
    )
    cause = f"{{key!r}} fits several members; give an id in a column 'legislator': {literal(choices)}"
    refuse_rows(table, np.isin(np.arange(len(table)), shared["row"]), cause)
    return pairs
