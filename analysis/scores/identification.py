"""Whether the votes can tell loyalty from ideology, judged before sampling (section 2 of the paper).

A rough fit gives each vote its Fisher information ``w``. A member's delta then has the
information ``sum(w)`` over their signalled votes, less the part that a change of ideal point could mimic:

    I = sum(w s^2) - sum(w s beta)^2 / sum(w beta^2)

If deltas have the spread ``SPREAD``, their estimates have the reliability ``I / (I + SPREAD^-2)``.
Under the random walk a member's other terms add to this, and the walk's smoother says by how much.
"""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtr

from party_loyalty.models import walk
from party_loyalty.models.design import Design, Walk, make_design
from party_loyalty.models.posterior.orientation import standardise
from party_loyalty.models.posterior.predictor import predictor_blocks
from party_loyalty.models.posterior.trace import labelled, named
from party_loyalty.models.priors import Prior, as_prior
from party_loyalty.models.sampler.mode import find_mode
from party_loyalty.models.target import log_scale_prior_mean
from party_loyalty.models.threads import one_blas_thread

SPREAD = Prior().tau_median
# Both limits are set by benchmarks/identification.py.
MIN_RELIABILITY = 0.25
MIN_OWN_RELIABILITY = 0.1  # so that no term is scored on its neighbours alone

_NOISE_MARGIN = 2  # with 1, chambers whose roll calls are all alike can pass by chance
_FEW_VOTES = 20  # chooses the wording of a refusal, never the refusal
_TOSS_UP = 2 / np.pi  # the information in a vote that could go either way
_TINY = 1e-9
_MEASURES = [
    "signalled_votes",
    "unsignalled_votes",
    "open_votes",
    "overlap",
    "own_reliability",
    "reliability",
]


def check_identification(data: xr.Dataset, prior: str | Prior = "random-walk") -> pd.DataFrame:
    """A row per Congress and party with a vote on a signalled roll call.

    ``supported`` says whether both reliabilities reach their limits, and ``reason`` says why in words.
    ``members`` counts those with a signalled vote. The other columns are means over them:

    - ``signalled_votes``, ``unsignalled_votes``: yeas and nays with and without a position of their party;
    - ``open_votes``: the number of toss-ups that would be as informative as the signalled votes;
    - ``overlap``: the share of that information that is lost because ideal points are estimated too;
    - ``own_reliability``: the expected squared correlation between true and estimated loyalty, from the
      signalled votes of this term alone;
    - ``reliability``: the same with what the random walk borrows from other terms, if ``prior`` is one.

    Only the kind of ``prior`` matters, so that a wider prior cannot talk the check into a score.
    """
    seats = _seat_measures(make_design(data), borrow=as_prior(prior).kind == "random-walk")
    groups = seats.groupby(["congress", "party"])
    table = groups[_MEASURES].mean().assign(members=groups.size()).reset_index()
    table["supported"] = (table["reliability"] >= MIN_RELIABILITY) & (
        table["own_reliability"] >= MIN_OWN_RELIABILITY
    )
    table["reason"] = pd.Series([_reason(row) for row in table.itertuples()], dtype="str")
    return table[["congress", "party", "supported", "reason", "members", *_MEASURES]]


def _reason(row: Any) -> str:
    signalled, unsignalled = f"{row.signalled_votes:.0f}", f"{row.unsignalled_votes:.0f}"
    information = row.open_votes * _TOSS_UP
    if row.supported and row.own_reliability < MIN_RELIABILITY:
        return "the votes can tell loyalty from ideology, but only with the help of the members' other terms"
    if row.supported:
        return "the votes can tell loyalty from ideology"
    if information / (information + SPREAD**-2) >= MIN_RELIABILITY and row.overlap > 0.25:
        if row.unsignalled_votes < row.signalled_votes:
            return f"too few unsignalled votes ({unsignalled} a member) to place members apart from loyalty"
        return "the signals only repeat the ideological split: a loyal member votes like an extreme one"
    if row.signalled_votes < _FEW_VOTES:
        return f"too few signalled votes ({signalled} a member)"
    return (
        f"the signals only repeat the ideological split: ideology leaves too little of the {signalled} "
        "signalled votes a member in doubt"
    )


