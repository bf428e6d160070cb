"""The vote Dataset that every other package works on.

A seat is a (legislator, Congress, party). Each Congress has its own roster, so ``vote`` is as wide as the
largest roster, not as the number of people who ever served, and its size follows the number of votes.

Dimensions
    ``legislator``  the source's identifiers (ICPSR numbers for Voteview), sorted
    ``congress``    integers, sorted
    ``party``       labels, sorted (for Voteview ``D``, ``I``, ``R`` and the names of other parties)
    ``rollcall``    0, 1, ... in order of Congress
    ``seat``        0, 1, ... in order of Congress
    ``column``      a place in a roster: the k-th seat of a Congress votes in column k

Variables
    ``vote (rollcall, column)``     int8: +1 yea, -1 nay, 0 neither
    ``signal (rollcall, party)``    int8: the leaders' position, +1, -1 or 0 for none
    ``evidence (rollcall, party)``  how each position is known, or empty. Cells share their ``str`` objects.
    ``rollcall_congress``, ``rollnumber (rollcall)``   the Congress, and the source's identifier within it
    ``seat_legislator``, ``seat_congress``, ``seat_party``, ``is_leader (seat)``
    ``name (legislator)``

Where the source has them
    ``leader_vote``, ``whip_vote (rollcall, party)``   int8: how that day's floor leader and whip voted
    ``president_vote (rollcall, party)``   int8: the President's announced position, under his own party
    ``date``, ``bill``, ``question``, ``description (rollcall)``   text, empty if unknown
    ``session``, ``clerk_rollnumber (rollcall)``   integers, 0 if unknown
    ``bioguide_id``, ``state``, ``nominate_dim1 (legislator)``
    ``term (congress)``   the source's name for a term that it does not number, such as ``2019-21``
    ``seat_state``, ``seat_district (seat)``   as in that Congress, where ``state`` is the legislator's last

For each further principal ``NAME``
    ``NAME_signal``, ``NAME_evidence (rollcall, NAME_group)``   a column for each party, or part of one
    ``NAME_audience (seat)``   the column that the seat hears

With covariates
    ``seat_covariates (seat, covariate)``   float64 and finite, in the user's units
    ``covariates_known (seat)``   false for a seat that nobody addresses and whose values are stand-ins

Attributes
    ``provenance``   JSON: ``chamber``, ``inputs`` (file name to SHA-256) and ``exclusions`` (cause to count)
"""

import json
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.errors import DataError

_REQUIRED = {
    "vote": ("rollcall", "column"),
    "signal": ("rollcall", "party"),
    "evidence": ("rollcall", "party"),
    "rollcall_congress": ("rollcall",),
    "rollnumber": ("rollcall",),
    "seat_legislator": ("seat",),
    "seat_congress": ("seat",),
    "seat_party": ("seat",),
    "is_leader": ("seat",),
    "name": ("legislator",),
}


def provenance(data: xr.Dataset) -> dict[str, Any]:
    """The chamber, input hashes and exclusion counts of a Dataset.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.

    Returns
    -------
    dict

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> "exclusions" in pl.data_prep.provenance(data)
    True
    """
    return json.loads(data.attrs.get("provenance", "{}"))


def validate(data: xr.Dataset) -> xr.Dataset:
    """Return ``data`` if it has the layout that this module describes, or raise ``DataError``."""
    for name, dims in _REQUIRED.items():
        if name not in data or data[name].dims != dims:
            raise DataError(f"the Dataset needs a variable {name!r} with dimensions {dims}")
    further = [str(name) for name in data if str(name).endswith("_signal")]
    for name in further:
        _validate_principal(data, name.removesuffix("signal"))
    if "seat_covariates" in data:
        _validate_covariates(data)
    for name in ("vote", "signal", *further):
        values = data[name].values
        if values.dtype != np.int8 or values.min(initial=0) < -1 or values.max(initial=0) > 1:
            raise DataError(f"{name!r} must be int8 and hold only +1, -1 and 0")
    for name, dim in [
        ("rollcall_congress", "congress"),
        ("seat_congress", "congress"),
        ("seat_legislator", "legislator"),
        ("seat_party", "party"),
    ]:
        if dim not in data.indexes or not data.indexes[dim].is_unique:
            raise DataError(f"the Dataset needs a coordinate {dim!r} without repeats")
        if (data.indexes[dim].get_indexer(pd.Index(data[name].values)) < 0).any():
            raise DataError(f"{name!r} holds a value that is not in the coordinate {dim!r}")
    for name in ("congress", "rollcall_congress", "seat_congress"):
        if (np.diff(data[name].values) < 0).any():
            raise DataError(f"{name!r} must be in ascending order")
    if data[["seat_legislator", "seat_congress", "seat_party"]].to_dataframe().duplicated().any():
        raise DataError("a (legislator, congress, party) has more than one seat")
    for congress in data["congress"].values:
        roster = int((data["seat_congress"].values == congress).sum())
        votes = data["vote"].values[data["rollcall_congress"].values == congress]
        if roster > data.sizes["column"] or votes[:, roster:].any():
            raise DataError(f"the votes of Congress {congress} do not match its {roster} seats")
    return data


def _validate_principal(data: xr.Dataset, prefix: str) -> None:
    signal, audience, evidence = (prefix + name for name in ("signal", "audience", "evidence"))
    dims = data[signal].dims
    if len(dims) != 2 or dims[0] != "rollcall":
        raise DataError(f"{signal!r} needs the dimensions ('rollcall', '{prefix}group')")
    if evidence in data and data[evidence].dims != dims:
        raise DataError(f"{evidence!r} needs the dimensions {dims}")
    if audience not in data or data[audience].dims != ("seat",) or data[audience].dtype.kind != "i":
        raise DataError(f"the Dataset needs whole numbers {audience!r} with dimensions ('seat',)")
    if not np.isin(data[audience].values, np.arange(data[signal].shape[1])).all():
        raise DataError(f"{audience!r} holds a value that is no column of {signal!r}")


def _validate_covariates(data: xr.Dataset) -> None:
    values = data["seat_covariates"]
    if values.dims != ("seat", "covariate") or values.dtype != np.float64 or not np.isfinite(values).all():
        raise DataError("'seat_covariates' must be finite float64, with dimensions ('seat', 'covariate')")
    if "covariate" not in data.indexes or not data.indexes["covariate"].is_unique:
        raise DataError("the Dataset needs a coordinate 'covariate' without repeats")
