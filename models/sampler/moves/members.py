"""Update each member's values together. Given the roll calls and the shared values, members are independent.

The proposal is an autoregression towards the target's local Gaussian. For one parameter:

    new = old + (1 - persistence) * slope / curvature + sqrt((1 - persistence^2) / curvature) * N(0, 1)

Persistence near 1 takes the short steps that escape a tail. Negative persistence overshoots the centre, which
speeds up the directions that alternating updates crawl along.
"""

from typing import NamedTuple

import numpy as np

from party_loyalty.models.design import State
from party_loyalty.models.kernel.ties import accept_in_turn
from party_loyalty.models.kernel.votes import VALUE, member_slopes
from party_loyalty.models.sampler.member_blocks import Factor
from party_loyalty.models.sampler.scope import Scope

OVERSHOOT, TIED = -0.15, 0.3
CAUTIOUS = 0.6  # brings a member who never dissents back from the flat side

_SHARES = np.array([0.95, 0.985])


class Typical(NamedTuple):
    """Averages over warm-up."""

    terms: np.ndarray  # the seats'
    steps: np.ndarray  # the priors'


def move_members(
    scope: Scope,
    state: State,
    terms: np.ndarray,
    rng: np.random.Generator,
    usual: float,
    typical: Typical | None = None,
) -> tuple[State, np.ndarray]:
    """A Newton-Metropolis step for each legislator. Takes and returns the seats' terms.

    ``usual`` is the usual persistence. Where the prior ties members together, the step is exact only with
    ``typical``.
    """
    design, blocks, ties = scope.design, scope.blocks, scope.blocks.ties
    legislators, steps = design.data.sizes["legislator"], design.steps(state.members)
    tension = (typical.steps if typical else steps)[ties.step]  # a proposal may not depend on who has moved

    def approximate(at: State, terms: np.ndarray) -> tuple[Factor, np.ndarray, np.ndarray]:
        """The local Gaussian, the step to its centre in sds, and each row's share of the log prior."""
        factor, own = blocks.factor(at.scales, terms, typical and typical.terms), design.steps(at.members)
        own[ties.step] = tension
        slopes = member_slopes(scope.design.entry, terms, len(own)) + design.prior_slopes(own, at.scales)
        return factor, factor.whiten(slopes[blocks.entry]), (at.scales.precision * own**2)[blocks.entry] / -2

    persistence = np.array([usual, 0.8, 0.995])[_SHARES.searchsorted(rng.random(legislators))][
        blocks.legislator
    ]
    noise, variance = rng.standard_normal(len(persistence)), 1 - persistence**2
    here, to_centre, old_prior = approximate(state, terms)
    displacement = here.displace((1 - persistence) * to_centre + np.sqrt(variance) * noise)
    proposal = state._replace(members=blocks.moved(state.members, displacement))
    new_terms = scope.seat_terms(proposal)
    there, back_to_centre, new_prior = approximate(proposal, new_terms)
    miss = there.in_sds(displacement) + (1 - persistence) * back_to_centre

    by_row = new_prior - old_prior + (noise**2 - miss**2 / variance) / 2 + np.log(here.sd / there.sd)
    log_ratio = np.bincount(blocks.legislator, by_row, legislators)
    log_ratio += np.bincount(blocks.seat_legislator, new_terms[VALUE] - terms[VALUE], legislators)
    margin, change = log_ratio + rng.standard_exponential(legislators), ties.weight * displacement[ties.row]
    accepted = accept_in_turn(
        margin, blocks.legislator[ties.row], ties.step, change, steps, state.scales.precision
    )
    members = blocks.moved(state.members, np.where(accepted[blocks.legislator], displacement, 0))
    return state._replace(members=members), np.where(accepted[blocks.seat_legislator], new_terms, terms)
