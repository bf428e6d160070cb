"""Move one member's ideal point, and carry along the roll calls that lean on that member's vote.

Each such roll call has a path: its conditional mode and spread at each point of a grid of the member's ideal
point. It keeps its place, in sds, as the member moves. The opposite step undoes that exactly.
"""

from typing import NamedTuple

import numpy as np

from party_loyalty.models.kernel import lines, votes
from party_loyalty.models.kernel.jit import compiled, inner
from party_loyalty.models.kernel.tiles import Layout
from party_loyalty.models.kernel.votes import VALUE, curvature_at


class Path(NamedTuple):
    entry: int  # of the ideal point, in the members
    low: float  # the grid's first point
    spacing: float
    entries: np.ndarray  # of all the member's values
    spells: lines.Spells
    rows: np.ndarray  # in order
    layout: Layout  # of the rows
    gaussians: (
        np.ndarray
    )  # (row, grid, parameter, 1 + parameter): the mode, and the covariance's lower factor


@inner
def _interpolate(path: Path, k: int, x: float, into: np.ndarray) -> None:
    place = min(max((x - path.low) / path.spacing, 0.0), path.gaussians.shape[1] - 1.000001)
    below, above, share = path.gaussians[k, int(place)], path.gaussians[k, int(place) + 1], place % 1
    for i in range(len(into)):
        for j in range(i + 2):
            into[i, j] = (1 - share) * below[i, j] + share * above[i, j]


@compiled
def carry(path: Path, rollcalls: np.ndarray, start: float, end: float) -> tuple[np.ndarray, float]:
    """The path's roll calls once the ideal point has moved, and the log Jacobian of that map."""
    size, log_jacobian = rollcalls.shape[1], 0.0
    moved, sds, (here, there) = (
        np.empty((len(path.rows), size)),
        np.empty(size),
        np.empty((2, size, size + 1)),
    )
    for k, row in enumerate(path.rows):
        _interpolate(path, k, start, here)
        _interpolate(path, k, end, there)
        for i in range(size):
            sds[i], moved[k, i] = rollcalls[row, i] - here[i, 0], there[i, 0]
            for j in range(i):
                sds[i] -= here[i, 1 + j] * sds[j]
            sds[i] /= here[i, 1 + i]
            for j in range(i + 1):
                moved[k, i] += there[i, 1 + j] * sds[j]
            log_jacobian += np.log(there[i, 1 + i] / here[i, 1 + i])
    return moved, log_jacobian


@compiled
def step_along(
    members: np.ndarray,
    rollcalls: np.ndarray,
    precision: float,
    path: Path,
    step: float,
    threshold: float,
) -> bool:
    """Make the step, in place, if the log ratio without the member's own prior is above ``threshold``."""
    start, before = members[path.entry], members[path.entries]
    slope, offset = lines.vote_lines(members, rollcalls, path.spells)
    own, flat = lines.LineVotes(np.array([0, len(slope)]), slope, offset), np.zeros((1, 4))
    moved, log_ratio = carry(path, rollcalls, start, start + step)
    log_ratio += lines.log_density(flat, own, 0, step) - lines.log_density(flat, own, 0, 0.0)

    for entry in path.entries:
        members[entry] += step * path.spells.direction[entry]
    terms = np.empty((len(moved), curvature_at(moved.shape[1], moved.shape[1], 0)))
    for sign, at in ((-1, rollcalls[path.rows]), (1, moved)):
        votes.by_rollcall(path.layout, members, at, terms, 0, 1)
        log_ratio += sign * (terms[:, VALUE].sum() - precision * (at * at).sum() / 2)
    if log_ratio > threshold:
        for k, row in enumerate(path.rows):
            for i in range(moved.shape[1]):
                rollcalls[row, i] = moved[k, i]
    else:
        for k, entry in enumerate(path.entries):
            members[entry] = before[k]
    return log_ratio > threshold
