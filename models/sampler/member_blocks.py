"""The curvature of the posterior in some effects, given the rest. It has a block for each legislator."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from party_loyalty.data_prep.blocks import seat_legislators
from party_loyalty.models.design import Design, Scales
from party_loyalty.models.kernel import skyline
from party_loyalty.models.kernel.sparse_rows import Rows
from party_loyalty.models.kernel.votes import curvature_at

_NOT_STEADIED = np.empty((0, 0))


class Factor(NamedTuple):
    """The Cholesky factor of the blocks. Its methods take and give vectors by row."""

    shape: skyline.Skyline
    lower: np.ndarray

    def whiten(self, slopes: np.ndarray) -> np.ndarray:
        """The Newton step for these slopes, in sds."""
        return skyline.forward(self.shape, self.lower, slopes)

    def displace(self, sds: np.ndarray) -> np.ndarray:
        return skyline.backward(self.shape, self.lower, sds)

    def solve(self, slopes: np.ndarray) -> np.ndarray:
        return self.displace(self.whiten(slopes))

    def in_sds(self, displacement: np.ndarray) -> np.ndarray:
        return skyline.in_sds(self.shape, self.lower, displacement)

    def covariance(self) -> np.ndarray:
        """The stored cells of the blocks' inverses."""
        return skyline.covariance(self.shape, self.lower)

    def diagonal(self, cells: np.ndarray) -> np.ndarray:
        return cells[self.shape.base + np.arange(len(self.shape.base))]

    @property
    def sd(self) -> np.ndarray:
        """Of each row, given those after it."""
        return self.diagonal(self.lower)


class Ties(NamedTuple):
    """The steps that sum over many legislators, which the blocks leave out: ``weight`` times each ``row``."""

    row: np.ndarray  # in order
    step: np.ndarray
    weight: np.ndarray


class MemberBlocks:
    """A row for each unit of the ``effects``: its ``entry`` in ``State.members``, and its ``legislator``."""

    def __init__(self, design: Design, effects: Sequence[int]) -> None:
        size, entry = len(design.mean), design.entry[list(effects)]
        self.seat_legislator = seat_legislators(design.data)
        seat = np.nonzero(entry >= 0)[1]
        entries, first_use, uses = np.unique(entry[entry >= 0], return_index=True, return_counts=True)
        legislator = self.seat_legislator[seat[first_use]]
        order = np.lexsort((entries, seat[first_use], uses > 1, legislator))
        self.entry, self.legislator = entries[order], legislator[order]
        row = np.full(size + 1, -1)
        row[self.entry] = np.arange(len(order))

        pairs = [(e, f) for e in effects for f in effects if f <= e]
        by_seat = np.sort([row[design.entry[[e, f]]] for e, f in pairs], axis=1)
        low, high = by_seat[:, 0], by_seat[:, 1]
        steps = design.step_matrix[:, self.entry]
        ties = steps[design.shared].T.tocsr().tocoo()
        self.ties = Ties(ties.row.astype(int), design.shared[ties.col], ties.data)
        step, one, other, weight = step_pairs(steps[self.entry])
        step = self.entry[step]
        first = np.arange(len(order))
        np.minimum.at(first, np.append(high[low >= 0], one), np.append(low[low >= 0], other))
        ends = np.cumsum(np.arange(len(first)) - first + 1)
        base = ends - 1 - np.arange(len(first))
        term = np.array([curvature_at.py_func(len(design.effects), e, f) for e, f in pairs])
        self.shape = skyline.Skyline(first, base, term, np.where(low >= 0, base[high] + low, -1))
        self._prior = Rows.of(sparse.csr_array((weight, (base[one] + other, step)), (ends[-1], size)))
        self.seat_row = row[design.entry].astype(np.int32)  # (effect, seat), or -1
        twice = weight * (1 + (one != other))
        self._variance = sparse.csr_array((twice, (step, base[one] + other)), (size, ends[-1]))

    def prior_cells(self, scales: Scales) -> np.ndarray:
        """The priors' curvature, without the ties."""
        return self._prior @ scales.precision

    def factor(self, scales: Scales, seat_terms: np.ndarray) -> Factor:
        return self.factor_with(self.prior_cells(scales), seat_terms)

    def factor_with(
        self, cells: np.ndarray, seat_terms: np.ndarray, typical: np.ndarray | None = None
    ) -> Factor:
        """With ``typical`` terms, the curvature is steadied for a proposal."""
        cells = skyline.add_curvature(
            self.shape, cells, seat_terms, _NOT_STEADIED if typical is None else typical
        )
        return Factor(self.shape, skyline.factor(self.shape, cells))

    def step_variances(self, factor: Factor) -> np.ndarray:
        """The variance of each of the priors' steps under a Gaussian with this curvature."""
        return self._variance @ factor.covariance()

    def moved(self, members: np.ndarray, displacement: np.ndarray) -> np.ndarray:
        members = members.copy()
        members[self.entry] += displacement
        return members


def step_pairs(steps: sparse.csr_array) -> tuple[np.ndarray, ...]:
    """The lower triangle of each row's outer product with itself: the row, two columns and their product."""
    cells = steps.tocoo()
    in_row = sparse.csr_array(
        (np.ones(cells.nnz), (np.arange(cells.nnz), cells.row)), (cells.nnz, steps.shape[0])
    )
    one, other = (in_row @ in_row.T).nonzero()
    one, other = (of[cells.col[one] >= cells.col[other]] for of in (one, other))
    return cells.row[one], cells.col[one], cells.col[other], cells.data[one] * cells.data[other]
