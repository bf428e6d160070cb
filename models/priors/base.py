"""What every prior supplies to the PyMC builder, the sampler, the mode finder and the simulator."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

type Point = dict[str, np.ndarray]
type Variables = dict[str, tuple[tuple[str, ...], np.ndarray]]  # each with its dimensions


class EffectPrior(ABC):
    """Given its log ``scales``, a prior is Gaussian: ``steps @ (values - mean)`` are independent.

    The values are one for each unit, and then any that units share, such as a party's level. The defaults
    here suit a prior without scales or shared values.
    """

    units: int
    steps: sparse.csr_array
    mean: np.ndarray
    median_scales: np.ndarray = np.empty(0)
    scale_sd: np.ndarray = np.empty(0)  # of each, given any that it is pooled towards
    scale_of_step: np.ndarray = np.empty(0, int)  # by unit: the scale that governs its step
    group_of_scale: np.ndarray = np.empty(0, int)  # given those in group -1, groups are independent
    coords: Mapping[str, np.ndarray] = MappingProxyType({})  # of its own dimensions

    @abstractmethod
    def precision(self, scales: np.ndarray) -> np.ndarray:
        """Of each step."""

    @abstractmethod
    def pymc(self, name: str, dim: str) -> Any:
        """Add its variables to the current PyMC model, and return the units' values."""

    @abstractmethod
    def free_variables(self, name: str, dim: str, values: np.ndarray, scales: np.ndarray) -> Variables:
        """The values of its free PyMC variables."""

    @abstractmethod
    def from_point(self, name: str, point: Point) -> tuple[np.ndarray, np.ndarray]:
        """The values and the scales, from those of ``free_variables``."""

    def log_density_of_scales(self, scales: np.ndarray) -> np.ndarray:
        """Each scale's share, up to a constant."""
        return np.zeros(len(scales))

    def draw_scales(self, rng: np.random.Generator, spread: float) -> np.ndarray:
        """A draw, with its distance from the medians multiplied by ``spread``."""
        return self.median_scales

    def move_scales(self, scales: np.ndarray, squares: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """A Markov move, given the squares of the steps."""
        return scales

    def improve_scales(self, scales: np.ndarray, squares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A step of EM, given the steps' expected squares, and the scales' conditional sds."""
        return scales, np.empty(0)

    def named_scales(self, scales: np.ndarray) -> Variables:
        """Scales as users see them. They are on the last axis of ``scales``."""
        return {}

    def named_values(self, values: np.ndarray) -> Variables:
        """The shared values that users see. All the values are on the last axis of ``values``."""
        return {}

    def slow_directions(self) -> np.ndarray:
        """As columns, displacements along which the units and the shared values hold each other back."""
        return np.empty((len(self.mean), 0))

    def with_shared(self, units: sparse.csr_array) -> sparse.csr_array:
        """Displacements of the units, as columns, with those of the shared values that go with them."""
        return units

    def values_of(self, steps: np.ndarray) -> np.ndarray:
        return self.mean + spsolve(self.steps, steps)

    def draw(self, scales: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return self.values_of(rng.normal(0, self.precision(scales) ** -0.5))


class Around(EffectPrior):
    """Adds shared values to an ``inner`` prior, whose scales it keeps. Their steps have the sds ``sd``."""

    def __init__(self, inner: EffectPrior, sd: np.ndarray) -> None:
        self.inner, self.sd = inner, sd
        self.units, self.mean = inner.units, np.append(inner.mean, 0 * sd)
        self.median_scales, self.scale_sd = inner.median_scales, inner.scale_sd
        self.scale_of_step, self.group_of_scale = inner.scale_of_step, inner.group_of_scale

    def precision(self, scales: np.ndarray) -> np.ndarray:
        return np.append(self.inner.precision(scales), self.sd**-2)

    def log_density_of_scales(self, scales: np.ndarray) -> np.ndarray:
        return self.inner.log_density_of_scales(scales)

    def draw_scales(self, rng: np.random.Generator, spread: float) -> np.ndarray:
        return self.inner.draw_scales(rng, spread)

    def move_scales(self, scales: np.ndarray, squares: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return self.inner.move_scales(scales, squares[: self.units], rng)

    def improve_scales(self, scales: np.ndarray, squares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self.inner.improve_scales(scales, squares[: self.units])

    def named_scales(self, scales: np.ndarray) -> Variables:
        return self.inner.named_scales(scales)
