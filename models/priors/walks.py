"""Random walks over seats, which loyalty and drifting ideology share."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from party_loyalty.models.kernel.lines import slice_sample

_SLICE_SDS = 8
_WITHIN_A_TERM = 0.5  # Congresses between the two seats of a member who changes party


class Walks:
    """Seats in order of ``congress``, each on a ``walk``. ``steps`` are the starts and the differences."""

    def __init__(self, congress: pd.Series, walk: pd.Series) -> None:
        size = len(walk)
        seats = pd.DataFrame({"congress": congress.to_numpy(), "unit": np.arange(size)})
        walks = seats.groupby(walk.to_numpy())
        previous = walks["unit"].shift(fill_value=-1).to_numpy()
        self.later, self.elapsed = previous >= 0, walks["congress"].diff().fillna(1).to_numpy()
        self.elapsed = np.maximum(self.elapsed, _WITHIN_A_TERM)
        self.walk, self.depth = walks.ngroup().to_numpy(), walks.cumcount().to_numpy()
        later = np.flatnonzero(self.later)
        before = sparse.csr_array((np.ones(len(later)), (later, previous[later])), (size, size))
        self.steps = (sparse.eye_array(size) - before).tocsr()

    def pymc(self, name: str, dim: str, sd: Any) -> Any:
        """Non-centred, which is what NUTS needs: a running sum of scaled standard normal steps."""
        import pymc as pm
        import pytensor.tensor as pt

        steps = pm.Normal(f"{name}_step", 0, 1, dims=dim) * sd * np.sqrt(self.elapsed)
        by_walk = pt.zeros((self.walk.max() + 1, self.depth.max() + 1))[self.walk, self.depth].set(steps)
        return by_walk.cumsum(axis=1)[self.walk, self.depth]


def step_log_sd(
    offset: np.ndarray, prior_sd: float, counts: np.ndarray, scaled: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Steps for the log sds of centred normal samples, whose ``scaled`` squares are in units of those sds."""
    coefficients = np.zeros((len(offset), 4))
    coefficients[:, 0] = -counts - offset * prior_sd**-2
    coefficients[:, 1], coefficients[:, 3] = prior_sd**-2, scaled
    return slice_sample(coefficients, _SLICE_SDS / np.sqrt(2 * counts + prior_sd**-2), rng)


def improve_log_sd(
    offset: np.ndarray, prior_sd: float, counts: np.ndarray, scaled: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Newton steps towards their modes, from the same arguments, and their conditional sds."""
    variance = 1 / (counts + scaled + prior_sd**-2)
    return (scaled - counts - offset / prior_sd**2) * variance, np.sqrt(variance)
