"""The rival scores of members, side by side."""

import pandas as pd
import xarray as xr

from party_loyalty.analysis.rivals.party_calls import PartyCalls, minozzi_volden
from party_loyalty.analysis.rivals.tallies import Parties
from party_loyalty.analysis.rivals.unity import party_unity

RIVALS = ("party_unity", "mv_loyalty")


def rival_measures(
    data: xr.Dataset, *, parties: Parties = None, calls: PartyCalls | None = None
) -> pd.DataFrame:
    """A row per seat, with the columns of ``party_unity`` and of ``minozzi_volden(...).members``.

    Both scores run from 0 to 100, and neither uses the leaders' positions. Pass ``calls`` if you have them.
    """
    calls = calls or minozzi_volden(data, parties=parties)
    table = party_unity(data, parties=parties).merge(calls.members)
    about = [name for name in ("name", "bioguide_id", "state") if name in data]
    table = table.join(data[about].to_dataframe()[about], on="legislator")
    first = ["congress", "legislator", "name", "party", *RIVALS]
    return table[[*first, *table.columns.difference(first, sort=False)]]
