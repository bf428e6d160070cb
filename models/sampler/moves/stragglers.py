"""Slice sampling for the ideal points that the votes pin down least.

A Speaker who casts a few party-line votes has a wall on one side and only the prior on the other. No Gaussian
proposal suits that, but such members' votes are few, so many evaluations cost little.
"""

import numpy as np

from party_loyalty.models.design import State
from party_loyalty.models.kernel.lines import LineTies, LineVotes, slice_sample, vote_lines
from party_loyalty.models.kernel.sparse_rows import Rows
from party_loyalty.models.sampler.moves.careers import Careers

_SHARE_OF_VOTES, _LEAST_VOTES = 0.01, 5000
_WIDTH = 4.0  # in prior sds


class Stragglers:
    """Moves the careers that are least certain for their length, within a fixed share of the votes."""

    def __init__(self, careers: Careers) -> None:
        self.design = design = careers.scope.design
        order, budget = (
            np.argsort(careers.votes / careers.variance),
            max(_SHARE_OF_VOTES * design.vote.size, _LEAST_VOTES),
        )
        self.lines = careers.lines(order[: careers.votes[order].cumsum().searchsorted(budget) + 1])
        self.steps, self.squared_steps, self.shifts = map(
            Rows.of, (self.lines.steps, self.lines.steps.power(2), self.lines.members.T)
        )
        ties = self.lines.steps[:, design.shared]
        weight = ties.data * np.sqrt(design.scales().precision[design.shared][ties.indices])
        self.ties = LineTies(
            ties.indptr.astype(np.int64), ties.indices.astype(np.int64), weight, ties.shape[1]
        )

    def __call__(self, state: State, rng: np.random.Generator) -> State:
        design, lines, precision = self.design, self.lines, state.scales.precision
        coefficients = np.zeros((len(lines.bounds) - 1, 4))
        coefficients[:, 0] = self.steps @ (-precision * design.steps(state.members))
        coefficients[:, 1] = self.squared_steps @ precision
        votes = LineVotes(lines.bounds, *vote_lines(state.members, state.rollcalls, lines.spells))
        steps = slice_sample(coefficients, _WIDTH * coefficients[:, 1] ** -0.5, rng, votes, self.ties)
        return state._replace(members=state.members + self.shifts @ steps)
