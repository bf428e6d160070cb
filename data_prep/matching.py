"""Match the rows of a table of positions to a Dataset's roll calls and parties."""

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.dataset import provenance
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.cells import column_key
from party_loyalty.data_prep.files.tables import integers, literal, refuse_rows
from party_loyalty.data_prep.files.text import is_missing, match_key
from party_loyalty.data_prep.ledger import IDENTIFIERS, Ledger, read_ledger
from party_loyalty.data_prep.parties import party_spellings
from party_loyalty.data_prep.positions import BUILTIN

DROPPED = -1


def source_rollcalls(data: xr.Dataset, ledger: Ledger) -> pd.DataFrame:
    """Every roll call of the source, with its ``place`` in ``data``."""
    kept = pd.DataFrame({name: data[name].values for name in [*IDENTIFIERS, "date"] if name in data})
    kept = kept.assign(congress=data["rollcall_congress"].values, place=np.arange(len(kept)))
    dropped = [[congress, *row] for congress, entry in ledger.items() for row in entry["rollcalls"]]
    dropped_table = pd.DataFrame(dropped, columns=["congress", *IDENTIFIERS]).assign(place=DROPPED)
    table = pd.concat([kept, dropped_table], ignore_index=True) if dropped else kept
    table = table.reindex(columns=["congress", "place", "date", *IDENTIFIERS])
    return table.assign(rollnumber=table["rollnumber"].map(match_key))


def match_positions(table: pd.DataFrame, data: xr.Dataset, rollcalls: pd.DataFrame) -> pd.DataFrame:
    """A table's rows that concern ``data``, each with its row of ``rollcalls`` and its party's label."""
    facts, table = provenance(data), in_terms(table, data)
    chamber = facts.get("chamber")
    if chamber and "chamber" in table:
        other = ~table["chamber"].str.lower().isin([chamber, chamber[0], ""])
        if not facts.get("chamber_chosen") or other.all():
            cause = "a position in the {chamber}, but the votes are from the " + literal(chamber)
            refuse_rows(table, other, cause)
        table = table[~other]
    elif not chamber and table.attrs["path"] == BUILTIN:
        raise DataError("the builtin positions are for the US House, and the votes have no column 'chamber'")

    party = match_parties(table, data)
    found = _find_rollcalls(_by_same_column(table, facts.get("rollcall_columns", [])), rollcalls)
    congress = rollcalls["congress"].to_numpy()[found]
    rows = table[["direction", "evidence"]].assign(group=table.get("group", ""))
    return rows.assign(congress=congress, source_row=found, party=party)


def in_terms(table: pd.DataFrame, data: xr.Dataset) -> pd.DataFrame:
    """The rows for the terms of ``data``. Any ``congress`` that is left holds their numbers."""
    if "congress" not in table:
        return table
    if provenance(data).get("numbered_terms", True):
        table = table.assign(congress=_term_numbers(table, data))
        return table[table["congress"].isin(data["congress"].values)]
    if table["congress"].nunique() > 1:
        raise DataError(f"{table.attrs['source']}: has several Congresses, but the votes name none")
    return table.drop(columns="congress")


def party_labels(data: xr.Dataset) -> dict[str, str]:
    """``party_spellings`` of the source's parties, as they were before the filters."""
    dropped = (name for entry in read_ledger(data).values() for name in entry["parties"])
    return party_spellings({*data["party"].values.tolist(), *dropped})


def match_parties(table: pd.DataFrame, data: xr.Dataset) -> pd.Series:
    """Each row's party as the votes label it. Beside a column ``group`` it may be empty."""
    labels = party_labels(data)
    party = table["party"].map(match_key).map(labels | ({"": ""} if "group" in table else {}))
    listed = literal(", ".join(sorted(set(labels.values()))[:40]))
    refuse_rows(table, party.isna(), "the party {party!r} is not among those in the votes: " + listed)
    return party


def _term_numbers(table: pd.DataFrame, data: xr.Dataset) -> pd.Series:
    """Positions name terms as the votes do. A name that the votes lack is another term, numbered 0."""
    if pd.api.types.is_integer_dtype(table["congress"]):
        return table["congress"]
    if "term" not in data:
        return integers(table, "congress")
    numbers = dict(zip(map(match_key, data["term"].values), data["congress"].values, strict=True))
    found = table["congress"].map(match_key).map(numbers)
    if found.isna().all():
        example = literal(repr(str(data["term"].values[0])))
        refuse_rows(table, found.isna(), f"no term {{congress!r}}; the votes name theirs like {example}")
    return found.fillna(0).astype(int)


def _by_same_column(table: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """Positions must name roll calls by the first of the votes' ``columns`` that could, not by another."""
    own = {column_key(header): name for name, header in table.attrs["headers"].items()}
    naming = table.columns.intersection(["rollcall", "rollnumber"])
    if not columns or naming.empty or "rollcall" in table.attrs["chosen"]:
        return table
    if columns[0] in own:
        return table.drop(columns=naming).assign(rollcall=table[own[columns[0]]])
    header = column_key(table.attrs["headers"][naming[0]])
    if header in columns or (len(columns) > 1 and columns[0] != "rollcall"):
        example = header if header in columns else columns[1]
        raise DataError(
            f"{table.attrs['source']}: names roll calls by {header!r}, and the votes by "
            f"{' and '.join(columns)}; say which of those to use, as in --columns rollcall={example}"
        )
    return table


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
