"""Sample the PyMC model with nutpie's NUTS."""

import numpy as np
import nutpie

from party_loyalty.models.design import State
from party_loyalty.models.posterior.convergence import CHAINS
from party_loyalty.models.posterior.quantities import Quantities
from party_loyalty.models.posterior.trace import Trace
from party_loyalty.models.pymc.builder import model_of
from party_loyalty.models.sampler.starts import spread_start

WARM_UP = 400
ACCEPTANCES = (0.9, 0.97, 0.995)  # the next is tried after a divergence


class Nuts:
    """Compiles once. nutpie cannot extend a chain, so each ``draw`` starts again."""

    def __init__(self, quantities: Quantities, mode: State, seed: int, cores: int, progress: bool) -> None:
        self.quantities, self.divergences, self.acceptances = quantities, 0, list(ACCEPTANCES)
        design = quantities.design
        model, start = (
            model_of(design),
            design.to_point(spread_start(design, mode, np.random.default_rng(seed))),
        )
        self.names = list(start)
        # Jittering x by PyMC's usual amount would send some chains to the mirror image or a local mode.
        jittered = set(model.free_RVs) - {model[effect.name] for effect in design.ideology}
        self.compiled = nutpie.compile_pymc_model(
            model, initial_points=start, jitter_rvs=jittered, var_names=self.names
        )
        self.options = {"chains": CHAINS, "cores": cores, "seed": seed, "progress_bar": progress}

    def draw(self, length: int) -> list[Trace]:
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
        self.divergences = int(tree["sample_stats"]["diverging"].sum())
        if self.divergences and len(self.acceptances) > 1:
            del self.acceptances[0]
            return self.draw(length)
        draws = {name: tree["posterior"][name].values for name in self.names}
        traces = [Trace(self.quantities) for _ in range(CHAINS)]
        for chain, step in np.ndindex(CHAINS, length):
            traces[chain].record(
                self.quantities.design.from_point({n: of[chain, step] for n, of in draws.items()})
            )
        return traces
