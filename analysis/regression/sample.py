"""Join a table of outcomes to the scores, and count every row that is left out."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from party_loyalty.analysis.scores.keys import (
    ABSENT,
    describe_row,
    keys_as_columns,
    label_places,
    match_seats,
)
from party_loyalty.data_prep.files.cells import column_key
from party_loyalty.data_prep.files.columns import ALIASES
from party_loyalty.data_prep.files.tables import Source, read_table
from party_loyalty.data_prep.files.text import identifiers, is_missing

_SEVERAL = -2
_KEYS = ("legislator", "bioguide_id", "congress", "chamber", "party")
_TRUTH = {"true": True, "false": False}


@dataclass(frozen=True)
class Sample:
    """The ``rows`` to fit, each one's place among the scores, and the cause for each row ``left_out``."""

    rows: pd.DataFrame
    seats: np.ndarray
    left_out: pd.DataFrame


def read_outcomes(source: Source, variables: Collection[str]) -> pd.DataFrame:
    """A DataFrame as it is, or a file with its headers as written and its rows numbered as in the file."""
    if isinstance(source, pd.DataFrame):
        return keys_as_columns(source)
    table = read_table(source, optional=[*_KEYS, *ALIASES, *map(column_key, variables)])
    return table.rename(columns={k: h for k, h in table.attrs["headers"].items() if h and k not in variables})


def join(
    outcomes: pd.DataFrame, scores: pd.DataFrame, variables: Collection[str], terms: pd.Series | None = None
) -> Sample:
    """A variable comes from ``outcomes`` if it is there, and otherwise from ``scores``.

    ``terms`` has any name of each Congress, such as ``2019-21``.
    """
    if (repeated := outcomes.columns[outcomes.columns.duplicated()].intersection([*variables, *_KEYS])).size:
        raise ValueError(f"the outcomes have more than one column called {repeated[0]!r}")
    keys = _keys(outcomes, scores)
    if terms is not None and "congress" in keys:
        named = label_places(pd.Index(terms), keys["congress"])
        keys["congress"] = np.where(named == ABSENT, keys["congress"], terms.index[named])
    seats = _find(keys, scores)
    matched = scores.iloc[np.maximum(seats, 0)].reset_index(drop=True)
    rows = matched.filter(variables).assign(
        **{name: _typed(outcomes[name].reset_index(drop=True)) for name in variables if name in outcomes}
    )
    congress = keys.get("congress", matched["congress"])
    causes = {
        "are of other Congresses": label_places(pd.Index(scores["congress"].unique()), congress) == ABSENT,
        "match no seat": seats == ABSENT,
        "match several seats": seats == _SEVERAL,
        "have no score": matched[["delta", "delta_sd"]].isna().any(axis=1),
        "have a leader's circular score": matched.reindex(columns=["circular"])["circular"].isin([True]),
        **{f"lack {name}": rows[name].isna() for name in sorted(rows)},
    }
    cause = np.select([np.asarray(found) for found in causes.values()], list(causes), "")
    kept = cause == ""
    left_out = keys.assign(cause=cause)[~kept]
    if not kept.any():
        example = f", such as {describe_row(keys, ~kept) or keys.iloc[0, 0]}" if len(keys) else ""
        raise ValueError(f"no row of the outcomes can be used: {count_causes(left_out) or 'none'}{example}")
    rows = rows[kept].reset_index(drop=True)
    for name in rows.select_dtypes("category"):
        rows[name] = rows[name].cat.remove_unused_categories()
    for name in rows.columns.difference(rows.select_dtypes("category").columns):
        rows[name] = np.array(rows[name].tolist())  # patsy knows NumPy's types only
    return Sample(rows, seats[kept], left_out)


def count_causes(left_out: pd.DataFrame) -> str:
    return ", ".join(f"{count:,} {cause}" for cause, count in left_out["cause"].value_counts().items())


def _keys(outcomes: pd.DataFrame, scores: pd.DataFrame) -> pd.DataFrame:
    headers = {column_key(header): header for header in outcomes.columns[::-1]}
    found: dict[str, pd.Series] = {}
    for other, usual in [*zip(_KEYS, _KEYS, strict=True), *ALIASES.items()]:
        if other in headers and usual in _KEYS and usual in scores:
            found.setdefault(usual, outcomes[headers[other]])
    if "legislator" in found:
        found.pop("bioguide_id", None)
    elif "bioguide_id" not in found:
        raise ValueError("the outcomes need a column legislator, icpsr or bioguide_id; rename yours")
    if "congress" not in found and scores["congress"].nunique() > 1:
        raise ValueError("the outcomes need a column congress or term, since the scores cover several")
    return pd.DataFrame({name: column.array for name, column in found.items()}, outcomes.index)


def _find(keys: pd.DataFrame, scores: pd.DataFrame) -> np.ndarray:
    """Parties are spelled in many ways, so ``party`` serves only to tell a switcher's seats apart."""
    labels = {name: pd.Index(scores[name].dropna().unique()) for name in keys}
    ours = pd.DataFrame({name: labels[name].get_indexer(pd.Index(scores[name])) for name in keys})
    theirs = pd.DataFrame({name: label_places(labels[name], keys[name]) for name in keys})
    found = np.full(len(keys), ABSENT)
    for names in ([name for name in keys if name != "party"], list(keys)):
        seats, wanted = (pd.MultiIndex.from_frame(table[names]) for table in (ours, theirs))
        single, several = match_seats(seats, wanted)
        named = (theirs[names] != ABSENT).all(axis=1).to_numpy()
        found[named & several] = _SEVERAL
        found = np.where(named & (single != ABSENT), single, found)
    return found


def _typed(column: pd.Series) -> pd.Series:
    """Text as numbers or truth values, if it is. One stray word must not turn numbers into categories."""
    if isinstance(column.dtype, pd.CategoricalDtype) or not pd.api.types.is_string_dtype(column.dtype):
        return column
    texts = column.astype(object).fillna("").astype(str).str.strip()
    texts = texts.mask(is_missing(texts))
    if texts.dropna().str.lower().isin(list(_TRUTH)).all():
        return texts.str.lower().map(_TRUTH)
    numbers = pd.to_numeric(texts, errors="coerce")
    if not (words := texts[numbers.isna()].dropna()).size:
        return numbers
    if numbers.count() + words.str.fullmatch(r"[-+$]?[0-9.,]+ ?%?").sum() > texts.count() / 2:
        raise ValueError(
            f"{column.name} holds numbers and also {words.iloc[0]!r}; write plain numbers with a decimal "
            "point and leave gaps empty, or make the column a pandas category"
        )
    places, labels = identifiers(texts.dropna())  # North and NORTH are one category
    return pd.Series(labels[places], texts.dropna().index).reindex(texts.index)
