"""The further variables of a user's own model, beside those that every fit has."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import xarray as xr

from party_loyalty.models.design import Design
from party_loyalty.models.posterior.quantities import Draws, Quantities, coordinates

_MEANINGFUL = re.compile(r"(ideal_point|beta)(_\d+)?|alpha|delta|party_level|seat(_.*)?|chain|draw|rollcall")


class WithOthers(Quantities):
    """``others`` holds one draw of each further variable, and ``free`` of each that PyMC samples.

    A name or dimension that means something else in a fit gets ``model_`` in front. Draws of the others are
    flat until ``dataset`` shapes them.
    """

    def __init__(self, design: Design, reference: np.ndarray, others: xr.Dataset, free: xr.Dataset) -> None:
        super().__init__(design, reference)
        ours = coordinates(design)
        shared = {dim for dim, index in others.indexes.items() if np.array_equal(index, ours.get(dim, []))}
        renamed = {
            name: f"model_{name}"
            for name in map(str, others.variables)
            if name not in shared and (name in self.dims or name in ours or _MEANINGFUL.fullmatch(name))
        }
        self.others, self.free = others.rename(renamed), free
        self.sources = {renamed.get(name, name): name for name in map(str, others)}
        self.dims |= dict.fromkeys(self.sources, ())

    def beside(self, variables: Mapping[str, np.ndarray]) -> Draws:
        """One draw of the others, from one of the model's variables."""
        return {name: np.ravel(variables[source]) for name, source in self.sources.items()}

    def dataset(self, values: Draws, dims: dict[str, tuple[str, ...]] | None = None) -> xr.Dataset:
        result = super().dataset({name: of for name, of in values.items() if name not in self.sources}, dims)
        return result.assign(_shaped(self.others, values))

    def joint(self, chains: list[list[Any]]) -> xr.Dataset:
        """The free variables as they were sampled, since standardising some would not suit the rest."""
        values = {str(name): np.array([[of[name] for of in chain] for chain in chains]) for name in self.free}
        result = _shaped(self.free, {name: of.reshape(*of.shape[:2], -1) for name, of in values.items()})
        return result.assign_coords({dim: np.arange(result.sizes[dim]) for dim in ("chain", "draw")})

    def labels(self, name: str) -> list[str]:
        if name not in self.sources:
            return super().labels(name)
        places = self.others[name].to_series().index if self.others[name].ndim else ["overall"]
        return [f"{name}[{', '.join(map(str, at if isinstance(at, tuple) else [at]))}]" for at in places]


def _shaped(like: xr.Dataset, values: Draws) -> xr.Dataset:
    variables = {}
    for name in set(map(str, like)) & set(values):
        leading = values[name].shape[:-1]
        dims = ("chain", "draw")[: len(leading)] + like[name].dims
        variables[name] = xr.DataArray(
            values[name].reshape(leading + like[name].shape), like[name].coords, dims
        )
    return xr.Dataset(dict(sorted(variables.items())))
