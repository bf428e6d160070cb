"""Update each member's values together. Given the roll calls and the shared values, members are independent.

The proposal is an autoregression towards the target's local Gaussian. For one parameter:

    new = old + (1 - persistence) * slope / curvature + sqrt((1 - persistence^2) / curvature) * N(0, 1)

Persistence near 1 takes the short steps that escape a tail. Negative persistence overshoots the centre, which
speeds up the directions that alternating updates crawl along.
"""

from typing import NamedTuple

import numpy as np

from party_loyalty.models.design import State
from party_loyalty.models.kernel.skyline import times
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
    frozen, cells = steps.copy(), blocks.prior_cells(state.scales)
    if typical:  # a proposal may not depend on who has moved
        frozen[ties.step] = typical.steps[ties.step]

    def approximate(terms: np.ndarray, prior_slopes: np.ndarray) -> tuple[Factor, np.ndarray]:
        """The local Gaussian, and the step to its centre in sds."""
        factor = blocks.factor_with(cells, terms, typical and typical.terms)
        return factor, factor.whiten(member_slopes(blocks.seat_row, terms, len(prior_slopes)) + prior_slopes)

    persistence = np.array([usual, 0.8, 0.995])[_SHARES.searchsorted(rng.random(legislators))]
    reach, spread = (of[blocks.legislator] for of in (1 - persistence, np.sqrt(1 - persistence**2)))
    noise, slopes = rng.standard_normal(len(reach)), design.prior_slopes(frozen, state.scales)[blocks.entry]
    here, to_centre = approximate(terms, slopes)
    displacement = here.displace(reach * to_centre + spread * noise)
    new_terms = scope.seat_terms(state._replace(members=blocks.moved(state.members, displacement)))
    resistance = times(blocks.shape, cells, displacement)
    there, back_to_centre = approximate(new_terms, slopes - resistance)
    miss = (there.in_sds(displacement) + reach * back_to_centre) / spread

    by_row = displacement * (slopes - resistance / 2) + (noise**2 - miss**2) / 2 + np.log(here.sd / there.sd)
    log_ratio = np.bincount(blocks.legislator, by_row, legislators)
    log_ratio += np.bincount(blocks.seat_legislator, new_terms[VALUE] - terms[VALUE], legislators)
    margin, change = log_ratio + rng.standard_exponential(legislators), ties.weight * displacement[ties.row]
    owner = blocks.legislator[ties.row]
    if len(owner):  # the ties' own term takes the place of their frozen slopes
        margin += np.bincount(owner, change * (state.scales.precision * frozen)[ties.step], legislators)
    accepted = accept_in_turn(margin, owner, ties.step, change, steps, state.scales.precision)
    members = blocks.moved(state.members, np.where(accepted[blocks.legislator], displacement, 0))
    return state._replace(members=members), np.where(accepted[blocks.seat_legislator], new_terms, terms)
