import json
import shlex

import numpy as np
import pandas as pd
import pytest

from party_loyalty import fit, open_run
from party_loyalty.cli import main
from party_loyalty.data_prep import long_votes, select_congresses
from party_loyalty.data_prep.files.tables import file_hash

FIT = "fit --votes votes.csv --method mode --cores 1 --out run "


@pytest.fixture
def term(small_chamber, tmp_path, monkeypatch):
    """Files for one term: its votes, its members' groups and ages, and what a caucus asked for."""
    monkeypatch.chdir(tmp_path)
    data = select_congresses(small_chamber.data, 1)
    long_votes(data).drop(columns="signal").to_csv("votes.csv", index=False)
    ids = data["legislator"].values
    members = pd.DataFrame({"Person": ids, "group": np.where(ids % 2, "Rural", ""), "Years": ids % 7})
    members.to_csv("members.csv", index=False)
    asked = pd.DataFrame({"rollcall": data["rollnumber"].values[:40], "bench": "rural", "direction": "yea"})
    asked.to_csv("asked.csv", index=False)
    return data


def test_the_options_reach_the_run_folder(term, tmp_path):
    options = "--principal farm=asked.csv --groups members.csv --covariates members.csv "
    assert main(shlex.split(FIT + options + "--columns legislator=Person,group=bench,seniority=Years")) == 0
    info, run = json.loads((tmp_path / "run" / "run.json").read_text()), open_run("run")
    assert info["principals"]["farm"]["groups"] == ["Rural"] and info["covariates"]["names"] == ["seniority"]
    files = info["principals"]["farm"]["files"] + info["covariates"]["files"]
    expected = [file_hash(tmp_path / name) for name in ("asked.csv", "members.csv", "members.csv")]
    assert [info["inputs"][name] for name in files] == expected
    ids = run.data["seat_legislator"].values
    np.testing.assert_array_equal(run.data["seat_covariates"][:, 0], ids % 7)
    np.testing.assert_array_equal(run.estimates["farm_seat"], np.flatnonzero(ids % 2))


def test_dimensions_and_drift(small_chamber, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    long_votes(small_chamber.data).to_csv("votes.csv", index=False)
    assert main(shlex.split(FIT + "--dimensions 2 --drift")) == 0
    run = open_run("run")
    assert (run.prior.dimensions, run.prior.drift) == (2, True)
    assert run.scores.groupby("legislator")["ideal_point_2"].nunique().max() > 1


def test_fit_takes_them_too(term):
    ages = pd.DataFrame({"legislator": term["legislator"], "age": term["legislator"] % 7})
    run = fit(term, principals={"line": "party-line"}, covariates=ages, method="mode", progress=False)
    assert "line_delta" in run.estimates and run.info["covariates"]["names"] == ["age"]
    with pytest.raises(ValueError, match="has no loyalty"):
        fit(term, "none", covariates=ages)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--principal a=party-line --principal a=asked.csv", "already a principal called 'a'"),
        ("--dimensions 0", "from 1 to 5"),
        ("--groups members.csv", "only with --principal"),
        ("--keep-covariates age", "only with --covariates"),
        ("--principal a=asked.csv --groups members.csv --groups votes.csv", "its own name"),
        ("--principal a=asked.csv --principal b=asked.csv --groups votes.csv", "--groups NAME=FILE"),
        ("--principal a=asked.csv --columns group=bnech", "fits none of the tables"),
        ("--principal a=party-line --prior none", "has no loyalty"),
    ],
)
def test_options_that_do_not_fit_together(term, capsys, options, cause):
    assert main(shlex.split(FIT + options)) == 1
    assert cause in capsys.readouterr().err
