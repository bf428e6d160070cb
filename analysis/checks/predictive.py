"""Prior and posterior predictive checks: do simulated chambers look like the real one?"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.figure import Figure

from party_loyalty.analysis.checks.draws import joint_draws
from party_loyalty.analysis.figures.style import BLUE, INK, TEXT_WIDTH, journal_style
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.data_prep.blocks import vote_blocks
from party_loyalty.models import Prior, simulate_votes
from party_loyalty.models.design import make_design
from party_loyalty.models.posterior.quantities import as_estimates
from party_loyalty.models.sampling import read_model
from party_loyalty.models.simulation import draw_from_prior

_CHAMBERS = 100
_PERCENTILES = np.arange(1, 100)
_STATISTICS = {
    "yeas": ("Roll calls", "Yeas (%)"),
    "dissent": ("Parties on roll calls", "Against its majority (%)"),
    "defections": ("Members", "Against the signal (%)"),
}


@dataclass(frozen=True)
class PredictiveCheck:
    """The result of ``prior_check`` or ``posterior_check``.

    The statistics are percentages: ``yeas`` by roll call, ``dissent`` from the party's majority by party and
    roll call, and ``defections`` from the first principal's signal by seat.

    Attributes
    ----------
    table : DataFrame
        By ``statistic`` and ``percentile``: the ``observed`` value, the simulations' median ``expected``, and
        their central 95%, ``low, high``.
    figure : matplotlib.figure.Figure
        The table, with a panel for each statistic.

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> pl.analysis.save_figure(pl.analysis.prior_check(data).figure, "prior")
    """

    table: pd.DataFrame
    figure: Figure


def prior_check(
    data: xr.Dataset, prior: str | Prior = "random-walk", *, model: Any = None, seed: int = 0
) -> PredictiveCheck:
    """Simulate every vote from 100 draws of the prior, and plot the chambers against the real one.

    The signals stay as they were observed, a party line too.

    Parameters
    ----------
    data : Dataset
        Votes and signals, from ``load_voteview``, ``load_votes`` or ``simulate``.
    prior : str or Prior
        ``"random-walk"``, ``"independent"``, ``"none"``, or a ``Prior`` with other numbers.
    model : pymc.Model or callable, optional
        Your own model, as in ``fit``, in place of ``prior``.
    seed : int
        Of the random numbers.

    Returns
    -------
    PredictiveCheck

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> found = pl.analysis.prior_check(data, pl.Prior(rollcall_sd=2))
    >>> pl.analysis.save_figure(found.figure, "prior")
    """
    rng = np.random.default_rng(seed)
    if model is None:
        design = make_design(data, prior)
        states: Iterable[Any] = (draw_from_prior(design, rng) for _ in range(_CHAMBERS))
    else:
        own = read_model(data, model)
        design, states = own.design, own.prior_states(_CHAMBERS, rng)
    return _check(data, (as_estimates(design, state) for state in states), rng, "prior")


def posterior_check(run: Fit, *, seed: int = 0) -> PredictiveCheck:
    """Simulate every vote from 100 posterior draws, and plot the chambers against the real one.

    The signals stay as they were observed, a party line too.

    Parameters
    ----------
    run : Run
        From ``fit`` or ``open_run``.
    seed : int
        Of the random numbers.

    Returns
    -------
    PredictiveCheck

    Examples
    --------
    >>> import party_loyalty as pl
    >>> data = pl.simulate(40, 100, 2, signal_share=0.4).data
    >>> run = pl.fit(data, progress=False)
    >>> found = pl.analysis.posterior_check(run)
    >>> pl.analysis.save_figure(found.figure, "posterior")
    """
    if run.method == "mode":
        raise ValueError("a predictive check needs posterior draws; fit with method 'mcmc'")
    run.warn_if_unconverged()
    return _check(run.data, joint_draws(run, slice(None)), np.random.default_rng(seed), "posterior")


def _check(
    data: xr.Dataset, draws: Iterable[xr.Dataset], rng: np.random.Generator, of: str
) -> PredictiveCheck:
    simulated = np.array([_percentiles(simulate_votes(data, parameters, rng)) for parameters in draws])
    low, expected, high = np.quantile(simulated, [0.025, 0.5, 0.975], axis=0)
    rows = pd.MultiIndex.from_product([_STATISTICS, _PERCENTILES], names=["statistic", "percentile"])
    table = pd.DataFrame(
        {"observed": _percentiles(data), "expected": expected, "low": low, "high": high}, rows
    )
    table = table.dropna(subset="observed").reset_index()
    return PredictiveCheck(table, _plot(table, of))


def _percentiles(data: xr.Dataset) -> np.ndarray:
    """Of each statistic. Unanimous roll calls are left out, as they are when votes are read."""
    shares: dict[str, list[np.ndarray]] = {name: [] for name in _STATISTICS}

    def add(name: str, count: np.ndarray, total: np.ndarray, least: int = 1) -> None:
        shares[name].append(100 * count[total >= least] / total[total >= least])

    for block in vote_blocks(data):
        contested = (block.vote > 0).any(axis=1) & (block.vote < 0).any(axis=1)
        vote, signal = block.vote[contested], block.signal[contested]
        parties = np.eye(data.sizes["party"], dtype=np.float32)[block.party]
        yeas, nays = (vote > 0) @ parties, (vote < 0) @ parties
        add("yeas", yeas.sum(axis=1), (yeas + nays).sum(axis=1))
        add("dissent", np.minimum(yeas, nays), yeas + nays, least=2)
        add("defections", (vote * signal < 0).sum(axis=0), np.count_nonzero(signal, axis=0))
    pooled = map(np.concatenate, shares.values())
    return np.concatenate([np.percentile(of if len(of) else [np.nan], _PERCENTILES) for of in pooled])


@journal_style()
def _plot(table: pd.DataFrame, of: str) -> Figure:
    figure, panels = Figure((TEXT_WIDTH, 2.6)), table.groupby("statistic", sort=False)
    axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for axis, (name, rows) in zip(axes, panels, strict=True):
        band = f"Simulated from the {of}: median and 95%"
        axis.fill_betweenx(rows["percentile"], rows["low"], rows["high"], color=BLUE, alpha=0.25, lw=0)
        axis.plot(rows["expected"], rows["percentile"], color=BLUE, linestyle="--", label=band)
        axis.plot(rows["observed"], rows["percentile"], color=INK, label="Observed")
        axis.set(title=_STATISTICS[str(name)][0], xlabel=_STATISTICS[str(name)][1])
    axes[0].set_ylabel("Percentile")
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure
