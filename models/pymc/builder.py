"""The model in PyMC. This is its definition: the fast sampler is tested against it."""

import math
from typing import Any

import numpy as np
import pymc as pm
import pytensor.tensor as pt
import xarray as xr

from party_loyalty.models.design import Design, design_without_priors, make_design
from party_loyalty.models.effects import Loyalty
from party_loyalty.models.posterior.levels import Caucuses
from party_loyalty.models.posterior.quantities import coordinates
from party_loyalty.models.priors.settings import Prior
from party_loyalty.models.pymc.likelihood import log_likelihood
from party_loyalty.models.pymc.whole_draws import WholeDraws


def build_model(data: xr.Dataset, prior: str | Prior = "random-walk") -> pm.Model:
    """The model of ``data``, with the dimensions ``legislator``, ``rollcall``, ``seat`` and ``party``.

    Its draws are not standardised: the votes leave the scale free, and the priors hold it only loosely.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    prior : str or Prior
        ``"random-walk"``, ``"independent"``, ``"none"``, or a ``Prior`` with other numbers.

    Returns
    -------
    pymc.Model

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> [variable.name for variable in pl.models.build_model(data, "independent").free_RVs]
    ['ideal_point', 'pull', 'alpha', 'beta']
    """
    return model_of(make_design(data, prior))


def model_of(design: Design) -> pm.Model:
    with pm.Model(coords=_coords(design), model=None) as model:
        values = [effect.prior.pymc(effect.name, effect.dim) for effect in design.effects]
        alpha, *betas = _rollcall_priors(design)
        pulls = values[len(betas) :]
        for effect, pull in zip(design.loyalty, pulls, strict=True):
            _split_level(design.data, effect, pull)
        observe_votes(design.data, values[: len(betas)], alpha, betas, pulls)
    return model


def model_coords(data: xr.Dataset, prior: str | Prior = "random-walk") -> dict[str, np.ndarray]:
    """Coordinates for a model. ``seat`` holds the positions in ``data`` of the seats with a delta.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    prior : str or Prior
        ``"random-walk"``, ``"independent"``, ``"none"``, or a ``Prior`` with other numbers.

    Returns
    -------
    dict

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> len(pl.models.model_coords(data)["seat"])
    80
    """
    return _coords(make_design(data, prior))


def ideal_point_prior(data: xr.Dataset) -> Any:
    """Add ``ideal_point ~ N(0, 1)``, by legislator, to the current PyMC model.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.

    Returns
    -------
    TensorVariable

    Examples
    --------
    >>> import pymc as pm
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> with pm.Model(coords=pl.models.model_coords(data)) as model:
    ...     x = pl.models.ideal_point_prior(data)
    """
    effect = make_design(data, "none").ideology[0]
    return effect.prior.pymc(effect.name, effect.dim)


def rollcall_priors(data: xr.Dataset, prior: str | Prior = "random-walk") -> list[Any]:
    """Add ``alpha, beta ~ N(0, rollcall_sd^2)``, by roll call, to the current PyMC model.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    prior : str or Prior
        ``"random-walk"``, ``"independent"``, ``"none"``, or a ``Prior`` with other numbers.

    Returns
    -------
    list of TensorVariable

    Examples
    --------
    >>> import pymc as pm
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> with pm.Model(coords=pl.models.model_coords(data)) as model:
    ...     alpha, beta = pl.models.rollcall_priors(data, pl.Prior(rollcall_sd=2))
    """
    return _rollcall_priors(make_design(data, prior))


def pull_prior(data: xr.Dataset, prior: str | Prior = "random-walk") -> Any:
    """Add a built-in prior on the pull, with its scales and any levels, to the current PyMC model.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    prior : str or Prior
        ``"random-walk"``, ``"independent"`` or a ``Prior``, whose help has the formulas.

    Returns
    -------
    TensorVariable
        The whole pull of each seat, for ``observe_votes``.

    Examples
    --------
    >>> import pymc as pm
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> with pm.Model(coords=pl.models.model_coords(data)) as model:
    ...     pull = pl.models.pull_prior(data)
    """
    effect = _loyalty(data, prior)
    return effect.prior.pymc(effect.name, effect.dim)


