"""Sample a PyMC model with nutpie's NUTS."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import nutpie
import pymc as pm

from party_loyalty.models.design import State
from party_loyalty.models.posterior.trace import Trace
from party_loyalty.models.priors.base import Point
from party_loyalty.models.pymc.own_model import sampler_statistics

WARM_UP = 400
ACCEPTANCES = (0.9, 0.97, 0.995)  # the next is tried after a divergence


class Nuts:
    """Compiles once. nutpie cannot extend a chain, so each ``draw`` starts again.

    ``steady`` are the variables behind the ideal points. Jittering them by PyMC's usual amount would send
    some chains to the mirror image or a local mode. ``options`` go to ``nutpie.sample``.
    """

    def __init__(self, model: pm.Model, start: Point, steady: set[Any], **options: Any) -> None:
        self.names, self.options, self.acceptances = list(start), options, list(ACCEPTANCES)
        self.compiled = nutpie.compile_pymc_model(
            model, initial_points=start, jitter_rvs=set(model.free_RVs) - steady, var_names=self.names
        )

    def draw(self, length: int) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
        """The free variables and the sampler's statistics, by chain and draw."""
        tree = nutpie.sample(
            self.compiled,
            draws=length,
            tune=WARM_UP,
            target_accept=self.acceptances[0],
            save_warmup=False,
            **self.options,
        )
        if tree["posterior"].sizes["draw"] < length:
            raise KeyboardInterrupt  # nutpie answers Ctrl-C with what it has
        if tree["sample_stats"]["diverging"].any() and len(self.acceptances) > 1:
            del self.acceptances[0]
            return self.draw(length)
        return {name: tree["posterior"][name].values for name in self.names}, sampler_statistics(tree)


def record(
    traces: Sequence[Trace],
    read: Callable[[Point], tuple[State, Point | None]],
    draws: dict[str, np.ndarray],
    statistics: dict[str, np.ndarray],
) -> None:
    """Put a PyMC sampler's draws in a trace for each chain."""
    for at in np.ndindex(next(iter(draws.values())).shape[:2]):
        state, variables = read({name: of[at] for name, of in draws.items()})
        traces[at[0]].record(state, {name: of[at] for name, of in statistics.items()}, variables)
