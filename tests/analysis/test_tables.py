import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.stats import norm

import party_loyalty
from party_loyalty import analysis
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.analysis.scores.logit import group_sample
from party_loyalty.data_prep import long_votes
from party_loyalty.models.posterior.levels import pull


@pytest.fixture(scope="module")
def standard(small_run):
    return party_loyalty.fit(small_run.data, "none", method="mode", progress=False)


@pytest.fixture(scope="module")
def scores():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"legislator": range(200), "congress": 7, "party": np.resize(["D", "R"], 200)})
    return table.assign(ideal_point=rng.normal(size=200), loyalty=rng.uniform(0, 100, 200))


def test_group_logit_equals_statsmodels_within_the_party(scores):
    party = scores.query("party == 'R' and legislator < 180")
    in_group = party["loyalty"] + np.random.default_rng(1).normal(0, 20, len(party)) < 30
    ours = analysis.group_logit(scores, party["legislator"][in_group], among=range(180))
    theirs = sm.Logit(in_group, sm.add_constant(party[["ideal_point", "loyalty"]])).fit(disp=False)
    assert (ours.n, ours.in_group, ours.predicted) == (90, in_group.sum(), (theirs.predict() > 0.5).sum())
    np.testing.assert_allclose([ours.aic, ours.bic, ours.deviance], [theirs.aic, theirs.bic, -2 * theirs.llf])
    np.testing.assert_allclose(ours.coefficients, np.c_[theirs.params, theirs.bse, theirs.pvalues], rtol=1e-2)


@pytest.mark.filterwarnings("error")
def test_a_perfectly_separated_group_has_no_coefficients(scores):
    logit = analysis.group_logit(scores, scores.query("party == 'R' and loyalty < 30"))
    assert logit.coefficients.isna().all(axis=None)
    assert logit.aic == 6


@pytest.mark.filterwarnings("error")
def test_an_outlier_causes_no_overflow_warning(scores):
    group = scores.query("party == 'R' and loyalty + 10 * ideal_point ** 2 < 40")
    outlying = scores.assign(loyalty=scores["loyalty"].mask(scores["legislator"] == 199, 1e5))
    assert analysis.group_logit(outlying, group.drop(199, errors="ignore")).deviance > 0


@pytest.mark.parametrize(
    ("group", "options", "message"),
    [
        ([999], {}, "no member of the group"),
        ([1], {"congress": 8}, "nobody has a score"),
        ([1], {"measure": "charm"}, "no column 'charm'"),
        (range(1, 200, 2), {}, "whole party R"),
    ],
)
def test_group_logit_names_what_is_wrong(scores, group, options, message):
    with pytest.raises(ValueError, match=message):
        analysis.group_logit(scores, group, **options)


def test_fit_statistics_equal_a_count_over_every_vote(small_run):
    votes = long_votes(small_run.data).merge(
        small_run.scores[["congress", "legislator", "ideal_point"]].assign(pull=pull(small_run.estimates))
    )
    votes = votes.merge(small_run.rollcalls)
    z = votes.eval("vote * (beta * ideal_point - alpha + pull * signal)")
    minority = pd.crosstab([votes["congress"], votes["rollnumber"]], votes["vote"]).min(axis=1).sum()
    sizes = small_run.data.sizes
    parameters = sizes["legislator"] + sizes["seat"] + 2 * sizes["rollcall"] - 2
    expected = {
        "votes": len(votes),
        "parameters": parameters,
        "percent_correct": 100 * (z > 0).mean(),
        "log_likelihood": norm.logcdf(z).sum(),
        "aic": 2 * parameters - 2 * norm.logcdf(z).sum(),
        "gmp": np.exp(norm.logcdf(z).mean()),
        "apre": 1 - (z < 0).sum() / minority,
    }
    assert analysis.fit_statistics(small_run).to_dict() == pytest.approx(expected, rel=1e-5)


def test_gains_add_up_to_the_difference_in_fit(small_run, standard):
    fits, gains = analysis.fit_table(small_run, standard), analysis.gains_table(small_run, standard, top=None)
    assert gains["gain"].is_monotonic_decreasing
    assert gains["gain"].sum() == pytest.approx(fits["percent_correct"].diff()[1] * fits["votes"][0] / 100)
    assert fits["log_likelihood"].diff()[1] > 0
    assert 0.95 < fits["r_R"][1] < fits["r"][1] < 1


