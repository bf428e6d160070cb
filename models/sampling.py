"""From a Dataset to a posterior: start the chains, and run them until they have converged."""

import json
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import xarray as xr
from tqdm import tqdm

from party_loyalty.data_prep.dataset import validate
from party_loyalty.models.design import Design, State, make_design
from party_loyalty.models.posterior import convergence, trace
from party_loyalty.models.posterior.convergence import CHAINS
from party_loyalty.models.posterior.orientation import positive_side, reference_axes
from party_loyalty.models.posterior.quantities import Quantities
from party_loyalty.models.posterior.trace import Trace
from party_loyalty.models.priors.base import Point
from party_loyalty.models.priors.settings import Prior, as_prior
from party_loyalty.models.sampler.chain import WARM_UP, Chain, warm_up
from party_loyalty.models.sampler.line_levels import Watch, with_settled_levels
from party_loyalty.models.sampler.plan import Plan
from party_loyalty.models.sampler.starts import find_mode, rough_mode, spread_start
from party_loyalty.models.threads import count_cores, crew, one_blas_thread

if TYPE_CHECKING:
    from party_loyalty.models.pymc.own_model import OwnModel

METHODS = ("mcmc", "nuts", "mode")
FIRST_DRAWS = 400
MAX_DRAWS = 20_000
MAX_CHAINS = 64
VOTES_PER_THREAD = 100_000  # with fewer, threads mostly wait for Python's lock


@dataclass(frozen=True)
class OwnPrior(Prior):
    """Stands for the priors of a user's own model, of which nothing is known. Its numbers mean nothing."""

    kind: str = "custom"

    def __post_init__(self) -> None:
        pass


@dataclass(frozen=True)
class _Effort:
    seed: int
    cores: int
    chains: int
    draws: int  # the least
    max_draws: int
    progress: bool

    def traces(self, quantities: Quantities) -> list[Trace]:
        return [Trace(quantities, self.draws) for _ in range(self.chains)]


type _Sample = tuple[list[Trace], dict[str, Any]]


def sample_posterior(
    data: xr.Dataset,
    prior: str | Prior = "random-walk",
    *,
    model: Any = None,
    posterior: xr.DataTree | None = None,
    method: str | None = None,
    seed: int = 0,
    cores: int | None = None,
    orient: str | int | None = None,
    chains: int = CHAINS,
    draws: int | None = None,
    max_draws: int = MAX_DRAWS,
    progress: bool = False,
) -> xr.DataTree:
    """Fit the model. The arguments are those of ``party_loyalty.fit``.

    The tree has the groups of ``trace.groups``, or under ``method="mode"`` only ``estimates``. Its attributes
    ``prior`` and ``diagnostics`` are JSON, and ``model`` is the fingerprint of a user's own.
    """
    method = _method(method, prior, model, posterior)
    limits = [("seed", seed, 0), ("cores", cores, 1), ("chains", chains, CHAINS), ("draws", draws, 20)]
    for name, value, least in [*limits, ("max_draws", max_draws, draws or 20)]:
        if value is not None and not isinstance(value, int | np.integer):
            raise ValueError(f"{name} must be a whole number, not {value!r}")
        if value is not None and value < least:
            raise ValueError(f"{name} must be at least {least}, not {value}")
    if chains > MAX_CHAINS:
        raise ValueError(f"chains must be at most {MAX_CHAINS}, not {chains:,}")
    cores = count_cores(cores)
    effort = _Effort(seed, cores, chains, draws or min(FIRST_DRAWS, max_draws), max_draws, progress)
    own = None if model is None else read_model(validate(data), model)
    design = own.design if own else make_design(validate(data), prior)
    positive, side = positive_side(data, orient)

    def fit(design: Design, watch: Watch) -> tuple[Design, dict[str, xr.Dataset], dict[str, Any]]:
        if method == "mode":
            return design, *_mode(design, side)
        centre = rough_mode(design)
        reference = reference_axes(design, centre, side)
        quantities = own.quantities(reference) if own else Quantities(design, reference)
        if method == "mcmc":
            traces, diagnostics = _sample_blocked(quantities, centre, effort, watch)
        else:
            traces, diagnostics = _sample_pymc(quantities, centre, effort, own, posterior)
        diagnostics |= {"chains": len(traces), "draws": len(traces[0]), "thinning": traces[0].draws.every}
        return design, trace.groups(traces), diagnostics

    with one_blas_thread(), crew(cores):
        design, groups, diagnostics = fit(design, lambda _: None) if own else with_settled_levels(design, fit)
    attrs = {
        "method": method,
        "prior": json.dumps(
            asdict(design.prior) | ({"kind": OwnPrior.kind} if own and design.loyalty else {})
        ),
        "positive_side": positive,
        "diagnostics": json.dumps(diagnostics),
    } | ({"model": own.fingerprint} if own else {})
    return xr.DataTree.from_dict({"/": xr.Dataset(attrs=attrs), **groups})


def read_model(data: xr.Dataset, model: Any) -> OwnModel:
    # PyMC takes seconds to import, which the other methods need not wait for.
    from party_loyalty.models.pymc.own_model import OwnModel

    return OwnModel(data, model)


def stored_prior(tree: xr.DataTree) -> Prior:
    settings = json.loads(tree.attrs["prior"])
    return (OwnPrior if settings["kind"] == OwnPrior.kind else Prior)(**settings)


