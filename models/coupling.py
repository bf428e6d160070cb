"""How the deltas and the signalled roll calls hold each other in place, from the posterior's mean curvature.

It gives the shortcut its joint move, and takes most of the Monte Carlo error out of its short chain. Every
roll call of the design must be signalled.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg

from party_loyalty.models import walk
from party_loyalty.models.design import Design, congress_rows
from party_loyalty.models.kernel.votes import ALPHA_SLOPE, BETA_SLOPE, CURVATURE, SLOPE
from party_loyalty.models.sampler.moves.slow_directions import Directions
from party_loyalty.models.sampler.moves.tuning import mean_term
from party_loyalty.models.target import State, all_terms, step_precision

_STEP = 0.03  # about a party mean's posterior sd; the joint move measures the real ones from here


class Coupling:
    """A roll call absorbs a change in the deltas by weighted least squares on an intercept and x.

    Its intercept is ``alpha`` and its slope is ``-beta``. Vectors over roll calls alternate the two.
    """

    def __init__(self, design: Design, states: list[State]) -> None:
        layout, x = design.layout, np.mean([state.x for state in states], axis=0)
        ones = np.ones(len(layout.vote))
        curvature = mean_term(CURVATURE, layout, slice(None), states, [ones] * len(states))

        normals, loadings, weights, places = [], [], [], []
        for congress, rows in congress_rows(layout):
            heard = layout.column_delta[congress] >= 0
            terms = np.stack([np.ones(len(heard)), x[layout.column_legislator[congress]]])
            signed = (curvature[rows] * layout.signal[layout.signal_row[rows]])[:, heard]
            normals.append((curvature[rows, None] * terms) @ terms.T)
            loadings.append(sparse.csr_array(np.concatenate(signed[:, None] * terms[:, heard])))
            weights.append(np.abs(signed).sum(axis=0))
            places.append(terms[1, heard])
        self.design, self.weight, self.seat_x = design, np.concatenate(weights), np.concatenate(places)
        self.loading = sparse.block_diag(loadings, "csr")
        inverses = np.linalg.inv(np.concatenate(normals) + np.eye(2) / design.prior.rollcall_sd**2)
        blocks = np.arange(len(inverses) + 1)
        self.rollcall_covariance = sparse.bsr_array((inverses, blocks[:-1], blocks))

    def party_directions(self) -> Directions:
        """Each party's deltas in each Congress, moved level and in line with ideology.

        These are nearly the slowest directions, and a search for those costs as much as 200 sweeps.
        """
        design, shapes = self.design, []
        congress = design.data["seat_congress"].values[design.seats]
        for caucus in np.unique([congress, design.walk.party], axis=1).T:
            own = (congress == caucus[0]) & (design.walk.party == caucus[1])
            place = self.seat_x[own]
            shapes += [own, own * (self.seat_x - place.mean()) / (place.std() or 1)]
        member = _STEP * np.array(shapes)
        response = (self.rollcall_covariance @ (self.loading @ member.T)).T
        return Directions(
            *(part.astype(np.float32) for part in (member, response[:, ::2], response[:, 1::2]))
        )

    def recentre(self, states: list[State]) -> list[State]:
        """Shift the draws by one Newton step from their mean gradient.

        The gradient's posterior mean is zero, so it is a control variate (Mira, Solgi and Imparato 2013): the
        step would cancel the error in the draws' mean exactly if the posterior were Gaussian.
        """
        slopes = [self._slopes(state) for state in states]
        by_seat, by_rollcall = (np.mean(part, axis=0) for part in zip(*slopes, strict=True))
        log_scales = np.mean([state.log_party_scale for state in states], axis=0)
        links, precision = self.design.walk, step_precision(self.design, log_scales)

        def curve(step: np.ndarray) -> np.ndarray:
            weight, pull = walk.neighbours(links, precision, step)
            absorbed = self.loading.T @ (self.rollcall_covariance @ (self.loading @ step))
            return (self.weight + weight) * step - pull - absorbed

        diagonal = self.weight + walk.neighbours(links, precision, by_seat)[0]
        step, _ = cg(
            LinearOperator((len(by_seat),) * 2, curve, dtype=float),
            by_seat + self.loading.T @ (self.rollcall_covariance @ by_rollcall),
            rtol=1e-3,
            M=sparse.diags_array(1 / diagonal),
        )
        follow = self.rollcall_covariance @ (by_rollcall + self.loading @ step)
        return [
            replace(
                state,
                delta=state.delta + step,
                alpha=state.alpha + follow[::2],
                beta=state.beta - follow[1::2],
            )
            for state in states
        ]

    def _slopes(self, state: State) -> tuple[np.ndarray, np.ndarray]:
        design, terms = self.design, all_terms(self.design, state)
        weight, pull = walk.neighbours(
            design.walk, step_precision(design, state.log_party_scale), state.delta
        )
        prior = np.column_stack([state.alpha, state.beta]) / design.prior.rollcall_sd**2
        by_rollcall = (terms.rollcall[:, [ALPHA_SLOPE, BETA_SLOPE]] - prior) * [1, -1]
        return terms.seat[SLOPE] + pull - weight * state.delta, by_rollcall.ravel()
