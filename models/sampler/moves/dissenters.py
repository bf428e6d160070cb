"""Steps for the members on whose votes many roll calls lean.

Someone who dissents alone is either an extremist, and those roll calls are sharp, or erratic, and they are
flat. Neither the member nor the roll calls can go far towards the other reading while the rest stays put.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from party_loyalty.models.design import Design, State
from party_loyalty.models.kernel.paths import Path, step_along
from party_loyalty.models.passes import settled
from party_loyalty.models.sampler.moves.careers import Careers, Lines
from party_loyalty.models.sampler.moves.rollcalls import curvature_matrices
from party_loyalty.models.sampler.regression import Regression

MIN_ABSORBED = 0.12  # of the curvature in a member's ideal point
MIN_LOOSENESS, _LOOSEST = 1.4, 3.0  # its posterior sd, over that with the roll calls held still
_LEAST_TRIES, _MOST_TRIES = 2, 8
_SHARE_OF_ROLLCALLS, _LEAST_ROLLCALLS = 0.05, 50  # what the paths may hold in all
_GRID = np.linspace(-12, 12, 13)  # around the member, in posterior sds
_MIN_TRAVEL = 0.7  # in its own sds, for a roll call to be carried
_USUAL_STEP, _LONG_STEP, _LONG_SHARE = 2.4, 8.0, 0.2  # in posterior sds


class Dissenter(NamedTuple):
    path: Path
    line: Lines
    sd: float


class Dissenters:
    """Random-walk steps in the dimension of ``careers``, for the members whose curvature is most absorbed."""

    def __init__(self, regression: Regression, recent: list[State], careers: Careers) -> None:
        self.design = design = regression.scope.design
        legislator, units = design.unit_legislators, design.units[careers.dimension]
        seen = np.bincount(legislator, _unexplained_variance(design, recent, careers.dimension))
        # A straight line absorbs less than the roll calls do, so what warm-up saw of the member counts too.
        looseness = np.sqrt(seen / np.bincount(legislator) / careers.variance).clip(max=_LOOSEST)
        shares = np.bincount(legislator, regression.absorbed_shares()[units]) / np.bincount(legislator)
        shares *= looseness > MIN_LOOSENESS
        rollcalls = reduce(np.add, (state.rollcalls for state in recent)) / len(recent)
        budget = max(_SHARE_OF_ROLLCALLS * len(design.vote), _LEAST_ROLLCALLS)
        centre, self.found = State(regression.members, rollcalls, regression.scales), list[Dissenter]()
        for one in np.argsort(-shares)[: np.count_nonzero(shares > MIN_ABSORBED)].tolist():
            if budget > 0:
                line, sd = careers.lines(np.array([one])), looseness[one] * np.sqrt(careers.variance[one])
                self.found.append(
                    Dissenter(_trace_path(design, centre, careers.anchor[one], line, sd), line, sd)
                )
                budget -= 5 + len(self.found[-1].path.rows)
        # In a long panel a dissenter is the slowest to mix, and further tries cost little beside a sweep.
        carried = sum(5 + len(one.path.rows) for one in self.found)
        affordable = _LEAST_TRIES * _SHARE_OF_ROLLCALLS * len(design.vote) / max(carried, 1)
        self.tries = int(np.clip(affordable, _LEAST_TRIES, _MOST_TRIES))

    def __call__(self, state: State, rng: np.random.Generator) -> State:
        if not self.found:
            return state
        design, members, rollcalls = self.design, state.members.copy(), state.rollcalls.copy()
        steps, size = design.steps(members), (len(self.found), self.tries)
        lengths = rng.standard_normal(size) * np.where(
            rng.random(size) < _LONG_SHARE, _LONG_STEP, _USUAL_STEP
        )
        for (path, line, sd), tries, thresholds in zip(
            self.found, lengths, -rng.standard_exponential(size), strict=True
        ):
            own, weight = line.steps.indices, line.steps.data
            for length, threshold in zip(sd * tries, thresholds, strict=True):
                prior = -(state.scales.precision[own] * weight * length) @ (steps[own] + weight * length / 2)
                if step_along(
                    members,
                    rollcalls,
                    design.rollcall_precision,
                    path,
                    length,
                    threshold - prior,
                ):
                    steps[own] += weight * length
        return State(members, rollcalls, state.scales)


def _unexplained_variance(design: Design, states: list[State], dimension: int) -> np.ndarray:
    """Of each ideal point over ``states``, apart from the shift and stretch of the scale."""
    x = np.array([design.ideal_points(state.members)[dimension] for state in states])
    x -= x.mean(axis=1, keepdims=True)
    return (x * (x.std() / x.std(axis=1, keepdims=True))).var(axis=0)


def _trace_path(design: Design, centre: State, entry: int, line: Lines, sd: float) -> Path:
    size, cast = centre.rollcalls.shape[1], np.unique(line.spells.row).astype(int)
    layout, rollcalls, direction = design.lay_out(cast), centre.rollcalls[cast], line.members.toarray()[0]
    grid, gaussians = _GRID * min(sd, design.ideal_points(centre.members)[0].std() / 6), []
    for length in grid:
        rollcalls, terms, _ = settled(
            layout, centre.members + length * direction, rollcalls, design.rollcall_precision, 0.1
        )
        curvature = curvature_matrices(terms, size) + design.rollcall_precision * np.eye(size)
        gaussians.append(np.dstack([rollcalls, np.linalg.cholesky(np.linalg.inv(curvature))]))
    paths = np.stack(gaussians, axis=1)
    middle = paths[:, len(grid) // 2, None]
    travel = np.linalg.norm(np.linalg.inv(middle[..., 1:]) @ (paths - middle)[..., :1], axis=(2, 3)).max(
        axis=1
    )
    rows, entries = cast[travel > _MIN_TRAVEL], line.members.indices.astype(np.int64)
    low, spacing = centre.members[entry] + grid[0], grid[1] - grid[0]
    return Path(
        entry, low, spacing, entries, line.spells, rows, design.lay_out(rows), paths[travel > _MIN_TRAVEL]
    )