def _method(method: str | None, prior: str | Prior, model: Any, posterior: Any) -> str:
    if method not in (None, *METHODS):
        raise ValueError(f"unknown method {method!r}; choose from {', '.join(METHODS)}")
    if not isinstance(prior, str | Prior) or isinstance(prior, OwnPrior):
        raise ValueError("prior is a name or a Prior; pass your own PyMC model as model=")
    if model is None:
        if posterior is not None:
            raise ValueError("posterior needs the model that was sampled: pass model= too")
        return method or "mcmc"
    if as_prior(prior) != Prior() or method not in (None, "nuts"):
        raise ValueError(
            "your own model holds its priors and is sampled by NUTS; leave out prior and method, "
            "and build any dimensions or drift into it"
        )
    return "nuts" if posterior is None else "external"


def _mode(design: Design, side: np.ndarray) -> tuple[dict[str, xr.Dataset], dict[str, Any]]:
    mode = find_mode(design)
    first = rough_mode(design) if len(design.ideology) > 1 else mode.state  # for the samplers' signs
    quantities = Quantities(design, reference_axes(design, first, side))
    quantities.settle_axes([mode.state])
    return {"estimates": quantities.estimates(mode.state)}, {
        "converged": mode.converged,
        "sweeps": mode.sweeps,
        "gradient": mode.gradient,
        "tolerance": mode.tolerance,
        "failed": [] if mode.converged else ["gradient"],
    }


def _until_converged(
    draw: Callable[[int], list[Trace]], effort: _Effort, least_growth: float, each: Callable = map
) -> _Sample:
    """Ask ``draw`` for ever longer chains."""
    length, max_draws = effort.draws, effort.max_draws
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


def _sample_blocked(quantities: Quantities, centre: State, effort: _Effort, watch: Watch) -> _Sample:
    """Chains run on threads, since the kernels release Python's lock. Further cores share their passes."""
    design, generators = quantities.design, np.random.default_rng(effort.seed).spawn(effort.chains)
    plan = Plan(design)
    chains = [Chain(plan, spread_start(design, centre, rng), rng) for rng in generators]
    traces = effort.traces(quantities)
    threads = min(effort.cores, effort.chains, 1 + design.vote.size // VOTES_PER_THREAD)
    stop = threading.Event()

    def sweep(chain: Chain) -> State:
        if stop.is_set():
            raise CancelledError
        bar.update()
        return chain.sweep()

    def extend(chain: Chain, kept: Trace, length: int) -> None:
        while len(kept) < length:
            state = sweep(chain)
            kept.record(state, {"lp": chain.log_likelihood + design.log_prior(state)})

    def each(function: Callable, *arguments: Iterable) -> Iterator:
        return pool.map(crew(effort.cores // threads)(function), *arguments)

    def draw(length: int) -> list[Trace]:
        bar.total = len(chains) * (WARM_UP + length)
        if not chains[0].sweeps:
            warm_up(chains, each, sweep)
            quantities.settle_axes([chain.state for chain in chains])
        list(each(extend, chains, traces, [length] * len(chains)))
        watch(np.mean([chain.state.members for chain in chains], axis=0))
        return traces

    with tqdm(desc="Sampling", unit=" sweeps", disable=not effort.progress, mininterval=0.5) as bar:
        pool = ThreadPoolExecutor(threads)
        try:
            traces, verdict = _until_converged(draw, effort, 1.15, pool.map)
        finally:
            stop.set()  # so that Ctrl-C does not wait for the round to end
            pool.shutdown(cancel_futures=True)
    return traces, verdict | {"warm_up": WARM_UP}


def _sample_pymc(
    quantities: Quantities, centre: State, effort: _Effort, own: OwnModel | None, given: xr.DataTree | None
) -> _Sample:
    """By NUTS, unless the user has ``given`` the draws."""
    from party_loyalty.models.pymc import builder, nuts

    design = quantities.design

    def traces_of(draws: Point, statistics: Point) -> list[Trace]:
        traces, read = (
            effort.traces(quantities),
            own.read if own else lambda at: (design.from_point(at), None),
        )
        quantities.settle_axes(
            [read({name: of[0, -k] for name, of in draws.items()})[0] for k in range(1, 21)]
        )
        nuts.record(traces, read, draws, statistics)
        return traces

    if own and given is not None:
        sampled = own.sampled(given)
        chains, length = sampled[0][own.names[0]].shape[:2]
        effort = replace(effort, chains=chains, draws=length, max_draws=length)
        traces, verdict = _until_converged(lambda _: traces_of(*sampled), effort, 1)
    else:
        start = spread_start(design, centre, np.random.default_rng(effort.seed))
        options = {"chains": effort.chains, "cores": min(effort.cores, effort.chains), "seed": effort.seed}
        if own:  # turned as the draws will be, so that the model's other variables point that way too
            turn = np.sign((design.ideal_points(centre.members) * quantities.reference).sum(axis=1))
            start = design.with_ideal_points(start, turn[:, None] * design.ideal_points(start.members))
            start = start._replace(rollcalls=start.rollcalls * [1, *turn])
            model, point, steady = own.model, own.start(start), own.behind_ideal_points
        else:
            model, point = builder.model_of(design), design.to_point(start)
            steady = {rv for rv in model.free_RVs if rv.name.startswith(("ideal_point", "log_drift"))}
        sampler = nuts.Nuts(model, point, steady, **options, progress_bar=effort.progress)
        traces, verdict = _until_converged(lambda length: traces_of(*sampler.draw(length)), effort, 2)
        verdict["warm_up"] = nuts.WARM_UP
    divergences = sum(kept.divergences for kept in traces)
    faults = {"divergences": divergences > 0, f"fewer than {CHAINS} chains": len(traces) < CHAINS}
    failed = [fault for fault, found in faults.items() if found] + verdict["failed"]
    return traces, verdict | {"converged": not failed, "failed": failed, "divergences": divergences}
