import io
import subprocess
import sys

import pandas as pd
import pytest

from party_loyalty import ConvergenceWarning, open_run
from party_loyalty.cli import main
from party_loyalty.data_prep import long_votes


@pytest.fixture
def files(small_chamber, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    votes = long_votes(small_chamber.data)
    votes.drop(columns="signal").to_csv("votes.csv", index=False)
    positions = votes.query("signal != 0")[["congress", "rollnumber", "party", "signal"]].drop_duplicates()
    positions.rename(columns={"signal": "direction"}).to_csv("positions.csv", index=False)
    return ["fit", "--votes", "votes.csv", "--positions", "positions.csv", "--out", "run"]


def test_own_files_give_scores(files, small_run, capsys):
    assert main(files) == 0
    assert pd.read_csv("run/scores.csv")["loyalty"].corr(small_run.scores["loyalty"]) > 0.99
    printed = capsys.readouterr().out
    assert "Least loyal" in printed and "Converged after 4 chains" in printed
    assert set(open_run("run").info["inputs"]) == {"votes.csv", "positions.csv"}
    assert main(files) == 1
    assert "already holds a run" in capsys.readouterr().err


def test_at_the_cap_the_run_is_saved_and_the_failures_named(files, capsys):
    assert main([*files, "--max-draws", "25"]) == 3
    printed, said = capsys.readouterr()
    (warning,) = [line for line in said.splitlines() if "warning" in line.lower()]
    assert warning.startswith("party-loyalty: warning: the fit under prior random-walk did not converge")
    with pytest.warns(ConvergenceWarning):
        run = open_run("run")
    assert not run.converged and run.diagnostics["draws"] == 25
    assert "NOT CONVERGED" in printed and run.diagnostics["failed"][0] in printed


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--votes absent.csv --positions positions.csv", "absent.csv"),
        ("--votes positions.csv --positions positions.csv", "positions.csv"),
        ("--votes votes.csv --positions positions.csv --chamber senate", "does not apply"),
        ("--congress 113-103 --data .", "113-103"),
        ("--congress 112 --data .", "H112"),
    ],
)
def test_bad_input_gets_a_message_and_no_folder(files, arguments, words, capsys, tmp_path):
    assert main(["fit", *arguments.split(), "--out", "run"]) == 1
    assert words in capsys.readouterr().err
    assert not (tmp_path / "run").exists()


def test_voteview_says_what_the_positions_rest_on(shared, tmp_path, capsys):
    options = ["--congress", "102-103,108", "--data", str(shared / "voteview"), "--method", "mode"]
    assert main(["fit", *options, "--out", str(tmp_path / "run")]) == 0
    printed = capsys.readouterr().out
    assert "no loyalty scores, in Congress 102" in printed
    assert "Congress 108 are inferred" in printed


def test_a_name_that_the_console_cannot_show_is_escaped(files, monkeypatch):
    votes = pd.read_csv("votes.csv")
    votes.assign(name="Dvořák " + votes["legislator"].astype(str)).to_csv("votes.csv", index=False)
    console = io.BytesIO()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(console, "cp1252", write_through=True))
    assert main([*files, "--method", "mode"]) == 0
    assert "Dvo\\u0159ák" in console.getvalue().decode("cp1252")


def test_help_imports_no_heavy_library():
    script = "import sys, party_loyalty.cli as cli; cli.make_parser(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert not {"numpy", "pandas", "pymc"} & set(loaded.stdout.split())
