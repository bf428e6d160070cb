"""Leave-one-out cross-validation of every vote, a roll call at a time so that memory stays small."""

from typing import Any

import numpy as np
import xarray as xr
from scipy.special import ndtr

from party_loyalty.analysis.checks import psis
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.record import log_probit_slope
from party_loyalty.data_prep.blocks import VoteBlock, vote_blocks
from party_loyalty.data_prep.party_line import MIN_MARGIN, party_line_terms
from party_loyalty.models.posterior.predictor import PredictorTerms
from party_loyalty.models.posterior.trace import whole_draws
from party_loyalty.models.priors.settings import Prior

_LEAST_PROBABILITY = 1e-150
_NEWTON_STEPS = 50


def leave_one_out(run: Fit) -> Any:
    """ArviZ's ``ELPDData``. The order and choice of its elements depend on no signal and no prior."""
    from arviz_stats.utils import ELPDDataLOO  # ArviZ takes seconds to import

    if run.method == "mode":
        raise ValueError("leave-one-out needs posterior draws; fit with method 'mcmc'")
    run.warn_if_unconverged()
    data, terms = run.data, PredictorTerms(run.data, whole_draws(run.posterior))
    count, found = terms.alpha[..., 0].size, []
    if count < 25:
        raise ValueError(f"leave-one-out needs at least 25 draws, not {count}")
    for block, from_votes in zip(vote_blocks(data), party_line_terms(data), strict=False):
        found += _score_block(data, terms, block, from_votes)
    elpd, within, k = np.concatenate(found, axis=1)
    good_k = min(1 - 1 / np.log10(count), 0.7)
    return ELPDDataLOO(
        elpd=float(elpd.sum()),
        se=float(np.sqrt(len(elpd) * elpd.var())),
        p=float((within - elpd).sum()),
        n_samples=count,
        n_data_points=len(elpd),
        scale="log",
        warning=bool((k > good_k).any()),
        good_k=good_k,
        elpd_i=xr.DataArray(elpd, dims="vote"),
        pareto_k=xr.DataArray(k, dims="vote"),
    )


def _score_block(
    data: xr.Dataset, terms: PredictorTerms, block: VoteBlock, from_votes: np.ndarray
) -> list[np.ndarray]:
    """For each roll call: its votes' log scores when left out and when not, and their Pareto k."""

    def by_draw(values: np.ndarray, part: slice) -> np.ndarray:
        return np.moveaxis(np.concatenate(values[:, :, part]), 0, -1).astype(float, order="C")

    x, alpha, beta = (
        by_draw(terms.x, block.seats),
        *(by_draw(of, block.rows) for of in (terms.alpha, terms.beta)),
    )
    pulls = [(block.heard(principal), by_draw(by_seat, block.seats)) for principal, by_seat in terms.pulls]
    # A position may have been read from a leader's own vote.
    order = data["seat_legislator"].values[block.seats].argsort(kind="stable")
    order, party, found = order[~data["is_leader"].values[block.seats][order]], block.party, []
    for row, vote in enumerate(block.vote):
        z = (x * beta[row]).sum(axis=1) - alpha[row] + sum(heard[row, :, None] * of for heard, of in pulls)
        seats = order[vote[order] != 0]
        fitted = predicted = _probability(vote[seats], z[seats])
        if pulls and from_votes.any():
            others = np.bincount(party, vote)[party] - vote
            line = np.sign(others) * (abs(others) >= MIN_MARGIN)
            change = (line - pulls[0][0][row]) * from_votes[party] * abs(vote)
            if change.any():
                z += _without_own_line(
                    vote, party, change, z.mean(axis=1), x, pulls[0][1], alpha[row], beta[row]
                )
                predicted = _probability(vote[seats], z[seats])
        weights = 1 / fitted
        k = psis.smooth(weights)
        left_out = (weights * predicted).sum(axis=1) / weights.sum(axis=1)
        found.append(np.array([np.log(left_out), np.log(fitted.mean(axis=1)), k]))
    return found


def _probability(vote: np.ndarray, z: np.ndarray) -> np.ndarray:
    return np.maximum(ndtr(vote[:, None] * z), _LEAST_PROBABILITY)


def _without_own_line(
    vote: np.ndarray,
    party: np.ndarray,
    change: np.ndarray,
    z: np.ndarray,
    x: np.ndarray,
    pull: np.ndarray,
    alpha: np.ndarray,
    beta: np.ndarray,
) -> np.ndarray:
    """By seat and draw, how the predictor moves if the party line is derived without that seat's vote.

    Where that makes or unmakes the line, the whole party's signal has this ``change``, and the roll call's
    alpha and beta take up most of it. Weights cannot reach so far, so the draws are moved by as much as the
    mode of the other votes moves.
    """
    seats, basis = np.flatnonzero(change), np.column_stack([-np.ones(len(vote)), x.mean(axis=2)])
    others = np.where(np.arange(len(vote)) == seats[:, None], 0, vote)
    offset, now = (
        change[seats, None] * (party == party[seats, None]) * pull.mean(axis=1),
        np.append(alpha.mean(), beta.mean(axis=1)),
    )
    shift = _mode_shift(others, z + offset, basis, now) - _mode_shift(others, z + 0 * offset, basis, now)
    moved = change[:, None] * pull
    moved[seats] += (shift * basis[seats]).sum(axis=1, keepdims=True)
    return moved


def _mode_shift(votes: np.ndarray, z: np.ndarray, basis: np.ndarray, now: np.ndarray) -> np.ndarray:
    """For each row of votes and predictors, the step from ``now`` to the roll call's mode."""
    shift, precision = np.zeros((len(votes), len(now))), Prior.rollcall_sd**-2
    for _ in range(_NEWTON_STEPS):
        signed = votes * (z + shift @ basis.T)
        slope = abs(votes) * log_probit_slope(signed)
        curvature = (basis.T * (slope * (slope + signed))[:, None]) @ basis + precision * np.eye(len(now))
        step = np.linalg.solve(curvature, ((votes * slope) @ basis - precision * (now + shift))[..., None])
        shift += step[..., 0]
        if abs(step).max() < 1e-4:
            break
    return shift
