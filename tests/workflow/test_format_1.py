"""Release 0.1.0 wrote these folders. Never write them again: they stand for the runs that users have."""

import shutil
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr

from party_loyalty import open_run, placebo, read_placebos, write_report
from party_loyalty.analysis.placebo.results import UNCONVERGED_RUN
from party_loyalty.models.posterior.levels import pull
from party_loyalty.models.posterior.names import with_keys

pytestmark = pytest.mark.filterwarnings("ignore::party_loyalty.ConvergenceWarning")
WITH_LOYALTY = ["format-1", "format-1-mode", "format-1-independent"]
BATCHES = [("format-1", "uniform"), ("format-1-mode", "matched")]


@pytest.fixture
def folder(name, tmp_path):
    return shutil.copytree(Path(__file__).with_name(name), tmp_path / "run")


@pytest.mark.parametrize("name", [*WITH_LOYALTY, "format-1-none"])
def test_it_opens_whole_and_stays_as_written(folder, contents):
    before, run = contents(folder), open_run(folder)
    assert run.info["format_version"] == 1
    assert asdict(run.prior).items() >= (run.info["options"]["prior"] | {"level_sd": 0}).items()
    for name, stored in xr.load_datatree(folder / "posterior.nc").children.items():
        group = with_keys(run.posterior)[name].to_dataset()
        for variable, values in stored.data_vars.items():
            np.testing.assert_allclose(
                pull(group) if variable == "delta" else group[variable], values, atol=1e-6
            )
    same = ["congress", "legislator", "name", "party", "ideal_point", "ideal_point_sd", "signal_votes"]
    rollcalls = pd.read_csv(folder / "rollcalls.csv")
    for table, stored in [(run.scores, pd.read_csv(folder / "scores.csv")[same]), (run.rollcalls, rollcalls)]:
        pd.testing.assert_frame_equal(table[list(stored)], stored, check_dtype=False, rtol=1e-5)
    assert "What the scores say" in write_report(folder).read_text(encoding="utf-8")
    assert {name: text for name, text in contents(folder).items() if name != "report.html"} == before


@pytest.mark.parametrize("name", WITH_LOYALTY)
def test_its_scores_are_within_party_and_stay_so_when_saved_again(folder, tmp_path):
    run = open_run(folder)
    stored = pd.read_csv(folder / "scores.csv")
    centred = stored["delta"] - stored.groupby(["congress", "party"])["delta"].transform("mean")
    np.testing.assert_allclose(run.estimates["delta"], centred, atol=1e-5)
    again = open_run(run.save(tmp_path / "again").folder)
    assert again.info["format_version"] == 2 and again.info["options"]["prior"]["level_sd"] == 0
    assert again.posterior.identical(run.posterior)


@pytest.mark.parametrize(("name", "design"), BATCHES)
def test_its_batch_is_read_as_written_and_never_extended(folder, design, contents):
    before, batch = contents(folder), read_placebos(folder)[design]
    for name, table in [("tests", batch.tests.reset_index()), ("party_tests", batch.party_tests)]:
        stored = pd.read_csv(folder / "placebo" / design / f"{name}.csv")
        pd.testing.assert_frame_equal(table, stored, check_dtype=False, rtol=1e-5)
    assert "Release 0.1.0" in batch.summary()
    assert (UNCONVERGED_RUN in batch.doubts) == (not open_run(folder).converged)
    with pytest.raises(FileExistsError, match=r"0\.1\.0.*--overwrite"):
        placebo(folder, 5, design=design)
    assert {name: text for name, text in contents(folder).items() if not name.endswith(".lock")} == before


@pytest.mark.parametrize("name", ["format-1-mode"])
def test_a_new_batch_beside_its_own_changes_nothing_else(folder, contents):
    before = contents(folder)
    placebo(folder, 1, design="simulated", cores=1, progress=False)
    assert contents(folder).items() > before.items()
    assert {name: batch.format_version for name, batch in read_placebos(folder).items()} == {
        "matched": 1,
        "simulated": 2,
    }


@pytest.mark.parametrize("name", ["format-1"])
@pytest.mark.parametrize("file", ["posterior.nc", "data.nc"])
def test_a_file_of_another_run_is_refused(folder, file):
    shutil.copy(Path(__file__).with_name("format-1-independent") / file, folder)
    with pytest.raises(ValueError, match=f"{file} and run.json are not of the same run"):
        open_run(folder)
