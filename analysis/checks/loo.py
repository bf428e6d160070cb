"""Leave-one-out cross-validation of every vote, a roll call at a time so that memory stays small."""

from typing import Any

import numpy as np
import xarray as xr
from scipy.special import ndtr

from party_loyalty.analysis.checks import psis
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.record import log_probit_slope
from party_loyalty.data_prep.blocks import VoteBlock, vote_blocks
from party_loyalty.data_prep.party_line import MIN_MARGIN, hears_party_line
from party_loyalty.models.posterior.predictor import PredictorTerms
from party_loyalty.models.posterior.trace import whole_draws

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
    on_line = [hears_party_line(data, principal.prefix) for principal, _ in terms.pulls]
    for block in vote_blocks(data):
        found += _score_block(data, terms, block, on_line, run.prior.rollcall_sd**-2)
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
    data: xr.Dataset, terms: PredictorTerms, block: VoteBlock, on_line: list[np.ndarray], precision: float
) -> list[np.ndarray]:
    """For each roll call: its votes' log scores when left out and when not, and their Pareto k.

    ``on_line`` says, for each principal, which seats hear their party line from it.
    """

    def by_draw(values: np.ndarray, part: slice) -> np.ndarray:
        return np.moveaxis(np.concatenate(values[:, :, part]), 0, -1).astype(float, order="C")

    x, alpha, beta = (
        by_draw(terms.x, block.seats),
        *(by_draw(of, block.rows) for of in (terms.alpha, terms.beta)),
    )
    pulls = [(block.heard(principal), by_draw(by_seat, block.seats)) for principal, by_seat in terms.pulls]
    hearers = [seats[block.seats] for seats in on_line]
    from_votes = np.any(hearers, axis=0)
    line_pull = np.sum([seats[:, None] * of for seats, (_, of) in zip(hearers, pulls, strict=True)], axis=0)
    # A position may have been read from a leader's own vote.
    order = data["seat_legislator"].values[block.seats].argsort(kind="stable")
    order, party, found = order[~data["is_leader"].values[block.seats][order]], block.party, []
    for row, vote in enumerate(block.vote):
        z = (x * beta[row]).sum(axis=1) - alpha[row] + sum(heard[row, :, None] * of for heard, of in pulls)
        seats = order[vote[order] != 0]
        fitted = predicted = _probability(vote[seats], z[seats])
        if from_votes.any():
            margin = np.bincount(party, vote)[party]
            change = (_line(margin - vote) - _line(margin)) * from_votes
            if change.any():
                z += _without_own_line(
                    vote, party, change, z.mean(axis=1), x, line_pull, alpha[row], beta[row], precision
                )
                predicted = _probability(vote[seats], z[seats])
        weights = 1 / fitted
        k = psis.smooth(weights)
        left_out = (weights * predicted).sum(axis=1) / weights.sum(axis=1)
        found.append(np.array([np.log(left_out), np.log(fitted.mean(axis=1)), k]))
    return found


def _line(margin: np.ndarray) -> np.ndarray:
    return np.sign(margin) * (abs(margin) >= MIN_MARGIN)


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
    precision: float,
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
    after, before = (_mode_shift(others, z + of, basis, now, precision) for of in (offset, 0 * offset))
    moved = change[:, None] * pull
    moved[seats] += ((after - before) * basis[seats]).sum(axis=1, keepdims=True)
    return moved


def _mode_shift(
    votes: np.ndarray, z: np.ndarray, basis: np.ndarray, now: np.ndarray, precision: float
) -> np.ndarray:
    """For each row of votes and predictors, the step from ``now`` to the roll call's mode."""
    shift = np.zeros((len(votes), len(now)))
    for _ in range(_NEWTON_STEPS):
        signed = votes * (z + shift @ basis.T)
        slope = abs(votes) * log_probit_slope(signed)
        curvature = (basis.T * (slope * (slope + signed))[:, None]) @ basis + precision * np.eye(len(now))
        step = np.linalg.solve(curvature, ((votes * slope) @ basis - precision * (now + shift))[..., None])
        shift += step[..., 0]
        if abs(step).max() < 1e-4:
            break
    return shift
