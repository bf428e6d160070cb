"""Keep a chain's standardised draws in bounded memory, and arrange them for ArviZ."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr

from party_loyalty.models.design import Design
from party_loyalty.models.posterior.levels import split_level
from party_loyalty.models.posterior.orientation import standardise
from party_loyalty.models.target import OMEGA, TAU, State

MOST_DRAWS = 1200  # a chain; past it every other draw is dropped
JOINT_DRAWS = 25  # a chain

_DIMS = {
    "ideal_point": ("legislator",),
    "delta": ("seat",),
    "alpha": ("rollcall",),
    "beta": ("rollcall",),
    "tau": (),
    "omega": (),
    "tau_party": ("party",),
    "omega_party": ("party",),
}

type Draw = dict[str, np.ndarray]


def named(state: State) -> Draw:
    """A state's parameters under their public names, without those that the model lacks."""
    draw = {"ideal_point": state.x, "alpha": state.alpha, "beta": state.beta}
    if state.delta.size:
        draw["delta"] = state.delta
    if state.log_party_scale.size:
        overall, party = np.exp(state.log_scale), np.exp(state.log_party_scale)
        draw |= {"tau": overall[TAU], "omega": overall[OMEGA]}
        draw |= {"tau_party": party[TAU], "omega_party": party[OMEGA]}
    return draw


class Thinned(list[Draw]):
    """Evenly spaced draws, at most ``most`` and at least half as many."""

    def __init__(self, most: int) -> None:
        self.most, self.every, self.seen = most, 1, 0

    def offer(self, draw: Draw) -> None:
        self.seen += 1
        if self.seen % self.every == 0:
            self.append({name: values.astype(np.float32) for name, values in draw.items()})
        if len(self) > self.most:
            del self[::2]
            self.every *= 2


class Trace:
    """One chain's draws. The many alphas and betas are summed, and kept only in a few joint draws."""

    def __init__(self, reference: np.ndarray) -> None:
        self.reference = reference
        self.members, self.joint = Thinned(MOST_DRAWS), Thinned(2 * JOINT_DRAWS)
        self.sums: dict[str, Any] = {"alpha": 0.0, "beta": 0.0}

    def __len__(self) -> int:
        return self.members.seen

    def record(self, state: State) -> None:
        draw = named(standardise(state, self.reference))
        self.joint.offer(draw)
        for name in self.sums:
            self.sums[name] += draw.pop(name)
        self.members.offer(draw)


def stack(chains: Sequence[Sequence[Draw]]) -> Draw:
    """Each parameter as one array ``(chain, draw, ...)``."""
    return {name: np.array([[draw[name] for draw in chain] for chain in chains]) for name in chains[0][0]}


def groups(design: Design, traces: Sequence[Trace]) -> dict[str, xr.Dataset]:
    """The groups ``posterior``, ``joint`` and ``estimates``."""
    draws = stack([trace.members for trace in traces])
    means = {name: values.mean(axis=(0, 1), dtype=np.float64) for name, values in draws.items()}
    means |= {name: np.mean([t.sums[name] / len(t) for t in traces], axis=0) for name in traces[0].sums}
    return {
        "posterior": labelled(design, draws),
        "joint": labelled(design, stack([trace.joint[-JOINT_DRAWS:] for trace in traces])),
        "estimates": labelled(design, means),
    }


def labelled(design: Design, values: Draw) -> xr.Dataset:
    """Parameters, with or without leading chain and draw axes, as a Dataset with the data's coordinates."""
    data, leading = design.data, ("chain", "draw")[: values["ideal_point"].ndim - 1]
    result = xr.Dataset({name: (leading + _DIMS[name], array) for name, array in values.items()})
    coords: dict[str, Any] = {str(dim): np.arange(size) for dim, size in result.sizes.items()}
    coords["legislator"] = data["legislator"].values
    if "party" in coords:
        coords["party"] = design.parties
    if "seat" in coords:
        coords["seat"] = design.seats
        for name in ("seat_legislator", "seat_congress", "seat_party"):
            coords[name] = ("seat", data[name].values[design.seats])
    return split_level(data, result.assign_coords(coords))
