"""Fix the scale, which the votes leave free to shift, stretch and flip."""

from dataclasses import replace

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.tables import match_key
from party_loyalty.models.target import State


def positive_side(data: xr.Dataset, orient: str | int | None) -> tuple[str, np.ndarray]:
    """What goes on the positive side, in words and as a mask of legislators.

    ``orient`` is a party, or a member's id or name. The default is party ``R``, else the largest party, or
    the first member if everyone is in that party.
    """
    legislators, seat_party = data["legislator"].values, data["seat_party"].values
    parties = pd.Series(seat_party).value_counts().sort_index()
    key = match_key(orient if orient is not None else "R" if "R" in parties else parties.idxmax())
    for party in parties.index:
        side = np.isin(legislators, data["seat_legislator"].values[seat_party == party])
        if match_key(party) == key and not side.all():
            return f"party {party}", side
    if orient is None:
        key = match_key(legislators[0])
    names = data["name"].values
    for labels in (legislators, names):
        side = np.array([match_key(label) == key for label in labels])
        if side.sum() == 1:
            return f"member {names[side][0]}", side
    raise DataError(
        f"cannot orient by {orient!r}: give one of two or more parties ({', '.join(parties.index)}), "
        "or the id or full name of one member"
    )


def oriented(x: np.ndarray, side: np.ndarray) -> np.ndarray:
    """``x`` or its mirror image, whichever has ``side`` above the mean."""
    return x if x[side].mean() >= x.mean() else -x


def standardise(state: State, reference: np.ndarray) -> State:
    """The equivalent state whose x has mean 0 and sd 1 and points the way of ``reference``.

    Aligning with a whole reference keeps draws from flipping when the party that sets the sign is centrist.
    """
    mean = state.x.mean()
    x = state.x - mean
    scale = np.copysign(np.sqrt(x @ x / len(x)), x @ reference)
    return replace(state, x=x / scale, alpha=state.alpha - state.beta * mean, beta=state.beta * scale)
