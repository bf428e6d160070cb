from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from party_loyalty import analysis
from party_loyalty.analysis.placebo.results import Placebo
from party_loyalty.analysis.replication.claims import NAMED_MEMBERS, Evidence, judge_claims
from party_loyalty.analysis.scores.fit import Fit
from party_loyalty.data_prep.blocks import vote_blocks
from party_loyalty.models.posterior.names import with_keys
from party_loyalty.replication import _judged


@pytest.fixture(scope="module")
def evidence(small_run):
    """Tables like the paper's, around a simulated fit."""
    types = {"amendment": 20, "final_passage": 50, "suspension": 10, "rule": 10, "other_procedure": 10}
    metrics = ["Leader positions (R)", "Leader positions (D)"]
    logits = {
        "group": "Freedom Caucus",
        "measure": ["loyalty", "party_unity", "mv_loyalty"],
        "aic": [107, 184, 170],
    }
    gains = {
        "congress": 103,
        "bill": ["HR5110"] + ["HR1"] * 199,
        "gain": [28] + [1] * 199,
        "positions": "D yea",
    }
    fits = {name: [1, 2] for name in ("percent_correct", "log_likelihood", "gmp", "apre")}
    measures = small_run.scores[["congress", "legislator", "party"]]
    extremism = small_run.scores["ideal_point"].abs()
    return Evidence(
        small_run,
        measures.assign(party_unity=extremism, mv_loyalty=extremism),
        pd.DataFrame({"metric": metrics, "percent_of_rollcalls": [4.7, 5.9], **types}),
        pd.DataFrame(logits).assign(coefficient=-0.1, p_value=0.001),
        pd.DataFrame(gains).assign(vote_type="final_passage"),
        pd.DataFrame(fits).assign(prior=["none", "random-walk"], aic=[2, 1], r=0.99, r_D=0.978, r_R=0.967),
    )


def verdict(evidence, claim):
    claims = judge_claims(evidence)
    return claims.loc[claims["claim"].str.contains(claim), "verdict"].item()


@pytest.mark.parametrize(
    ("claim", "table", "change"),
    [
        ("about 5%", "vote_types", {"percent_of_rollcalls": [4.7, 8]}),
        ("mostly on final", "vote_types", {"amendment": [20, 51]}),
        ("Freedom Caucus", "logits", {"aic": [107, 184, 108]}),
        ("Freedom Caucus", "logits", {"coefficient": 0.1}),
        ("rivals track", "measures", {"mv_loyalty": lambda table: -table["mv_loyalty"]}),
        ("underrate", "measures", {"mv_loyalty": lambda table: -table["mv_loyalty"]}),
        ("fits better", "fits", {"aic": [1, 2]}),
        ("nearly the same", "fits", {"r_R": 0.94}),
        ("GATT", "gains", {"gain": [2] + [3] * 199}),
    ],
)
def test_a_rule_can_go_either_way(evidence, claim, table, change):
    assert verdict(evidence, claim) == "holds"
    assert (
        verdict(replace(evidence, **{table: getattr(evidence, table).assign(**change)}), claim) == "differs"
    )


@pytest.mark.parametrize("claim", ["1990", "Levin is usually", "Democrats are more loyal"])
def test_without_the_data_a_claim_cannot_be_tested(evidence, claim):
    assert verdict(evidence, claim) == "cannot be tested"


def test_an_unconverged_fit_decides_nothing(evidence):
    posterior = evidence.run.posterior.copy()
    posterior.attrs = posterior.attrs | {"diagnostics": '{"converged": false}'}
    unconverged = Fit(evidence.run.data, posterior)
    assert "holds" in set(_judged(evidence, evidence.run)["verdict"])
    assert set(_judged(evidence, unconverged)["verdict"]) == {"cannot be tested"}


def real_averages(run):
    band = run.scores[["congress", "party"]].drop_duplicates().assign(replicate=1, loyalty=50.0)
    return analysis.party_averages(run, band)[["congress", "party", "loyalty"]]


def with_placebos(evidence, count=40, democratic_shift=0, real_correlation=0.5):
    averages = real_averages(evidence.run)
    shifts = democratic_shift + np.linspace(-3, 3, count + 1)
    averages = pd.concat(
        averages.assign(replicate=number, loyalty=averages["loyalty"] + (averages["party"] == "D") * shift)
        for number, shift in enumerate(shifts)
    )
    correlations = [real_correlation, *np.linspace(0.6, 0.7, count)]
    # The real fit stands out in spread and gain, which are no part of any claim's rule.
    large = [9, *np.linspace(1, 2, count)]
    fits = pd.DataFrame({"mean_correlation": correlations, "spread": large, "gain": large})
    fits = fits.reset_index(names="replicate")
    return replace(evidence, placebo=Placebo("matched", False, 0, None, fits, averages, pd.DataFrame(), {}))


def test_no_gap_between_parties_is_given_without_its_placebos(evidence):
    claims = judge_claims(evidence).set_index("claim")["ours"]
    assert "gap" not in claims["Majorities are more loyal than minorities"]


def test_named_members_are_judged_by_their_standing(evidence):
    """Control changes hands, and a whole party's level moves with it. That is nobody's own swing."""
    run = evidence.run
    veterans = run.scores[run.scores.duplicated("legislator")].query("party == 'R'")[:4]
    named = dict(zip(veterans["legislator"], NAMED_MEMBERS, strict=True))
    names = [named.get(member, "Other") for member in run.data["legislator"].values]
    posterior = with_keys(run.posterior).copy(deep=True)
    posterior["posterior"]["party_level"].loc[{"congress": 2, "party": "R"}] = 3
    posterior["posterior"]["delta"].loc[{"seat": veterans.index[2]}] += 2
    data = run.data.assign(name=("legislator", names)).copy(deep=True)
    for block, smaller in zip(vote_blocks(data), "DR", strict=True):
        block.vote[:, np.flatnonzero(data["seat_party"].values[block.seats] == smaller)[-2:]] = 0
    changed = Fit(data, posterior)
    changed.identifications = run.identifications
    evidence = replace(evidence, run=changed)
    assert verdict(evidence, "Paul is more") == "holds"
    assert verdict(evidence, "Waters is more") == "differs"


def test_party_averages_count_only_outside_the_placebo_band(evidence):
    means = real_averages(evidence.run).groupby("party")["loyalty"].mean()
    above_band = "holds" if means["D"] > means["R"] else "differs"
    for count, shift, expected in [
        (40, -20, above_band),
        (40, 0, "cannot be tested"),
        (40, 20, "differs"),
        (5, 20, "cannot be tested"),
    ]:
        assert verdict(with_placebos(evidence, count, shift), "Democrats are more loyal") == expected


@pytest.mark.parametrize(("correlation", "expected"), [(0.5, "holds"), (0.65, "differs")])
def test_real_speeches_must_stand_apart_from_the_placebos(evidence, correlation, expected):
    assert verdict(with_placebos(evidence, real_correlation=correlation), "Real speeches") == expected
