"""A quick mode with one more dimension than a fit has, to see how much of its scores that would explain."""

from dataclasses import replace

import numpy as np
import xarray as xr

from party_loyalty.models.design import make_design
from party_loyalty.models.posterior.levels import pull
from party_loyalty.models.posterior.quantities import as_estimates
from party_loyalty.models.priors.settings import Prior
from party_loyalty.models.sampler.mode import climb
from party_loyalty.models.sampler.moves.scales import SharedValues
from party_loyalty.models.sampler.panels import find_panels, join_panels
from party_loyalty.models.sampler.scope import Scope
from party_loyalty.models.threads import one_blas_thread

TOLERANCE, SWEEPS = 0.02, 150


def one_more_dimension(data: xr.Dataset, prior: Prior, estimates: xr.Dataset) -> xr.Dataset:
    """Like ``estimates``, from which it starts, with each principal's ``delta_sd`` by Laplace."""
    design = make_design(data, replace(prior, dimensions=prior.dimensions + 1))
    with one_blas_thread():
        x = np.array([estimates[effect.name] for effect in design.ideology[:-1]])
        leading = join_panels(data, find_panels(data, len(x) + 1))[0][:, design.unit_legislators]
        rest = leading - leading.mean(axis=1, keepdims=True)
        rest -= np.linalg.lstsq(x.T, rest.T)[0].T @ x
        further = np.linalg.svd(rest, full_matrices=False)[2][0] * np.sqrt(x.shape[1])
        rollcalls = np.column_stack([*(estimates[name] for name in design.rollcall_names[:-1])])
        start = design.state(np.vstack([x, further]), np.pad(rollcalls, ((0, 0), (0, 1))))
        for e, effect in zip(design.pulls, design.loyalty, strict=True):
            start.members[design.units[e]] = pull(estimates, effect.principal.prefix)
        state = climb(design, SharedValues(design).move(start), tolerance=TOLERANCE, max_sweeps=SWEEPS).state
        scope = Scope(design)
        factor = scope.blocks.factor(state.scales, scope.seat_terms(state))
    sd = np.sqrt(scope.blocks.moved(0 * state.members, factor.diagonal(factor.covariance())))
    return as_estimates(design, state).assign(
        {
            f"{effect.principal.prefix}delta_sd": (effect.dim, sd[design.units[e]])
            for e, effect in zip(design.pulls, design.loyalty, strict=True)
        }
    )
