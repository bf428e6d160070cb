"""From a Dataset to a posterior: start the chains, and run them until they have converged."""

import json
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any

import numpy as np
import xarray as xr
from tqdm import tqdm

from party_loyalty.data_prep.dataset import validate
from party_loyalty.models.design import Design, make_design
from party_loyalty.models.posterior import convergence, trace
from party_loyalty.models.posterior.convergence import CHAINS
from party_loyalty.models.posterior.orientation import oriented, positive_side, standardise
from party_loyalty.models.posterior.trace import Trace
from party_loyalty.models.priors import Prior
from party_loyalty.models.sampler.chain import WARM_UP, Chain, rough_mode, spread_start
from party_loyalty.models.sampler.mode import find_mode
from party_loyalty.models.target import State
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

    The tree has the groups ``posterior`` (ideal points, deltas and prior scales), ``joint`` (100 draws that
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

    # With one BLAS thread, sums keep their order, so the result does not depend on the number of cores.
    with one_blas_thread():
        if method == "mode":
            groups, diagnostics = _mode(design, side)
        else:
            centre = rough_mode(design)
            reference = oriented(centre.x, side)
            sample = _sample_blocked if method == "mcmc" else _sample_nuts
            traces, diagnostics = sample(design, centre, reference, seed, cores, max_draws, progress)
            groups = trace.groups(design, traces)
            diagnostics |= {"chains": CHAINS, "draws": len(traces[0]), "thinning": traces[0].members.every}
    attrs = {
        "method": method,
        "prior": json.dumps(asdict(design.prior)),
        "positive_side": positive,
        "diagnostics": json.dumps(diagnostics),
    }
    return xr.DataTree.from_dict({"/": xr.Dataset(attrs=attrs), **groups})


def _mode(design: Design, side: np.ndarray) -> tuple[dict[str, xr.Dataset], dict[str, Any]]:
    mode = find_mode(design)
    estimates = trace.named(standardise(mode.state, oriented(mode.state.x, side)))
    return {"estimates": trace.labelled(design, estimates)}, {
        "converged": mode.converged,
        "sweeps": mode.sweeps,
        "gradient": mode.gradient,
        "tolerance": mode.tolerance,
        "failed": [] if mode.converged else ["gradient"],
    }


def _until_converged(
    design: Design,
    draw: Callable[[int], list[Trace]],
    max_draws: int,
    least_growth: float,
    each: Callable = map,
) -> tuple[list[Trace], dict[str, Any]]:
    """Ask ``draw`` for ever longer chains."""
    length = min(FIRST_DRAWS, max_draws)
    while True:
        traces = draw(length)
        table = convergence.diagnose(design, trace.stack([t.members for t in traces]), each)
        verdict = convergence.judge(table)
        if verdict["converged"] or length == max_draws:
            return traces, verdict
        growth = np.clip(1.05 * convergence.shortfall(table), least_growth, 2)
        length = min(int(length * growth), max_draws)


def _sample_blocked(
    design: Design,
    centre: State,
    reference: np.ndarray,
    seed: int,
    cores: int,
    max_draws: int,
    progress: bool,
) -> tuple[list[Trace], dict[str, Any]]:
    """Chains share the votes and run on threads, since the kernels release Python's lock."""
    generators = np.random.default_rng(seed).spawn(CHAINS)
    chains = [Chain(design, spread_start(design, centre, rng), rng) for rng in generators]
    traces = [Trace(reference) for _ in chains]
    stop = threading.Event()

    def extend(chain: Chain, kept: Trace, length: int) -> None:
        while len(kept) < length and not stop.is_set():
            state = chain.sweep()
            if chain.sweeps > chain.tune:
                kept.record(state)
            bar.update()

    def draw(length: int) -> list[Trace]:
        bar.total = CHAINS * (WARM_UP + length)
        list(pool.map(extend, chains, traces, [length] * CHAINS))
        return traces

    with tqdm(desc="Sampling", unit=" sweeps", disable=not progress, mininterval=0.5) as bar:
        pool = ThreadPoolExecutor(min(cores, 1 + design.layout.vote.size // VOTES_PER_THREAD))
        try:
            traces, verdict = _until_converged(design, draw, max_draws, 1.15, pool.map)
        finally:
            stop.set()  # so that Ctrl-C does not wait for the round to end
            pool.shutdown(cancel_futures=True)
    return traces, verdict | {"warm_up": WARM_UP}


def _sample_nuts(
    design: Design,
    centre: State,
    reference: np.ndarray,
    seed: int,
    cores: int,
    max_draws: int,
    progress: bool,
) -> tuple[list[Trace], dict[str, Any]]:
    # PyMC takes seconds to import, which the other methods need not wait for.
    from party_loyalty.models.pymc import nuts

    sampler = nuts.Nuts(design, centre, reference, seed, cores, progress)
    traces, verdict = _until_converged(design, sampler.draw, max_draws, 2)
    return traces, verdict | {"warm_up": nuts.WARM_UP, "divergences": sampler.divergences}
