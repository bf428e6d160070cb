"""Fix the scale, which the votes leave free to shift, stretch and flip."""

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.tables import match_key


def positive_side(data: xr.Dataset, orient: str | int | None) -> tuple[str, np.ndarray]:
    """What goes on the positive side, in words and as a mask of legislators.

    ``orient`` is a party, or a member's id or name. The default is party ``R``, else NOMINATE's right,
    else the largest party, or the first member if everyone is in that party.
    """
    legislators, seat_party = data["legislator"].values, data["seat_party"].values
    parties = pd.Series(seat_party).value_counts().sort_index()
    if orient is None and "R" not in parties and "nominate_dim1" in data:
        nominate = data["nominate_dim1"].to_series()
        if (side := (nominate > nominate.mean()).to_numpy()).any():
            return "NOMINATE's right", side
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
    """Ideal points ``(dimension, legislator)``, each dimension turned to have ``side`` above its mean."""
    return np.where(x[:, side].mean(axis=1) >= x.mean(axis=1), 1, -1)[:, None] * x


def standardise(x: np.ndarray, rollcalls: np.ndarray, reference: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The equivalent draws whose dimensions are standard, uncorrelated, and closest to ``reference``.

    ``x`` is ``(draw, dimension, unit)``, and ``rollcalls`` is ``(draw, alpha and each beta, rollcall)``.
    Aligning with a whole reference keeps draws from flipping when the party that sets the sign is centrist.
    """
    mean = x.mean(axis=2, keepdims=True)
    x, beta = x - mean, rollcalls[:, 1:]
    colour = np.linalg.cholesky(x @ x.mT / x.shape[2])
    white = np.linalg.inv(colour) @ x
    left, _, right = np.linalg.svd(reference @ white.mT)
    turn = left @ right
    return turn @ white, np.concatenate([rollcalls[:, :1] - mean.mT @ beta, turn @ colour.mT @ beta], axis=1)
