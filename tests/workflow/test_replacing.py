"""Saving deletes only what party-loyalty wrote, and leaves a whole run wherever it stops."""

import itertools
import os
import shutil
import stat
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from party_loyalty import open_run
from party_loyalty import run as run_module
from party_loyalty.data_prep.files.writing import scratch_folder, write_text
from party_loyalty.folders.contents import RUN_FILES
from party_loyalty.folders.replacing import new_run

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and modes")


@pytest.fixture
def run(small_run):
    return replace(small_run, info=small_run.info | {"seed": 7})


@pytest.fixture
def old(saved):
    """A saved run with a placebo batch."""
    shutil.copytree(Path(__file__).with_name("format-1") / "placebo", saved / "placebo")
    return saved


def put(path, text="mine"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_a_run_is_replaced_only_when_asked_and_hidden_files_stay(run, old, contents):
    hidden = [".git/HEAD", ".RData", "placebo/uniform/.Rhistory", ".unfinished-notes/old/run.json"]
    for name in hidden:
        put(old / name)
    before = contents(old)
    with pytest.raises(FileExistsError, match="--overwrite"):
        run.save(old)
    assert contents(old) == before
    assert open_run(run.save(old, overwrite=True).folder).info["seed"] == 7
    assert set(contents(old)) == {*RUN_FILES, *hidden}


@pytest.mark.parametrize(
    "name",
    [
        "thesis.tex",
        "report.html",
        "placebo/notes.txt",
        "placebo/uniform/plot.R",
        "placebo/uniform/fits/2024.npz",
        "placebo/uniform-seed-1/tests.csv",
        "placebo/matched/tests.csv",
        "run.json",
    ],
)
def test_a_users_file_is_never_replaced(run, old, name, contents):
    put(old / name, '{"format_version": 1, "versions": {"another": "1"}}')
    before = contents(old)
    with pytest.raises(FileExistsError):
        run.save(old, overwrite=True)
    assert contents(old) == before


def test_a_failed_save_changes_nothing(run, old, tmp_path, monkeypatch, contents):
    def full_disk(*arguments):
        raise OSError("no space left")

    before = contents(tmp_path)
    monkeypatch.setattr(run_module, "render_report", full_disk)
    for folder in (old, tmp_path / "new"):
        with pytest.raises(OSError, match="no space"):
            run.save(folder, overwrite=True)
    assert contents(tmp_path) == before
    assert list(tmp_path.iterdir()) == [old]


class Killed(BaseException):
    """Nothing that follows it changes a file, as after kill -9."""


@pytest.mark.parametrize("stop", [KeyboardInterrupt, Killed])
def test_a_stop_at_any_step_leaves_the_old_run_or_the_new(run, old, tmp_path, stop, contents):
    new = run.save(tmp_path / "new").folder
    whole, found = [contents(old), contents(new)], set()

    def stopping(change, steps, last):
        def changed(*arguments, **options):
            step = next(steps)
            if step == last or (step > last and stop is Killed):
                raise stop
            return change(*arguments, **options)

        return changed

    for last in itertools.count():
        folder, steps = shutil.copytree(old, tmp_path / "stopped"), itertools.count()
        try:
            with pytest.MonkeyPatch.context() as patch, new_run(folder, overwrite=True) as scratch:
                shutil.copytree(new, scratch, dirs_exist_ok=True)
                for name in ("rename", "replace", "unlink", "rmdir"):
                    patch.setattr(os, name, stopping(getattr(os, name), steps, last))
        except stop:
            if stop is Killed:
                open_run(folder)
            found.add(whole.index({k: v for k, v in contents(folder).items() if ".unfinished" not in k}))
            shutil.rmtree(folder)
        else:
            break
    assert found == {0, 1} and last > 20


def test_a_killed_writers_scratch_folder_goes_and_a_live_ones_stays(tmp_path):
    script = (
        "import os, pathlib; from party_loyalty.data_prep.files.writing import atomic\n"
        "with atomic('a.csv') as path: path.write_text('half'); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == 9
    (abandoned,) = tmp_path.iterdir()
    assert (abandoned / "a.csv").is_file()
    with scratch_folder(tmp_path) as live:
        write_text("whole", tmp_path / "b.csv")
        assert set(tmp_path.iterdir()) == {live, tmp_path / "b.csv"}


@posix_only
def test_a_disk_that_fills_during_a_netcdf_write_is_an_error_and_no_crash(old, contents):
    script = (
        "import resource, party_loyalty; run = party_loyalty.open_run('run'); run.scores\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))\n"
        "try: run.save('run', overwrite=True)\n"
        "except OSError as error: print(error)"
    )
    before = contents(old)
    assert len(before["posterior.nc"]) > 200_000
    assert "too large" in subprocess.check_output([sys.executable, "-c", script], cwd=old.parent, text=True)
    assert contents(old) == before


@posix_only
def test_scratch_folders_are_as_open_as_any_other(tmp_path):
    (tmp_path / "plain").mkdir()
    with scratch_folder(tmp_path) as scratch:
        assert stat.S_IMODE(scratch.stat().st_mode) == stat.S_IMODE((tmp_path / "plain").stat().st_mode)
