"""The scripts of docs/your-own-legislature.md that need the real files."""

import re
from functools import partial
from pathlib import Path

import pytest

import party_loyalty

PAGE = Path(__file__).parents[2] / "docs" / "your-own-legislature.md"


@pytest.fixture
def example(shared, tmp_path, monkeypatch):
    """Runs the script that makes the run of this name, and returns the run."""
    (tmp_path / "voteview").symlink_to(shared / "formats")
    (tmp_path / "lula1").symlink_to(shared / "brazil" / "lula1")
    monkeypatch.chdir(tmp_path)

    def run(name):
        blocks = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
        (script,) = [block for block in blocks if f"{name}.save(" in block]
        exec(script, names := {})
        assert (names[name].folder / "report.html").is_file()
        return names[name]

    return run


def test_the_senate(example):
    run = example("senate")
    assert run.converged
    assert (run.data.sizes["rollcall"], (run.data["signal"] != 0).sum()) == (638, 109)
    assert set(run.scores.query("party != 'D'")["verdict"]) == {"no_signal"}
    assert run.scores.nsmallest(2, "loyalty")["name"].str.match("FEINGOLD|McCASKILL").all()


def test_brazil(example, monkeypatch):
    monkeypatch.setattr(party_loyalty, "fit", partial(party_loyalty.fit, max_draws=50))  # to be quick
    run = example("brazil")
    assert run.identification.query("not supported")["party"].tolist() == ["PMN", "PMR"]
    assert run.scores.query("party in ['PMN', 'PMR']")["loyalty"].isna().all()
    assert run.scores["loyalty"].count() == 766
    assert run.scores["legislator"].duplicated().sum() > 150
    assert run.scores.groupby("party")["delta"].mean().abs().max() < 1e-4
