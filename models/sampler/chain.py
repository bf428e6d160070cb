"""One Markov chain: the order of the moves in a sweep, and the warm-up that learns the joint ones."""

from dataclasses import replace

import numpy as np

from party_loyalty.models.design import Design
from party_loyalty.models.kernel.votes import CURVATURE, Terms
from party_loyalty.models.sampler.mode import find_mode, settle_rollcalls
from party_loyalty.models.sampler.moves import gauge, tuning
from party_loyalty.models.sampler.moves.members import CAUTIOUS, OVERSHOOT, move_deltas, move_ideal_points
from party_loyalty.models.sampler.moves.rollcalls import move_rollcalls
from party_loyalty.models.sampler.moves.scales import move_scales
from party_loyalty.models.sampler.moves.stragglers import find_stragglers, move_stragglers
from party_loyalty.models.target import State, signalled_terms

WARM_UP = 150
# The joint moves are learned twice, because the first set is what brings the chain to the posterior's bulk.
_LEARN_AFTER = (0.25, 0.7)
_STATES_TO_LEARN_FROM = 12


def rough_mode(design: Design) -> State:
    """Near enough to the mode to start from."""
    return find_mode(design, tolerance=0.05, max_sweeps=40).state


def spread_start(design: Design, mode: State, rng: np.random.Generator) -> State:
    """A start that is further from the mode than the posterior reaches, in each party's loyalty too."""
    state = replace(mode)
    gauge.stretch(state, gauge.best_stretch(design, state, len(state.x) - len(state.beta))[0])
    state.x = state.x + rng.normal(0, 0.1 * state.x.std(), len(state.x))
    state.delta = state.delta + rng.normal(0, 0.25, design.data.sizes["party"])[design.walk.party]
    state.log_party_scale = rng.normal(state.log_party_scale, 0.3)
    settle_rollcalls(design, state, 0.3)
    return state


class Chain:
    """The first ``tune`` sweeps are warm-up; after them the transition kernel never changes."""

    def __init__(self, design: Design, state: State, rng: np.random.Generator, tune: int = WARM_UP) -> None:
        self.design, self.state, self.rng, self.tune = design, replace(state), rng, tune
        self.sweeps = 0
        self.moves = tuning.LearnedMoves()
        self.typical: dict[str, np.ndarray] = {}  # running averages of the terms, frozen after warm-up
        self._recent: list[State] = []
        # Over several Congresses the party means mix slowest, and few signals make a second round cheap.
        few_signals = len(design.signalled) < len(design.layout.vote) / 3
        self._repeats_loyalty = few_signals and design.data.sizes["congress"] > 1

    def sweep(self) -> State:
        """Update every parameter once, and return the new state."""
        self._move_ideology()
        if len(self.design.seats):
            self._move_loyalty(signalled_terms(self.design, self.state))
            if self._repeats_loyalty:
                typical = self.typical.get("rollcall")
                self._move_loyalty(
                    move_rollcalls(self.design, self.state, self.rng, typical, only_signalled=True)
                )
        self.sweeps += 1
        if self.sweeps <= self.tune:
            self._recent = [*self._recent[1 - 2 * _STATES_TO_LEARN_FROM :], replace(self.state)]
            if self.sweeps in [int(share * self.tune) for share in _LEARN_AFTER]:
                self.moves = self._learn(self._recent[::-2][::-1])
        return replace(self.state)

    def _move_ideology(self) -> None:
        design, state, rng = self.design, self.state, self.rng
        terms = move_rollcalls(design, state, rng, self.typical.get("rollcall"))
        self._remember(rollcall=terms.rollcall, legislator=terms.legislator)
        if self.moves.ideal_points:
            terms = self.moves.ideal_points.move(state, terms, rng, tune=self.sweeps < self.tune)
        move_ideal_points(design, state, terms.legislator, rng, typical=self.typical.get("legislator"))
        if self.moves.stragglers:
            move_stragglers(self.moves.stragglers, state, rng)
        gauge.move_gauge(design, state, rng)

    def _move_loyalty(self, terms: Terms) -> None:
        design, state, rng = self.design, self.state, self.rng
        if self.moves.deltas:
            terms = self.moves.deltas.move(state, terms, rng, tune=self.sweeps < self.tune)
        self._remember(seat=terms.seat)
        seat_terms = terms.seat
        for persistence in (OVERSHOOT, CAUTIOUS):
            seat_terms = move_deltas(design, state, seat_terms, rng, persistence, self.typical.get("seat"))
            if self.moves.rescale:
                seat_terms = self.moves.rescale.move(design, state, seat_terms, rng)
        if design.has_scales:
            move_scales(design, state, rng)

    def _remember(self, **terms: np.ndarray) -> None:
        if self.sweeps < self.tune:
            share = 2 / (self.sweeps + 2)  # weighs each sweep by its number, so that the start fades
            for name, new in terms.items():
                self.typical[name] = share * new + (1 - share) * self.typical.get(name, new)

    def _learn(self, states: list[State]) -> tuning.LearnedMoves:
        return tuning.LearnedMoves(
            tuning.learn_ideal_point_move(self.design, states),
            tuning.learn_delta_move(self.design, states),
            tuning.learn_rescale(self.design, states),
            find_stragglers(self.design, self.typical["legislator"][CURVATURE]),
        )
