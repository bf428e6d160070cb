"""What every prior supplies to the PyMC builder, the sampler, the mode finder and the simulator."""

from abc import ABC, abstractmethod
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
    scale_of_step: np.ndarray = np.empty(0, int)  # by unit: the scale that governs its step
    group_of_scale: np.ndarray = np.empty(0, int)  # given those in group -1, groups are independent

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

    def with_shared(self, units: sparse.csr_array) -> sparse.csr_array:
        """Displacements of the units, as columns, with those of the shared values that go with them."""
        return units

    def values_of(self, steps: np.ndarray) -> np.ndarray:
        return self.mean + spsolve(self.steps, steps)

    def draw(self, scales: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        return self.values_of(rng.normal(0, self.precision(scales) ** -0.5))
