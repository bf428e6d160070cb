"""Move a prior's scales together with its units.

Each unit keeps its place, in sds, under a frozen Gaussian approximation of the likelihood. Units that the
votes pin down stay put and the others stretch with the prior, so the scales move almost as if the units were
integrated out.
"""

from itertools import product

import numpy as np

from party_loyalty.models.design import Scales, State
from party_loyalty.models.kernel.sparse_rows import Rows
from party_loyalty.models.kernel.votes import SLOPE, VALUE, curvature_at, member_slopes
from party_loyalty.models.sampler.member_blocks import Factor
from party_loyalty.models.sampler.scope import Scope

_WIDER = 1.3


class Rescale:
    """For the effects of one prior. The approximation is from ``states``, the scales from ``recent``."""

    def __init__(self, scope: Scope, states: list[State], recent: list[State]) -> None:
        design, blocks, first = scope.design, scope.blocks, scope.effects[0]
        self.scope, self.own = scope, design.prior_of[first]
        self.prior, entry = design.priors[self.own], scope.design.entry
        terms = np.array([scope.seat_terms(state) for state in states])
        for e, f in product(scope.effects, repeat=2):  # the slopes where the values are zero
            curvature = terms[:, curvature_at.py_func(len(entry), max(e, f), min(e, f))]
            terms[:, SLOPE + e] += curvature * [state.members[entry[f]] for state in states]
        self.terms = terms.mean(axis=0)
        self.pull = member_slopes(entry, self.terms, len(design.mean))[blocks.entry]
        self.curvature = Rows.of(scope.vote_curvature(self.terms)[blocks.entry])

        scale = self.prior.scale_of_step[(blocks.entry - design.places[first].start) % self.prior.units]
        self.row_group, self.groups = self.prior.group_of_scale[scale], self.prior.group_of_scale.max() + 1
        self.seat_group = self.prior.group_of_scale[self.prior.scale_of_step[design.effects[first].unit]]
        scales, seen = states[-1].scales, np.array([state.scales.values[self.own] for state in recent])
        learned = 1 - scales.precision * blocks.step_variances(blocks.factor(scales, self.terms))
        learned *= scales.precision != self._with(scales, scales.values[self.own] + 1).precision
        information = 2 * np.bincount(scale, learned[blocks.entry] ** 2, len(self.prior.median_scales))
        self.moving = (information > 0) & (self.prior.group_of_scale >= 0)
        self.tension = design.steps(np.mean([state.members for state in recent], axis=0))[blocks.ties.step]
        self.ties, leading = np.unique(blocks.ties.step, return_index=True)
        self.tie_group = self.row_group[blocks.ties.row[leading]]
        self.centre = seen.mean(axis=0)
        self.sd = _WIDER * np.sqrt((1 / (information + self.prior.scale_sd**-2) + seen.var(axis=0)) / 2)

    def __call__(self, state: State, terms: np.ndarray, rng: np.random.Generator) -> tuple[State, np.ndarray]:
        """Propose scales as warm-up saw them, and accept by group. Takes and returns the seats' terms."""
        scope, group, old = self.scope, self.prior.group_of_scale, state.scales.values[self.own]
        new = np.where(self.moving, self.centre + self.sd * rng.standard_normal(len(old)), old)
        scales, steps = self._with(state.scales, new), scope.design.steps(state.members)
        frozen, slopes = steps.copy(), self.pull - self.curvature @ state.members
        frozen[scope.blocks.ties.step] = self.tension  # as the blocks leave the ties' curvature out
        here, place = self._approximate(slopes, frozen, state.scales)
        there, new_place = self._approximate(slopes, frozen, scales)
        displacement = there.displace(new_place - place)
        proposal = State(scope.blocks.moved(state.members, displacement), state.rollcalls, scales)
        new_terms = scope.seat_terms(proposal)

        before, after = state.scales.precision, scales.precision
        by_step = (
            np.log(after / before) + before * steps**2 - after * scope.design.steps(proposal.members) ** 2
        ) / 2
        by_row = by_step[scope.blocks.entry] + np.log(there.sd / here.sd)
        by_scale = self.prior.log_density_of_scales(new) - self.prior.log_density_of_scales(old)
        by_scale += ((new - self.centre) ** 2 - (old - self.centre) ** 2) / self.sd**2 / 2
        log_ratio = np.bincount(self.row_group, by_row) + np.bincount(group[group >= 0], by_scale[group >= 0])
        log_ratio += np.bincount(self.seat_group, new_terms[VALUE] - terms[VALUE], self.groups)
        log_ratio += np.bincount(self.tie_group, by_step[self.ties], self.groups)
        accepted = log_ratio > -rng.standard_exponential(self.groups)
        if accepted.all() or not accepted.any():
            return (proposal, new_terms) if accepted[0] else (state, terms)
        members = scope.blocks.moved(state.members, np.where(accepted[self.row_group], displacement, 0))
        moved = State(members, state.rollcalls, self._with(state.scales, np.where(accepted[group], new, old)))
        return moved, np.where(accepted[self.seat_group], new_terms, terms)

    def _with(self, scales: Scales, own: np.ndarray) -> Scales:
        return self.scope.design.scales([own if e == self.own else of for e, of in enumerate(scales.values)])

    def _approximate(
        self, slopes: np.ndarray, steps: np.ndarray, scales: Scales
    ) -> tuple[Factor, np.ndarray]:
        """The approximate posterior under these scales, and the step to its centre in sds."""
        blocks = self.scope.blocks
        factor = blocks.factor(scales, self.terms)
        return factor, factor.whiten(slopes + self.scope.design.prior_slopes(steps, scales)[blocks.entry])
