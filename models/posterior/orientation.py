"""Fix the scale, which the votes leave free to shift, stretch, rotate and flip."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.data_prep.errors import DataError
from party_loyalty.data_prep.files.tables import match_key
from party_loyalty.models.design import Design, State

# Shares of the variance. Parties that differ by little leave the first axis to the votes.
_WITHOUT_PARTIES, _CLEAR_CLEAVAGE = 0.1, 0.25
_SAME_AXIS = 0.3  # a correlation
_FIRST_WEIGHT = 1000  # so that a draw is turned to fit the first axis, and only then the others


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


def reference_axes(design: Design, state: State, side: np.ndarray) -> np.ndarray:
    """A reference ``(dimension, unit)`` for ``standardise``, from a state, that needs no anchors.

    Its first axis is the line between the parties on which the votes divide most, and has the legislators
    ``side`` above its mean. The others follow by how much the votes divide on them, with their longer tails
    positive.
    """
    x = design.ideal_points(state.members)
    (x,), (rollcalls,), _ = standardise(x[None], state.rollcalls.T[None], x)
    party = pd.get_dummies(design.data["seat_party"].values).to_numpy(float)
    sums, dividing = x[:, design.ideology[0].unit] @ party, rollcalls[1:] @ rollcalls[1:].T
    shares = party.sum(axis=0)
    gaps = (sums / shares - sums.sum(axis=1, keepdims=True) / len(party)) * np.sqrt(shares / len(party))
    between = gaps @ gaps.T + _WITHOUT_PARTIES * np.eye(len(x))
    first, *rest = np.linalg.eigh(between @ dividing @ between)[1].T[::-1]
    across = np.reshape(rest, (-1, len(x)))
    x = np.vstack([first, np.linalg.eigh(across @ dividing @ across.T)[1].T[::-1] @ across]) @ x
    lean = np.append(x[0, side[design.unit_legislators]].mean(), (x[1:] ** 3).mean(axis=1))
    x, unit = np.where(lean >= 0, 1, -1)[:, None] * x, design.ideology[0].unit
    by_party = party @ (x[0, unit] @ party / shares)
    if len(x) > 1 and by_party.var() > _CLEAR_CLEAVAGE:  # who is in which party is the same in every rerun
        x[0] = _FIRST_WEIGHT * np.bincount(unit, by_party - by_party.mean(), x.shape[1])
    return x


def settled_axes(design: Design, states: Sequence[State], first: np.ndarray) -> np.ndarray:
    """``reference_axes`` of the mean of ``states``, with the signs of a ``first`` one that no seed affects.

    The states' noise would decide which of two like tails is the longer.
    """
    x = np.array([design.ideal_points(state.members) for state in states])
    x, rollcalls, _ = standardise(x, np.array([state.rollcalls.T for state in states]), x[0])
    side = np.bincount(design.unit_legislators, first[0]) > 0
    axes = reference_axes(design, design.state(x.mean(axis=0), rollcalls.mean(axis=0).T), side)
    axes[1:][(axes[1:] * first[1:]).mean(axis=1) < -_SAME_AXIS] *= -1
    return axes


def standardise(x: np.ndarray, rollcalls: np.ndarray, reference: np.ndarray) -> tuple[np.ndarray, ...]:
    """The equivalent draws whose dimensions are standard, uncorrelated, and closest to ``reference``.

    ``x`` is ``(draw, dimension, unit)``, and ``rollcalls`` is ``(draw, alpha and each beta, rollcall)``. The
    third result is the matrix that each draw's ``x`` was multiplied by. Aligning with a whole reference keeps
    draws from flipping when the party that sets the sign is centrist.
    """
    mean = x.mean(axis=2, keepdims=True)
    x, beta = x - mean, rollcalls[:, 1:]
    colour = np.linalg.cholesky(x @ x.mT / x.shape[2])
    whitener = np.linalg.inv(colour)
    left, _, right = np.linalg.svd(reference @ x.mT @ whitener.mT)
    turn = left @ right
    rollcalls = np.concatenate([rollcalls[:, :1] - mean.mT @ beta, turn @ colour.mT @ beta], axis=1)
    return turn @ whitener @ x, rollcalls, turn @ whitener
