"""Update the random walk's scales, first with delta fixed and then with delta following."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from party_loyalty.models import walk
from party_loyalty.models.design import Design
from party_loyalty.models.kernel import VALUE
from party_loyalty.models.moves import newton
from party_loyalty.models.target import State, log_scale_prior_mean, signalled_terms


def overall_conditional(design: Design, log_party_scale: np.ndarray) -> tuple[np.ndarray, float]:
    """Mean and precision of log tau and log omega, given the parties'."""
    overall, party = design.prior.overall_sd**-2, design.prior.party_sd**-2
    precision = overall + party * len(design.parties)
    return (
        overall * log_scale_prior_mean(design) + party * log_party_scale.sum(axis=1)
    ) / precision, precision


def step_sums(design: Design, delta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The number of steps that each party's tau and omega govern, and their sum of squares."""
    links, n_parties = design.walk, len(design.parties)
    squares = walk.steps(links, delta) ** 2 / links.elapsed
    return walk.sum_by_scale(links, np.ones(len(delta)), n_parties), walk.sum_by_scale(
        links, squares, n_parties
    )


def log_sd_terms(log_sd: np.ndarray, count: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """Value, slope and curvature of the log-likelihood of centred normal samples."""
    scaled = squares * np.exp(-2 * log_sd)
    return np.array([-count * log_sd - scaled / 2, scaled - count, 2 * scaled])


def move_scales(design: Design, state: State, rng: np.random.Generator) -> None:
    """Given delta: each party's scales, then the overall ones, then both levels together."""
    n_parties, prior = len(design.parties), design.prior
    counts, squares = step_sums(design, state.delta)

    centre = np.repeat(state.log_scale, n_parties)
    scales = _step_log_sd(
        state.log_party_scale.ravel(), counts.ravel(), squares.ravel(), centre, prior.party_sd, rng
    )
    scales = scales.reshape(2, n_parties)

    mean, precision = overall_conditional(design, scales)
    overall = mean + rng.standard_normal(2) / np.sqrt(precision)

    # Where the votes say little, as about omega in a single Congress, the two levels hold each other back.
    offsets = scales - overall[:, None]
    pooled = (squares * np.exp(-2 * offsets)).sum(axis=1)
    centre = log_scale_prior_mean(design)
    state.log_scale = _step_log_sd(overall, counts.sum(axis=1), pooled, centre, prior.overall_sd, rng)
    state.log_party_scale = state.log_scale[:, None] + offsets


def _step_log_sd(
    log_sd: np.ndarray,
    count: np.ndarray,
    squares: np.ndarray,
    prior_mean: np.ndarray,
    prior_sd: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """A Newton-Metropolis step for the log sds of centred normal samples with these sums of squares."""
    terms = partial(log_sd_terms, count=count, squares=squares)
    weight, pull, current = np.full(len(log_sd), prior_sd**-2), prior_mean / prior_sd**2, terms(log_sd)
    proposal, made = newton.propose(log_sd, current, weight, pull, 0.0, rng)
    accepted = newton.accept(log_sd, current, proposal, terms(proposal), weight, pull, made, rng)
    return np.where(accepted, proposal, log_sd)


@dataclass(frozen=True)
class Rescale:
    """A joint move of each party's tau and omega with its deltas.

    Each delta keeps its place, in sds, under a frozen Gaussian approximation of the likelihood. Deltas that the
    votes pin down stay put and the others stretch with the prior, so the scales move almost as if delta were
    integrated out.
    """

    weight: np.ndarray
    pull: np.ndarray
    step_size: np.ndarray  # (2, party)

    @classmethod
    def learn(cls, design: Design, state: State, weight: np.ndarray, pull: np.ndarray) -> "Rescale":
        precision = walk.step_precision(design.walk, state.log_party_scale)
        _, carry, _ = walk.factor(design.walk, precision, weight, pull)
        information = 2 * walk.sum_by_scale(design.walk, (1 - carry) ** 2, len(design.parties))
        return cls(weight, pull, 1.4 / np.sqrt(information + design.prior.party_sd**-2))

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
        links, scales = design.walk, state.log_party_scale
        precision, new_precision = walk.step_precision(links, scales), walk.step_precision(links, new_scales)
        offset, carry, sd = walk.factor(links, precision, self.weight, self.pull)
        new_offset, new_carry, new_sd = walk.factor(links, new_precision, self.weight, self.pull)

        steps = walk.steps(links, state.delta)
        place = (state.delta - offset - carry * (state.delta - steps)) / sd
        delta = walk.unroll(links, new_offset + new_sd * place, new_carry)
        new_terms = signalled_terms(design, replace(state, delta=delta)).seat

        by_seat = (
            new_terms[VALUE]
            - terms[VALUE]
            + (precision * steps**2 - new_precision * walk.steps(links, delta) ** 2) / 2
            + np.log(new_sd / sd * np.sqrt(new_precision / precision))
        )
        centre = state.log_scale[:, None]
        hyperprior = ((scales - centre) ** 2 - (new_scales - centre) ** 2).sum(
            axis=0
        ) / design.prior.party_sd**2
        return delta, new_terms, np.bincount(links.party, by_seat) + hyperprior / 2
