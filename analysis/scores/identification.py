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

from party_loyalty.models.design import Design, make_design
from party_loyalty.models.kernel.votes import curvature_at
from party_loyalty.models.posterior.levels import MIN_CAUCUS
from party_loyalty.models.posterior.predictor import predictor_blocks
from party_loyalty.models.posterior.quantities import as_estimates
from party_loyalty.models.priors.settings import Prior, as_prior
from party_loyalty.models.sampler.member_blocks import MemberBlocks
from party_loyalty.models.sampler.starts import find_mode
from party_loyalty.models.threads import one_blas_thread

SPREAD = Prior().tau_median
# Both limits are set by benchmarks/identification.py.
MIN_RELIABILITY = 0.25
MIN_OWN_RELIABILITY = 0.1  # so that no term is scored on its neighbours alone

_NOISE_MARGIN = 2  # with 1, chambers whose roll calls are all alike can pass by chance
_FEW_VOTES = 20  # chooses the wording of a refusal, never the refusal
_TOSS_UP = 2 / np.pi  # the information in a vote that could go either way
_TINY = 1e-9
_FLAT = 1e3  # ideal points are measured in this many of their prior's sds, so that it has no say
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

    ``supported`` says whether both reliabilities reach their limits in a party large enough to have an
    average, and ``reason`` says why in words. ``members`` counts those with a signalled vote. The other
    columns are means over them:

    - ``signalled_votes``, ``unsignalled_votes``: yeas and nays with and without a position of their party;
    - ``open_votes``: the number of toss-ups that would be as informative as the signalled votes;
    - ``overlap``: the share of that information that is lost because ideal points are estimated too;
    - ``own_reliability``: the expected squared correlation between true and estimated loyalty, from the
      signalled votes of this term alone;
    - ``reliability``: the same with what the random walk borrows from other terms, if ``prior`` is one.

    Only the kind of ``prior`` matters, so that a wider prior cannot talk the check into a score.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    prior : str or Prior
        ``"random-walk"``, ``"independent"``, ``"none"``, or a ``Prior`` with other numbers.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> table = pl.analysis.check_identification(data)
    >>> len(table)
    4
    """
    seats = _seat_measures(make_design(data, Prior(level_sd=0)), borrow=as_prior(prior).kind == "random-walk")
    groups = seats.groupby(["congress", "party"])
    table = groups[_MEASURES].mean().assign(members=groups.size()).reset_index()
    table["followers"] = groups["follows"].sum().to_numpy()
    limits = pd.Series(
        {"reliability": MIN_RELIABILITY, "own_reliability": MIN_OWN_RELIABILITY, "followers": MIN_CAUCUS}
    )
    table["supported"] = (table[limits.index] >= limits).all(axis=1)
    table["reason"] = pd.Series([_reason(row) for row in table.itertuples()], dtype="str")
    return table[["congress", "party", "supported", "reason", "members", *_MEASURES]]


def _reason(row: Any) -> str:
    signalled, unsignalled = f"{row.signalled_votes:.0f}", f"{row.unsignalled_votes:.0f}"
    information = row.open_votes * _TOSS_UP
    if row.followers < MIN_CAUCUS:
        return f"too few members ({row.followers}, leaders apart) to have an average to compare with"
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
    """A row per seat that has a pull of its party's."""
    data, dimensions = design.data, len(design.ideology)
    keys = {name: data[f"seat_{name}"].values for name in ("congress", "party")}
    table = pd.DataFrame(keys | {"follows": ~data["is_leader"].values})
    if not design.loyalty:
        return table.reindex(columns=[*table, *_MEASURES])[:0]
    cast, signalled, information = _seat_information(design)
    own = _reliability(
        make_design(data, Prior("independent", delta_sd=SPREAD, dimensions=dimensions)), information
    )
    on_pull, kept = information[:, dimensions, dimensions], SPREAD**-2 * own / (1 - own)
    return table.assign(
        signalled_votes=signalled,
        unsignalled_votes=cast - signalled,
        open_votes=on_pull / _TOSS_UP,
        overlap=np.maximum(on_pull - kept, 0) / (on_pull + _TINY),
        own_reliability=own,
        reliability=_reliability(design, information) if borrow else own,
    ).iloc[design.loyalty[0].labels]


