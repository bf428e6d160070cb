"""Read a user's PyMC model through what it gave to ``observe_votes``, whatever its variables are called."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np
import pymc as pm
import pytensor
import pytensor.tensor as pt
import xarray as xr
from pytensor.compile import Mode
from pytensor.graph import ancestors
from scipy.optimize import minimize

from party_loyalty.models.design import State, design_without_priors
from party_loyalty.models.posterior.others import WithOthers
from party_loyalty.models.posterior.quantities import as_estimates
from party_loyalty.models.priors.base import Point
from party_loyalty.models.pymc.builder import log_likelihood_of, vote_parameters

_UNCOMPILED = Mode("py", "fast_compile")  # these graphs are small, and numba would take seconds for each
_STAY = 1e-4  # holds a start's variables near their initial values, where the votes' parameters allow
_CLEAR_LEAD = 3.0  # in log density, of the mirror image


class OwnModel:
    """``model`` is a PyMC model of ``data``, or a function that builds one from it."""

    def __init__(self, data: xr.Dataset, model: Any) -> None:
        if callable(model) and not isinstance(model, pm.Model):
            model = model(data)
        if not isinstance(model, pm.Model):
            raise ValueError("model is a PyMC model, or a function that takes the data and returns one")
        votes = [rv for rv in model.observed_RVs if rv.name.split("::")[-1] == "vote"]
        if len(votes) != 1 or len(given := vote_parameters(votes[0])) != 3:
            raise ValueError("the model must call models.observe_votes once")
        self.model, self.vote, (self.x, *self.parameters) = model, votes[0], given
        self.names = [rv.name for rv in model.free_RVs]
        self.variables = [*model.free_RVs, *model.deterministics]
        self._evaluate = _function(model.free_RVs, [*self.parameters, *self.variables])
        self._at_values = _function(model.value_vars, model.replace_rvs_by_values(model.free_RVs))

        rng = np.random.default_rng(0)
        initial = model.initial_point(0)
        self._initial = [initial[value.name] for value in model.value_vars]
        self._anywhere = [
            of + rng.normal(0, 0.5, of.shape) if of.dtype.kind == "f" else of for of in self._initial
        ]
        members, rollcalls, *_ = self._evaluate(*self._at_values(*self._anywhere))
        dimensions = rollcalls.shape[1] - 1
        units = self.x.type.shape[0]
        self.design = design_without_priors(data, dimensions, units, pulls=len(members) > dimensions * units)
        self._check_data(members, rollcalls)

    def read(self, point: Point) -> tuple[State, Point]:
        """From the free variables, the votes' parameters and all of the model's variables."""
        members, rollcalls, *values = self._evaluate(*(point[name] for name in self.names))
        named = {
            variable.name: np.array(value) for variable, value in zip(self.variables, values, strict=True)
        }
        return self.design.state(rollcalls=rollcalls)._replace(members=np.array(members)), named

    def quantities(self, reference: np.ndarray) -> WithOthers:
        """A variable that only repeats one of a fit's own quantities gives way to it."""
        state, named = self.read(self._point(self._anywhere))
        ours = as_estimates(self.design, state)
        given = [*state.rollcalls.T, *(state.members[units] for units in self.design.units)]
        given += [
            ours[name].fillna(0).values for name in ours if str(name).endswith(("delta", "party_level"))
        ]
        others = [
            name
            for name, value in named.items()
            if not any(value.shape == of.shape and np.allclose(value, of, 0, 1e-9) for of in given)
        ]
        return WithOthers(
            self.design, reference, self._labelled(named, others), self._labelled(named, self.names)
        )

    def start(self, target: State) -> Point:
        """Free variables that put the ideal points and roll calls at ``target``, or at its mirror image if
        the model's priors prefer that."""
        if discrete := [value.name for value in self.model.discrete_value_vars]:
            raise ValueError(
                f"NUTS cannot sample the discrete variable {discrete[0]}; sample the model with pm.sample, "
                "and pass the result as posterior"
            )
        x, values = self.design.ideal_points(target.members).ravel(), self.model.value_vars
        members, rollcalls = self.model.replace_rvs_by_values(self.parameters)
        side, is_beta = pt.dscalar(), np.arange(target.rollcalls.shape[1]) > 0
        miss = ((members[: len(x)] - side * x) ** 2).sum()
        miss += ((rollcalls - pt.where(is_beta, side, 1) * target.rollcalls) ** 2).sum() / 25
        miss += _STAY * sum(
            ((value - at) ** 2).sum() for value, at in zip(values, self._initial, strict=True)
        )
        gradients: Any = pt.grad(miss, values)
        slopes = _function([side, *values], [miss, pt.concatenate([of.ravel() for of in gradients])])
        ends = np.cumsum([of.size for of in self._initial])

        def split(flat: np.ndarray) -> list[np.ndarray]:
            return [
                part.reshape(of.shape) for part, of in zip(np.split(flat, ends), self._initial, strict=False)
            ]

        def closest(sign: float) -> list[np.ndarray]:
            first, options = np.concatenate([of.ravel() for of in self._initial]), {"maxiter": 200}
            found = minimize(
                lambda at: slopes(sign, *split(at)), first, jac=True, method="L-BFGS-B", options=options
            )
            return split(found.x)

        density, upright, mirrored = _function(values, self.model.logp()), closest(1.0), closest(-1.0)
        return self._point(mirrored if density(*mirrored) > density(*upright) + _CLEAR_LEAD else upright)

    def sampled(self, tree: Any) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
        """The free variables' draws and the sampler's statistics, from what ``pm.sample`` returned."""
        if not isinstance(tree, xr.DataTree) or "posterior" not in tree.children:
            raise ValueError("posterior is the DataTree that pm.sample returns")
        draws, shapes = tree["posterior"].to_dataset(), self._point(self._initial)
        for name, value in shapes.items():
            if (
                name not in draws
                or draws[name].dims[:2] != ("chain", "draw")
                or draws[name].shape[2:] != value.shape
            ):
                raise ValueError(
                    f"posterior is not a sample of this model: it needs {name}, of shape {value.shape}"
                )
        if draws.sizes["draw"] < 20:
            raise ValueError(f"posterior needs at least 20 draws a chain, not {draws.sizes['draw']}")
        return {name: draws[name].values for name in self.names}, sampler_statistics(tree)

    def prior_states(self, count: int, rng: np.random.Generator) -> Iterator[State]:
        if self.model.potentials:
            raise ValueError("a model with a Potential has no prior that can be drawn from")
        draws = pm.draw(self.model.free_RVs, count, rng, mode=_UNCOMPILED)
        return (
            self.read(dict(zip(self.names, values, strict=True)))[0] for values in zip(*draws, strict=True)
        )

    @property
    def behind_ideal_points(self) -> set[Any]:
        return set(ancestors([self.x], self.model.free_RVs))

    @property
    def fingerprint(self) -> str:
        """Of the priors and of how they reach the votes, by their values at one point."""
        rest = [rv for rv in [*self.model.basic_RVs, *self.model.potentials] if rv is not self.vote]
        numbers = [_function(self.model.value_vars, self.model.logp(rest))(*self._anywhere)]
        numbers += [np.square(of).sum() for of in self._evaluate(*self._at_values(*self._anywhere))[:2]]
        return hashlib.sha256(" ".join(f"{float(n):.8g}" for n in numbers).encode()).hexdigest()[:16]

    def _point(self, values: list[np.ndarray]) -> Point:
        return dict(zip(self.names, self._at_values(*values), strict=True))

    def _labelled(self, values: Mapping[str, np.ndarray], names: list[str]) -> xr.Dataset:
        variables = {}
        for name in names:
            dims = self.model.named_vars_to_dims.get(name) or [None] * values[name].ndim
            variables[name] = [dim or f"{name}_dim_{k}" for k, dim in enumerate(dims)], values[name]
        result = xr.Dataset(variables)
        for dim, size in result.sizes.items():
            labels = np.asarray(self.model.coords.get(dim) or range(size))
            result[dim] = labels if labels.ndim == 1 and labels.dtype != object else [*map(str, labels)]
        return result

    def _check_data(self, members: np.ndarray, rollcalls: np.ndarray) -> None:
        """The signals are buried in the model's graph, so compare likelihoods."""
        design, observed = self.design, self.model.rvs_to_values[self.vote]
        same_votes = np.array_equal(observed.eval(mode=_UNCOMPILED), design.data["vote"])
        if same_votes and len(members) == len(design.mean):
            theirs = pm.logp(self.vote, observed, warn_rvs=False)
            both = _function(self.parameters, [theirs, log_likelihood_of(design, observed, *self.parameters)])
            rng = np.random.default_rng(0)
            one, other = both(rng.normal(size=members.shape), rng.normal(size=rollcalls.shape))
            if np.isclose(one, other, rtol=1e-9):
                return
        raise ValueError("the model was built on other votes or signals than those of this data")


def sampler_statistics(tree: xr.DataTree) -> dict[str, np.ndarray]:
    """Those of ``sample_stats`` that are one number a draw, under PyMC's names."""
    stats = tree["sample_stats"].to_dataset() if "sample_stats" in tree.children else xr.Dataset()
    if "diverging" in stats:  # each of several step methods has its own
        stats["diverging"] = stats["diverging"].any(stats["diverging"].dims[2:])
    names = {"logp": "lp", "depth": "tree_depth", "mean_tree_accept": "acceptance_rate"}
    return {
        names.get(str(name), str(name)): of.values
        for name, of in stats.items()
        if of.dims == ("chain", "draw") and of.dtype.kind in "bfiu"
    }


def _function(inputs: list[Any], outputs: Any) -> Callable:
    return pytensor.function(
        inputs, outputs, _UNCOMPILED, on_unused_input="ignore", allow_input_downcast=True
    )
