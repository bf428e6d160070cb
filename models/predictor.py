"""The linear predictor of every vote, a Congress at a time so that memory stays small."""

from collections.abc import Iterator

import numpy as np
import xarray as xr


def predictor_blocks(
    data: xr.Dataset, parameters: xr.Dataset
) -> Iterator[tuple[slice, slice, np.ndarray, np.ndarray]]:
    """Yield each Congress's roll calls, its seats, their votes, and ``beta * x - alpha + delta * signal``.

    ``parameters`` holds one value of ``ideal_point``, ``alpha``, ``beta`` and optionally ``delta``, such as a
    fit's ``estimates`` or one of its ``joint`` draws. Both arrays are roll calls by seats.
    """
    x = parameters["ideal_point"].sel(legislator=data["seat_legislator"].values).values
    alpha, beta = parameters["alpha"].values, parameters["beta"].values
    delta = np.zeros(data.sizes["seat"])
    if "delta" in parameters:
        delta[parameters["seat"].values] = parameters["delta"].values
    party = data.indexes["party"].get_indexer(data["seat_party"].values)
    for congress in data["congress"].values:
        rows, seats = (
            slice(*np.searchsorted(data[name].values, [congress, congress + 1]))
            for name in ("rollcall_congress", "seat_congress")
        )
        signal = data["signal"].values[rows][:, party[seats]]
        predictor = np.outer(beta[rows], x[seats]) - alpha[rows, None] + signal * delta[seats]
        yield rows, seats, data["vote"].values[rows, : seats.stop - seats.start], predictor