def _reliability(design: Design, information: np.ndarray) -> np.ndarray:
    """By seat, the share of the first pull's prior variance that the votes remove, all else unknown."""
    effects, blocks = len(design.effects), MemberBlocks(design, range(len(design.effects)))
    unit = np.where(np.arange(effects) < len(design.ideology), _FLAT, 1)
    terms = np.zeros((curvature_at.py_func(effects, effects, 0), len(information)))
    terms[1 + effects :] = (information * np.outer(unit, unit))[:, *np.tril_indices(effects)].T
    variances = np.ones((2, len(design.mean)))
    for variance, seen in zip(variances, (terms, 0 * terms), strict=True):
        factor = blocks.factor(design.scales(), seen)
        variance[blocks.entry] = factor.diagonal(factor.covariance())
    after, before = variances[:, design.layout.entry[len(design.ideology)]]
    return np.maximum(1 - after / before, 0)


def _seat_information(design: Design) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By seat: votes, votes on the first signal, and the matrix of information on the effects."""
    data, effects = design.data, len(design.effects)
    with one_blas_thread():
        rough = as_estimates(design, find_mode(design, tolerance=0.3, max_sweeps=15).state)
    x = np.array([rough[effect.name].values[effect.unit] for effect in design.ideology])
    betas = np.column_stack([rough[effect.loading] for effect in design.ideology])
    cast, signalled = np.zeros((2, data.sizes["seat"]))
    information = np.zeros((data.sizes["seat"], effects, effects))
    for block, predictor in predictor_blocks(data, rough):
        signals = np.array([block.heard(effect.principal) for effect in design.loyalty])
        cast[block.seats], signalled[block.seats] = (
            np.count_nonzero(of, axis=0) for of in (block.vote, signals[0])
        )
        w, beta_covariance = _information(np.abs(block.vote), predictor, x[:, block.seats])
        beta, heard, own = betas[block.rows], w * signals.any(axis=0), information[block.seats]
        # Otherwise noise in beta would pass for variety among roll calls that are in truth all alike.
        squares = _positive(beta[:, :, None] * beta[:, None] - _NOISE_MARGIN * beta_covariance)
        on_pulls = np.einsum("mrs,nrs->smn", w * signals, signals)
        shared = ((w * signals).mT @ beta).transpose(1, 0, 2)
        # The floor holds for any true betas, and is reached if the signalled roll calls are all alike.
        floor = shared.mT @ np.linalg.solve(on_pulls + _TINY * np.eye(len(signals)), shared)
        on_x = (
            np.tensordot(w - heard, squares, (0, 0))
            + floor
            + _positive(np.tensordot(heard, squares, (0, 0)) - floor)
        )
        own[:] = np.block([[on_x, shared.mT], [shared, on_pulls]])
    return cast, signalled, information


def _information(cast: np.ndarray, predictor: np.ndarray, x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each vote's probit information less the share spent on its roll call, and the betas' covariance."""
    z = np.minimum(np.abs(predictor), 8)
    surprise = ndtr(-z)
    w = cast * np.exp(-z * z) / (2 * np.pi * surprise * (1 - surprise))
    basis = np.vstack([np.ones(x.shape[1]), x])
    products = basis[:, None] * basis
    covariance = np.linalg.inv(
        np.tensordot(w, products, (1, 2)) + np.eye(len(basis)) / Prior().rollcall_sd ** 2
    )
    return w * (1 - w * np.tensordot(covariance, products)), covariance[:, 1:, 1:]


def _positive(matrices: np.ndarray) -> np.ndarray:
    """Symmetric matrices without their negative eigenvalues."""
    sizes, axes = np.linalg.eigh(matrices)
    return axes * np.maximum(sizes, 0)[:, None] @ axes.mT
