"""The part of the posterior that a move works on: some effects, and the roll calls that they touch."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product

import numpy as np
from scipy import sparse

from party_loyalty.models.design import Design, State, split_into_blocks
from party_loyalty.models.kernel.votes import SLOPE, VALUE, Terms, curvature_at, evaluate, member_slopes
from party_loyalty.models.sampler.member_blocks import MemberBlocks


class Scope:
    """By default everything. ``effects`` are places in the design's list, and ``rows`` are in order."""

    def __init__(
        self, design: Design, effects: Sequence[int] | None = None, rows: np.ndarray | None = None
    ) -> None:
        self.design, self.layout, self.terms = design, design.layout, design.terms
        self.effects = list(range(len(design.effects)) if effects is None else effects)
        self.rows: np.ndarray | slice = slice(None)
        if rows is not None and len(rows) < len(design.layout.vote):
            self.rows, self.terms = (
                rows,
                np.column_stack([rows.searchsorted(self.terms[:, :2]), self.terms[:, 2:]]),
            )
            self.layout = self.layout._replace(
                vote=self.layout.vote[rows],
                signal_row=self.layout.signal_row[rows],
                blocks=split_into_blocks(self.terms),
            )

    @classmethod
    def of_ideology(cls, design: Design) -> "Scope":
        return cls(design, range(len(design.ideology)))

    @classmethod
    def of_loyalty(cls, design: Design, effects: Sequence[int] | None = None) -> "Scope":
        """The pulls, or some of them, on the signalled roll calls."""
        return cls(design, effects or design.pulls, np.flatnonzero(design.layout.signal_row.any(axis=1)))

    @cached_property
    def ideology(self) -> "Scope":
        return Scope.of_ideology(self.design)

    @cached_property
    def blocks(self) -> MemberBlocks:
        return MemberBlocks(self.design, self.effects)

    def evaluate(self, state: State) -> Terms:
        return evaluate(self.layout, state.members, state.rollcalls[self.rows])

    def log_density(self, state: State, terms: Terms) -> float:
        """The log posterior, up to what the scope leaves constant."""
        return float(terms.rollcall[:, VALUE].sum()) + self.design.log_prior(state)

    def member_slopes(self, state: State, seat_terms: np.ndarray) -> np.ndarray:
        """The log posterior's gradient in ``State.members``, which is right for the scope's effects."""
        design, size = self.design, len(state.members)
        prior = design.prior_slopes(design.steps(state.members), state.scales)
        return member_slopes(self.layout.entry, seat_terms, size) + prior

    def vote_curvature(self, seat_terms: np.ndarray) -> sparse.csr_array:
        """The log-likelihood's curvature in the scope's effects, as a matrix over ``State.members``."""
        entry, total = self.layout.entry, sparse.csr_array((len(self.design.mean),) * 2)
        for e, f in product(self.effects, repeat=2):
            acts = (entry[[e, f]] >= 0).all(axis=0)
            own = seat_terms[curvature_at.py_func(len(entry), max(e, f), min(e, f)), acts]
            total += sparse.csr_array((own, entry[[e, f]][:, acts]), total.shape)
        return total

    def rollcall_slopes(self, state: State, terms: Terms) -> np.ndarray:
        own = state.rollcalls[self.rows]
        return terms.rollcall[:, SLOPE : SLOPE + own.shape[1]] - self.design.rollcall_precision * own

    def with_rollcalls(self, state: State, own: np.ndarray) -> State:
        """``state`` with new values for the scope's roll calls."""
        if isinstance(self.rows, slice):
            return state._replace(rollcalls=own)
        rollcalls = state.rollcalls.copy()
        rollcalls[self.rows] = own
        return state._replace(rollcalls=rollcalls)
