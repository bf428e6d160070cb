"""What users read of a state: standardised ideal points and roll calls, scores within parties, and scales."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from party_loyalty.models.design import Design, State
from party_loyalty.models.posterior.levels import Caucuses
from party_loyalty.models.posterior.orientation import settled_axes, standardise
from party_loyalty.models.priors.base import Variables

type Draws = dict[str, np.ndarray]


class Quantities:
    """Names the parameters of a design. ``reference`` holds ideal points that point the right way."""

    def __init__(self, design: Design, reference: np.ndarray) -> None:
        self.design, self.reference = design, reference
        self.caucuses = {
            effect.principal.prefix: Caucuses(design.data, effect.labels) for effect in design.loyalty
        }
        self.dims = {name: dims for name, (dims, _) in self._variables([design.state(reference)]).items()}

    def settle_axes(self, states: Sequence[State]) -> None:
        """Take the reference from the posterior, whose further dimensions need not be those of its start."""
        if len(self.reference) > 1:
            self.reference = settled_axes(self.design, states, self.reference)

    def of(self, states: Sequence[State]) -> Draws:
        """Each quantity, with the states on its first axis."""
        return {name: values for name, (_, values) in self._variables(states).items()}

    def dataset(self, values: Draws, dims: dict[str, tuple[str, ...]] | None = None) -> xr.Dataset:
        """Quantities, with or without leading chain and draw axes, under the data's coordinates."""
        design, dims = self.design, self.dims | (dims or {})
        leading = ("chain", "draw")[: values["ideal_point"].ndim - 1]
        variables = {name: (leading + dims[name], array) for name, array in values.items()}
        coords = coordinates(design)
        for prefix, caucuses in self.caucuses.items():
            level = caucuses.as_table(values[f"{prefix}party_level"])
            variables[f"{prefix}party_level"] = (*leading, "congress", f"{prefix}party"), level
        for dim, keys in self._seat_keys().items():
            coords |= {f"{dim}_{key}": (dim, of) for key, of in keys.items()}
        result = xr.Dataset(variables)
        numbered = {str(dim): np.arange(size) for dim, size in result.sizes.items()}
        unused = {"rollcall"} - set(numbered)
        return result.assign_coords(
            numbered | {name: of for name, of in coords.items() if name not in unused}
        )

    def estimates(self, state: State) -> xr.Dataset:
        """One state, in the shape of a fit's ``estimates``."""
        return self.dataset({name: values[0] for name, values in self.of([state]).items()})

    def beside(self, variables: Mapping[str, np.ndarray]) -> Draws:
        """The quantities that no state holds, which only a user's own model has."""
        return {}

    def joint(self, chains: list[list[Any]]) -> xr.Dataset:
        """States by chain, with the model's free variables, so that PyMC can predict from them."""
        named = []
        for states in chains:
            free = [self.design.free_variables(state) for state in states]
            named.append({name: np.array([of[name][1] for of in free]) for name in free[0]} | self.of(states))
        values = {name: np.array([chain[name] for chain in named], np.float32) for name in named[0]}
        return self.dataset(values, {name: dims for name, (dims, _) in free[0].items()})

    def labels(self, name: str) -> list[str]:
        """For each value of a quantity, words that say whose it is."""
        data, keys = self.design.data, {dim: [*of.values()] for dim, of in self._seat_keys().items()}
        keys |= {dim: [of] for prior in self.design.priors for dim, of in prior.coords.items()}
        for prefix, caucuses in self.caucuses.items():
            keys[f"{prefix}caucus"] = [caucuses.labels["party"], caucuses.labels["congress"]]
            keys[f"{prefix}party"] = [caucuses.parties]
        keys["legislator"] = [data["legislator"].values]
        keys["rollcall"] = [data["rollcall_congress"].values, data["rollnumber"].values]
        columns = keys[self.dims[name][0]] if self.dims[name] else [["overall"]]
        return [f"{name}[{', '.join(map(str, row))}]" for row in zip(*map(pd.Index, columns), strict=True)]

    def _seat_keys(self) -> dict[str, dict[str, Any]]:
        """For each dimension of seats, whose they are."""
        data, keys = self.design.data, ("legislator", "party", "congress")
        return {
            effect.dim: {key: data[f"seat_{key}"].values[effect.labels] for key in keys}
            for effect in self.design.effects
            if effect.dim != "legislator"
        }

    def _variables(self, states: Sequence[State]) -> Variables:
        design, members = self.design, np.array([state.members for state in states])
        rollcalls = np.array([state.rollcalls.T for state in states])
        x, rollcalls, matrix = standardise(design.ideal_points(members), rollcalls, self.reference)
        found: Variables = {effect.name: ((effect.dim,), x[:, k]) for k, effect in enumerate(design.ideology)}
        found |= {name: (("rollcall",), rollcalls[:, k]) for k, name in enumerate(design.rollcall_names)}
        pulls = zip(design.loyalty, design.units[x.shape[1] :], self.caucuses.items(), strict=True)
        for effect, units, (prefix, caucuses) in pulls:
            delta, level = caucuses.split(members[:, units])
            found |= {
                f"{prefix}delta": ((effect.dim,), delta),
                f"{prefix}party_level": ((f"{prefix}caucus",), level),
            }
        drift, *scales = map(np.array, zip(*(state.scales.values for state in states), strict=True))
        for e, own in zip(design.pulls, scales, strict=True):
            prior = design.effects[e].prior
            found |= prior.named_values(members[:, design.places[e]]) | prior.named_scales(own)
        if drift.size:
            for one, step in zip(
                design.ideology, (np.exp(drift) * np.linalg.norm(matrix, axis=2)).T, strict=True
            ):
                found[one.name.replace("ideal_point", "drift_step")] = (), step
        return found


def coordinates(design: Design) -> dict[str, Any]:
    """The labels of a design's dimensions, which its PyMC model and its draws share."""
    coords = {effect.dim: effect.labels for effect in design.effects}
    coords["rollcall"] = np.arange(design.data.sizes["rollcall"])
    for effect in design.loyalty:
        caucuses = Caucuses(design.data, effect.labels)
        coords |= {f"{effect.principal.prefix}party": caucuses.parties, "congress": caucuses.congresses}
        coords |= effect.prior.coords
    return coords


def as_estimates(design: Design, state: State) -> xr.Dataset:
    """A state's ``Quantities``, pointing the way that it does."""
    return Quantities(design, design.ideal_points(state.members)).estimates(state)
