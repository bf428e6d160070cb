"""The ``rollcall`` objects of the R package pscl."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from party_loyalty.data_prep.codes import Codes
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.cells import check_file, check_size, column_key, reading
from party_loyalty.data_prep.files.tables import read_table

SUFFIXES = (".rda", ".rdata", ".rds")

_MEANINGS = {"notInLegis": 0, "missing": 0, "yea": 1, "nay": -1}


def read_rollcall_object(path: Path) -> tuple[pd.DataFrame, Codes]:
    """The object's member-by-vote matrix, as ``read_table`` gives it, and its own codes.

    Members are identified by ``legislator`` or ``icpsrLegis`` in ``legis.data``, or else by row name.
    """
    found = _rollcall_object(path)
    votes = found["votes"]
    check_size(str(path), votes.shape)
    members = pd.DataFrame(found.get("legis.data")).rename(columns=column_key).reset_index(drop=True)
    if "party" not in members:
        raise DataError(f"{path}: the rollcall object has no column 'party' in its legis.data")
    names, rollcalls = (_names(votes, axis) for axis in (0, 1))
    ids = members.get("legislator", members.get("icpsrlegis", names))
    members = members.assign(legislator=ids, name=members.get("name", names))
    members = members[members.columns.intersection(["legislator", "name", "party", "state", "is_leader"])]
    values = np.ma.asarray(votes.data if hasattr(votes, "dims") else votes)
    matrix = pd.DataFrame(values.data, columns=rollcalls, dtype=object).mask(np.ma.getmaskarray(values))
    table = read_table(pd.concat([members, matrix], axis=1), label=str(path))
    table.attrs["path"] = path
    codes = {
        code: sign
        for name, sign in _MEANINGS.items()
        for code in np.ma.asarray(found["codes"].get(name)).compressed().tolist()
    }
    return table, codes


def _names(votes: Any, axis: int) -> np.ndarray:
    if hasattr(votes, "dims") and votes.dims[axis] in votes.coords:
        return votes[votes.dims[axis]].values
    return np.arange(1, votes.shape[axis] + 1)


def _rollcall_object(path: Path) -> dict[str, Any]:
    import rdata

    check_file(path)
    single = path.suffix.lower() == ".rds"
    with reading(path), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # rdata warns of each R class that it returns as a plain list
        try:
            objects = {"": rdata.read_rds(path)} if single else rdata.read_rda(path)
        except NotImplementedError as error:
            raise DataError(f"{path}: cannot be read as R data: {error}") from error
    stored = objects.values() if isinstance(objects, dict) else []
    found = [item for item in stored if isinstance(item, dict) and {"votes", "codes"} <= set(item)]
    if len(found) != 1:
        raise DataError(f"{path}: holds {len(found)} pscl rollcall objects; save exactly one")
    return found[0]
