import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import ndtr

from party_loyalty import analysis
from party_loyalty.analysis.regression.careers import careers
from party_loyalty.analysis.regression.estimation import FAMILIES

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "regression.py"))
FORMULA = "linear ~ loyalty + effort"


@pytest.fixture(scope="module")
def study():
    rng = np.random.default_rng(0)
    chamber = BENCHMARK["stand_in"](rng, 120)
    table = BENCHMARK["outcomes"](chamber.truth, 0.5, rng)
    return table.assign(region=table["legislator"].mod(9).map("r{}".format)), chamber.scores


def test_the_slope_is_unbiased_where_means_and_draws_are_not():
    rng = np.random.default_rng(1)
    rows = [row for _ in range(4) for row in BENCHMARK["trial"](BENCHMARK["stand_in"](rng, 2500), rng)]
    ratio = pd.DataFrame(rows).groupby(["method", "family"])["slope"].mean() / BENCHMARK["SLOPE"]
    assert ratio["regress"].between(0.9, 1.1).all()
    assert (ratio["means"] < 0.9).all() and (ratio["draws"] < 0.7).all()


def test_the_interval_covers():
    rng, covers = np.random.default_rng(2), []
    for _ in range(25):
        chamber = BENCHMARK["stand_in"](rng)
        table = BENCHMARK["outcomes"](chamber.truth, 0.5, rng)
        controls = "trait + effort + ideal_point"
        covers += [BENCHMARK["corrected"](chamber, table, family, controls)[1] for family in FAMILIES]
    assert 0.87 < np.mean(covers) < 1


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("cluster", [None, "region"])
def test_exact_scores_give_statsmodels_answer(study, family, cluster):
    table, scores = study
    scores = scores.assign(delta_sd=1e-5, loyalty=100 * ndtr(scores["delta"]))
    formula = f"{family} ~ loyalty * trait + I(delta ** 2) + C(congress)"
    ours = analysis.regress(formula, table, scores, family=family, cluster=cluster).coefficients
    groups = pd.factorize(table[cluster or "legislator"])[0]  # members are nested in regions
    theirs = smf.glm(formula, table.merge(scores), family=FAMILIES[family][0]())
    theirs = theirs.fit(cov_type="cluster", cov_kwds={"groups": groups})
    np.testing.assert_allclose(ours["estimate"], theirs.params[ours.index], rtol=1e-3, atol=1e-6)
    np.testing.assert_allclose(ours["std_error"], theirs.bse[ours.index], rtol=1e-3)


def test_the_walks_scales_are_recovered_from_the_table(small_run):
    found = careers(small_run.scores, None)
    party = small_run.scores["party"].to_numpy()[found.rows]
    for name, seats in [("tau_party", ~found.later), ("omega_party", found.later)]:
        fitted = small_run.estimates[name].sel(party=party[seats])
        np.testing.assert_allclose(np.sqrt(found.variance[seats]), fitted, rtol=0.25)  # 60 members say little


def test_the_independent_priors_width_does_not_matter(small_run):
    rng, slopes = np.random.default_rng(3), []
    delta, noise, error = rng.normal(0, [[0.4], [0.3], [0.1]], (3, len(small_run.scores)))
    table = small_run.scores[["congress", "legislator"]].assign(y=delta + error)
    for sd in (0.2, 3):
        run = replace(small_run, posterior=small_run.posterior.copy())
        run.posterior.attrs["prior"] = f'{{"kind": "independent", "delta_sd": {sd}}}'
        kept = sd**2 / (sd**2 + 0.3**2)
        run.scores = small_run.scores.assign(delta=kept * (delta + noise), delta_sd=0.3 * kept**0.5)
        slopes.append(analysis.regress("y ~ delta", table, run).coefficients.loc["delta", "estimate"])
    assert slopes[0] == pytest.approx(slopes[1], rel=0.02)
    assert slopes[0] == pytest.approx(1, abs=0.25)


def test_rows_that_are_left_out_are_told(study):
    table, scores = (part.copy() for part in study)
    scores.loc[0, ["delta", "delta_sd"]] = np.nan
    scores["circular"] = scores.index == 1
    scores = pd.concat([scores, scores.loc[[2, 3]].assign(party="B")])
    table.loc[[2, 4], "party"] = "another spelling"
    table.loc[5, "legislator"], table.loc[6, "congress"], table.loc[[7, 8], "effort"] = 999, 9, np.nan
    with pytest.warns(UserWarning, match=f"7 of {len(table)} rows are left out: 2 lack effort"):
        model = analysis.regress(FORMULA, table, scores)
    assert model.left_out["cause"].to_dict() == {
        0: "have no score",
        1: "have a leader's circular score",
        2: "match several seats",
        5: "match no seat",
        6: "are of other Congresses",
        7: "lack effort",
        8: "lack effort",
    }
    assert model.n == len(table) - 7 and "7 rows are left out" in str(model)