def test_fits_of_different_votes_are_not_compared(small_run, standard):
    other = Fit(standard.data.assign(vote=-standard.data["vote"]), standard.posterior)
    with pytest.raises(ValueError, match="different votes"):
        analysis.fit_table(small_run, other)


def test_vote_type_table_counts_unknown_types_apart(small_run):
    data = small_run.data.assign(
        question=("rollcall", np.resize(["On Passage", "On the Amendment", "", ""], 400))
    )
    table = analysis.vote_type_table(data).set_index("metric")
    everything = table.loc["All roll calls"]
    assert everything[["rollcalls", "amendment", "final_passage", "unknown"]].tolist() == [400, 50, 50, 200]
    signalled = (data["signal"].sel(party="R") != 0).mean()
    assert table.loc["Leader positions (R)", "percent_of_rollcalls"] == pytest.approx(100 * signalled)


def test_logit_table_allows_for_error_as_regress_does(small_run):
    party = small_run.scores.query("congress == 2 and party == 'R'").sort_values("loyalty")
    rebels = party.iloc[[0, 1, 2, 4, 6, 9, 14, 22]]
    table = analysis.logit_table(small_run, {"rebels": rebels}, draws=40)
    models = table.set_index("measure")
    assert models.index.tolist() == ["loyalty", "party_unity", "mv_loyalty", "loyalty_draws"]
    plain, corrected = models.loc["loyalty"], models.loc["loyalty_draws"]
    assert corrected["coefficient"] < plain["coefficient"] < 0
    assert corrected["std_error"] > plain["std_error"]
    outcomes = party.assign(rebel=party.index.isin(rebels.index))
    model = analysis.regress("rebel ~ ideal_point + loyalty", outcomes, small_run, family="logit")
    expected = model.coefficients.loc["loyalty", ["estimate", "std_error"]].tolist()
    assert corrected[["coefficient", "std_error"]].tolist() == pytest.approx(expected, rel=0.01)
    assert f"({plain['std_error']:.3f})" in analysis.to_latex(table)


def test_text_stays_text_in_latex_and_csv(tmp_path):
    table = pd.DataFrame({"name": [r"[1] \input{x} 5% & $", "=SUM(A1)"], "score_a": [-12.34, np.nan]})
    analysis.save_table(table, tmp_path / "table", caption="#1")
    latex = (tmp_path / "table.tex").read_text()
    assert r"{[}1] \textbackslash{}input\{x\} 5\% \& \$ & $-$12.3 \\" in latex
    assert r"\caption{\#1}" in latex
    assert "nan" not in latex
    assert pd.read_csv(tmp_path / "table.csv")["name"][1] == "'=SUM(A1)"


def test_row_labels_are_not_lost(scores, tmp_path):
    analysis.save_table(scores.groupby("party")[["loyalty"]].mean(), tmp_path / "means")
    assert pd.read_csv(tmp_path / "means.csv")["party"].tolist() == ["D", "R"]
    assert "\nD & " in (tmp_path / "means.tex").read_text()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_any_ascii_text_compiles(small_run, tmp_path):
    text = "".join(map(chr, range(128))) + r" \undefined Velázquez"
    plain = pd.DataFrame({text: [text, "[1]", "*"], "share_%": [0.5, np.nan, -1]})
    logits = analysis.logit_table(small_run, {text: range(2, 20, 2)}, draws=0)
    body = "".join(analysis.to_latex(table, caption=text, note=text) for table in (plain, logits))
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "paper.tex").write_text(preamble + body + r"\end{document}", "utf-8")
    done = subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "paper"], cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stdout


def test_a_group_is_matched_as_the_votes_are():
    scores = pd.DataFrame(
        {"congress": 1, "party": "A", "legislator": ["Ng", "Ruiz", "7", "Ek"], "loyalty": 50}
    )
    sample = group_sample(scores, ["NG", " ruiz", "007"])
    assert sample["in_group"].tolist() == [True, True, True, False]
