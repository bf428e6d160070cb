"""From a Dataset to a posterior: start the chains, and run them until they have converged."""

import json
import os
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from tqdm import tqdm

from party_loyalty.data_prep.dataset import validate
from party_loyalty.models.design import Design, State, make_design
from party_loyalty.models.posterior import convergence, trace
from party_loyalty.models.posterior.convergence import CHAINS
from party_loyalty.models.posterior.orientation import oriented, positive_side
from party_loyalty.models.posterior.quantities import Quantities
from party_loyalty.models.posterior.trace import Trace
from party_loyalty.models.priors.settings import Prior
from party_loyalty.models.sampler.chain import WARM_UP, Chain, warm_up
from party_loyalty.models.sampler.line_levels import with_settled_levels
from party_loyalty.models.sampler.plan import Plan
from party_loyalty.models.sampler.starts import find_mode, rough_mode, spread_start
from party_loyalty.models.threads import one_blas_thread

METHODS = ("mcmc", "nuts", "mode")
FIRST_DRAWS = 400
MAX_DRAWS = 20_000
VOTES_PER_THREAD = 100_000  # with fewer, threads mostly wait for Python's lock


def sample_posterior(
    data: xr.Dataset,
    prior: str | Prior = "random-walk",
    *,
    method: str = "mcmc",
    seed: int = 0,
    cores: int | None = None,
    orient: str | int | None = None,
    max_draws: int = MAX_DRAWS,
    progress: bool = False,
) -> xr.DataTree:
    """Fit the model. The arguments are those of ``party_loyalty.fit``.

    The tree has the groups ``posterior`` (ideal points, deltas, levels and scales), ``joint`` (100 draws that
    include alpha and beta) and ``estimates`` (posterior means). Under ``method="mode"`` it has only
    ``estimates``. Its attributes ``prior`` and ``diagnostics`` are JSON.
    """
    if method not in METHODS:
        raise ValueError(f"unknown method {method!r}; choose from {', '.join(METHODS)}")
    for name, value, least in [("seed", seed, 0), ("cores", cores, 1), ("max_draws", max_draws, 20)]:
        if value is not None and value < least:
            raise ValueError(f"{name} must be at least {least}, not {value}")
    design = make_design(validate(data), prior)
    positive, side = positive_side(data, orient)
    cores = min(cores or os.cpu_count() or 1, CHAINS)

    with one_blas_thread():
        design = with_settled_levels(design)
        if method == "mode":
            groups, diagnostics = _mode(design, side)
        else:
            centre = rough_mode(design)
            quantities = Quantities(design, oriented(design.ideal_points(centre.members), side))
            sample = _sample_blocked if method == "mcmc" else _sample_nuts
            traces, diagnostics = sample(quantities, centre, seed, cores, max_draws, progress)
            groups = trace.groups(traces)
            diagnostics |= {"chains": CHAINS, "draws": len(traces[0]), "thinning": traces[0].draws.every}
    attrs = {
        "method": method,
        "prior": json.dumps(asdict(design.prior)),
        "positive_side": positive,
        "diagnostics": json.dumps(diagnostics),
    }
    return xr.DataTree.from_dict({"/": xr.Dataset(attrs=attrs), **groups})


def _mode(design: Design, side: np.ndarray) -> tuple[dict[str, xr.Dataset], dict[str, Any]]:
    mode = find_mode(design)
    quantities = Quantities(design, oriented(design.ideal_points(mode.state.members), side))
    return {"estimates": quantities.estimates(mode.state)}, {
        "converged": mode.converged,
        "sweeps": mode.sweeps,
        "gradient": mode.gradient,
        "tolerance": mode.tolerance,
        "failed": [] if mode.converged else ["gradient"],
    }


def _until_converged(
    draw: Callable[[int], list[Trace]], max_draws: int, least_growth: float, each: Callable = map
) -> tuple[list[Trace], dict[str, Any]]:
    """Ask ``draw`` for ever longer chains."""
    length = min(FIRST_DRAWS, max_draws)
    while True:
        traces = draw(length)
        table = convergence.diagnose(traces, each, rollcalls=False)
        if (
            length == max_draws or convergence.judge(table)["converged"]
        ):  # the roll calls take longer to check
            table = pd.concat([table, convergence.diagnose(traces, each, rollcalls=True)])
        verdict = convergence.judge(table)
        if verdict["converged"] or length == max_draws:
            return traces, verdict
        growth = np.clip(1.05 * convergence.shortfall(table), least_growth, 2)
        length = min(int(length * growth), max_draws)


def _sample_blocked(
    quantities: Quantities, centre: State, seed: int, cores: int, max_draws: int, progress: bool
) -> tuple[list[Trace], dict[str, Any]]:
    """Chains share the votes and run on threads, since the kernels release Python's lock."""
    design, generators = quantities.design, np.random.default_rng(seed).spawn(CHAINS)
    plan = Plan(design)
    chains = [Chain(plan, spread_start(design, centre, rng), rng) for rng in generators]
    traces = [Trace(quantities) for _ in chains]
    stop = threading.Event()

    def sweep(chain: Chain) -> State:
        if stop.is_set():
            raise CancelledError
        bar.update()
        return chain.sweep()

    def extend(chain: Chain, kept: Trace, length: int) -> None:
        while len(kept) < length:
            kept.record(sweep(chain))

    def draw(length: int) -> list[Trace]:
        bar.total = CHAINS * (WARM_UP + length)
        warm_up(chains, pool.map, sweep)
        list(pool.map(extend, chains, traces, [length] * CHAINS))
        return traces

    with tqdm(desc="Sampling", unit=" sweeps", disable=not progress, mininterval=0.5) as bar:
        pool = ThreadPoolExecutor(min(cores, 1 + design.layout.vote.size // VOTES_PER_THREAD))
        try:
            traces, verdict = _until_converged(draw, max_draws, 1.15, pool.map)
        finally:
            stop.set()  # so that Ctrl-C does not wait for the round to end
            pool.shutdown(cancel_futures=True)
    return traces, verdict | {"warm_up": WARM_UP}


def _sample_nuts(
    quantities: Quantities, centre: State, seed: int, cores: int, max_draws: int, progress: bool
) -> tuple[list[Trace], dict[str, Any]]:
    # PyMC takes seconds to import, which the other methods need not wait for.
    from party_loyalty.models.pymc import nuts

    sampler = nuts.Nuts(quantities, centre, seed, cores, progress)
    traces, verdict = _until_converged(sampler.draw, max_draws, 2)
    if sampler.divergences:
        verdict |= {"converged": False, "failed": ["divergences", *verdict["failed"]]}
    return traces, verdict | {"warm_up": nuts.WARM_UP, "divergences": sampler.divergences}