def test_the_tables_may_come_in_any_form(study, tmp_path):
    table, scores = study
    formula = "logit ~ loyalty + effort + region"
    expected = analysis.regress(formula, table, scores, family="logit").coefficients.to_numpy()
    own = table.rename(columns={"legislator": "ICPSR", "congress": "Term"}).assign(logit=table["logit"] > 0)
    own.to_csv(tmp_path / "a.csv", sep=";", encoding="utf-8-sig")
    own.to_stata(tmp_path / "a.dta")
    chambers = pd.concat([scores.assign(chamber="house"), scores.assign(chamber="senate", delta=0.1)])
    named = scores.assign(bioguide_id=scores["legislator"].map("B{}".format))
    for outcomes, source in [
        (tmp_path / "a.csv", scores),
        (tmp_path / "a.dta", scores.sample(frac=1, random_state=0)),
        (table.convert_dtypes().set_index(["congress", "legislator"])[::-1], scores),
        (table.merge(scores), scores),
        (table.assign(region=table["region"].mask(table.index == 0, " R0")), scores),
        (table.assign(bioguide_id=named["bioguide_id"]).drop(columns="legislator"), named),
        (table.assign(chamber="House"), chambers),
    ]:
        found = analysis.regress(formula, outcomes, source, family="logit").coefficients
        np.testing.assert_allclose(found, expected, rtol=0.05 if source is chambers else 1e-4, atol=1e-3)


def test_a_further_principals_score_is_corrected_too(study):
    table, scores = study
    other = scores.rename(
        columns=lambda name: f"whip_{name}" if "delta" in name or name == "loyalty" else name
    )
    found = analysis.regress("linear ~ whip_loyalty + effort", table, other.assign(delta=0.0, delta_sd=1.0))
    np.testing.assert_allclose(found.coefficients, analysis.regress(FORMULA, table, scores).coefficients)


def test_terms_may_have_their_names(small_run):
    run = replace(small_run, data=small_run.data.assign(term=("congress", ["2019-21", "2021-23"])))
    table = run.scores[["congress", "legislator"]].assign(y=np.arange(120) % 7)
    named = table.assign(term=table["congress"].map({1: "2019-21", 2: "2021-23"})).drop(columns="congress")
    found, expected = (analysis.regress("y ~ loyalty", rows, run).coefficients for rows in (named, table))
    pd.testing.assert_frame_equal(found, expected)


def test_a_control_that_predicts_perfectly_has_no_estimate(study):
    table, scores = study
    table = table.assign(logit=table["logit"].mask(table["region"] == "r3", 0))
    model = analysis.regress("logit ~ loyalty + region", table, scores, family="logit")
    assert model.coefficients["estimate"].isna().loc[lambda empty: empty].index.tolist() == ["region[T.r3]"]


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("linear ~ effort", {}, "must use one score"),
        ("loyalty ~ effort", {}, "cannot be the outcome"),
        ("loyalty + effort", {}, "has one outcome"),
        ("linear ~ loyalty + efort", {}, "'efort' is not defined"),
        ("linear ~ loyalty +", {}, "cannot be used"),
        ("region ~ loyalty", {}, "must be a number"),
        ("log(count) ~ loyalty", {}, r"log\(count\) is not a finite number"),
        ("linear ~ loyalty + effort + I(2 * effort)", {}, r"I\(2 \* effort\) does not vary apart"),
        ("linear ~ loyalty + typed", {}, "holds numbers and also 'n.a.'"),
        ("linear ~ delta", {}, "'delta' that is not these scores'"),
        ("count ~ loyalty", {"family": "logit"}, "runs from 0 to 1"),
        ("linear ~ loyalty", {"family": "count"}, "runs from 0"),
        ("top ~ loyalty", {"family": "logit"}, "no finite coefficient"),
        (FORMULA, {"family": "probit"}, "unknown family"),
        (FORMULA, {"cluster": "state"}, "no column 'state'"),
        (FORMULA, {"cluster": "party"}, "only one party"),
    ],
)
def test_what_is_wrong_is_named(study, formula, options, message):
    table, scores = study
    typed = table["effort"].astype(str).mask(table.index == 3, "n.a.")
    table = table.assign(typed=typed, delta=1.0, top=scores["delta"] > 0)
    with pytest.raises(ValueError, match=message):
        analysis.regress(formula, table, scores, **options)


def test_tables_that_cannot_be_joined_are_refused(study):
    table, scores = study
    for outcomes, source, message in [
        (table.drop(columns="congress"), scores, "need a column congress"),
        (table.drop(columns="legislator"), scores, "need a column legislator"),
        (table.assign(legislator="x"), scores, "match no seat, such as congress . *, legislator x"),
        (table[:0], scores, "no row of the outcomes"),
        (table, scores.assign(delta_sd=np.nan), "no posterior sds"),
        (table, pd.concat([scores, scores]), "more than one row"),
    ]:
        with pytest.raises(ValueError, match=message):
            analysis.regress(FORMULA, outcomes, source)


def test_the_table_has_a_column_per_model(study, tmp_path):
    table, scores = study
    table = table.rename(columns={"effort": "50% & up"})
    models = {
        "Pay $": analysis.regress("linear ~ loyalty + Q('50% & up')", table, scores),
        "Bills": analysis.regress("count ~ loyalty", table, scores, family="count"),
    }
    analysis.save_table(analysis.regression_table(models), tmp_path / "pay")
    slopes = pd.read_csv(tmp_path / "pay.csv").query("term == 'loyalty'")["estimate"].tolist()
    assert slopes == pytest.approx(
        [model.coefficients.loc["loyalty", "estimate"] for model in models.values()]
    )
    latex = (tmp_path / "pay.tex").read_text()
    assert rf"IRT loyalty & {slopes[0]:.4f}\rlap{{$^*$}} & {slopes[1]:.4f}\rlap" in latex
    assert r"\shortstack{Pay\\\$} & Bills" in latex and r"Q('50\% \& up')" in latex
    assert rf"N & {len(table)} & {len(table)} \\" in latex
