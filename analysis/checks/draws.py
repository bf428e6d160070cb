"""What a predictive check runs over: the signalled roll calls, and the joint draws."""

from collections.abc import Iterator

import numpy as np
import xarray as xr

from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.data_prep.blocks import signalled_rollcalls
from party_loyalty.models.posterior.trace import whole_draws

_DRAWS = 100


def rollcalls_to_check(data: xr.Dataset) -> np.ndarray:
    """The signalled roll calls, which are all that loyalty touches, or an error if there is none."""
    if not len(rows := signalled_rollcalls(data)):
        raise ValueError("no party took a position on any of these roll calls")
    return rows


def joint_draws(run: Fit, rollcalls: np.ndarray | slice) -> Iterator[xr.Dataset]:
    """A hundred draws of all the parameters, for these roll calls. A mode has one: itself."""
    if run.method == "mode":
        yield run.estimates.isel(rollcall=rollcalls)
        return
    joint = whole_draws(run.posterior, _DRAWS).isel(rollcall=rollcalls)
    for chain, draw in np.ndindex(joint.sizes["chain"], joint.sizes["draw"]):
        yield joint.isel(chain=chain, draw=draw)