def level_prior(data: xr.Dataset, sd: float = Prior.level_sd) -> Any:
    """Add ``pull_level ~ N(0, sd^2)``, by party and Congress, to the current PyMC model.

    Add it to a prior of your own that is centred on zero, which would otherwise have to stretch to reach a
    party that follows its signals as a whole.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    sd : float
        Of a level.

    Returns
    -------
    TensorVariable
        Each seat's level.

    Examples
    --------
    >>> import pymc as pm
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> with pm.Model(coords=pl.models.model_coords(data)) as model:
    ...     pull = pl.models.level_prior(data) + pm.Laplace("own", 0, 0.3, dims="seat")
    """
    effect = _loyalty(data, "independent")
    caucuses, dim = Caucuses(data, effect.labels), f"{effect.name}_caucus"
    pm.modelcontext(None).add_coord(dim, np.arange(len(caucuses)))
    return pm.Normal(f"{effect.name}_level", 0, sd, dims=dim)[caucuses.of_seat]


def observe_votes(data: xr.Dataset, ideal_point: Any, alpha: Any, beta: Any, delta: Any = None) -> Any:
    """Add the observed variable ``vote`` to the current model, whatever the priors of its parameters.

        Pr(yea) = Phi(beta * ideal_point - alpha + delta * signal)

    The log-probability is one number for all votes. Simulated votes are 0 wherever none was cast.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    ideal_point : tensor or list of tensors
        By legislator or, if it drifts, by seat of ``data``. A list has one for each dimension.
    alpha : tensor
        By roll call.
    beta : tensor or list of tensors
        By roll call.
    delta : tensor or list of tensors, optional
        The whole pull of each seat in ``model_coords(data)``, with any level of its party. A list has one for
        each principal.

    Returns
    -------
    TensorVariable

    Examples
    --------
    >>> import pymc as pm
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> with pm.Model(coords=pl.models.model_coords(data)) as model:
    ...     x, (alpha, beta) = pl.models.ideal_point_prior(data), pl.models.rollcall_priors(data)
    ...     pull = pl.models.level_prior(data) + pm.StudentT("own", nu=4, sigma=0.4, dims="seat")
    ...     vote = pl.models.observe_votes(data, x, alpha, beta, pull)
    """
    ideal_points, betas, pulls = map(_listed, (ideal_point, beta, delta))
    design = design_without_priors(
        data, len(ideal_points), math.prod(_shape(ideal_points[0])), pulls=bool(pulls)
    )
    if len(betas) != len(ideal_points) or len(pulls) != len(design.loyalty):
        raise ValueError(
            f"the votes need a beta for each of the {len(ideal_points)} dimensions, and a delta for "
            f"each of the {len(design.loyalty)} principals with positions"
        )
    names = ["ideal_point"] * len(ideal_points) + ["delta"] * len(pulls)
    values = [
        _of_length(value, name, effect.prior.units, effect.dim)
        for value, name, effect in zip([*ideal_points, *pulls], names, design.effects, strict=True)
    ]
    rows, columns = design.vote.shape
    named = zip([alpha, *betas], design.rollcall_names, strict=True)
    rollcalls = pt.stack([_of_length(value, name, rows, "rollcall") for value, name in named], axis=1)
    term = np.repeat(np.arange(len(design.terms)), design.terms[:, 1] - design.terms[:, 0])
    seat = np.minimum(
        design.terms[:, 2:3] + np.arange(columns), data.sizes["seat"] - 1
    )  # by Congress and column

    def logp(vote: Any, x: Any, members: Any, rollcalls: Any) -> Any:
        return log_likelihood_of(design, vote, members, rollcalls)

    def dist(x: Any, members: Any, rollcalls: Any, size: Any) -> Any:
        members = pt.concatenate(
            [WholeDraws()(x, members, rollcalls), members[values[0].type.shape[0] :], [0.0]]
        )
        loadings = [rollcalls[:, 1 + k, None] for k in range(len(betas))]
        loadings += [
            pt.as_tensor(design.signal)[np.arange(rows)[:, None], pt.as_tensor(own[seat])[term]]
            for own in design.audience
        ]
        effects = (
            loading * members[entry[seat]][term]
            for loading, entry in zip(loadings, design.entry, strict=True)
        )
        utility = pm.Normal.dist(sum(effects) - rollcalls[:, :1])
        return pt.cast(pt.sign(utility), "int8") * np.abs(data["vote"].values)

    return pm.CustomDist(
        "vote",
        *(values[0], pt.concatenate(values), rollcalls),
        dist=dist,
        logp=logp,
        signature="(n),(m),(j,p)->(j,c)",
        observed=data["vote"].values,
        dims=("rollcall", "column"),
    )


