"""The blocked sampler as a PyMC step method."""

from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
import xarray as xr
from pymc.step_methods.compound import BlockedStep
from pytensor.compile import SharedVariable
from pytensor.graph import ancestors, clone_replace
from pytensor.graph.basic import equal_computations

from party_loyalty.models.design import make_design
from party_loyalty.models.priors.settings import Prior
from party_loyalty.models.pymc.builder import build_model
from party_loyalty.models.sampler.chain import WARM_UP, Chain, learn
from party_loyalty.models.sampler.plan import Plan
from party_loyalty.models.sampler.starts import rough_mode, spread_start


class LoyaltyStep(BlockedStep):
    """One sweep of the blocked sampler a draw: ``pm.sample(step=LoyaltyStep(data=data))``.

    The moves are derived for ``build_model(data, prior)``, so any other model is refused. Each chain finds
    its own start near the mode, unless ``find_start=False`` tells it to use PyMC's initial point.

    Parameters
    ----------
    vars : list, optional
        All of the model's variables, which is the default.
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    prior : str or Prior
        ``"random-walk"``, ``"independent"``, ``"none"``, or a ``Prior`` with other numbers.
    find_start : bool
        Start near the mode.
    model : pymc.Model, optional
        By default the current one.
    blocked : bool
        Must be true.

    Examples
    --------
    >>> import pymc as pm
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> with pl.models.build_model(data):
    ...     step = pl.models.LoyaltyStep(data=data)
    ...     draws = pm.sample(20, tune=20, chains=1, step=step, progressbar=False)
    """

    name = "loyalty"
    default_blocked = True
    default_tune_steps = WARM_UP
    stats_dtypes_shapes: dict[str, Any] = {}  # noqa: RUF012

    def __init__(
        self,
        vars: Any = None,
        *,
        data: xr.Dataset,
        prior: str | Prior = "random-walk",
        find_start: bool = True,
        model: pm.Model | None = None,
        blocked: bool = True,
    ) -> None:
        model = pm.modelcontext(model)
        self.vars = list(model.value_vars)
        whole = blocked and (vars is None or {v.name for v in vars} == {v.name for v in self.vars})
        if not (whole and _same_density(model, build_model(data, prior))):
            raise ValueError(
                "LoyaltyStep samples exactly the whole of build_model(data, prior), and this model differs. "
                "Use NUTS: pm.sample(nuts_sampler='nutpie'), or method='nuts'."
            )
        self.design = make_design(data, prior)
        self.mode = rough_mode(self.design) if find_start else None
        self.setup_chain(np.random.default_rng(), WARM_UP, 0)

    def setup_chain(self, rng: Any, tune: int, draws: int) -> None:
        super().setup_chain(rng, tune, draws)
        self.warm_up = tune
        self.chain: Chain | None = None

    def step(self, point: dict[str, np.ndarray]) -> tuple[dict[str, np.ndarray], list[dict[str, Any]]]:
        design = self.design
        if self.chain is None:
            start = spread_start(design, self.mode, self.rng) if self.mode else design.from_point(point)
            self.chain = Chain(Plan(design), start, self.rng, self.warm_up)
        if self.chain.sweeps in self.chain.lessons:
            learn([self.chain])
        return point | design.to_point(self.chain.sweep()), [{}]


def _same_density(model: pm.Model, reference: pm.Model) -> bool:
    """Whether the two log-densities are the same graph, constants included."""
    ours, theirs = (sorted(m.value_vars, key=lambda v: v.name) for m in (model, reference))
    if [(v.name, v.type) for v in ours] != [(v.name, v.type) for v in theirs]:
        return False
    return equal_computations([_frozen_logp(model)], [_frozen_logp(reference)], ours, theirs)


def _frozen_logp(model: pm.Model) -> Any:
    """Each model has its own shared variables for the lengths of its dimensions, so compare their values."""
    logp: Any = model.logp()
    shared = [variable for variable in ancestors([logp]) if isinstance(variable, SharedVariable)]
    return clone_replace(logp, [(variable, pt.constant(variable.get_value())) for variable in shared])
