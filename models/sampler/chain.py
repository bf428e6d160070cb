"""Markov chains, and the warm-up in which they learn their moves together."""

from collections.abc import Callable, Sequence

import numpy as np

from party_loyalty.models.design import State
from party_loyalty.models.sampler.other_modes import likelier_start
from party_loyalty.models.sampler.plan import Plan

WARM_UP = 110
_LEARN_AFTER = (0.1, 0.35, 0.85)  # again and again, as the moves bring the chains to the posterior's bulk
_RECENT_STATES = 48


class Chain:
    """The first ``tune`` sweeps are warm-up; after them the transition kernel never changes."""

    def __init__(self, plan: Plan, state: State, rng: np.random.Generator, tune: int = WARM_UP) -> None:
        self.plan, self.state, self.rng, self.tune = plan, state, rng, tune
        self.moves, self.sweeps, self.log_likelihood = plan.first_moves(state), 0, np.nan  # the last draw's
        self.lessons = sorted({int(share * tune) for share in _LEARN_AFTER} - {0})  # sweeps before each
        self.recent: list[State] = []

    def sweep(self) -> State:
        """Update every parameter, and return a new draw."""
        tune = self.sweeps < self.tune
        self.state, draw, self.log_likelihood = self.plan.sweep(self.moves, self.state, self.rng, tune)
        self.sweeps += 1
        self.recent = [*self.recent[1 - _RECENT_STATES :], self.state] if self.sweeps < self.tune else []
        return draw


def learn(chains: Sequence[Chain]) -> None:
    """Give the chains new moves, from the later half of their recent states."""
    first = chains[0]
    recent = [chain.recent[-max(chain.sweeps // 2, 1) :] for chain in chains]
    moves = first.plan.learn(
        [state for states in recent for state in states],
        first.plan.scopes,
        final=first.sweeps == first.lessons[-1],
    )
    for chain in chains:
        chain.moves = moves.in_place_of(chain.moves)


def warm_up(
    chains: Sequence[Chain], each: Callable = map, sweep: Callable[[Chain], object] = Chain.sweep
) -> None:
    """Warm the chains up, through ``each``, and again if a likelier mode turns up."""

    def run(chain: Chain, until: int) -> None:
        while chain.sweeps < until:
            sweep(chain)

    def run_all() -> None:
        for until in first.lessons:
            list(each(run, chains, [until] * len(chains)))
            learn(chains)
        list(each(run, chains, [first.tune] * len(chains)))

    first = chains[0]
    run_all()
    if start := likelier_start(
        first.plan, first.moves, [chain.state for chain in chains], first.rng.spawn(1)[0], each
    ):
        for chain in chains:
            chain.state, chain.moves, chain.sweeps = start, chain.plan.first_moves(start), 0
        run_all()
