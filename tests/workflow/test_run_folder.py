import json
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from party_loyalty import fit, open_run
from party_loyalty.cli import main

FILES = {"scores.csv", "rollcalls.csv", "posterior.nc", "data.nc", "run.json", "report.html"}


@pytest.fixture
def run(small_run):
    return replace(small_run)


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
        ("run.json", lambda path: path.write_text(json.dumps({"format_version": 3})), "upgrade"),
        ("run.json", lambda path: path.write_text("[]"), "format_version"),
    ],
)
def test_a_damaged_or_newer_run_is_refused(saved, name, damage, words):
    damage(saved / name)
    with pytest.raises((ValueError, FileNotFoundError), match=words):
        open_run(saved)


def test_a_record_without_a_key_opens_or_is_refused_in_one_line(saved, capsys):
    info = json.loads((saved / "run.json").read_text())
    refused = set()
    for key in info:
        (saved / "run.json").write_text(json.dumps({name: info[name] for name in info if name != key}))
        if main(["report", str(saved)]):
            refused.add(key)
            assert len(capsys.readouterr().err.splitlines()) == 1
    assert refused == {"format_version", "options", "seed", "versions", "diagnostics", "data_sha256"}


@pytest.mark.parametrize("name", ["posterior.nc", "data.nc"])
def test_a_file_of_another_run_of_the_same_shape_is_refused(saved, small_run, name, tmp_path):
    other = small_run.data.assign(vote=small_run.data["vote"].roll(rollcall=1))
    shutil.copy(fit(other, "none", method="mode").save(tmp_path / "other").folder / name, saved)
    with pytest.raises(ValueError, match=f"{name} and run.json are not of the same run"):
        open_run(saved)