def vote_parameters(vote: Any) -> list[Any]:
    """What ``observe_votes`` made of its arguments: the first ideal points, and a state's two arrays."""
    return list(vote.owner.op.dist_params(vote.owner))


def log_likelihood_of(design: Design, vote: Any, members: Any, rollcalls: Any) -> Any:
    layout, none = design.layout, pt.zeros((1, design.vote.shape[1]), "int8")
    tiles = pt.concatenate([pt.cast(vote, "int8"), none])[layout.row].mT
    return log_likelihood(layout._replace(vote=tiles.ravel().reshape(layout.vote.shape)), members, rollcalls)


def _rollcall_priors(design: Design) -> list[Any]:
    return [pm.Normal(name, 0, design.prior.rollcall_sd, dims="rollcall") for name in design.rollcall_names]


def _loyalty(data: xr.Dataset, prior: str | Prior) -> Loyalty:
    if not (effects := make_design(data, prior).loyalty):
        raise ValueError("there is no pull: the prior is 'none', or the data has no positions")
    return effects[0]


def _coords(design: Design) -> dict[str, np.ndarray]:
    return coordinates(design) | {"column": np.arange(design.data.sizes["column"])}


def _split_level(data: xr.Dataset, effect: Loyalty, pull: Any) -> None:
    """Add ``delta`` and ``party_level``, as a run has them. A party without scored seats has level 0."""
    prefix, caucuses = effect.principal.prefix, Caucuses(data, effect.labels)
    level = pt.zeros(len(caucuses))[caucuses.of_seat].inc(pull * caucuses.means.sum(axis=1))
    table = pt.zeros(len(caucuses.congresses) * len(caucuses.parties))[caucuses.cells].set(level)
    pm.Deterministic(f"{prefix}delta", pull - level[caucuses.of_seat], dims=effect.dim)
    table = table.reshape((len(caucuses.congresses), -1))
    pm.Deterministic(f"{prefix}party_level", table, dims=("congress", f"{prefix}party"))


def _listed(parameter: Any) -> list[Any]:
    several = isinstance(parameter, list | tuple) and all(np.ndim(part) for part in parameter)
    return [] if parameter is None else list(parameter) if several else [parameter]


def _shape(value: Any) -> tuple[int, ...]:
    return tuple(pt.as_tensor(value).shape.eval(mode="FAST_COMPILE").tolist())


def _of_length(value: Any, name: str, length: int, unit: str) -> Any:
    """The kernel checks no bounds, and a longer vector would be read as if it were shorter."""
    value = pt.cast(pt.as_tensor(value), "float64")
    if (shape := _shape(value)) != (length,):
        raise ValueError(
            f"{name} needs one value for each {unit} in model_coords(data): {length:,}, not {shape}"
        )
    return pt.specify_shape(value, length)
