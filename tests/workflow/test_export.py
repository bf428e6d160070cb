import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pyarrow import parquet

import party_loyalty
from party_loyalty.analysis.scores.descriptions import describe
from party_loyalty.cli import main
from party_loyalty.data_prep.principals import MAX_NAME

NAMES = ["VELÁZQUEZ, Nydia", 'Łukasz "Ø" Çelik', "李明"]
READERS = {"csv": pd.read_csv, "parquet": pd.read_parquet, "dta": pd.read_stata}
READ_IN_R = """
for (file in commandArgs(TRUE)) {
  read <- switch(tools::file_ext(file), dta = haven::read_dta, parquet = nanoparquet::read_parquet,
                 csv = function(file) read.csv(file, encoding = "UTF-8"))
  table <- read(file)
  found <- c(nrow(table), mean(table$loyalty), table$name[1:3], attr(table$loyalty, "label"))
  writeLines(enc2utf8(found), paste0(file, ".txt"), useBytes = TRUE)
}
"""


@pytest.fixture(scope="module")
def run(small_run):
    names = np.array([*NAMES, *small_run.data["name"].values[3:]])
    return replace(small_run, data=small_run.data.assign(name=("legislator", names)))


@pytest.mark.parametrize("ending", READERS)
def test_scores_come_back(run, tmp_path, ending):
    table = READERS[ending](party_loyalty.export(run, tmp_path / f"scores.{ending}"))
    assert table["name"][:3].tolist() == NAMES
    pd.testing.assert_frame_equal(table.astype(run.scores.dtypes), run.scores, rtol=1e-5)


def test_every_column_has_a_label(run, tmp_path):
    scores = run.scores.assign(state="NY", bioguide_id="V000081")
    with pd.read_stata(party_loyalty.export(scores, tmp_path / "a.dta"), iterator=True) as reader:
        labels = reader.variable_labels()
    assert list(labels) == list(scores) and all(labels.values())
    schema = parquet.read_schema(party_loyalty.export(scores, tmp_path / "a.parquet"))
    assert {field.name: field.metadata[b"label"].decode() for field in schema} == labels
    assert describe("president_delta_sd") == "president: Posterior sd of delta"
    assert describe("ideal_point_2_sd") == "Posterior sd of the ideal point, dimension 2"


def test_stata_keeps_long_identifiers_and_empty_columns(run, tmp_path):
    scores = run.scores.assign(legislator=run.scores["legislator"] + 10**17, verdict="", delta_sd=np.nan)
    table = pd.read_stata(party_loyalty.export(scores, tmp_path / "a.dta"))
    assert table["legislator"].astype("int64").equals(scores["legislator"])
    assert (table["verdict"] == "").all() and table["delta_sd"].isna().all()


@pytest.mark.filterwarnings("error")
def test_stata_takes_the_columns_of_the_longest_principal(run, tmp_path):
    further = run.scores.loc[:, "delta":].add_prefix("p" * MAX_NAME + "_")
    with pd.read_stata(party_loyalty.export(further, tmp_path / "a.dta"), iterator=True) as reader:
        assert reader.variable_labels() == {name[:32]: describe(name) for name in further}
    assert max(map(len, further)) > 32


def test_no_command_replaces_part_of_a_run(saved, tmp_path, contents, capsys):
    batch = saved / "placebo" / "uniform"
    batch.mkdir(parents=True)
    for name in ("batch.json", "seats.csv"):
        (batch / name).write_text("{}")
    (tmp_path / "link.csv").symlink_to(saved / "scores.csv")
    other, before = shutil.copytree(saved, tmp_path / "other"), contents(saved)
    tables = [saved / "rollcalls.csv", batch / "seats.csv", tmp_path / "link.csv"]
    measures = ["measures", "--votes", tmp_path / "votes.csv", "--overwrite"]
    for command, paths in [
        (["export", other, "--overwrite", "--out"], tables),
        ([*measures, "--out"], tables),
        ([*measures, "--out", tmp_path / "new.csv", "--rollcalls-out"], tables),
        (
            ["positions", "--congress", 112, "--record", other, "--data", other, "--overwrite", "--out"],
            tables,
        ),
        (["report", other, "--out"], [saved / "report.html"]),
        (["report", "--published", "--out"], [saved / "report.html"]),
    ]:
        for path in paths:
            assert main([*map(str, command), str(path)]) == 1
            assert "is part of a run" in capsys.readouterr().err
    assert contents(saved) == before


def test_positions_replaces_none_of_its_inputs(tmp_path, capsys):
    leaders, votes = tmp_path / "leaders.csv", tmp_path / "H112_votes.csv"
    command = ["positions", "--congress", 112, "--record", tmp_path, "--data", tmp_path, "--leaders", leaders]
    for path in (leaders, votes):
        path.write_text("mine")
        assert main(list(map(str, [*command, "--overwrite", "--out", path]))) == 1
        assert "is an input" in capsys.readouterr().err


def test_draws_are_the_posteriors_and_withheld_where_scores_are(run, tmp_path):
    run = replace(run)
    run.identifications = {"": run.identification.assign(supported=lambda table: table["party"] == "R")}
    table = pd.read_parquet(party_loyalty.export(run, tmp_path / "draws.parquet", draws=8))
    assert table.groupby("chain")["draw"].nunique().tolist() == [2, 2, 2, 2]
    assert table["loyalty"].isna().equals(table["party"] == "D")
    third, stored = table.query("draw == 3 and party == 'R'"), run.draws.isel(chain=1, draw=0)
    np.testing.assert_array_equal(third["delta"], stored["delta"][stored["seat_party"] == "R"])
    np.testing.assert_array_equal(third["ideal_point"], stored["ideal_point"].loc[third["legislator"].values])


def test_the_command_replaces_nothing_unasked(saved, tmp_path, contents, capsys):
    out, before = tmp_path / "mine.dta", contents(saved)
    out.write_text("mine")
    for options, message in [
        (["--out", out], "pass --overwrite"),
        (["--out", saved / "scores.csv", "--overwrite"], "is part of a run"),
        (["--out", tmp_path / "a.xlsx"], "ends in one of"),
        (["--out", out, "--overwrite", "--draws", "0"], "draws, not 0"),
        (["--out", out, "--overwrite", "--draws", "99999"], "draws, not 99,999"),
    ]:
        assert main(["export", str(saved), *map(str, options)]) == 1
        assert message in capsys.readouterr().err
    assert out.read_text() == "mine" and contents(saved) == before
    assert main(["export", str(saved), "--out", str(out), "--draws", "2", "--overwrite"]) == 0
    assert len(pd.read_stata(out)) == 2 * 120


def test_r_reads_every_format(run, tmp_path):
    packages = ["Rscript", "-e", "library(haven); library(nanoparquet)"]
    if not shutil.which("Rscript") or subprocess.run(packages, capture_output=True).returncode:
        pytest.skip("R with haven and nanoparquet is not installed")
    files = {
        party_loyalty.export(run, tmp_path / f"{draws}.{ending}", draws=draws): draws or 1
        for ending in READERS
        for draws in (None, 5)
    }
    (tmp_path / "read.R").write_text(READ_IN_R)
    subprocess.run(["Rscript", tmp_path / "read.R", *files], check=True)
    for path, draws in files.items():
        rows, mean, *texts = path.with_name(f"{path.name}.txt").read_text("utf-8").splitlines()
        assert int(rows) == draws * len(run.scores)
        assert float(mean) == pytest.approx(READERS[path.suffix[1:]](path)["loyalty"].mean())
        assert texts == NAMES + [describe("loyalty")] * (path.suffix == ".dta")
