"""Every call that hands out the numbers of an unconverged fit says so."""

import warnings
from dataclasses import replace

import pytest

from party_loyalty import ConvergenceWarning, analysis, fit, open_run

CALLS = {
    "scores": lambda run: run.scores,
    "rollcalls": lambda run: run.rollcalls,
    "draws": lambda run: run.draws,
    "estimates": lambda run: run.estimates,
    "open_run": lambda run: open_run(run.folder),
    "rank_intervals": analysis.rank_intervals,
    "fit_statistics": analysis.fit_statistics,
    "plot_chamber": analysis.plot_chamber,
}


@pytest.fixture(scope="module")
def unconverged(small_chamber, tmp_path_factory):
    with pytest.warns(ConvergenceWarning, match="did not converge"):
        run = fit(small_chamber.data, max_draws=20, cores=1, progress=False)
    with pytest.warns(ConvergenceWarning):
        return run.save(tmp_path_factory.mktemp("unconverged") / "run")


@pytest.mark.parametrize("name", CALLS)
def test_each_call_warns_once_at_the_users_line(unconverged, small_run, saved, name):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")  # Python's own: once for each line
        for run in (unconverged, replace(small_run, folder=saved), unconverged):
            CALLS[name](run)
    assert [found.filename for found in caught if found.category is ConvergenceWarning] == [__file__] * 2


def test_the_warning_can_be_silenced_or_made_an_error(unconverged):
    with warnings.catch_warnings(record=True, action="ignore", category=ConvergenceWarning) as caught:
        assert len(unconverged.scores) and not caught
    with warnings.catch_warnings(action="error"), pytest.raises(ConvergenceWarning):
        len(unconverged.scores)
