"""A joint move along the slow directions: members move, and the roll calls follow.

The directions are learned in warm-up and then frozen. Moving by ``-t`` undoes moving by ``t`` exactly, so a
Metropolis-Hastings test makes the move exact however rough they are.
"""

import numpy as np

from party_loyalty.models.design import State
from party_loyalty.models.kernel.responses import respond, response_slopes
from party_loyalty.models.kernel.votes import Terms
from party_loyalty.models.sampler.directions import Directions
from party_loyalty.models.sampler.scope import Scope

TARGET_ACCEPTANCE = 0.7
# A right angle draws afresh from the path's Gaussian. More overshoots, as the posterior is wider.
MOST_ANGLE = 2.2
_WHOLE_ANGLE, _MOST_STEPS = 1.2, 4


class JointMove:
    """A Hamiltonian move in all the directions at once. Each step costs a pass over the scope's votes."""

    def __init__(self, scope: Scope, directions: Directions) -> None:
        self.scope, self.directions, self.axes = scope, directions, directions.axes
        self.angle = np.pi / 2

    @np.errstate(invalid="ignore", over="ignore")
    def whiten(self, state: State) -> None:
        """Set the axes by the curvature along the real path from ``state``, which the search only nears."""
        scope = self.scope
        here = self.slope(state, scope.evaluate(state))
        ahead = (self.displace(state, unit)[0] for unit in np.eye(len(self.axes)))
        curvature = np.array([here - self.slope(moved, scope.evaluate(moved)) for moved in ahead])
        sizes, axes = np.linalg.eigh(np.nan_to_num(curvature + curvature.T, posinf=0, neginf=0) / 2)
        self.axes = (axes / np.sqrt(np.maximum(sizes, 0.5))).T @ self.axes

    @np.errstate(invalid="ignore", over="ignore")  # a proposal that overflows is rejected
    def __call__(
        self, state: State, terms: Terms, rng: np.random.Generator, tune: bool
    ) -> tuple[State, Terms]:
        angle = self.angle * (1.0 if rng.random() < 0.95 else 0.15)
        start = rng.standard_normal(len(self.axes))
        proposal, new_terms, end, log_jacobian = self.travel(state, terms, start, angle)
        gain = self.scope.log_density(proposal, new_terms) - self.scope.log_density(state, terms)
        log_ratio = gain + log_jacobian + (start @ start - end @ end) / 2
        accepted = log_ratio > -rng.standard_exponential()
        if tune:
            self.angle = min(MOST_ANGLE, self.angle * np.exp(0.15 * (accepted - TARGET_ACCEPTANCE)))
        return (proposal, new_terms) if accepted else (state, terms)

    @property
    def steps(self) -> int:
        """Many directions at once allow only a small angle, and steps in line go much further than one."""
        return int(np.clip(round(_WHOLE_ANGLE / self.angle), 1, _MOST_STEPS))

    def travel(
        self, state: State, terms: Terms, momentum: np.ndarray, angle: float
    ) -> tuple[State, Terms, np.ndarray, float]:
        """Leapfrog steps that are exact for a standard Gaussian. The last result is their log Jacobian."""
        kick, log_jacobian = np.tan(angle / 2) * self.slope(state, terms), 0.0
        for _ in range(self.steps):
            momentum = momentum + kick
            state, log_volume = self.displace(state, np.sin(angle) * momentum)
            terms = self.scope.evaluate(state)
            kick = np.tan(angle / 2) * self.slope(state, terms)
            momentum, log_jacobian = momentum + kick, log_jacobian + log_volume
        return state, terms, momentum, log_jacobian

    def displace(self, state: State, t: np.ndarray) -> tuple[State, float]:
        """The state moved by ``t``, and the log Jacobian of that map."""
        scope, sources, size = self.scope, self.directions.sources, len(state.members)
        flat, own = self.directions.combine(t @ self.axes), state.rollcalls[scope.rows]
        moved, log_jacobian = respond(own, flat[size:].reshape(len(sources), own.shape[1], -1), sources)
        return scope.with_rollcalls(state._replace(members=state.members + flat[:size]), moved), log_jacobian

    def slope(self, state: State, terms: Terms, *, volume: bool = True) -> np.ndarray:
        """The gradient in ``t``, at zero, of the log posterior plus, with ``volume``, the log Jacobian."""
        scope, own = self.scope, state.rollcalls[self.scope.rows]
        by_response = response_slopes(
            own, scope.rollcall_slopes(state, terms), self.directions.sources, volume
        )
        flat = np.concatenate([scope.member_slopes(state, terms.seat), by_response.ravel()], dtype=np.float32)
        return self.axes @ self.directions.project(flat)
