"""Find a table's rows among the seats by their keys, never by the pandas index."""

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.files.tables import is_missing, match_key

KEYS = ["congress", "legislator", "party"]
CAUCUS = ["congress", "party"]
ABSENT = -1


def seat_keys(data: xr.Dataset) -> pd.DataFrame:
    """``congress, legislator, party`` of each seat, on which every table of members can be merged."""
    return pd.DataFrame({name: data[f"seat_{name}"].values for name in KEYS})


def keys_as_columns(table: pd.DataFrame) -> pd.DataFrame:
    """``table`` with any key that is a level of its index as a column."""
    levels = [name for name in KEYS if name in table.index.names and name not in table]
    return table.reset_index(levels) if levels else table


def find_seats(data: xr.Dataset, table: pd.DataFrame, *, strict: bool = True) -> np.ndarray:
    """The seat of each row. A row that is no seat of ``data`` is an error, or else ``ABSENT``.

    ``congress`` and ``party`` are needed only where they tell a member's seats apart.
    """
    if not isinstance(table, pd.DataFrame) or "legislator" not in (table := keys_as_columns(table)):
        raise ValueError("seats are rows of a DataFrame with the columns congress, legislator and party")
    given = [name for name in KEYS if name in table]
    seats, wanted = (
        pd.MultiIndex.from_arrays([label_places(data.indexes[name], rows[name]) for name in given])
        for rows in (seat_keys(data), table)
    )
    found, unclear = match_seats(seats, wanted)
    if unclear.any():
        lacking = " or ".join(repr(name) for name in KEYS if name not in given)
        raise ValueError(
            f"{describe_row(table, unclear)} has several seats, and the table has no column {lacking} to "
            "tell them apart; merge on congress, legislator and party"
        )
    if strict and (absent := found == ABSENT).any():
        raise ValueError(
            f"{absent.sum():,} of {len(table):,} rows are not seats of this fit, such as "
            + describe_row(table, absent)
        )
    return found


def match_seats(seats: pd.MultiIndex, wanted: pd.MultiIndex) -> tuple[np.ndarray, np.ndarray]:
    """The place of each wanted key's only seat, or ``ABSENT``, and whether the key has several."""
    shared = seats.duplicated(keep=False)
    found = np.append(np.flatnonzero(~shared), ABSENT)[seats[~shared].get_indexer(wanted)]
    return found, wanted.isin(seats[shared])


def describe_row(table: pd.DataFrame, rows: np.ndarray) -> str:
    """The keys of the first row in the mask ``rows``."""
    first = keys_as_columns(table).filter(KEYS)[rows].astype(object).iloc[0]
    return ", ".join(f"{name} {value}" for name, value in first.items())


def label_places(labels: pd.Index, values: pd.Series) -> np.ndarray:
    """Each value's place among ``labels``, or ``ABSENT``, allowing for what a CSV file does to them."""
    codes, distinct = pd.factorize(values, use_na_sentinel=False)
    exact = {label: place for place, label in enumerate(labels.tolist())}
    places = np.array([exact.get(value, ABSENT) for value in distinct.tolist()], int)
    if (unmatched := places == ABSENT).any():
        spellings = _spellings(labels).drop_duplicates(keep=False)
        loose = dict(zip(spellings, spellings.index, strict=True))
        places[unmatched] = [loose.get(text, ABSENT) for text in _spellings(distinct[unmatched])]
    return places[codes]


def _spellings(labels: pd.Index) -> pd.Series:
    """``007`` comes back from a file as 7, ``NA`` as nothing, and ``-a`` as ``'-a``."""
    texts = pd.Series(["" if pd.isna(label) else match_key(label) for label in labels], dtype=str)
    return texts.mask(is_missing(texts), "").str.removeprefix("'")
