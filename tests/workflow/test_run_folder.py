import json
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from party_loyalty import open_run, published_scores, read_placebos, reporting, write_report

FILES = {"scores.csv", "rollcalls.csv", "posterior.nc", "data.nc", "run.json", "report.html"}


@pytest.fixture
def run(small_run):
    return replace(small_run)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_moved_run_opens_whole(run, tmp_path):
    run.save(tmp_path / "deep" / "run")
    folder = (tmp_path / "deep" / "run").rename(tmp_path / "moved")
    assert {path.name for path in folder.iterdir()} == FILES
    opened = open_run(folder)
    assert opened.posterior.identical(run.posterior) and opened.data.identical(run.data)
    assert opened.info == run.info
    pd.testing.assert_frame_equal(opened.scores, run.scores)
    pd.testing.assert_frame_equal(
        pd.read_csv(folder / "scores.csv"), run.scores, check_dtype=False, rtol=1e-5
    )


def test_a_stored_run_of_format_1_opens_whole(tmp_path):
    """Never write this folder again: it stands for the runs that users already have."""
    folder = shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "run")
    stored = open_run(folder)
    assert stored.info["format_version"] == 1
    assert stored.draws["delta"].dims == ("chain", "draw", "seat")
    assert "alpha" in stored.posterior["joint"]
    for name in ("scores", "rollcalls"):
        saved = pd.read_csv(folder / f"{name}.csv")
        pd.testing.assert_frame_equal(getattr(stored, name)[list(saved)], saved, check_dtype=False, rtol=1e-5)
    saved = pd.read_csv(folder / "placebo" / "uniform" / "tests.csv")
    assert read_placebos(folder)["uniform"].tests["real"].tolist() == pytest.approx(saved["real"], rel=1e-5)
    assert "Member 2" in write_report(folder).read_text(encoding="utf-8")


def test_a_run_is_replaced_only_when_asked(run, tmp_path):
    before = contents(run.save(tmp_path / "run").folder)
    run.info = run.info | {"seed": 7}
    with pytest.raises(FileExistsError, match="--overwrite"):
        run.save(tmp_path / "run")
    assert contents(tmp_path) == before
    assert open_run(run.save(tmp_path / "run", overwrite=True).folder).info["seed"] == 7


@pytest.mark.parametrize("holds_a_run", [False, True])
def test_other_files_are_never_replaced(run, tmp_path, holds_a_run):
    if holds_a_run:
        run.save(tmp_path)
    (tmp_path / "thesis.tex").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(FileExistsError):
        run.save(tmp_path, overwrite=True)
    assert contents(tmp_path) == before


def test_a_failed_save_changes_nothing(run, tmp_path, monkeypatch):
    before = contents(run.save(tmp_path / "old").folder)

    def full_disk(*arguments):
        raise OSError("no space left")

    monkeypatch.setattr(reporting, "write_report", full_disk)
    for name in ("old", "new"):
        with pytest.raises(OSError, match="no space"):
            run.save(tmp_path / name, overwrite=True)
    assert contents(tmp_path) == before
    assert list(tmp_path.iterdir()) == [tmp_path / "old"]


def test_a_name_is_never_a_formula(run, tmp_path):
    names = run.data["name"].values.astype(object)
    names[0] = "=1+1"
    run.data = run.data.assign(name=("legislator", names.astype(str)))
    assert pd.read_csv(run.save(tmp_path / "run").folder / "scores.csv")["name"][0] == "'=1+1"


@pytest.mark.parametrize(
    ("name", "damage", "words"),
    [
        ("posterior.nc", Path.unlink, "has no posterior.nc"),
        ("data.nc", lambda path: path.write_bytes(path.read_bytes()[:999]), "cannot open the run"),
        ("run.json", lambda path: path.write_text(json.dumps({"format_version": 2})), "upgrade"),
    ],
)
def test_a_damaged_or_newer_run_is_refused(run, tmp_path, name, damage, words):
    damage(run.save(tmp_path / "run").folder / name)
    with pytest.raises((ValueError, FileNotFoundError), match=words):
        open_run(tmp_path / "run")


def test_the_published_scores_are_a_converged_default_fit(small_run):
    scores = published_scores()
    info = json.loads((Path(reporting.__file__).parent / "published" / "run.json").read_text())
    assert info["diagnostics"]["converged"]
    assert info["options"] == small_run.info["options"] | {"congresses": list(range(103, 119))}
    assert list(scores) == [*small_run.scores, "bioguide_id", "state"]
    assert sorted(scores.dropna(subset="loyalty")["congress"].unique()) == list(range(103, 119))
    assert not scores.duplicated(["congress", "legislator", "party"]).any()
