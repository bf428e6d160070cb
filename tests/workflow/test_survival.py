import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from party_loyalty import Prior, fit, open_run, simulate
from party_loyalty.analysis.scores import survival


def test_real_loyalty_survives_and_the_summary_says_so(small_run):
    table, scores = small_run.survival, small_run.scores
    assert table["survives"].tolist() == [True] * 4 and table["scored"].sum() == len(scores)
    assert table["verdicts"].sum() == scores["verdict"].isin(["rebel", "loyalist"]).sum()
    assert table["verdicts"].sum() / 2 < table["surviving_verdicts"].sum() <= table["verdicts"].sum()
    assert "With one more dimension of ideology, the scores mostly survive" in small_run.summary()


def test_a_second_dimension_that_passes_for_loyalty_does_not():
    chamber = simulate(100, 300, 1, signal_share=0.3, prior=Prior("none", dimensions=2), seed=1)
    signal = chamber.data["signal"]
    along = np.abs(signal.values) * np.sign(chamber.truth["beta_2"].values).astype(np.int8)[:, None]
    run = fit(chamber.data.assign(signal=signal.copy(data=along)), cores=1, progress=False)
    table = run.survival
    assert table["outcome"].tolist() == ["mostly do not"] * 2
    assert table["verdicts"].sum() > 20 and table["surviving_verdicts"].sum() < 3
    assert "the scores mostly do not survive" in run.summary() and "--dimensions 2" in run.summary()


def test_opening_a_run_fits_nothing_whether_or_not_it_has_the_record(saved, small_run, monkeypatch):
    monkeypatch.setattr(survival, "one_more_dimension", None)
    pd.testing.assert_frame_equal(open_run(saved).survival, small_run.survival)
    info = json.loads((saved / "run.json").read_text())
    del info["survival"]
    (saved / "run.json").write_text(json.dumps(info))
    older = open_run(saved)
    assert older.survival is None and "one more dimension" not in older.summary()
    monkeypatch.undo()
    pd.testing.assert_frame_equal(older.check_survival(), small_run.survival)
    pd.testing.assert_frame_equal(older.survival, small_run.survival)


def test_a_mode_has_it_only_on_request_and_a_fit_without_loyalty_never(small_chamber):
    mode = fit(small_chamber.data, method="mode", progress=False)
    assert mode.survival is None and mode.check_survival()["survives"].all()
    with pytest.raises(ValueError, match="has no loyalty scores"):
        fit(small_chamber.data, "none", method="mode", progress=False).check_survival()


def test_the_summary_stays_short_for_many_terms(small_run):
    row = small_run.info["survival"][0]
    rows = [
        row | {"congress": congress, "party": party, "survives": party != "R" or congress % 2 == 0}
        for congress in range(1, 120)
        for party in ["D", "R", *"VWXYZ"[: 5 * (congress < 30)]]
    ]
    summary = replace(small_run, info=small_run.info | {"survival": rows}).summary()
    assert len(summary.splitlines()) <= len(small_run.summary().splitlines())
    assert "R: mostly survive in 59 of 119 terms; mostly do not in terms 113," in summary
    assert "119 and 56 earlier" in summary and "survive only in part" in summary