def _seat_measures(design: Design, *, borrow: bool) -> pd.DataFrame:
    """A row per seat that has a delta."""
    data, seats = design.data, design.seats
    cast, signalled, on_delta, shared, on_x_signalled, on_x_free = _seat_sums(design)
    # The floor holds for any true betas, and is reached if the signalled roll calls are all alike.
    on_x = on_x_free + np.maximum(on_x_signalled, shared**2 / (on_delta + _TINY))
    # An ideal point is placed by a whole career, in which every other seat has an unknown delta too.
    member = data.indexes["legislator"].get_indexer(pd.Index(data["seat_legislator"].values))
    member, on_x = member[seats], np.bincount(member, on_x)[member[seats]]
    on_delta, shared = on_delta[seats], shared[seats]

    def reliability(links: Walk) -> np.ndarray:
        scales = np.outer(log_scale_prior_mean(design), np.ones(len(design.parties)))
        precision = walk.step_precision(links, scales)
        offset, carry, sd = walk.factor(links, precision, on_delta, shared)
        tilt = walk.unroll(links, offset, carry)  # how far delta falls for each unit that x rises
        x_variance = 1 / (np.maximum(on_x - np.bincount(member, shared * tilt)[member], 0) + _TINY)
        after = walk.unroll(links, sd**2, carry**2) + tilt**2 * x_variance
        before = walk.unroll(links, 1 / precision, np.ones(len(seats)))
        return np.maximum(1 - after / before, 0)

    own = reliability(design.walk._replace(previous=np.full(len(seats), -1), elapsed=np.ones(len(seats))))
    kept = SPREAD**-2 * own / (1 - own)
    return pd.DataFrame(
        {
            "congress": data["seat_congress"].values[seats],
            "party": data["seat_party"].values[seats],
            "signalled_votes": signalled[seats],
            "unsignalled_votes": (cast - signalled)[seats],
            "open_votes": on_delta / _TOSS_UP,
            "overlap": np.maximum(on_delta - kept, 0) / (on_delta + _TINY),
            "own_reliability": own,
            "reliability": reliability(design.walk) if borrow else own,
        }
    )


def _seat_sums(design: Design) -> np.ndarray:
    """By seat: votes, signalled votes, ``w s^2``, ``w s beta``, and ``w beta^2`` signalled and not."""
    data = design.data
    sums = np.zeros((6, data.sizes["seat"]))
    if not len(design.seats):
        return sums
    rough = _rough_fit(design)
    x = rough["ideal_point"].sel(legislator=data["seat_legislator"].values).values
    for block, predictor in predictor_blocks(data, rough):
        seats, signal, cast, beta = (
            block.seats,
            block.signal,
            np.abs(block.vote),
            rough["beta"].values[block.rows],
        )
        w, beta_variance = _information(cast, predictor, x[seats])
        # Otherwise noise in beta would pass for variety among roll calls that are in truth all alike.
        squares = np.maximum(beta**2 - _NOISE_MARGIN * beta_variance, 0)
        heard = w * np.abs(signal)
        sums[:3, seats] = cast.sum(axis=0), np.abs(signal).sum(axis=0), heard.sum(axis=0)
        sums[3:, seats] = beta @ (w * signal), squares @ heard, squares @ (w - heard)
    return sums


def _rough_fit(design: Design) -> xr.Dataset:
    with one_blas_thread():  # so that the result does not depend on the number of cores
        state = find_mode(design, tolerance=0.3, max_sweeps=15).state
    return labelled(design, named(standardise(state, state.x)))


def _information(cast: np.ndarray, predictor: np.ndarray, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each vote's probit information less the share spent on alpha and beta, and each beta's variance."""
    z = np.minimum(np.abs(predictor), 8)
    surprise = ndtr(-z)
    w = cast * np.exp(-z * z) / (2 * np.pi * surprise * (1 - surprise))
    basis = np.stack([np.ones_like(x), x, x * x])
    precision = Prior().rollcall_sd ** -2
    total, moment, square = basis @ w.T + np.array([[precision], [0], [precision]])
    inverse = np.stack([square, -2 * moment, total]) / (total * square - moment**2)
    return w * (1 - w * (inverse.T @ basis)), inverse[2]
