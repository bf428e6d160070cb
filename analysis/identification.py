"""Whether the votes can tell loyalty from ideology, judged before sampling (section 2 of the paper).

A rough fit without loyalty gives each vote its Fisher information ``w``. A member's delta then has the
information ``sum(w)`` over their signalled votes, less the part that a change of ideal point could mimic:

    I = sum(w s^2) - sum(w s beta)^2 / (1 + sum(w beta^2))

If deltas have the spread ``SPREAD``, their estimates have the reliability ``I / (I + SPREAD^-2)``.
"""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtr

from party_loyalty.models.design import make_design
from party_loyalty.models.mode import find_mode
from party_loyalty.models.priors import Prior

SPREAD = Prior().tau_median
MIN_RELIABILITY = 0.25  # set by benchmarks/identification.py

_FEW_VOTES = 20  # chooses the wording of a refusal, never the refusal
_TOSS_UP = 2 / np.pi  # the information in a vote that could go either way
_ROWS_AT_ONCE = 256
_MEASURES = ["signalled_votes", "unsignalled_votes", "open_votes", "overlap", "reliability"]


def check_identification(data: xr.Dataset) -> pd.DataFrame:
    """A row per Congress and party with a vote on a signalled roll call.

    ``supported`` says whether ``reliability`` reaches ``MIN_RELIABILITY``, and ``reason`` says why in words.
    ``members`` counts those with a signalled vote. The other columns are means over them:

    - ``signalled_votes``, ``unsignalled_votes``: yeas and nays with and without a position of their party;
    - ``open_votes``: the number of toss-ups that would be as informative as the signalled votes;
    - ``overlap``: the share of that information that is lost because ideal points are estimated too;
    - ``reliability``: the expected squared correlation between true and estimated loyalty.
    """
    groups = _seat_measures(data).query("signalled_votes > 0").groupby(["congress", "party"])
    table = groups[_MEASURES].mean().assign(members=groups.size()).reset_index()
    table["supported"] = table["reliability"] >= MIN_RELIABILITY
    table["reason"] = pd.Series([_reason(row) for row in table.itertuples()], dtype="str")
    return table[["congress", "party", "supported", "reason", "members", *_MEASURES]]


def _reason(row: Any) -> str:
    signalled, unsignalled = f"{row.signalled_votes:.0f}", f"{row.unsignalled_votes:.0f}"
    if row.supported:
        return "the votes can tell loyalty from ideology"
    if _reliability(row.open_votes * _TOSS_UP) >= MIN_RELIABILITY and row.overlap > 0.25:
        if row.unsignalled_votes < row.signalled_votes:
            return f"too few unsignalled votes ({unsignalled} a member) to place members apart from loyalty"
        return "the signals only repeat the ideological split: a loyal member votes like an extreme one"
    if row.signalled_votes < _FEW_VOTES:
        return f"too few signalled votes ({signalled} a member)"
    return (
        f"the signals only repeat the ideological split: ideology leaves too little of the {signalled} "
        "signalled votes a member in doubt"
    )


def _reliability(information: Any) -> Any:
    return information / (information + SPREAD**-2)


def _seat_measures(data: xr.Dataset) -> pd.DataFrame:
    cast, signalled, on_delta, shared, on_x = _seat_sums(data)
    # An ideal point is placed by a whole career, in which every other seat has an unknown delta too.
    member = data.indexes["legislator"].get_indexer(pd.Index(data["seat_legislator"].values))
    lost = shared**2 / (on_delta + SPREAD**-2)
    mimicked = shared**2 / (1 + np.bincount(member, on_x - lost)[member] + lost)
    return pd.DataFrame(
        {
            "congress": data["seat_congress"].values,
            "party": data["seat_party"].values,
            "signalled_votes": signalled,
            "unsignalled_votes": cast - signalled,
            "open_votes": on_delta / _TOSS_UP,
            "overlap": mimicked / np.maximum(on_delta, 1e-12),
            "reliability": _reliability(on_delta - mimicked),
        }
    )


def _seat_sums(data: xr.Dataset) -> np.ndarray:
    """By seat: votes, signalled votes, and the sums of ``w s^2``, ``w s beta`` and ``w beta^2``."""
    sums = np.zeros((5, data.sizes["seat"]))
    if not data["signal"].values.any():
        return sums
    state = find_mode(make_design(data, "none"), tolerance=0.3, max_sweeps=15).state
    centre, scale = state.x.mean(), state.x.std() or 1.0
    member = data.indexes["legislator"].get_indexer(pd.Index(data["seat_legislator"].values))
    party = data.indexes["party"].get_indexer(pd.Index(data["seat_party"].values))
    x = ((state.x[member] - centre) / scale).astype(np.float32)
    alpha, beta = np.array([state.alpha - state.beta * centre, state.beta * scale], np.float32)
    for congress in data["congress"].values:
        first, end = np.searchsorted(data["rollcall_congress"].values, [congress, congress + 1])
        seats = np.flatnonzero(data["seat_congress"].values == congress)
        for start in range(first, end, _ROWS_AT_ONCE):
            rows = slice(start, min(start + _ROWS_AT_ONCE, end))
            cast = np.abs(data["vote"].values[rows, : len(seats)])
            signal = data["signal"].values[rows][:, party[seats]] * cast
            w, b = _information(cast, x[seats], alpha[rows], beta[rows]), beta[rows]
            sums[:2, seats] += cast.sum(axis=0), np.abs(signal).sum(axis=0)
            sums[2:, seats] += (w * np.abs(signal)).sum(axis=0), b @ (w * signal), b**2 @ w
    return sums


def _information(cast: np.ndarray, x: np.ndarray, alpha: np.ndarray, beta: np.ndarray) -> np.ndarray:
    """Each vote's probit information, less its leverage: the share spent on alpha and beta."""
    z = np.minimum(np.abs(beta[:, None] * x - alpha[:, None]), 6)
    surprise = ndtr(-z)
    w = cast * np.exp(-z * z) / (2 * np.pi * surprise * (1 - surprise))
    basis = np.stack([np.ones_like(x), x, x * x])
    precision = Prior().rollcall_sd ** -2
    total, moment, square = basis.astype(float) @ w.T + np.array([[precision], [0], [precision]])
    inverse = np.stack([square, -2 * moment, total]) / (total * square - moment**2)
    return w * (1 - w * (inverse.T.astype(np.float32) @ basis))
