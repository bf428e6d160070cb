"""The order of the moves in a sweep, and how they are learned from warm-up's states."""

from copy import copy
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from party_loyalty.models.design import Design, State
from party_loyalty.models.kernel.votes import VALUE, Terms
from party_loyalty.models.sampler.directions import find_directions
from party_loyalty.models.sampler.moves.careers import Careers
from party_loyalty.models.sampler.moves.dissenters import Dissenters
from party_loyalty.models.sampler.moves.gauge import move_gauge, turn_back
from party_loyalty.models.sampler.moves.joint import JointMove
from party_loyalty.models.sampler.moves.members import CAUTIOUS, OVERSHOOT, TIED, Typical, move_members
from party_loyalty.models.sampler.moves.rescale import Rescale
from party_loyalty.models.sampler.moves.rollcalls import RollcallMove, learn_rollcall_move
from party_loyalty.models.sampler.moves.scales import SharedValues, move_scales
from party_loyalty.models.sampler.moves.stragglers import Stragglers
from party_loyalty.models.sampler.regression import Regression
from party_loyalty.models.sampler.scope import Scope

_STATES_FOR_CURVATURE = 20


@dataclass
class Round:
    """A step for the roll calls of a scope, a joint one, and one for its members."""

    scope: Scope
    rollcalls: RollcallMove
    typical: Typical | None = None
    joint: JointMove | None = None

    def __call__(self, state: State, rng: np.random.Generator, tune: bool) -> tuple[State, np.ndarray]:
        state, terms = self.rollcalls(state, rng)
        # The ideal points' slow directions are the quicker ones, and a pass over all the votes is dear.
        if self.joint and (self.scope.effects[-1] in self.scope.design.pulls or rng.random() < 0.5):
            state, terms = self.joint(state, terms, rng, tune)
        if not len(self.scope.blocks.ties.row) or 0 not in self.scope.effects:
            return move_members(self.scope, state, terms.seat, rng, OVERSHOOT, self.typical)
        # Ties turn down many long steps of the pulls, so the ideal points take theirs alone.
        state, seats = move_members(self.scope.ideology, state, terms.seat, rng, OVERSHOOT, self.typical)
        return move_members(self.scope, state, seats, rng, TIED, self.typical)


@dataclass
class Moves:
    """What a sweep does. The last round covers the pulls, if there are any."""

    rounds: list[Round]
    rescales: list[Rescale] = field(default_factory=list)
    for_few: list[Stragglers | Dissenters] = field(default_factory=list)
    frame: np.ndarray | None = None  # typical ideal points; without them the scale is left alone
    drift: Rescale | None = None

    def in_place_of(self, before: Moves) -> Moves:
        """A copy for one chain, which goes on with that chain's angles."""
        rounds = [replace(one, joint=copy(one.joint)) for one in self.rounds]
        for one, old in zip(rounds, before.rounds, strict=True):
            if one.joint and old.joint:
                one.joint.angle = old.joint.angle
        return replace(self, rounds=rounds)


class Sweep(NamedTuple):
    """Where a sweep ends, and its state after the first round, whose ``log_likelihood`` costs nothing."""

    end: State
    draw: State
    log_likelihood: float


class Plan:
    """Which parts of a design move together. Chains share it."""

    def __init__(self, design: Design) -> None:
        self.design, self.shared, self.whole = design, SharedValues(design), Scope(design)
        self.loyalty = Scope.of_loyalty(design) if design.loyalty else None
        self.scopes = [self.whole]
        # Few signals barely tie loyalty to ideology, and make rounds of their own cheap.
        if self.loyalty is not None and len(self.loyalty) < len(design.vote) / 3:
            self.scopes = [Scope.of_ideology(design), self.loyalty]
        scaled = [e for e in design.pulls if len(design.effects[e].prior.median_scales)]
        self.rescaled = [Scope.of_loyalty(design, [e]) for e in scaled]

    def first_moves(self, start: State) -> Moves:
        rounds = [Round(scope, RollcallMove(scope)) for scope in self.scopes]
        return Moves(rounds, frame=self.design.ideal_points(start.members))

    def learn(
        self, recent: list[State], scopes: list[Scope], *, search: bool = True, final: bool = True
    ) -> Moves:
        """Moves with a round for each of ``scopes``.

        With ``search``, the first scope has the ideal points and all their votes, and they get every move.
        Only ``final`` moves are worth the passes that refine them.
        """
        design, states = self.design, recent[:: -max(len(recent) // _STATES_FOR_CURVATURE, 1)][::-1]
        members = np.mean([state.members for state in recent], axis=0)
        steps, frame = design.steps(members), design.ideal_points(members) if search else None
        moves = Moves([], [Rescale(scope, states, recent) for scope in self.rescaled], frame=frame)
        if search and design.prior.drift:
            moves.drift = Rescale(self.whole.ideology, states, recent)
        for scope in scopes:
            terms, regression, first = mean_terms(scope, states), Regression(scope, states), not moves.rounds
            found = find_directions(regression, search=search and first)
            joint = JointMove(scope, found) if found else None
            if joint and final:
                joint.whiten(states[-1])
            moves.rounds.append(
                Round(scope, learn_rollcall_move(scope, recent, terms), Typical(terms.seat, steps), joint)
            )
            if search and first:
                careers = [
                    Careers(self.whole, k, regression.scales, terms.seat) for k in range(len(design.ideology))
                ]
                moves.for_few = [
                    *map(Stragglers, careers),
                    Dissenters(regression, recent, careers[0]),
                ]
        return moves

    def sweep(self, moves: Moves, state: State, rng: np.random.Generator, tune: bool) -> Sweep:
        for one in moves.rounds:
            state, terms = one(state, rng, tune)
            if one is moves.rounds[0]:
                draw = state, float(terms[VALUE].sum())
                if moves.drift:
                    state, terms = moves.drift(state, terms, rng)
        if self.loyalty is not None:
            if len(self.loyalty) < len(one.scope):
                terms = self.loyalty.seat_terms(state)
            state, terms = move_members(self.loyalty, state, terms, rng, CAUTIOUS, one.typical)
            for rescale in moves.rescales * (1 + (self.loyalty in self.scopes)):  # twice where it is cheap
                state, terms = rescale(state, terms, rng)
            state = self.shared.move(state, rng.standard_normal(len(self.shared.entry)))
        if any(map(len, state.scales.values)):
            state = move_scales(self.design, state, rng)
        for move in moves.for_few:
            state = move(state, rng)
        if moves.frame is not None:
            state = turn_back(self.design, move_gauge(self.design, state, rng), moves.frame)
        return Sweep(state, *draw)


def mean_terms(scope: Scope, states: list[State]) -> Terms:
    rollcall, seat = scope.evaluate(states[0])
    for state in states[1:]:
        terms = scope.evaluate(state)
        rollcall, seat = rollcall + terms.rollcall, seat + terms.seat
    return Terms(rollcall / len(states), seat / len(states))
