import re
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from party_loyalty.cli import main, make_parser
from party_loyalty.data_prep import long_votes
from party_loyalty.reading import load

PAGES = [Path(__file__).parents[2] / "docs" / name for name in ("congress.md", "your-own-legislature.md")]


@pytest.fixture
def votes(small_chamber, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = long_votes(small_chamber.data).query("congress == 1").drop(columns=["congress", "signal"])
    table.to_csv("votes.csv", index=False)
    return table


def test_votes_alone_give_scores_from_the_party_line(votes, capsys):
    votes.query("legislator != legislator.min() or rollnumber < 10").to_csv("votes.csv", index=False)
    assert main(["fit", "--votes", "votes.csv", "--method", "mode", "--out", "run"]) == 0
    printed = capsys.readouterr().out
    assert "the party line" in printed and "Dropped 1 seat with under 20 votes" in printed
    assert pd.read_csv("run/scores.csv")["loyalty"].notna().sum() == 59


def test_no_party_and_a_negative_code_first(votes):
    votes.drop(columns="party").replace({"vote": {-1: -4}}).to_csv("votes.csv", index=False)
    command = shlex.split("fit --votes votes.csv --codes -4=nay,1=yea --method mode --out run")
    assert main(command) == 1
    assert main([*command, "--prior", "none"]) == 0
    assert pd.read_csv("run/scores.csv")["ideal_point"].notna().sum() == 60


def test_measures_writes_rollcalls_but_never_over_an_input(votes):
    votes.replace({"vote": {-1: 2}}).to_csv("votes.csv", index=False)
    command = shlex.split("measures --votes votes.csv --codes 1=yea,2=nay --out m.csv --overwrite")
    for _ in range(2):
        assert main([*command, "--rollcalls", "written.csv"]) == 0
        assert len(pd.read_csv("written.csv")) == (votes.groupby("rollnumber")["vote"].nunique() == 2).sum()
        Path("written.csv").write_bytes(Path("written.csv").read_bytes().split(b"\n")[0])

    votes[["rollnumber"]].drop_duplicates().assign(term=7).to_csv("own.csv", index=False)
    before = Path("own.csv").read_bytes()
    assert main([*command, "--rollcalls", "own.csv"]) == 0
    assert set(pd.read_csv("m.csv")["congress"]) == {7}
    assert main([*command, "--rollcalls", "own.csv", "--rollcalls-out", "own.csv"]) == 1
    assert Path("own.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("name", "folder", "members", "rollcalls", "rollcall", "tally"),
    [
        ("senate", ".", 107, 638, 396, (60, 39)),  # the Affordable Care Act
        ("commons", "uk_commons", 658, 1099, 30228, (325, 304)),  # tuition fees, with two tellers a side
        ("michigan", "legiscan_michigan", 112, 992, 1233245, (100, 9)),
        ("brazil", "brazil/lula1", 590, 350, "a4a51efa86b4df393f19cd097fbfe06d", (2, 424)),
    ],
)
def test_the_manuals_examples(shared, monkeypatch, name, folder, members, rollcalls, rollcall, tally):
    text = "".join(page.read_text(encoding="utf-8") for page in PAGES).replace("\\\n", "")
    (command,) = re.findall(rf"party-loyalty (fit .* --out {name})$", text, re.MULTILINE)
    monkeypatch.chdir(shared / folder)
    args = make_parser().parse_args(shlex.split(command))
    data = load(args, args.positions)
    assert (data.sizes["legislator"], data.sizes["rollcall"]) == (members, rollcalls)
    assert set(data["evidence"].values.ravel()) == {"", "party_line"}
    args.min_votes = 0  # the official tally counts members who cast few votes too
    data = load(args, [])
    cast = data["vote"].values[data["rollnumber"].values == rollcall]
    assert (np.sum(cast > 0), np.sum(cast < 0)) == tally
