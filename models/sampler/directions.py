"""Find the directions in which alternating between members and roll calls crawls.

A displacement of the members is slow if the roll calls can absorb it. Two are known for each party in each
Congress: making it more loyal, and making its loyalty follow its ideology. Others, such as widening the gap
between the parties or drifting from Congress to Congress, are eigenvectors of the share absorbed.
"""

from collections.abc import Callable
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from party_loyalty.models.posterior.levels import Caucuses
from party_loyalty.models.sampler.regression import Regression

MIN_ABSORBED = 0.3
MOST_DIRECTIONS = 96


class Directions(NamedTuple):
    """Each row of the ``parts`` is a displacement of the members, followed by the roll calls' responses."""

    parts: list[Any]  # matrices, dense or sparse
    sources: np.ndarray  # of the responses
    axes: np.ndarray  # combinations of the rows that are about one posterior sd long, and independent

    def combine(self, weights: np.ndarray) -> np.ndarray:
        total, done = np.float32(0), 0
        for part in self.parts:
            total = total + part.T @ weights[done : done + part.shape[0]].astype(np.float32)
            done += part.shape[0]
        return np.asarray(total)

    def project(self, slopes: np.ndarray) -> np.ndarray:
        return np.concatenate([part @ slopes for part in self.parts])


def find_directions(regression: Regression, *, search: bool = True) -> Directions | None:
    """The known directions of the regression's effects and, with ``search``, the slowest others."""
    known, scope, design = _party_directions(regression), regression.scope, regression.scope.design
    most = min((12 + 4 * len(design.terms)) * len(design.ideology), MOST_DIRECTIONS)
    held = (known * regression.of_prior(known)).sum(axis=0) / (known * regression.given_rollcalls(known)).sum(
        axis=0
    )
    # A walk holds each term's ideal points to the next's, and yet leaves many terms free to move together.
    drifting = abs(known[: design.units[len(design.ideology) - 1].stop]).sum(axis=0) > 0
    own = [sparse.csr_array(effect.prior.slow_directions()) for effect in design.effects]
    always = sparse.block_diag([of if e in scope.effects else of[:, :0] for e, of in enumerate(own)], "csr")
    known = known[:, drifting | (held < 1 - MIN_ABSORBED)]
    found = _slowest(regression, known, most) if search else np.empty((known.shape[0], 0))
    known = sparse.hstack([always, known], format="csr")
    if not known.shape[1] + found.shape[1]:
        return None
    parts, absorbed = regression.follow(known, found)

    def products(curvature: Callable) -> np.ndarray:
        dense = curvature(found)
        return np.block(
            [[(known.T @ curvature(known)).toarray(), known.T @ dense], [dense.T @ known, found.T @ dense]]
        )

    conditional = products(regression.given_rollcalls)

    def axes_within(basis: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        sizes, axes = np.linalg.eigh(basis.T @ conditional @ basis)
        basis = basis @ (axes / np.sqrt(np.abs(sizes) + 1e-12))[:, sizes > 1e-7 * sizes.max(initial=0)]
        shares, axes = np.linalg.eigh(basis.T @ absorbed @ basis)
        return shares, basis @ axes

    rotations = _rotations(regression)
    shares, axes = axes_within(linalg.null_space(np.hstack([rotations @ known, rotations @ found])))
    kept = (np.eye(len(axes)) / np.sqrt(conditional.diagonal()))[:, : always.shape[1]]
    shares, axes = axes_within(np.hstack([kept, axes[:, shares > MIN_ABSORBED]]))
    # Noise can put a share above 1, but no direction is looser than the prior leaves it.
    curvature = np.maximum(1 - shares, np.sum(axes * (products(regression.of_prior) @ axes), axis=0))
    return Directions(parts, regression.sources, (axes / np.sqrt(curvature)).T) if len(shares) else None


def _rotations(regression: Regression) -> np.ndarray:
    """Rows that measure how far a displacement turns each pair of dimensions, which no move should."""
    design = regression.scope.design
    x, pairs = design.ideal_points(regression.members), list(combinations(range(len(design.ideology)), 2))
    rows, x = np.zeros((len(pairs), len(regression.members))), x - x.mean(axis=1, keepdims=True)
    for row, (j, k) in zip(design.ideal_points(rows) if pairs else (), pairs, strict=True):
        row[j], row[k] = x[k], -x[j]
    return rows


def _party_directions(regression: Regression) -> sparse.csr_array:
    """Columns that move each party's seats in each Congress: level, and in line with each dimension."""
    scope, design = regression.scope, regression.scope.design
    parts = []
    for e, effect in enumerate(design.effects):
        units = sparse.csr_array((effect.prior.units, 0))
        if e in scope.effects and effect.dim != "legislator":
            caucus = Caucuses(design.data, effect.labels).of_seat
            membership, sizes = sparse.eye_array(caucus.max() + 1, format="csr")[caucus], np.bincount(caucus)
            shapes = [membership]
            for k, x in enumerate(regression.members[design.entry[: len(design.ideology), effect.labels]]):
                centred = x - (np.bincount(caucus, x) / sizes)[caucus]
                shapes.append((sparse.diags_array(centred) @ membership)[:, sizes > 3 + k])
            units = sparse.hstack(shapes, format="csr")
        parts.append(effect.prior.with_shared(units))
    return sparse.block_diag(parts, "csr")


def _slowest(regression: Regression, known: sparse.csr_array, most: int) -> np.ndarray:
    """As columns, the displacements that lose the most of their curvature, apart from the ``known`` ones."""
    blocks, size = regression.scope.blocks, known.shape[0]
    factor, rows = blocks.factor(regression.scales, regression.seat_terms), len(blocks.entry)
    grams = [(term.entry, term.coupling.T @ term.coupling) for term in regression.terms]
    known = known[blocks.entry]
    units = sparse.eye_array(size, format="csc")[:, blocks.entry]
    known_slopes = regression.given_rollcalls(units @ known)[blocks.entry].T.tocsr()
    inverse = np.linalg.inv((known_slopes @ known).toarray())

    def displace(sds: np.ndarray) -> np.ndarray:
        displacement = factor.displace(np.ascontiguousarray(sds.ravel(), float))
        return blocks.moved(np.zeros(size), displacement - known @ (inverse @ (known_slopes @ displacement)))

    def absorb(sds: np.ndarray) -> np.ndarray:
        displacement, total = displace(sds).astype(np.float32), np.zeros(size)
        for entry, gram in grams:
            np.add.at(total, entry, (gram @ displacement[entry]).astype(float))
        slopes = total[blocks.entry]
        return factor.whiten(slopes - known_slopes.T @ (inverse @ (known.T @ slopes)))

    matrix = LinearOperator((rows, rows), absorb, dtype=float)
    if rows < 3 * most:
        shares, vectors = np.linalg.eigh(matrix @ np.eye(rows))
    else:
        shares, vectors = eigsh(matrix, most, which="LA", v0=np.cos(np.arange(rows)), tol=0.02)
    return np.array([displace(sds) for sds in vectors.T[shares > MIN_ABSORBED][-most:]]).reshape(-1, size).T
