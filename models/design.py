"""A list of effects as one posterior: its state, its layout for the kernel, and its prior density."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import xarray as xr
from scipy import sparse

from party_loyalty.data_prep.blocks import seat_legislators, vote_blocks
from party_loyalty.models.effects import Effect, Ideology, Loyalty, list_effects
from party_loyalty.models.kernel.lanes import LANES
from party_loyalty.models.kernel.sparse_rows import Rows
from party_loyalty.models.kernel.tiles import Layout, tiled
from party_loyalty.models.priors.base import Point, Variables
from party_loyalty.models.priors.independent import Independent
from party_loyalty.models.priors.settings import Prior, as_prior


class Scales(NamedTuple):
    """The log scales of each of ``Design.priors``, and what follows from them. See ``Design.scales``."""

    values: tuple[np.ndarray, ...]
    precision: np.ndarray  # of each step of the members
    log_density: float  # with the steps' normalising constants


class State(NamedTuple):
    """A point in parameter space. Nothing writes into its arrays."""

    members: np.ndarray  # every effect's values, at ``Design.places``
    rollcalls: np.ndarray  # (rollcall, 1 + dimension): alpha and each beta
    scales: Scales


@dataclass(eq=False)
class Design:
    """A Dataset and the effects that model it."""

    data: xr.Dataset
    prior: Prior
    effects: Sequence[Effect]

    def __post_init__(self) -> None:
        self.ideology = [effect for effect in self.effects if isinstance(effect, Ideology)]
        self.loyalty = [effect for effect in self.effects if isinstance(effect, Loyalty)]
        self.pulls = range(len(self.ideology), len(self.effects))  # their places in the list
        priors = [effect.prior for effect in self.effects]
        self.priors = [priors[0], *priors[len(self.ideology) :]]  # the ideal points', and each pull's
        self.prior_of = [max(e + 1 - len(self.ideology), 0) for e in range(len(priors))]
        ends = np.cumsum([0, *(len(prior.mean) for prior in priors)]).tolist()
        self.places = [slice(*ends[e : e + 2]) for e in range(len(priors))]
        self.units = [slice(ends[e], ends[e] + prior.units) for e, prior in enumerate(priors)]
        self.shared = np.concatenate(
            [np.arange(units.stop, at.stop) for units, at in zip(self.units, self.places, strict=True)]
        )
        self.mean = np.concatenate([prior.mean for prior in priors])
        self.step_matrix = sparse.block_diag([prior.steps for prior in priors], "csr")
        self._step_transpose = self.step_matrix.T.tocsr()
        self._steps, self._slopes = Rows.of(self.step_matrix), Rows.of(-self._step_transpose)
        self.starts = np.diff(priors[0].steps.indptr) == 1  # the ideal points that follow no other
        self.rollcall_precision = self.prior.rollcall_sd**-2
        self._read_votes()

    def scales(self, values: Sequence[np.ndarray] | None = None) -> Scales:
        """By default the priors' medians."""
        values = tuple(values or (prior.median_scales for prior in self.priors))
        precision = np.concatenate(
            [
                effect.prior.precision(values[own])
                for effect, own in zip(self.effects, self.prior_of, strict=True)
            ]
        )
        pairs = zip(self.priors, values, strict=True)
        density = np.log(precision).sum() / 2 + sum(of.log_density_of_scales(own).sum() for of, own in pairs)
        return Scales(values, precision, density)

    def state(self, ideal_points: np.ndarray | None = None, rollcalls: np.ndarray | None = None) -> State:
        """The priors' centre, with any ``ideal_points (dimension, unit)`` and roll calls given."""
        if rollcalls is None:
            rollcalls = np.zeros((len(self.vote), 1 + len(self.ideology)))
        state = State(self.mean, np.ascontiguousarray(rollcalls, float), self.scales())
        return state if ideal_points is None else self.with_ideal_points(state, ideal_points)

    def ideal_points(self, members: np.ndarray) -> np.ndarray:
        """A view ``(..., dimension, unit)``."""
        dimensions = len(self.ideology)
        return members[..., : self.places[dimensions - 1].stop].reshape(*members.shape[:-1], dimensions, -1)

    def with_ideal_points(self, state: State, ideal_points: np.ndarray) -> State:
        return state._replace(members=np.append(ideal_points, state.members[ideal_points.size :]))

    def by_prior(self, by_step: np.ndarray) -> list[np.ndarray]:
        """The part of each of ``priors``. The first is ``(dimension, unit)``."""
        return [self.ideal_points(by_step), *(by_step[self.places[e]] for e in self.pulls)]

    def steps(self, members: np.ndarray) -> np.ndarray:
        """The differences that the priors make independent."""
        return self._steps @ (members - self.mean)

    def prior_slopes(self, steps: np.ndarray, scales: Scales) -> np.ndarray:
        """The gradient of ``log_prior`` in the members."""
        return self._slopes @ (scales.precision * steps)

    def prior_curvature(self, scales: Scales, displacements: Any) -> Any:
        """Times a vector, or the columns of a matrix. Forming it would fill a block for each pinned party."""
        return self._step_transpose @ (
            sparse.diags_array(scales.precision) @ (self.step_matrix @ displacements)
        )

    def log_prior(self, state: State) -> float:
        """Up to a constant."""
        squares = state.scales.precision @ self.steps(state.members) ** 2
        squares += self.rollcall_precision * np.vdot(state.rollcalls, state.rollcalls)
        return float(state.scales.log_density - squares / 2)

    def free_variables(self, state: State) -> Variables:
        """A state as the values of the PyMC model's free variables."""
        free: Variables = {
            name: (("rollcall",), state.rollcalls[:, k]) for k, name in enumerate(self.rollcall_names)
        }
        for effect, place, own in zip(self.effects, self.places, self.prior_of, strict=True):
            scales = state.scales.values[own]
            free |= effect.prior.free_variables(effect.name, effect.dim, state.members[place], scales)
        return free

    def to_point(self, state: State) -> Point:
        return {name: np.array(values) for name, (_, values) in self.free_variables(state).items()}

    def from_point(self, point: Point) -> State:
        point = {name: np.asarray(value, float) for name, value in point.items()}
        values, scales = zip(
            *(effect.prior.from_point(effect.name, point) for effect in self.effects), strict=True
        )
        rollcalls = np.column_stack([point[name] for name in self.rollcall_names])
        return State(
            np.concatenate(values), rollcalls, self.scales([scales[0], *scales[len(self.ideology) :]])
        )

    @property
    def unit_legislators(self) -> np.ndarray:
        """For each of a dimension's ideal points, its place in the coordinate ``legislator``."""
        places = np.empty(self.priors[0].units, int)
        places[self.ideology[0].unit] = seat_legislators(self.data)
        return places

    @property
    def rollcall_names(self) -> list[str]:
        return ["alpha", *(effect.loading for effect in self.ideology)]

    @cached_property
    def layout(self) -> Layout:
        return self.lay_out(np.arange(len(self.vote)))

    def lay_out(self, rows: np.ndarray, rank: np.ndarray | float = 0.0) -> Layout:
        """Some roll calls, which are given in order. Those that are alike in ``rank`` share tiles."""
        term, signalled = self.terms[:, 1].searchsorted(rows, "right"), self.signalled[rows]
        counts, silent = (np.bincount(of, minlength=len(self.terms)) for of in (term, term[~signalled]))
        bounds = np.append(0, np.cumsum(-(-counts // LANES)))
        order = np.lexsort((np.where(signalled, -rank, rank), signalled, term))
        row = np.full((bounds[-1], LANES), -1, np.int32)
        row.flat[(bounds[:-1] * LANES - counts.cumsum() + counts)[term] + np.arange(len(rows))] = order
        first_signalled = np.where(silent < counts, bounds[:-1] + silent // LANES, bounds[1:])
        return Layout(
            tiled(row, self.vote[rows]),
            tiled(row, self.signal[rows].astype(np.float32)),
            row,
            np.column_stack([bounds[:-1], first_signalled, bounds[1:], self.terms[:, 2:]]),
            self.audience,
            self.entry,
            tuple(range(len(self.ideology))),
            tuple(range(len(self.effects))),
        )

    def _read_votes(self) -> None:
        self.vote = self.data["vote"].values
        self.terms = np.array(  # by Congress: first row, end row, first seat, end seat
            [[of.rows.start, of.rows.stop, of.seats.start, of.seats.stop] for of in vote_blocks(self.data)]
        )
        units = zip(self.effects, self.places, strict=True)
        self.entry = np.array([np.where(of.unit < 0, -1, of.unit + at.start) for of, at in units], np.int32)
        speakers = [effect.principal for effect in self.loyalty]
        self.signal = np.hstack([self.vote[:, :0], *(of.signal for of in speakers)])  # (rollcall, audience)
        self.signalled = self.signal.any(axis=1)
        self.audience, first = np.empty((len(speakers), self.entry.shape[1]), np.int32), 0
        for audience, speaker in zip(self.audience, speakers, strict=True):
            audience[:], first = first + speaker.audience, first + speaker.signal.shape[1]


def make_design(data: xr.Dataset, prior: str | Prior = "random-walk") -> Design:
    prior = as_prior(prior)
    return Design(data, prior, list_effects(data, prior))


def design_without_priors(data: xr.Dataset, dimensions: int, ideal_points: int, *, pulls: bool) -> Design:
    """For a model whose priors are its own, and that has this many ``ideal_points`` in each dimension."""
    drift = ideal_points == data.sizes["seat"] != data.sizes["legislator"]
    prior = Prior("independent" if pulls else "none", dimensions=dimensions, drift=drift)
    effects = list_effects(data, prior)
    return Design(data, prior, [replace(of, prior=Independent(of.prior.units, 1)) for of in effects])
