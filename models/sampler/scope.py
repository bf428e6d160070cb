"""The part of the posterior that a move works on: some effects, and the roll calls that they touch."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product

import numpy as np
from scipy import sparse

from party_loyalty.models.design import Design, State
from party_loyalty.models.kernel.tiles import Layout
from party_loyalty.models.kernel.votes import SLOPE, VALUE, Terms, curvature_at, member_slopes
from party_loyalty.models.passes import rollcall_terms, seat_terms
from party_loyalty.models.sampler.member_blocks import MemberBlocks


class Scope:
    """By default everything. ``effects`` are places in the design's list, and ``rows`` are in order."""

    def __init__(
        self, design: Design, effects: Sequence[int] | None = None, rows: np.ndarray | None = None
    ) -> None:
        self.design, self.effects = design, list(range(len(design.effects)) if effects is None else effects)
        self.numbers = np.arange(len(design.vote)) if rows is None else rows
        self.rows = self.numbers if len(self) < len(design.vote) else slice(None)  # a slice copies nothing
        self.terms = np.column_stack([self.numbers.searchsorted(design.terms[:, :2]), design.terms[:, 2:]])

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def layout(self) -> Layout:
        return self.design.layout if isinstance(self.rows, slice) else self.design.lay_out(self.numbers)

    @classmethod
    def of_ideology(cls, design: Design) -> Scope:
        return cls(design, range(len(design.ideology)))

    @classmethod
    def of_loyalty(cls, design: Design, effects: Sequence[int] | None = None) -> Scope:
        """The pulls, or some of them, on the signalled roll calls."""
        return cls(design, effects or design.pulls, np.flatnonzero(design.signalled))

    @cached_property
    def ideology(self) -> Scope:
        return Scope.of_ideology(self.design)

    @cached_property
    def blocks(self) -> MemberBlocks:
        return MemberBlocks(self.design, self.effects)

    def evaluate(self, state: State) -> Terms:
        at = self.layout, state.members, state.rollcalls[self.rows]
        return Terms(rollcall_terms(*at), seat_terms(*at))

    def seat_terms(self, state: State) -> np.ndarray:
        return seat_terms(self.layout, state.members, state.rollcalls[self.rows])

    def log_density(self, state: State, terms: Terms) -> float:
        """The log posterior, up to what the scope leaves constant."""
        return float(terms.rollcall[:, VALUE].sum()) + self.design.log_prior(state)

    def member_slopes(self, state: State, terms: np.ndarray) -> np.ndarray:
        """The log posterior's gradient in ``State.members``, which is right for the scope's effects."""
        design, size = self.design, len(state.members)
        prior = design.prior_slopes(design.steps(state.members), state.scales)
        return member_slopes(self.design.entry, terms, size) + prior

    def vote_curvature(self, terms: np.ndarray) -> sparse.csr_array:
        """The log-likelihood's curvature in the scope's effects, as a matrix over ``State.members``."""
        entry, total = self.design.entry, sparse.csr_array((len(self.design.mean),) * 2)
        for e, f in product(self.effects, repeat=2):
            acts = (entry[[e, f]] >= 0).all(axis=0)
            own = terms[curvature_at.py_func(len(entry), max(e, f), min(e, f)), acts]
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
