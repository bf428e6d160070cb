import runpy
from pathlib import Path

import numpy as np
import pytest
import xarray as xr
from scipy.special import ndtr

from party_loyalty import fit
from party_loyalty.analysis.checks.accuracy import rollcall_fit
from party_loyalty.analysis.placebo.designs import make_lottery
from party_loyalty.analysis.placebo.experiment import Experiment, fit_standard
from party_loyalty.analysis.placebo.reliability import MAX_DRIFT, chain_drift, drift_doubts
from party_loyalty.analysis.placebo.speeches import SpeechLottery
from party_loyalty.data_prep import with_positions
from party_loyalty.data_prep.party_line import party_line
from party_loyalty.models.posterior.levels import pull


@pytest.fixture(scope="module")
def benchmark():
    return runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "placebo_size.py"))


@pytest.fixture(scope="module")
def simulated(tiny_run):
    data, prior = with_positions(tiny_run.data, "party-line"), tiny_run.prior
    lottery = make_lottery(data, "simulated")
    return Experiment(data, prior, lottery, fit_standard(data, prior, 0, lottery), seed=0)


def always_rejects(benchmark, case, design):
    """In three chambers. Where there is nothing to find, a sound test does so once in 8,000 times."""
    return all(benchmark["p_values"](case, design, seed)["joint"] <= 0.05 for seed in range(3))


def test_random_speeches_that_follow_a_marked_leaders_vote_have_the_placebos_rule(benchmark):
    data = benchmark["CASES"]["leader"].chamber(0)
    assert make_lottery(data, "uniform").real(data, np.random.default_rng(0))["signal"].equals(data["signal"])


def test_those_of_an_unmarked_leader_stand_out_only_if_they_keep_their_own_rule(benchmark, monkeypatch):
    assert not always_rejects(benchmark, "unmarked-leader", "uniform")
    monkeypatch.setattr(SpeechLottery, "real", lambda self, data, rng: data)
    assert benchmark["p_values"]("unmarked-leader", "uniform", 0)["joint"] == 0.05


def test_the_simulated_design_finds_loyalty_only_where_it_is(benchmark):
    assert not always_rejects(benchmark, "line-null", "simulated")
    assert not always_rejects(benchmark, "speech-null", "simulated")
    assert benchmark["p_values"]("line-weak", "simulated", 0)["joint"] == 0.05


def test_a_simulated_chamber_has_its_own_line_and_its_own_baseline(simulated, monkeypatch):
    data = simulated.lottery.placebo(simulated.data, simulated.standard, np.random.default_rng(0))
    assert np.array_equal(data["vote"] != 0, simulated.data["vote"] != 0)
    assert np.array_equal(data["signal"], party_line(data))
    assert not np.array_equal(data["signal"], simulated.data["signal"])
    monkeypatch.setattr(type(simulated.lottery), "placebo", lambda *_: data)
    with_delta, without = (
        rollcall_fit(data, fit(data, prior, method="mode").estimates)[data["signal"].values.any(axis=1)]
        for prior in ("random-walk", "none")
    )
    assert simulated.fit(1).gain == pytest.approx((with_delta - without)["log_likelihood"].sum(), abs=0.01)


@pytest.mark.parametrize("evidence", ["user", "president"])
def test_a_simulated_leader_speaks_as_they_vote_and_the_president_as_before(benchmark, evidence):
    real = benchmark["CASES"]["speech-null"].chamber(0)
    real["evidence"] = real["evidence"].where(real["signal"] == 0, evidence)
    standard = fit(real, "none", method="mode").estimates
    data = make_lottery(real, "simulated").placebo(real, standard, np.random.default_rng(0))
    spoken = data["vote"].values[:, :2] * (real["signal"].values != 0)
    assert not np.array_equal(spoken, real["signal"]) and data["signal"].dtype == np.int8
    assert np.array_equal(data["signal"], spoken if evidence == "user" else real["signal"])


def test_the_gain_leaves_out_leaders_votes(tiny_run, simulated):
    data = tiny_run.data.assign(is_leader=tiny_run.data["seat"] == 0)
    turned = data.copy(deep=True)
    turned["vote"].values[data["rollcall_congress"].values == 1, 0] *= -1
    gains = [simulated.describe(votes, tiny_run.posterior).gain for votes in (data, turned, tiny_run.data)]
    assert gains[0] == gains[1] != gains[2]


def test_only_the_party_averages_keep_the_level(tiny_run, simulated):
    found = simulated.describe(tiny_run.data, tiny_run.posterior)
    assert found.loyalty == pytest.approx(tiny_run.scores["loyalty"].to_numpy(), abs=0.01)
    assert found.uncentred == pytest.approx(100 * ndtr(pull(tiny_run.draws).values).mean((0, 1)), abs=0.01)


def test_a_chain_that_is_still_moving_withholds_the_verdict():
    noise = xr.DataArray(np.random.default_rng(0).normal(size=(1, 120, 30)), dims=["chain", "draw", "seat"])
    still, moving = chain_drift(noise), chain_drift(noise + noise["draw"] / 60)
    assert still < MAX_DRIFT < moving
    assert not drift_doubts([still] * 18 + [moving] * 2)
    assert drift_doubts([still] * 17 + [moving] * 3)
    assert "--full" in drift_doubts([moving] + [still] * 19)[0]
