"""Use each dependency briefly, in an environment that has the oldest releases allowed."""

import importlib
import pkgutil
from pathlib import Path

import arviz as az
import pandas as pd
import pymc as pm
import pytest

import party_loyalty
from party_loyalty import analysis
from party_loyalty.cli import main
from party_loyalty.data_prep import long_votes

pytestmark = pytest.mark.filterwarnings("ignore::party_loyalty.ConvergenceWarning")


@pytest.fixture(scope="module")
def run():
    data = party_loyalty.simulate(legislators=30, rollcalls=100, congresses=2, signal_share=0.3, seed=1).data
    return party_loyalty.fit(data, cores=1, progress=False)


def test_every_module_imports():
    modules = pkgutil.walk_packages(party_loyalty.__path__, "party_loyalty.")
    assert len([importlib.import_module(module.name) for module in modules]) > 100


def test_a_run_is_saved_opened_and_tested(run, tmp_path):
    opened = party_loyalty.open_run(run.save(tmp_path / "run").folder)
    assert opened.converged and opened.posterior.identical(run.posterior)
    group = run.scores.query("congress == 2 and party == 'R'")["legislator"][::3].tolist()
    result = party_loyalty.placebo(opened, 2, design="matched", group=group, cores=1, progress=False)
    assert not result.failed and result.tests["real"].notna().all()


def test_a_run_of_format_1_opens():
    old = party_loyalty.open_run(Path(__file__).parents[1] / "tests" / "workflow" / "format-1")
    assert "party_level" in old.draws and "uniform" in party_loyalty.read_placebos(old)


@pytest.mark.parametrize(
    ("ending", "writer"), [("csv", "csv"), ("xlsx", "excel"), ("parquet", "parquet"), ("dta", "stata")]
)
def test_a_users_file_is_fitted(run, tmp_path, ending, writer):
    path, votes = tmp_path / f"votes.{ending}", long_votes(run.data).drop(columns="signal")
    getattr(votes.set_index("congress"), f"to_{writer}")(path)
    options = ["--positions", "party-line", "--method", "mode", "--out", str(tmp_path / "run")]
    assert main(["fit", "--votes", str(path), *options]) == 0
    assert pd.read_csv(tmp_path / "run" / "scores.csv")["ideal_point"].corr(run.scores["ideal_point"]) > 0.95


def test_tables_and_figures(run, tmp_path):
    analysis.save_table(analysis.rival_measures(run.data), tmp_path / "rivals")
    analysis.save_figure(analysis.plot_measure_matrix(run), tmp_path / "matrix")
    analysis.save_figure(analysis.plot_rank_gaps(run), tmp_path / "gaps")
    assert len(list(tmp_path.iterdir())) == 6


def test_arviz(run):
    assert az.summary(run.posterior).loc["delta[Member 1 (D, 1)]", "ess_bulk"] >= 400
    standard = party_loyalty.fit(run.data, "none", cores=1, progress=False)
    assert az.compare({"loyalty": run.loo(), "none": standard.loo()})["dse"].max() > 0


def test_a_formula_is_read_by_patsy_and_fitted(run):
    outcomes = run.scores[["congress", "legislator"]].assign(y=run.scores.index % 7)
    model = analysis.regress("y ~ loyalty + C(party) + I(ideal_point ** 2)", outcomes, run)
    assert len(model.coefficients.dropna()) == 4


def test_nuts_and_pymc(run):
    nuts = party_loyalty.fit(run.data, method="nuts", max_draws=20, cores=1, progress=False)
    assert nuts.scores["ideal_point"].corr(run.scores["ideal_point"]) > 0.95
    with party_loyalty.models.build_model(run.data) as model:
        step = party_loyalty.models.LoyaltyStep(data=run.data)
        draws = pm.sample(20, tune=5, chains=1, step=step, compute_convergence_checks=False)
    assert party_loyalty.fit(run.data, model=model, posterior=draws).draws.sizes["draw"] == 20
