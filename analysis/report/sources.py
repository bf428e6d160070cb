"""Where the positions came from."""

import numpy as np
import pandas as pd
import xarray as xr


def evidence_table(data: xr.Dataset) -> pd.DataFrame:
    """A row per kind of ``evidence``, commonest first: its ``positions`` and their ``congresses``."""
    rollcall, party = np.nonzero(data["signal"].values)
    congress = pd.Series(data["rollcall_congress"].values[rollcall])
    kinds = congress.groupby(data["evidence"].values[rollcall, party])
    table = pd.DataFrame({"positions": kinds.size(), "congresses": kinds.unique()})
    return table.sort_values("positions", ascending=False, kind="stable")
