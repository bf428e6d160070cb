"""Slice sampling for the ideal points that the votes pin down least.

A Speaker who casts a few party-line votes has a wall on one side and only the prior on the other. No Gaussian
proposal suits that, but such members' votes are few, so many evaluations cost little.
"""

import numpy as np
from scipy import sparse

from party_loyalty.data_prep.blocks import seat_legislators, vote_blocks
from party_loyalty.models.design import Design, State
from party_loyalty.models.kernel.lines import LineVotes, slice_sample, vote_lines
from party_loyalty.models.kernel.votes import curvature_at

_SHARE_OF_VOTES, _LEAST_VOTES = 0.01, 5000
_WIDTH = 4.0  # in prior sds


class Stragglers:
    """Shifts one dimension over the careers with the least ``typical`` curvature, within a budget."""

    def __init__(self, design: Design, dimension: int, typical: np.ndarray) -> None:
        self.design, self.dimension = design, dimension
        legislator, entry = seat_legislators(design.data), design.layout.entry[dimension]
        cast = np.concatenate([np.count_nonzero(block.vote, axis=0) for block in vote_blocks(design.data)])
        order = np.argsort(
            np.bincount(legislator, typical[curvature_at.py_func(len(design.effects), dimension, dimension)])
        )
        bounds = np.append(0, np.cumsum(np.bincount(legislator, cast)[order])).astype(np.int64)
        budget = max(_SHARE_OF_VOTES * design.layout.vote.size, _LEAST_VOTES)
        self.bounds = bounds[: bounds.searchsorted(budget) + 1]

        line = np.argsort(order)[legislator]
        seats = np.argsort(line, kind="stable")[: np.count_nonzero(line < len(self.bounds) - 1)]
        term = design.terms[design.terms[:, 3].searchsorted(seats, "right")]
        self.spells = np.column_stack([seats, seats - term[:, 2], term[:, :2]])
        cells = np.unique([entry[seats], line[seats]], axis=1)
        self.lines = sparse.csr_array(
            (np.ones(cells.shape[1]), cells), (len(design.mean), len(self.bounds) - 1)
        )
        self.line_steps = (design.step_matrix @ self.lines).T.tocsr()
        self.squared_steps = self.line_steps.power(2)

    def __call__(self, state: State, rng: np.random.Generator) -> State:
        design, precision = self.design, state.scales.precision
        coefficients = np.zeros((self.lines.shape[1], 4))
        coefficients[:, 0] = self.line_steps @ (-precision * design.steps(state.members))
        coefficients[:, 1] = self.squared_steps @ precision
        votes = vote_lines(
            design.layout, state.members, state.rollcalls, self.dimension, self.spells, self.bounds[-1]
        )
        shifts = slice_sample(
            coefficients, _WIDTH * coefficients[:, 1] ** -0.5, rng, LineVotes(self.bounds, *votes)
        )
        return state._replace(members=state.members + self.lines @ shifts)
