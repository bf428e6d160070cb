"""Joint moves along the slow directions: members move, and alpha and beta follow.

The directions and the roll calls' responses are learned in warm-up and then frozen. Moving by ``-t`` undoes
moving by ``t`` exactly, so a Metropolis-Hastings test makes the move exact however rough they are.
"""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from party_loyalty.models import walk
from party_loyalty.models.design import Design
from party_loyalty.models.kernel.votes import ALPHA_SLOPE, BETA_SLOPE, SLOPE, Terms
from party_loyalty.models.sampler.moves.slow_directions import Directions
from party_loyalty.models.target import State, all_terms, log_density, signalled_terms, step_precision

TARGET_ACCEPTANCE = 0.6


class JointMove(ABC):
    """A Newton-Metropolis step in all the directions at once, at the cost of one pass over the votes."""

    def __init__(self, design: Design, directions: Directions, state: State) -> None:
        self.design, self.directions = design, directions
        self.step_size = 1.0
        # Whiten by the curvature measured along the real path, which the search only approximates.
        units = np.eye(len(directions.member))
        here = self.slope(state, self.terms(state))
        ahead = (self.displace(state, unit)[0] for unit in units)
        curvature = np.array([here - self.slope(moved, self.terms(moved)) for moved in ahead])
        sizes, axes = np.linalg.eigh(np.nan_to_num(curvature + curvature.T, posinf=0, neginf=0) / 2)
        whiten = (axes / np.sqrt(np.maximum(sizes, 0.5))).T.astype(np.float32)
        self.directions = Directions(*(whiten @ part for part in directions))

    @abstractmethod
    def terms(self, state: State) -> Terms:
        """The terms of every vote that the move can affect."""

    @abstractmethod
    def displace(self, state: State, t: np.ndarray) -> tuple[State, float]:
        """The state moved by ``t``, and the log Jacobian of that map."""

    @abstractmethod
    def slope(self, state: State, terms: Terms) -> np.ndarray:
        """The gradient in ``t``, at zero, of the log posterior plus the log Jacobian."""

    def move(self, state: State, terms: Terms, rng: np.random.Generator, *, tune: bool) -> Terms:
        """Takes and returns the terms of the state."""
        variance = (self.step_size * (1.0 if rng.random() < 0.9 else 0.2)) ** 2
        reach = 1 - np.sqrt(1 - variance)
        noise = rng.standard_normal(len(self.directions.member))
        t = reach * self.slope(state, terms) + np.sqrt(variance) * noise
        proposal, log_jacobian = self.displace(state, t)
        proposal_terms = self.terms(proposal)
        miss = t + reach * self.slope(proposal, proposal_terms)
        log_ratio = (
            log_density(self.design, proposal, proposal_terms)
            - log_density(self.design, state, terms)
            + log_jacobian
            + (noise @ noise - miss @ miss / variance) / 2
        )
        accepted = log_ratio > -rng.standard_exponential()
        if tune:
            self.step_size = min(1.0, self.step_size * np.exp(0.1 * (accepted - TARGET_ACCEPTANCE)))
        if not accepted:
            return terms
        vars(state).update(vars(proposal))
        return proposal_terms

    def _displacements(self, t: np.ndarray) -> list[np.ndarray]:
        return [(t.astype(np.float32) @ part).astype(np.float64) for part in self.directions]

    def _project(self, *slopes: np.ndarray) -> np.ndarray:
        parts = zip(self.directions, slopes, strict=True)
        return np.sum([part @ slope.astype(np.float32) for part, slope in parts], axis=0, dtype=np.float64)

    def _rollcall_slopes(
        self, alpha: np.ndarray, beta: np.ndarray, terms: Terms
    ) -> tuple[np.ndarray, np.ndarray]:
        precision = self.design.prior.rollcall_sd**-2
        return terms.rollcall[:, ALPHA_SLOPE] - precision * alpha, terms.rollcall[
            :, BETA_SLOPE
        ] - precision * beta


class JointIdealPoints(JointMove):
    """Where x moves by about ``intercept + slope * x``, a roll call responds in proportion to its beta."""

    def terms(self, state: State) -> Terms:
        return all_terms(self.design, state)

    def displace(self, state: State, t: np.ndarray) -> tuple[State, float]:
        member, intercept, slope = self._displacements(t)
        beta = state.beta * np.exp(-slope)
        alpha = state.alpha + intercept * (state.beta + beta) / 2
        return replace(state, x=state.x + member, alpha=alpha, beta=beta), -slope.sum()

    def slope(self, state: State, terms: Terms) -> np.ndarray:
        by_alpha, by_beta = self._rollcall_slopes(state.alpha, state.beta, terms)
        return self._project(
            terms.legislator[SLOPE] - state.x, state.beta * by_alpha, -state.beta * by_beta - 1
        )


class JointDeltas(JointMove):
    """Where ``delta * signal`` moves by about ``intercept + slope * x``, a roll call takes that much away."""

    def terms(self, state: State) -> Terms:
        return signalled_terms(self.design, state)

    def displace(self, state: State, t: np.ndarray) -> tuple[State, float]:
        member, intercept, slope = self._displacements(t)
        alpha, beta = state.alpha.copy(), state.beta.copy()
        alpha[self.design.signalled] += intercept
        beta[self.design.signalled] -= slope
        return replace(state, delta=state.delta + member, alpha=alpha, beta=beta), 0.0

    def slope(self, state: State, terms: Terms) -> np.ndarray:
        design, rows = self.design, self.design.signalled
        by_alpha, by_beta = self._rollcall_slopes(state.alpha[rows], state.beta[rows], terms)
        weight, pull = walk.neighbours(
            design.walk, step_precision(design, state.log_party_scale), state.delta
        )
        return self._project(terms.seat[SLOPE] + pull - weight * state.delta, by_alpha, -by_beta)
