from dataclasses import replace

import numpy as np
import pytest

from party_loyalty.analysis.placebo.designs import make_lottery
from party_loyalty.analysis.placebo.experiment import Experiment, fit_standard
from party_loyalty.analysis.placebo.shortcut import recentre
from party_loyalty.models import Prior
from party_loyalty.models.design import make_design
from party_loyalty.models.sampler.scope import Scope
from party_loyalty.models.sampler.starts import find_mode


@pytest.fixture(scope="module")
def experiment(tiny_run):
    data, prior = tiny_run.data, tiny_run.prior
    return Experiment(data, prior, make_lottery(data, "matched"), fit_standard(data, prior, 0), seed=0)


def test_the_shortcut_reproduces_the_full_fit_of_the_real_speeches(tiny_run, experiment):
    trees = experiment.refit(tiny_run.data), tiny_run.posterior
    short, full = (experiment.describe(tiny_run.data, tree) for tree in trees)
    assert full.loyalty == pytest.approx(tiny_run.scores["loyalty"].to_numpy(), abs=0.01)
    assert np.corrcoef(short.delta, full.delta)[0, 1] > 0.99
    assert short.delta == pytest.approx(full.delta, abs=0.1)
    assert short.gain == pytest.approx(full.gain, rel=0.05)


def test_a_full_refit_has_the_same_speeches_and_scores_as_the_shortcut(experiment):
    short, full = experiment.fit(1), replace(experiment, full=True).fit(1)
    assert np.array_equal(short.signal, full.signal)
    assert not np.array_equal(short.signal, experiment.data["signal"].values)
    assert not np.array_equal(short.delta, full.delta)
    assert np.corrcoef(short.delta, full.delta)[0, 1] > 0.98


def test_a_congress_or_party_without_signals_gets_no_delta_under_the_independent_prior(tiny_run, experiment):
    data = tiny_run.data
    data = data.assign(signal=data["signal"] * (data["rollcall_congress"] == 2) * (data["party"] == "R"))
    partial = replace(
        experiment, data=data, prior=Prior("independent"), lottery=make_lottery(data, "uniform")
    )
    heard = (data["seat_congress"] == 2) & (data["seat_party"] == "R")
    assert np.array_equal(np.isfinite(partial.fit(1).delta), heard)


def test_the_starting_fit_never_sees_the_signals(tiny_run, experiment):
    reversed_signals = tiny_run.data.assign(signal=-tiny_run.data["signal"])
    assert fit_standard(reversed_signals, tiny_run.prior, 0).equals(experiment.standard)


def test_recentring_undoes_a_small_displacement_from_the_mode(tiny_run):
    data = tiny_run.data
    design = make_design(data.isel(rollcall=data["signal"].values.any(axis=1)), "independent")
    mode, rng = find_mode(design).state, np.random.default_rng(0)
    pulls = np.arange(len(mode.members)) >= data.sizes["legislator"]
    members, rollcalls = (rng.normal(0.02, 0.01, part.shape) for part in mode[:2])
    moved = mode._replace(members=mode.members + pulls * members, rollcalls=mode.rollcalls + rollcalls)
    (back,) = recentre(Scope.of_loyalty(design), [moved])
    assert np.abs(back.members - mode.members)[pulls].mean() < 0.002
    assert np.abs(back.rollcalls - mode.rollcalls).mean() < 0.002
