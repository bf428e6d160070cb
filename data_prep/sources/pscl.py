"""The ``rollcall`` objects of the R package pscl."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from party_loyalty.data_prep.codes import Codes
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.cells import check_size, column_key, numbered
from party_loyalty.data_prep.files.columns import Wanted
from party_loyalty.data_prep.files.r_data import read_r_objects
from party_loyalty.data_prep.files.tables import read_categories
from party_loyalty.data_prep.files.text import clean, match_key

_MEANINGS = {"notInLegis": "missing", "missing": "missing", "yea": "yea", "nay": "nay"}
_ABOUT_MEMBERS = ["legislator", "name", "party", "state", "is_leader"]


def read_rollcall_objects(
    path: Path, wanted: Wanted, encoding: str | None, codes: Codes | None
) -> pd.DataFrame | None:
    """The member-by-vote matrix of the file's object, or of its list of one a term. ``None`` without either.

    ``attrs`` holds the ``codes`` to read it by, and any names of the ``terms``.
    """
    found = {
        name: terms
        for name, item in read_r_objects(path, encoding).items()
        for terms in [{"": item} if _is_rollcall(item) else item]
        if isinstance(terms, dict) and terms and all(map(_is_rollcall, terms.values()))
    }
    if len(found) > 1:
        raise DataError(
            f"{path}: holds several pscl rollcall objects ({', '.join(list(found)[:8])}); save one, or one "
            "list of them with an object for each term"
        )
    if not found:
        return None
    terms = found.popitem()[1]
    numbers = [*map(int, terms)] if all(map(str.isdecimal, terms)) else range(1, len(terms) + 1)
    matrices = [_matrix(path, item, wanted, codes or {}, len(terms) > 1) for item in terms.values()]
    if "" not in terms:
        matrices = [matrix.assign(congress=n) for n, matrix in zip(numbers, matrices, strict=True)]
    check_size(str(path), (sum(map(len, matrices)), len({name for matrix in matrices for name in matrix})))
    table = read_categories(pd.concat(matrices, ignore_index=True), Wanted(()), label=str(path))
    # With a yea among the codes, a number that the object does not declare is refused.
    table.attrs |= {"path": path, "codes": {"yea": "yea", **(codes or {})}}
    if "" not in terms and isinstance(numbers, range):
        table.attrs["terms"] = list(terms)
    return table


def _is_rollcall(item: Any) -> bool:
    return isinstance(item, dict) and isinstance(item.get("votes"), pd.DataFrame) and "codes" in item


def _matrix(path: Path, item: dict[str, Any], wanted: Wanted, codes: Codes, listed: bool) -> pd.DataFrame:
    """One object's members and votes, with its own codes turned into words unless ``codes`` names them."""
    votes = item["votes"]
    check_size(str(path), votes.shape)
    names = numbered(votes).index if votes.index.dtype == "int64" else votes.index
    members = _members(path, item.get("legis.data"), wanted, len(votes))
    ids = members.get("legislator", members.get("icpsrlegis", names))
    if listed and pd.Series(ids).astype(str).str.fullmatch(r"(Legislator )?\d+").all() and ids is names:
        if "name" not in members:
            raise DataError(f"{path}: to follow members across terms, legis.data needs a column 'legislator'")
        ids = members["name"]
    members = members.assign(legislator=ids, name=members.get("name", names))
    members = members[members.columns.intersection(_ABOUT_MEMBERS)]
    if "state" in members:
        members = members.assign(state_abbrev=members["state"])  # readKH marks the President as Voteview does

    declared = item["codes"] if isinstance(item["codes"], dict) else {}
    words = {
        match_key(code): meaning
        for name, meaning in _MEANINGS.items()
        for code in np.atleast_1d(declared.get(name, ""))
        if match_key(code) not in {"", *map(match_key, codes)}
    }
    places, values = pd.factorize(votes.to_numpy().ravel())
    texts = np.array([*(words.get(match_key(value), clean(value)) for value in values), ""], dtype=object)
    matrix = pd.DataFrame(texts[places].reshape(votes.shape), columns=votes.columns, dtype=object)
    return pd.concat([members, matrix], axis=1)


def _members(path: Path, about: Any, wanted: Wanted, count: int) -> pd.DataFrame:
    if isinstance(about, dict):
        about = pd.DataFrame(about)
    if not isinstance(about, pd.DataFrame):
        return pd.DataFrame(index=range(count))
    if len(about) != count:
        raise DataError(f"{path}: legis.data has {len(about):,} rows, but the votes have {count:,}")
    # Numbered rows are never empty, so none is dropped.
    about = about.rename(columns=column_key).reset_index(drop=True).assign(pscl_row=range(count))
    own = Wanted(_ABOUT_MEMBERS, columns=wanted.columns)
    return read_categories(about, own, label=str(path)).astype("str").reset_index(drop=True)
