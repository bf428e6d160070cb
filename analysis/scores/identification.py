"""Whether the votes can tell loyalty from ideology, judged before sampling (section 2 of the paper).

A rough fit gives each vote its Fisher information ``w``. A member's delta then has the
information ``sum(w)`` over their signalled votes, less the part that a change of ideal point could mimic:

    I = sum(w s^2) - sum(w s beta)^2 / sum(w beta^2)

If deltas have the spread ``SPREAD``, their estimates have the reliability ``I / (I + SPREAD^-2)``.
Under the random walk a member's other terms add to this, and the walk's smoother says by how much.
Further dimensions, and the member's pull towards any rival principal, are as unknown as the ideal point.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtr

from party_loyalty.analysis.naming import followed, principal_name, principal_prefix
from party_loyalty.analysis.scores.keys import CAUCUS, seat_keys
from party_loyalty.data_prep.blocks import principals, vote_blocks
from party_loyalty.models.design import Design, make_design
from party_loyalty.models.kernel.votes import curvature_at
from party_loyalty.models.posterior.levels import MIN_CAUCUS
from party_loyalty.models.posterior.predictor import at_seats, dimension_ends, predictor_blocks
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
_FLAT = 1e3  # what is unknown is measured in this many of its prior's sds, so that it has no say
_MEASURES = [
    "signalled_votes",
    "unsignalled_votes",
    "open_votes",
    "overlap",
    "own_reliability",
    "reliability",
]


_LIMITS = pd.Series(
    {"reliability": MIN_RELIABILITY, "own_reliability": MIN_OWN_RELIABILITY, "followers": MIN_CAUCUS}
)


def check_identification(
    data: xr.Dataset, prior: str | Prior = "random-walk", *, principal: str | None = None
) -> pd.DataFrame:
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

    Only the kind of ``prior``, its dimensions and its drift matter, so that a wider prior cannot talk the
    check into a score. With several principals, the pull of the others counts as unknown. If that defeats
    only the part of a party that also hears a rival, that part has a second row, with the rival in ``among``.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    prior : str or Prior
        ``"random-walk"``, ``"independent"``, ``"none"``, or a ``Prior`` with other numbers.
    principal : str, optional
        The name of a further principal; by default the first.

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
    prefix = principal_prefix(data, principal)
    return check_principals(data, prior)[prefix]


def check_principals(data: xr.Dataset, prior: str | Prior) -> dict[str, pd.DataFrame]:
    """``check_identification`` for each principal, by prefix, from one rough fit."""
    prior = as_prior(prior)
    usual = Prior(level_sd=0, dimensions=prior.dimensions, drift=prior.drift)
    design = make_design(data.drop_vars("seat_covariates", errors="ignore"), usual)
    seats = _seat_measures(design, borrow=prior.kind == "random-walk") if design.loyalty else {}
    nobody = seat_keys(data).reindex(columns=[*CAUCUS, "follows", *_MEASURES])[:0]
    tables = {p.prefix: _judge(data, seats.get(p.prefix, nobody)) for p in principals(data)}
    return tables if len(tables) > 1 else {"": tables[""].drop(columns="among")}


def withheld_seats(data: xr.Dataset, identification: pd.DataFrame) -> np.ndarray:
    """By seat, whether a row of ``identification`` that is not ``supported`` covers it."""
    refused = identification[~identification["supported"].astype(bool)]
    caucuses, withheld = pd.MultiIndex.from_frame(seat_keys(data)[CAUCUS]), np.zeros(data.sizes["seat"], bool)
    for among, rows in refused.assign(among=refused.get("among", "")).groupby("among"):
        covered = caucuses.isin(pd.MultiIndex.from_frame(rows[CAUCUS]))
        if among:
            rival = next(p for p in principals(data) if principal_name(p.prefix) == among)
            covered &= np.concatenate([block.ever_heard(rival) for block in vote_blocks(data)])
        withheld |= covered
    return withheld


def _judge(data: xr.Dataset, seats: pd.DataFrame) -> pd.DataFrame:
    """The parties, and then any part of one that passes only because its other members hear no rival."""
    rivals = [name.removeprefix("like:") for name in seats if name.startswith("like:")]
    words = {f"like:{prefix}": followed(data, prefix) for prefix in rivals}
    table = _caucuses(seats, words).assign(among="")
    passed = table.loc[table["supported"], CAUCUS]
    for prefix in rivals:
        part = _caucuses(seats[seats[f"like:{prefix}"].notna()].merge(passed), words, whole=False)
        part = part[part["confounded"]].assign(among=principal_name(prefix))
        table = pd.concat([table, part], ignore_index=True) if len(part) else table
    return table[[*CAUCUS, "supported", "reason", "members", *_MEASURES, "among"]]


def _caucuses(seats: pd.DataFrame, rivals: dict[str, str], *, whole: bool = True) -> pd.DataFrame:
    """``rivals`` has the words for each column of likeness. A part of a party may be of any size."""
    groups, limits = seats.groupby(CAUCUS), _LIMITS if whole else _LIMITS.drop("followers")
    table = groups.mean().assign(members=groups.size(), followers=groups["follows"].sum()).reset_index()
    table["supported"] = (table[limits.index] >= limits).all(axis=1)
    table["reason"] = pd.Series([_reason(row) for row in table.itertuples()], dtype="str")
    if rivals:
        alone = table.assign(own_reliability=table["own_alone"], reliability=table["alone"])
        table["confounded"] = (alone[limits.index] >= limits).all(axis=1) & ~table["supported"]
        closest = table[list(rivals)].fillna(0).idxmax(axis=1).map(rivals)
        table.loc[table["confounded"], "reason"] = [
            ("" if whole else f"for the {members} who hear both, ")
            + f"this loyalty cannot be told from loyalty to {rival}: the two too seldom differ or speak alone"
            for members, rival in table.assign(rival=closest).query("confounded")[["members", "rival"]].values
        ]
    return table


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


def _seat_measures(design: Design, *, borrow: bool) -> dict[str, pd.DataFrame]:
    """For each principal that anyone heard, a row per seat that has its pull.

    Beside rivals, ``own_alone`` and ``alone`` are the reliabilities if their pulls were known, and
    ``like:PREFIX`` is the squared cosine between the two signals, where the seat hears both.
    """
    data, dimensions = design.data, len(design.ideology)
    with one_blas_thread():
        rough = as_estimates(design, find_mode(design, tolerance=0.3, max_sweeps=15).state)
    cast, signalled, information = _seat_information(design, rough)
    by_term = make_design(data, replace(design.prior, kind="independent", delta_sd=SPREAD, level_sd=1.0))
    keys, tables = seat_keys(data)[CAUCUS].assign(follows=~data["is_leader"].values), {}

    def reliabilities(pull: int, rivals: float) -> tuple[np.ndarray, np.ndarray]:
        unit = np.where(np.arange(len(design.effects)) < dimensions, _FLAT, rivals)
        unit[pull] = 1
        own = _reliability(by_term, rough, information, unit, pull)
        return own, _reliability(design, rough, information, unit, pull) if borrow else own

    for pull, effect, heard in zip(design.pulls, design.loyalty, signalled, strict=True):
        own, reliability = reliabilities(pull, _FLAT)
        own_alone, alone = reliabilities(pull, 0) if len(design.loyalty) > 1 else (own, reliability)
        on_pull, kept = information[:, pull, pull], SPREAD**-2 * own_alone / (1 - own_alone)
        table = keys.assign(
            signalled_votes=heard,
            unsignalled_votes=cast - heard,
            open_votes=on_pull / _TOSS_UP,
            overlap=np.maximum(on_pull - kept, 0) / (on_pull + _TINY),
            own_reliability=own,
            reliability=reliability,
            own_alone=own_alone,
            alone=alone,
        )
        for other, rival in zip(design.pulls, design.loyalty, strict=True):
            if other != pull:
                like = information[:, pull, other] ** 2 / (on_pull * information[:, other, other] + _TINY)
                table[f"like:{rival.principal.prefix}"] = np.where(rival.unit < 0, np.nan, like)
        tables[effect.principal.prefix] = table.iloc[effect.labels]
    return tables


def _reliability(
    design: Design, rough: xr.Dataset, information: np.ndarray, unit: np.ndarray, pull: int
) -> np.ndarray:
    """By seat, the share of a pull's prior variance that the votes remove.

    Each effect is measured in ``unit`` sds of its prior: 0 if it is known, and ``_FLAT`` if it is not. An
    ideal point that drifts has an unknown start, and steps of the size that they have in the ``rough`` fit.
    """
    effects, blocks = len(design.effects), MemberBlocks(design, range(len(design.effects)))
    terms = np.zeros((curvature_at.py_func(effects, effects, 0), len(information)))
    terms[1 + effects :] = (information * np.outer(unit, unit))[:, *np.tril_indices(effects)].T
    scales = design.scales()
    for k, end in enumerate(dimension_ends(rough) if design.prior.drift else []):
        later = np.diff(design.ideology[k].prior.steps.indptr) > 1
        scales.precision[design.places[k]][later] *= (
            _FLAT * design.prior.drift_median / rough[f"drift_step{end}"].item()
        ) ** 2
    variances = np.ones((2, len(design.mean)))
    for variance, seen in zip(variances, (terms, 0 * terms), strict=True):
        factor = blocks.factor(scales, seen)
        variance[blocks.entry] = factor.diagonal(factor.covariance())
    after, before = variances[:, design.entry[pull]]
    return np.maximum(1 - after / before, 0)


def _seat_information(design: Design, rough: xr.Dataset) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By seat: votes, votes on each principal's signals, and the matrix of information on the effects."""
    data, effects = design.data, len(design.effects)
    x = np.array([at_seats(data, rough[effect.name]) for effect in design.ideology])
    betas = np.column_stack([rough[effect.loading] for effect in design.ideology])
    cast, signalled = np.zeros(data.sizes["seat"]), np.zeros((len(design.loyalty), data.sizes["seat"]))
    information = np.zeros((data.sizes["seat"], effects, effects))
    for block, predictor in predictor_blocks(data, rough):
        signals = np.array([block.heard(effect.principal) for effect in design.loyalty])
        cast[block.seats] = np.count_nonzero(block.vote, axis=0)
        signalled[:, block.seats] = np.count_nonzero(signals, axis=1)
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
