"""Parts and other shapes of a loaded Dataset."""

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.blocks import principals, seat_parties
from party_loyalty.data_prep.congresses import Congresses, parse_congresses
from party_loyalty.data_prep.dataset import validate
from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.ledger import read_ledger, with_ledger


def select_congresses(data: xr.Dataset, congresses: Congresses) -> xr.Dataset:
    """These Congresses alone, with only the legislators and parties that sat in them.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    congresses : int, str or iterable of int
        Such as ``112``, ``range(103, 114)`` or ``"103,105-107"``.

    Returns
    -------
    Dataset

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> pl.data_prep.select_congresses(data, 2).sizes["rollcall"]
    100
    """
    wanted = parse_congresses(congresses)
    absent = np.setdiff1d(wanted, data["congress"].values)
    if len(absent):
        raise DataError(f"Congress {absent[0]} is not among those loaded: {data['congress'].values.tolist()}")
    seats = np.isin(data["seat_congress"].values, wanted)
    part = data.isel(
        congress=np.isin(data["congress"].values, wanted),
        rollcall=np.isin(data["rollcall_congress"].values, wanted),
        seat=seats,
        column=slice(np.unique(data["seat_congress"].values[seats], return_counts=True)[1].max()),
        legislator=data.indexes["legislator"].isin(data["seat_legislator"].values[seats]),
        party=data.indexes["party"].isin(data["seat_party"].values[seats]),
    )
    for principal in principals(part)[1:]:
        heard, audience = np.unique(principal.audience, return_inverse=True)
        part = part.isel({part[f"{principal.prefix}signal"].dims[1]: heard})
        part[f"{principal.prefix}audience"] = ("seat", audience)
    part = part.assign_coords({d: np.arange(part.sizes[d]) for d in ("rollcall", "seat") if d in part.coords})
    part["vote"] = part["vote"].copy(data=np.ascontiguousarray(part["vote"].values))
    return validate(with_ledger(part, read_ledger(part)) if "ledger" in part.attrs else part)


def long_votes(data: xr.Dataset) -> pd.DataFrame:
    """A row per yea or nay: ``congress, rollnumber, legislator, party, vote, signal``.

    It merges with a run's ``rollcalls`` and ``scores``, and ``load_votes`` reads it back.
    ``vote`` is +1 or -1, and ``signal`` is the position of the member's own party, or 0. Each further
    principal adds its ``NAME_signal``.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> defections = pl.data_prep.long_votes(data).query("vote == -signal")
    """
    rollcall, column = np.nonzero(data["vote"].values)
    congress = data["rollcall_congress"].values
    seat = np.searchsorted(data["seat_congress"].values, congress)[rollcall] + column
    party = seat_parties(data)[seat]
    return pd.DataFrame(
        {
            "congress": congress[rollcall],
            "rollnumber": pd.Index(data["rollnumber"].values).take(rollcall),
            "legislator": pd.Index(data["seat_legislator"].values).take(seat),
            "party": data.indexes["party"].take(party),
            "vote": data["vote"].values[rollcall, column],
        }
        | {f"{p.prefix}signal": p.signal[rollcall, p.audience[seat]] for p in principals(data)},
        copy=False,
    )
