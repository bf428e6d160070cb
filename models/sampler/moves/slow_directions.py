"""Find the directions in which alternating between members and roll calls crawls.

A displacement of the members is slow if the roll calls can absorb it: widening the gap between the parties,
drifting from Congress to Congress, or making a whole party more loyal. The share absorbed is an eigenvalue of
the posterior's curvature, averaged over warm-up.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from party_loyalty.models.design import congress_rows
from party_loyalty.models.kernel.votes import Layout

MIN_ABSORBED = 0.3


class Directions(NamedTuple):
    """Displacements of about one posterior sd, and each roll call's best affine account of them."""

    member: np.ndarray  # (direction, member)
    intercept: np.ndarray  # (direction, rollcall)
    slope: np.ndarray  # (direction, rollcall), on x


def find_directions(
    layout: Layout,
    column_member: np.ndarray,
    x: np.ndarray,
    curvature: np.ndarray,
    loading: np.ndarray | None,
    ridge: np.ndarray,
    prior: sparse.csr_array,
    most: int,
    surprise: np.ndarray | None = None,
) -> Directions:
    """The slowest directions of the parameters that ``column_member`` indexes.

    Each roll call regresses ``loading * displacement`` on 1 and x, weighted by its votes' ``curvature`` and
    shrunk by its ``ridge``. ``prior`` is the parameters' prior precision. No ``loading`` means 1.

    ``surprise`` is each vote's slope in x. It ties a habitual lone dissenter to the betas of lopsided votes.
    """
    size = prior.shape[0]
    diagonal = prior.diagonal()
    regressions, blocks = [], []
    for congress, rows in congress_rows(layout):
        columns = np.flatnonzero(column_member[congress] >= 0)
        members = column_member[congress, columns]
        roster_x = x[layout.column_legislator[congress]].astype(np.float32)
        total = curvature[rows].sum(axis=1) + ridge[rows]
        centre = curvature[rows] @ roster_x / total
        deviation = roster_x - centre[:, None].astype(np.float32)
        spread = (curvature[rows] * deviation**2).sum(axis=1) + ridge[rows] * (1 + centre**2)
        weighted = (curvature[rows] if loading is None else curvature[rows] * loading[rows])[:, columns]
        diagonal = diagonal + np.bincount(members, np.abs(weighted).sum(axis=0), size)
        level = weighted / np.sqrt(total[:, None], dtype=np.float32)
        tilt = weighted * deviation[:, columns]
        if surprise is not None:
            tilt, spread = tilt - surprise[rows, columns], spread + 1  # the 1 comes from moving log beta
        tilt /= np.sqrt(spread[:, None], dtype=np.float32)
        blocks.append((members, level.T @ level + tilt.T @ tilt))
        regressions.append((rows, members, level, tilt, total, spread, centre))

    member = _slowest(prior, blocks, diagonal, most)
    intercept, slope = np.zeros((2, len(member), len(layout.vote)), np.float32)
    for rows, members, level, tilt, total, spread, centre in regressions:
        displacement = member[:, members].astype(np.float32)
        slope[:, rows] = displacement @ tilt.T / np.sqrt(spread)
        intercept[:, rows] = displacement @ level.T / np.sqrt(total) - slope[:, rows] * centre
    return Directions(member.astype(np.float32), intercept, slope)


def _slowest(
    prior: sparse.csr_array, blocks: list[tuple[np.ndarray, np.ndarray]], diagonal: np.ndarray, most: int
) -> np.ndarray:
    """The leading eigenvectors of the prior's links plus each Congress's block, relative to ``diagonal``."""
    size, unit = len(diagonal), diagonal**-0.5
    linked = sparse.diags_array(prior.diagonal()) - prior

    def absorb(vector: np.ndarray) -> np.ndarray:
        vector = (unit * vector.ravel()).astype(np.float32)
        total = linked @ vector
        for members, block in blocks:
            total += np.bincount(members, block @ vector[members], size)
        return unit * total

    matrix = LinearOperator((size, size), absorb, dtype=np.float32)
    if size < 8 * most:
        shares, vectors = np.linalg.eigh(matrix @ np.eye(size))
    else:
        shares, vectors = eigsh(matrix, most, which="LA", v0=np.cos(np.arange(size)), tol=0.02)
    slow = np.flatnonzero(shares > MIN_ABSORBED)[-most:]
    shapes = unit[:, None] * vectors[:, slow]
    # Noise can put a share above 1, but no direction is looser than the prior leaves it.
    return (shapes / np.sqrt(np.maximum(1 - shares[slow], np.sum(shapes * (prior @ shapes), axis=0)))).T
