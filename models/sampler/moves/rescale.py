"""Move each party's tau and omega together with its deltas.

Each delta keeps its place, in sds, under a frozen Gaussian approximation of the likelihood. Deltas that the
votes pin down stay put and the others stretch with the prior, so the scales move almost as if delta were
integrated out.
"""

from dataclasses import dataclass, replace

import numpy as np

from party_loyalty.models import walk
from party_loyalty.models.design import Design
from party_loyalty.models.sampler.moves.members import delta_prior
from party_loyalty.models.sampler.moves.newton import log_target
from party_loyalty.models.target import OMEGA, State, signalled_terms


@dataclass(frozen=True)
class Rescale:
    """``weight`` and ``pull`` are the approximation."""

    weight: np.ndarray
    pull: np.ndarray
    step_size: np.ndarray  # (2, party)

    @classmethod
    def learn(cls, design: Design, state: State, weight: np.ndarray, pull: np.ndarray) -> "Rescale":
        precision = walk.step_precision(design.walk, state.log_party_scale)
        _, carry, _ = walk.factor(design.walk, precision, weight, pull)
        information = 2 * walk.sum_by_scale(design.walk, (1 - carry) ** 2, len(design.parties))
        reach = np.where(information[OMEGA] > 0, 1.4, [[2.0], [0.0]])  # in one Congress omega has no say
        return cls(weight, pull, reach / np.sqrt(information + design.prior.party_sd**-2))

    def move(self, design: Design, state: State, terms: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """One random-walk step, accepted party by party. Takes and returns the seats' terms."""
        scales = state.log_party_scale
        new_scales = scales + self.step_size * rng.standard_normal(scales.shape)
        delta, new_terms, log_ratio = self.propose(design, state, terms, new_scales)
        accepted = log_ratio > -rng.standard_exponential(len(log_ratio))
        state.log_party_scale = np.where(accepted, new_scales, scales)
        state.delta = np.where(accepted[design.walk.party], delta, state.delta)
        return np.where(accepted[design.walk.party], new_terms, terms)

    def propose(
        self, design: Design, state: State, terms: np.ndarray, new_scales: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The deltas that go with ``new_scales``, their terms, and each party's log acceptance ratio."""
        links, scales, centre = design.walk, state.log_party_scale, state.log_scale[:, None]
        old, new = delta_prior(design, state), delta_prior(design, replace(state, log_party_scale=new_scales))
        here, there = (walk.factor(links, prior.precision, self.weight, self.pull) for prior in (old, new))
        delta = walk.from_places(links, there, walk.to_places(links, here, state.delta))
        new_terms = signalled_terms(design, replace(state, delta=delta)).seat
        by_seat = (
            log_target(delta, new_terms, new)
            - log_target(state.delta, terms, old)
            + np.log(there[2] / here[2] * np.sqrt(new.precision / old.precision))
        )
        squares = ((scales - centre) ** 2 - (new_scales - centre) ** 2).sum(axis=0)
        return delta, new_terms, np.bincount(links.party, by_seat) + squares / design.prior.party_sd**2 / 2
