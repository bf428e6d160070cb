"""Match positions to roll calls and parties, and make them a Dataset's signals."""

import os
from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.codes import Codes
from party_loyalty.data_prep.dataset import provenance, validate
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.tables import Source, is_missing, literal, match_key, refuse_rows
from party_loyalty.data_prep.ledger import IDENTIFIERS, Ledger, read_ledger, with_ledger
from party_loyalty.data_prep.positions import BUILTIN, read_positions

type Positions = Source | Sequence[Source]

# Smaller is stronger. A label of the user's own ranks with "user".
_RANK = {"speech_explicit": 0, "speech_implied": 1, "user": 2, "rule_coded": 3, "speaking_day": 4}
_US_PARTIES = {
    **dict.fromkeys(["100", "dem", "democrat", "democrats", "democratic"], "d"),
    **dict.fromkeys(["200", "rep", "republican", "republicans", "gop"], "r"),
    **dict.fromkeys(["328", "ind", "independent", "independents"], "i"),
}
_DROPPED = -1


def with_positions(
    data: xr.Dataset, positions: Positions, *, direction_codes: Codes | None = None
) -> xr.Dataset:
    """A copy of ``data`` whose signals come from ``positions`` alone.

    ``positions`` is a path, a DataFrame, ``"builtin"`` or a sequence of them, in which a later table replaces
    an earlier one Congress by Congress. Rows for other Congresses are ignored. Any other row must match a
    roll call, party and chamber of the source, as it was before the filters. Rows that agree give one
    position, with the strongest evidence; where they disagree the party has none.
    """
    sources = [positions] if isinstance(positions, str | os.PathLike | pd.DataFrame) else positions
    facts, ledger = provenance(data), read_ledger(data)
    rollcalls = _source_rollcalls(data, ledger)
    hashes: dict[str, str] = {}
    rows = pd.DataFrame(columns=["congress", "source_row", "party", "direction", "evidence"], dtype=int)
    for source in sources:
        table = read_positions(source, direction_codes=direction_codes)
        for name, digest in table.attrs["hash"].items():
            hashes[name if hashes.get(name, digest) == digest else f"{name} ({len(hashes) + 1})"] = digest
        matched = _match(table, data, rollcalls, ledger)
        rows = pd.concat([rows[~rows["congress"].isin(matched["congress"])], matched])

    rows["rank"] = rows["evidence"].map(_RANK).fillna(_RANK["user"])
    groups = rows.sort_values(["rank", "evidence"]).groupby(["source_row", "party"], as_index=False)
    stances = groups.first().assign(divided=groups["direction"].nunique()["direction"] > 1)
    rollcall = rollcalls["place"].to_numpy()[stances["source_row"].to_numpy(dtype=int)]
    party = pd.Index(map(match_key, data["party"].values)).get_indexer(stances["party"])
    taken = (~stances["divided"] & (stances["direction"] != 0)).to_numpy()
    kept = taken & (rollcall != _DROPPED) & (party != _DROPPED)

    signal = np.zeros((data.sizes["rollcall"], data.sizes["party"]), dtype=np.int8)
    evidence = np.full(signal.shape, "", dtype=object)
    signal[rollcall[kept], party[kept]] = stances["direction"][kept]
    evidence[rollcall[kept], party[kept]] = stances["evidence"][kept]
    for cause, lost in {
        "positions_on_dropped_rollcalls": taken & (rollcall == _DROPPED),
        "positions_of_dropped_parties": taken & (rollcall != _DROPPED) & (party == _DROPPED),
        "positions_with_leaders_divided": stances["divided"],
    }.items():
        counts = stances["congress"][lost].value_counts()
        for congress, entry in ledger.items():
            entry["counts"][cause] = int(counts.get(congress, 0))

    dims = ("rollcall", "party")
    data = data.assign(signal=(dims, signal), evidence=(dims, evidence.astype(str)))
    inputs = {k: v for k, v in facts.get("inputs", {}).items() if k not in facts.get("positions", [])}
    hashes = {f"{name} (positions)" if name in inputs else name: digest for name, digest in hashes.items()}
    return validate(with_ledger(data, ledger, inputs=inputs | hashes, positions=list(hashes)))


def _source_rollcalls(data: xr.Dataset, ledger: Ledger) -> pd.DataFrame:
    """Every roll call of the source, with its ``place`` in ``data``."""
    kept = pd.DataFrame({name: data[name].values for name in [*IDENTIFIERS, "date"] if name in data})
    kept = kept.assign(congress=data["rollcall_congress"].values, place=np.arange(len(kept)))
    dropped = [[congress, *row] for congress, entry in ledger.items() for row in entry["rollcalls"]]
    dropped_table = pd.DataFrame(dropped, columns=["congress", *IDENTIFIERS]).assign(place=_DROPPED)
    table = pd.concat([kept, dropped_table], ignore_index=True) if dropped else kept
    table = table.reindex(columns=["congress", "place", "date", *IDENTIFIERS])
    return table.assign(rollnumber=table["rollnumber"].map(match_key))


