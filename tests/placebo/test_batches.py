"""Batches against a real scheduler and workers on loopback, which are never told where the run folder is."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace

import dask
import pandas as pd
import pytest
from distributed import Client

import party_loyalty
from party_loyalty import ConvergenceWarning, placebo, read_placebos
from party_loyalty.analysis.placebo import shortcut
from party_loyalty.analysis.placebo.experiment import Experiment
from party_loyalty.analysis.placebo.speeches import SpeechLottery
from party_loyalty.cli import main
from party_loyalty.data_prep import with_positions
from party_loyalty.placebos import batch as placebo_batch
from party_loyalty.placebos.folder import BatchFolder

REPLICATES = 19


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        file = folder / "scheduler.json"
        self.start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def start(self, *arguments):
        loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *loopback]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL))
        return self.processes[-1]

    def add_worker(self):
        return self.start("worker", self.address, "--nthreads", "1", "--no-nanny")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    cluster.add_worker()
    yield cluster
    for process in cluster.processes:
        process.kill()
        process.wait()


@pytest.fixture(scope="module")
def finished(saved_run, tmp_path_factory):
    """A batch on local processes, from a script that does not guard its main block."""
    folder = shutil.copytree(saved_run.folder, tmp_path_factory.mktemp("finished") / "run")
    script = folder.parent / "script.py"
    script.write_text(f"import party_loyalty\nparty_loyalty.placebo('run', {REPLICATES}, cores=1)\n")
    subprocess.run([sys.executable, script], cwd=folder.parent, check=True, timeout=600)
    return folder


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "run")


@pytest.fixture
def fresh(saved_run, tmp_path):
    return shutil.copytree(saved_run.folder, tmp_path / "run")


@pytest.fixture
def no_drawing(monkeypatch):
    """Figures and the report take longer than a small batch."""
    monkeypatch.setattr(placebo_batch, "_write_figures", lambda *_: None)
    monkeypatch.setattr(placebo_batch, "write_report", lambda *_: None)


@contextmanager
def command(*arguments):
    """The command line in a process group of its own. It is killed at the end of the block."""
    line = [sys.executable, "-m", "party_loyalty", *arguments]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True, process_group=0) as process:
        try:
            yield process
        finally:
            process.kill()


def after_each_save(monkeypatch, action):
    save = BatchFolder.save

    def save_and_act(*arguments):
        save(*arguments)
        action()

    monkeypatch.setattr(BatchFolder, "save", save_and_act)


def fit_files(folder):
    return {path.name: path.stat().st_mtime_ns for path in folder.glob("placebo/uniform/fits/*.npz")}


def rows(folder):
    return pd.read_csv(folder / "placebo/uniform/replicates.csv").drop(columns="seconds")


def test_speeches_that_matter_stand_out_and_the_results_are_saved(finished, saved_run):
    result = read_placebos(finished)["uniform"]
    assert result.distinct and not result.doubts
    assert result.tests["p_value"][["spread", "gain"]].tolist() == [0.05, 0.05]
    assert result.seats["z"].corr(saved_run.scores["delta"]) > 0.8
    assert rows(finished)["replicate"].tolist() == list(range(1, REPLICATES + 1))
    assert rows(finished).columns[0] == "replicate"
    assert len(list(finished.glob("placebo/uniform/*.png"))) == 3
    assert read_placebos(saved_run) == {}


def test_a_killed_client_and_a_lost_worker_lose_and_double_nothing(
    finished, fresh, cluster, monkeypatch, no_drawing
):
    arguments = ["placebo", str(fresh), "--scheduler", cluster.address, "--replicates"]
    doomed = cluster.add_worker()
    with command(*arguments, "1000") as client:
        wait_for(lambda: len(fit_files(fresh)) >= 2)
        client.send_signal(signal.SIGSTOP)
        with pytest.raises(OSError, match="another placebo batch"):
            placebo(fresh, 3, scheduler=cluster.address)
    before = fit_files(fresh)

    with Client(cluster.address) as watcher:
        watcher.wait_for_workers(2)
    after_each_save(monkeypatch, doomed.kill)
    assert main([*arguments, str(REPLICATES - 1)]) == 0
    assert doomed.wait(60) == -signal.SIGKILL
    assert main([*arguments, str(REPLICATES)]) == 0
    assert before.items() <= fit_files(fresh).items()
    pd.testing.assert_frame_equal(rows(fresh), rows(finished), check_exact=True)


@pytest.mark.parametrize("stop", ["Ctrl-C", "kill -9"])
def test_a_stopped_local_batch_leaves_no_process_and_goes_on(finished, copy, cluster, no_drawing, stop):
    for path in sorted(copy.glob("placebo/uniform/fits/*.npz"))[-2:]:
        path.unlink()
    with command("placebo", str(copy), "--replicates", "1000", "--cores", "1") as client:
        wait_for(lambda: len(fit_files(copy)) >= REPLICATES)
        if stop == "Ctrl-C":
            os.killpg(client.pid, signal.SIGINT)  # a terminal sends it to the workers too
        else:
            client.kill()
        _, said = client.communicate(timeout=120)  # the pipe closes only when the workers have gone
    assert "/1001 [" in said
    if stop == "Ctrl-C":
        assert client.returncode == 130
        assert "Traceback" not in said
    before = fit_files(copy)
    result = placebo(copy, REPLICATES, scheduler=cluster.address)
    assert before.items() <= fit_files(copy).items()
    assert rows(copy)["replicate"].tolist() == list(range(1, len(result.replicates) + 1))
    assert rows(copy)["gain"][:REPLICATES].equals(rows(finished)["gain"])


def test_the_votes_are_sent_once_and_taken_back(tiny_run, cluster, monkeypatch):
    sent = []

    def counted(experiment):
        sent.append(experiment)
        return vars(experiment)

    monkeypatch.setattr(Experiment, "__getstate__", counted)
    with Client(cluster.address) as watcher:
        watcher.wait_for_workers(1)
        before = watcher.run(lambda dask_worker: set(dask_worker.plugins))
        placebo(tiny_run, 2, scheduler=cluster.address)
        assert watcher.run(lambda dask_worker: set(dask_worker.plugins)) == before
    assert len(sent) == 1


def test_a_run_replaced_during_its_batch_gets_none_of_it(copy, cluster, monkeypatch):
    after_each_save(monkeypatch, lambda: shutil.rmtree(copy / "placebo"))
    with pytest.raises(FileNotFoundError, match="replaced while its batch was running"):
        placebo(copy, REPLICATES + 2, scheduler=cluster.address)
    assert not (copy / "placebo").exists()


def test_a_failed_replicate_is_reported_counted_and_tried_again(
    copy, finished, cluster, monkeypatch, no_drawing, capsys
):
    def unable_to_draw(data, prior, lottery, *others):
        return Experiment(data, prior, SpeechLottery(None, None, True, None), *others)

    (copy / "placebo/uniform/fits/00007.npz").unlink()
    arguments = ["placebo", str(copy), "--scheduler", cluster.address, "--replicates", str(REPLICATES)]
    with monkeypatch.context() as patch:
        patch.setattr(placebo_batch, "Experiment", unable_to_draw)
        assert main(arguments) == 1
    printed, said = capsys.readouterr()
    assert "Replicate 7 FAILED" in printed and "party-loyalty: warning: replicates [7] failed" in said
    result = read_placebos(copy)["uniform"]
    assert list(result.failed) == [7]
    assert result.tests["p_value"]["gain"] == 2 / 20
    assert main([*arguments[:-1], "3"]) == 0  # asking for fewer does not hide it
    assert rows(copy).equals(rows(finished))


def test_other_options_or_inputs_are_never_mixed_in(copy, cluster, no_drawing):
    before, run = fit_files(copy), party_loyalty.open_run(copy)
    other_votes = replace(run, data=run.data.assign(vote=run.data["vote"].roll(rollcall=1)))
    for source, options, change in [
        (run, {"seed": 1}, "seed is 0, not 1"),
        (run, {"full": True}, "method is shortcut, not full"),
        (other_votes, {}, "its data is"),
    ]:
        with pytest.raises(FileExistsError, match=change):
            placebo(source, REPLICATES + 1, **options)
    assert fit_files(copy) == before

    old = rows(copy)
    placebo(run, 1, seed=1, overwrite=True, scheduler=cluster.address)
    assert len(rows(copy)) == 1
    assert rows(copy)["gain"][0] != old["gain"][0]


def test_a_group_is_added_to_saved_replicates_and_remembered(copy, saved_run, tmp_path, no_drawing):
    before, group = fit_files(copy), tmp_path / "rebels.csv"
    saved_run.scores.query("congress == 2 and party == 'R'").nsmallest(6, "loyalty").to_csv(group)
    result = placebo(copy, REPLICATES, group=group)
    assert result.tests["real"]["group_aic"] < result.tests["placebo_mean"]["group_aic"]
    assert "AIC for rebels" in result.summary()
    assert placebo(copy, 5).tests.equals(result.tests)
    assert read_placebos(copy)["uniform"].seats.equals(result.seats)
    assert fit_files(copy) == before


def test_an_unsaved_run_gives_the_same_replicates(tiny_run, finished, cluster):
    result = placebo(tiny_run, 1, scheduler=cluster.address)
    assert result.replicates["gain"][0] == read_placebos(finished)["uniform"].replicates["gain"][0]
    assert "Too few" in result.summary()


def test_a_simulated_batch_is_the_party_lines_default_and_goes_on(tiny_run, cluster, tmp_path, capsys):
    line = with_positions(tiny_run.data, "party-line")
    run = party_loyalty.fit(line, method="mode", progress=False).save(tmp_path / "run")
    first = placebo(run, 2, scheduler=cluster.address)
    assert main(["placebo", str(run.folder), "--replicates", "3", "--scheduler", cluster.address]) == 0
    assert "simulated design, 3 replicates, posterior modes" in capsys.readouterr().out
    result = read_placebos(run)["simulated"]
    assert result.fits[:3].equals(first.fits) and result.tests.index.tolist() == ["spread", "gain"]
    assert result.seats["delta"].to_numpy() == pytest.approx(run.scores["delta"].to_numpy(), abs=1e-3)
    assert "Simulated design" in (run.folder / "report.html").read_text(encoding="utf-8")


def test_an_unconverged_run_gets_no_verdict(tiny_run, cluster, tmp_path, no_drawing, capsys):
    with pytest.warns(ConvergenceWarning):
        run = party_loyalty.fit(tiny_run.data, max_draws=20, cores=1, progress=False).save(tmp_path / "run")
    assert main(["placebo", str(run.folder), "--replicates", "1", "--scheduler", cluster.address]) == 3
    assert "NO VERDICT on the uniform placebos: the run itself did not converge" in capsys.readouterr().out
    with pytest.warns(ConvergenceWarning, match="NO VERDICT"):
        assert read_placebos(run.folder)["uniform"].doubts


def test_a_shortcut_that_misses_the_run_gets_no_verdict(copy, monkeypatch, no_drawing):
    def deaf_to_half(data, *others):
        return refit(data.assign(signal=data["signal"] * (data["rollcall"] % 2).astype("int8")), *others)

    refit = shortcut.refit
    monkeypatch.setattr(shortcut, "refit", deaf_to_half)
    (copy / "placebo/uniform/check.json").unlink()
    with pytest.warns(ConvergenceWarning, match="misses the run's own delta.*--full"):
        result = placebo(copy, REPLICATES)
    assert result.p_value <= 0.05 and result.distinct is None
    with pytest.warns(ConvergenceWarning):
        assert "NO VERDICT" in party_loyalty.write_report(copy).read_text(encoding="utf-8")


def test_overwriting_a_batch_deletes_only_its_own_files(copy, cluster, no_drawing):
    mine = [copy / "placebo" / name for name in ("uniform/fits/2024.npz", "uniform/a.R", "matched/seats.csv")]
    for path in mine:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    placebo(copy, 1, seed=1, overwrite=True, scheduler=cluster.address)
    with pytest.raises(FileExistsError, match="not part of a batch"):
        placebo(copy, 1, design="matched", overwrite=True, scheduler=cluster.address)
    assert [path.read_text() for path in mine] == ["mine"] * 3


def test_a_damaged_replicate_is_named(copy):
    before = rows(copy)
    (copy / "placebo/uniform/fits/00003.npz").write_bytes(b"")
    with pytest.raises(ValueError, match=r"00003\.npz is damaged"):
        placebo(copy, REPLICATES)
    assert rows(copy).equals(before)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"replicates": 0}, "replicates must"),
        ({"replicates": 10**9}, "at most 100,000"),
        ({"seed": -1}, "seed must"),
        ({"cores": 0}, "cores must"),
        ({"design": "paired"}, "unknown design"),
        ({"group": [99999]}, "no member of the group"),
        ({"among": [1]}, "needs a group"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(saved_run, options, message):
    with pytest.raises(ValueError, match=message):
        placebo(saved_run, **options)
    assert not (saved_run.folder / "placebo").exists()


def test_a_run_without_loyalty_is_refused(tiny_run):
    with pytest.raises(ValueError, match="no loyalty to test"):
        placebo(party_loyalty.fit(tiny_run.data, "none", method="mode"))


def test_local_cores_and_a_scheduler_exclude_each_other(tiny_run, cluster):
    with pytest.raises(ValueError, match="does not apply"):
        placebo(tiny_run, cores=1, scheduler=cluster.address)


def test_a_lost_scheduler_stops_the_batch_with_its_replicates_saved(fresh, cluster, monkeypatch):
    """Last in this file, since it ends the cluster."""
    after_each_save(monkeypatch, cluster.processes[0].kill)
    with (
        dask.config.set({"distributed.comm.timeouts.connect": "2s"}),
        pytest.raises(ConnectionError, match="run the same command again"),
    ):
        placebo(fresh, 100, scheduler=cluster.address)
    assert fit_files(fresh)
