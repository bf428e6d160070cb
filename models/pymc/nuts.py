"""Sample the PyMC model with nutpie's NUTS."""

import numpy as np
import nutpie

from party_loyalty.models.design import Design
from party_loyalty.models.posterior.convergence import CHAINS
from party_loyalty.models.posterior.trace import Trace
from party_loyalty.models.pymc.builder import build_model, to_point, to_state
from party_loyalty.models.sampler.chain import spread_start
from party_loyalty.models.target import State

WARM_UP = 400


class Nuts:
    """Compiles once. nutpie cannot extend a chain, so each ``draw`` starts again."""

    def __init__(
        self, design: Design, mode: State, reference: np.ndarray, seed: int, cores: int, progress: bool
    ) -> None:
        self.design, self.reference, self.divergences = design, reference, 0
        model = build_model(design.data, design.prior)
        start = to_point(design, spread_start(design, mode, np.random.default_rng(seed)))
        self.names = list(start)
        # Jittering x by PyMC's usual amount would send some chains to the mirror image or a local mode.
        jittered = {variable for variable in model.free_RVs if variable.name != "ideal_point"}
        self.compiled = nutpie.compile_pymc_model(
            model, initial_points=start, jitter_rvs=jittered, var_names=self.names
        )
        self.options = {"chains": CHAINS, "cores": cores, "seed": seed, "progress_bar": progress}

    def draw(self, length: int) -> list[Trace]:
        tree = nutpie.sample(self.compiled, draws=length, tune=WARM_UP, save_warmup=False, **self.options)
        draws = {name: tree["posterior"][name].values for name in self.names}
        if tree["posterior"].sizes["draw"] < length:
            raise KeyboardInterrupt  # nutpie answers Ctrl-C with what it has
        self.divergences = int(tree["sample_stats"]["diverging"].sum())
        traces = [Trace(self.reference) for _ in range(CHAINS)]
        for chain, step in np.ndindex(CHAINS, length):
            traces[chain].record(to_state(self.design, {name: draws[name][chain, step] for name in draws}))
        return traces
