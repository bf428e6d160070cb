"""Placebos of a run with two dimensions, drift, a further principal and a covariate."""

from dataclasses import replace

import numpy as np
import pytest

import party_loyalty
from party_loyalty.analysis.checks.accuracy import rollcall_fit
from party_loyalty.analysis.placebo.designs import default_design, make_lottery
from party_loyalty.analysis.placebo.experiment import Experiment, fit_standard
from party_loyalty.data_prep import with_positions
from party_loyalty.data_prep.party_line import party_line

pytestmark = pytest.mark.filterwarnings("ignore::party_loyalty.ConvergenceWarning")


def test_a_speech_placebo_keeps_the_other_principal(wide_run):
    data = wide_run.data
    drawn = make_lottery(data, default_design(data)).placebo(data, None, np.random.default_rng(0))
    assert not drawn["signal"].equals(data["signal"])
    assert drawn.drop_vars("signal").identical(data.drop_vars("signal"))


def test_simulated_votes_come_from_the_whole_model_but_the_first_principal(wide_run, monkeypatch):
    data, prior = wide_run.data, wide_run.prior
    lottery = make_lottery(data, "simulated")
    standard = fit_standard(data, prior, 0, lottery)
    assert {"ideal_point_2", "drift_step", "line_delta"} <= set(standard) and "delta" not in standard
    drawn = lottery.placebo(data, standard, np.random.default_rng(0))
    assert np.array_equal(drawn["line_signal"], party_line(drawn))
    assert not np.array_equal(drawn["line_signal"], data["line_signal"])

    monkeypatch.setattr(type(lottery), "placebo", lambda *_: drawn)
    with_first, without = (
        rollcall_fit(votes, party_loyalty.fit(votes, prior, method="mode").estimates)["log_likelihood"]
        for votes in (drawn, with_positions(drawn, []))
    )
    gain = (with_first - without)[drawn["signal"].values.any(axis=1)].sum()
    assert Experiment(data, prior, lottery, standard, seed=0).fit(1).gain == pytest.approx(gain, abs=0.05)


def test_a_saved_batch_says_who_stayed(wide_run, tmp_path):
    run = replace(wide_run).save(tmp_path / "run")
    batch = party_loyalty.placebo(
        run.folder, 1, design="matched", group=range(2, 40, 6), cores=1, progress=False
    )
    assert not batch.failed and (run.folder / "placebo" / "matched" / "baseline.nc").is_file()
    assert np.isfinite(batch.fits["group_aic"]).all()
    assert "(line) stay in the model" in party_loyalty.read_placebos(run)["matched"].summary()
    replace(wide_run).save(run.folder, overwrite=True)  # which refuses a folder with files not its own
