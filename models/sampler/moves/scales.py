"""Update what the members share, given their own values: the priors' scales, and the parties' levels."""

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from party_loyalty.models.design import Design, Scales, State
from party_loyalty.models.kernel.sparse_rows import Rows
from party_loyalty.models.sampler.member_blocks import step_pairs


def move_scales(design: Design, state: State, rng: np.random.Generator) -> State:
    squares = design.steps(state.members) ** 2
    parts = zip(design.priors, state.scales.values, design.by_prior(squares), strict=True)
    return state._replace(
        scales=design.scales([prior.move_scales(own, part, rng) for prior, own, part in parts])
    )


class SharedValues:
    """The values that belong to no unit. No vote reads them, so they are Gaussian given the rest."""

    def __init__(self, design: Design) -> None:
        self.design, self.entry, size = design, design.shared, len(design.shared)
        step, one, other, weight = step_pairs(design.step_matrix[:, self.entry])
        self._curvature = Rows.of(
            sparse.csr_array((weight, (one * size + other, step)), (size * size, len(design.mean)))
        )

    def sd(self, scales: Scales) -> np.ndarray:
        """Of each, given everything else."""
        return (self._curvature @ scales.precision)[:: len(self.entry) + 1] ** -0.5

    def move(self, state: State, noise: np.ndarray | float = 0.0) -> State:
        """Set them to their conditional mean plus ``noise`` sds."""
        design, size = self.design, len(self.entry)
        if not size:
            return state
        lower, _ = lapack.dpotrf((self._curvature @ state.scales.precision).reshape(size, size), lower=True)
        slopes = design.prior_slopes(design.steps(state.members), state.scales)[self.entry]
        sds = lapack.dtrtrs(lower, slopes, lower=True)[0] + noise
        members = state.members.copy()
        members[self.entry] += lapack.dtrtrs(lower, sds, lower=True, trans=1)[0]
        return state._replace(members=members)
