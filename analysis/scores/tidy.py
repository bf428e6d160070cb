"""The scores' draws as a long table."""

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtr

from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.keys import KEYS
from party_loyalty.analysis.scores.members import scores_by_seat

MAX_ROWS = 20 * 10**6


def tidy_draws(run: Fit, count: int) -> pd.DataFrame:
    """A row per draw and seat, for ``count`` draws spread evenly over the chains.

    It has each column of ``run.scores`` that has draws, and is empty wherever that table is.
    """
    draws, seats = run.draws, scores_by_seat(run)
    total = draws.sizes["chain"] * draws.sizes["draw"]
    most = min(total, MAX_ROWS // len(seats))
    if not 1 <= count <= most:
        raise ValueError(f"this run can export from 1 to {most:,} draws, not {count:,}")
    chain, draw = np.divmod(np.arange(count) * total // count, draws.sizes["draw"])
    chosen = {"chain": xr.DataArray(chain, dims="sample"), "draw": xr.DataArray(draw, dims="sample")}

    about = seats[[name for name in seats if name in (*KEYS, "name") or name.endswith("circular")]]
    table = about.iloc[np.tile(np.arange(len(seats)), count)].reset_index(drop=True)
    table.insert(0, "draw", np.arange(1, count + 1).repeat(len(seats)))
    table.insert(1, "chain", (chain + 1).repeat(len(seats)))
    for name in seats.filter(regex=r"(delta|^ideal_point(_\d+)?)$").columns.intersection(list(draws)):
        values = draws[name].isel(chosen).transpose("sample", ...)
        unit = str(values.dims[1])
        places = values.indexes[unit].get_indexer(
            seats["legislator"] if unit == "legislator" else seats.index
        )
        table[name] = np.where(seats[name].notna(), values.values[:, places], np.nan).ravel()
        if name.endswith("delta"):
            table[name.removesuffix("delta") + "loyalty"] = 100 * ndtr(table[name])
    return table