def _match(table: pd.DataFrame, data: xr.Dataset, rollcalls: pd.DataFrame, ledger: Ledger) -> pd.DataFrame:
    """The rows of one table that concern ``data``, each with its row of ``rollcalls`` and its party's key."""
    facts = provenance(data)
    if "congress" in table and facts.get("numbered_terms", True):
        table = table[table["congress"].isin(list(ledger))]
    elif "congress" in table:
        if table["congress"].nunique() > 1:
            raise DataError(f"{table.attrs['source']}: has several Congresses, but the votes name none")
        table = table.drop(columns="congress")

    chamber = facts.get("chamber")
    if chamber and "chamber" in table:
        other = ~table["chamber"].str.lower().isin([chamber, chamber[0], ""])
        refuse_rows(
            table, other, "a position in the {chamber}, but the votes are from the " + literal(chamber)
        )
    elif not chamber and table.attrs["path"] == BUILTIN:
        raise DataError("the builtin positions are for the US House, and the votes have no column 'chamber'")

    known = {
        *data["party"].values.tolist(),
        *(name for entry in ledger.values() for name in entry["parties"]),
    }
    keys = {match_key(name) for name in known}
    usual = {_US_PARTIES.get(key, key): key for key in sorted(keys)}
    spellings = {other: usual.get(_US_PARTIES.get(other, other)) for other in [*_US_PARTIES, *usual]}
    party = table["party"].map(match_key).map(spellings | {key: key for key in keys})
    listed = literal(", ".join(sorted(map(str, known))[:40]))
    refuse_rows(table, ~party.isin(keys), "the party {party!r} is not among those in the votes: " + listed)

    found = _find_rollcalls(table, rollcalls)
    congress = rollcalls["congress"].to_numpy()[found]
    return table[["direction", "evidence"]].assign(congress=congress, source_row=found, party=party)


def _find_rollcalls(table: pd.DataFrame, rollcalls: pd.DataFrame) -> np.ndarray:
    """Each position's row in ``rollcalls``. Every identifier that it gives must point to the same one."""
    within = ["congress"] if "congress" in table else []
    where = " in Congress {congress}" if within else ""
    found = np.full(len(table), -1)
    example = literal(", ".join(rollcalls["rollnumber"].head(2)))
    for column in table.columns.intersection(["rollcall", "rollnumber"]):
        keys = table[column].astype(object).map(match_key).astype("str")
        rows = table.assign(key=keys)[~is_missing(keys)]
        hit = _look_up(rows, rollcalls.rename(columns={"rollnumber": "key"}), [*within, "key"])
        refuse_rows(rows, hit < 0, f"no roll call {{{column}}}{where}; the votes name theirs like {example}")
        found[~is_missing(keys)] = hit
        if (found >= 0).all():
            break

    clerk = ["session", "clerk_rollnumber"]
    if set(clerk) <= set(table):
        given = (table[clerk].fillna(0) > 0).all(axis=1).to_numpy()
        hit = np.full(len(table), -1)
        hit[given] = _look_up(table[given], rollcalls[rollcalls["clerk_rollnumber"] > 0], [*within, *clerk])
        named = "Clerk's number {clerk_rollnumber} of session {session}" + where
        refuse_rows(table, given & (hit < 0) & (found < 0), f"no roll call has the {named}")
        checkable = given & (found >= 0) & (rollcalls["clerk_rollnumber"].to_numpy(dtype=float)[found] > 0)
        refuse_rows(table, checkable & (hit != found), f"its roll call does not have the {named}")
        found = np.where(found < 0, hit, found)
    refuse_rows(table, found < 0, "names no roll call")

    if "vote_date" in table:
        stated = pd.to_datetime(table["vote_date"], format="%Y-%m-%d", errors="coerce")
        actual = pd.to_datetime(rollcalls["date"].to_numpy(dtype=object)[found], "coerce", format="%Y-%m-%d")
        # A vote after midnight may carry the day before.
        apart = abs(stated.to_numpy() - actual.to_numpy()) > np.timedelta64(1, "D")
        refuse_rows(table, apart, "its roll call was not held on {vote_date}; is the number the Clerk's?")
    return found


def _look_up(rows: pd.DataFrame, rollcalls: pd.DataFrame, keys: list[str]) -> np.ndarray:
    """The label of the roll call with each row's ``keys``, or -1."""
    index, wanted = (pd.MultiIndex.from_frame(frame[keys].astype(object)) for frame in (rollcalls, rows))
    repeated = index.duplicated()
    cause = "that number belongs to more than one roll call; add a column 'congress'"
    refuse_rows(rows, wanted.isin(index[repeated]), cause)
    return np.append(rollcalls.index[~repeated], -1)[index[~repeated].get_indexer(wanted)]
