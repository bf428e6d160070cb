import numpy as np
import pytest

from party_loyalty import fit, simulate
from party_loyalty.analysis import check_identification
from party_loyalty.data_prep import long_votes, select_congresses
from party_loyalty.models import simulate_votes


def with_signal(data, signal):
    return data.assign(signal=data["signal"].copy(data=signal.astype(np.int8)))


def party_line_chamber(sharpness, signalled, rollcalls=200, gap=0.0):
    """Every roll call cuts the chamber in the middle, and on the first ``signalled`` both parties say so."""
    chamber = simulate(80, rollcalls, 1, seed=3)
    rng = np.random.default_rng(3)
    side = np.where(chamber.data["seat_party"] == "R", 1, -1)
    beta = sharpness * rng.choice([-1, 1], rollcalls)
    signal = np.outer(np.sign(beta), [-1, 1]) * (np.arange(rollcalls) < signalled)[:, None]
    truth = chamber.truth.assign(
        alpha=0 * chamber.truth["alpha"],
        beta=("rollcall", beta),
        ideal_point=chamber.truth["ideal_point"] + gap * side,
    )
    return simulate_votes(with_signal(chamber.data, signal), truth, rng), truth


def test_a_usual_chamber_is_supported_and_its_votes_are_counted(small_chamber):
    table = check_identification(small_chamber.data).set_index(["congress", "party"])
    assert table["supported"].tolist() == [True] * 4
    votes = long_votes(small_chamber.data).query("congress == 2 and party == 'R'")
    row = table.loc[2, "R"]
    assert row["members"] == votes["legislator"].nunique()
    assert row["signalled_votes"] == pytest.approx((votes["signal"] != 0).sum() / row["members"])
    assert row["unsignalled_votes"] == pytest.approx((votes["signal"] == 0).sum() / row["members"])


def thinned(data, kept):
    """The Democrats of the second term keep only their first signals."""
    signal = data["signal"].values.copy()
    signal[np.flatnonzero((data["rollcall_congress"].values == 2) & (signal[:, 0] != 0))[kept:], 0] = 0
    return with_signal(data, signal)


@pytest.mark.parametrize(("prior", "kept"), [("random-walk", 1), ("independent", 3)])
def test_only_the_party_and_term_with_few_signals_is_refused(small_chamber, prior, kept):
    refused = check_identification(thinned(small_chamber.data, kept), prior).query("not supported")
    assert refused[["congress", "party", "reason"]].values.tolist() == [
        [2, "D", f"too few signalled votes ({kept} a member)"]
    ]


def test_only_the_walk_lends_a_thin_term_what_its_neighbours_know(small_chamber):
    data = thinned(small_chamber.data, 3)
    row = check_identification(data).set_index(["congress", "party"]).loc[2, "D"]
    assert row["supported"] and "other terms" in row["reason"]
    assert row["own_reliability"] < 0.25 < row["reliability"]
    assert not check_identification(select_congresses(data, 2)).set_index("party")["supported"]["D"]


def test_reliability_foretells_what_the_walk_recovers_in_a_thin_term():
    chamber = simulate(600, 120, 2, signal_share=0.4, seed=2)
    data = simulate_votes(thinned(chamber.data, 3), chamber.truth, np.random.default_rng(0))
    run = fit(data, method="mode", progress=False)
    thin = run.scores.query("congress == 2 and party == 'D'")["delta"].dropna()
    recovered = thin.corr(chamber.truth["delta"].to_series()) ** 2
    row = run.identification.set_index(["congress", "party"]).loc[2, "D"]
    assert row["reliability"] == pytest.approx(recovered, abs=0.1)
    assert row["own_reliability"] < recovered - 0.2


def test_a_party_without_signals_has_no_row(small_chamber):
    data = select_congresses(small_chamber.data, 1)
    assert check_identification(with_signal(data, data["signal"].values * [0, 1]))["party"].tolist() == ["R"]
    nothing = check_identification(with_signal(data, data["signal"].values * 0))
    assert nothing.empty and {"congress", "party", "supported", "reason"} <= set(nothing)


def test_unsignalled_votes_are_needed_where_the_roll_calls_are_all_alike():
    everything = check_identification(party_line_chamber(1.2, signalled=200)[0])
    assert not everything["supported"].any()
    assert everything["reason"].str.startswith("too few unsignalled votes (0 a member)").all()
    assert check_identification(party_line_chamber(1.2, signalled=100)[0])["supported"].all()


def test_signals_on_votes_that_ideology_decides_are_refused():
    table = check_identification(party_line_chamber(3, signalled=60, gap=1)[0])
    assert not table["supported"].any()
    assert table["reason"].str.contains("only repeat the ideological split").all()


@pytest.mark.parametrize("signal_share", [0.02, 0.1, 0.5, 1.0])
def test_reliability_foretells_what_a_fit_recovers(signal_share):
    chamber = simulate(300, 150, 1, signal_share=signal_share, seed=2)
    run = fit(chamber.data, method="mode", progress=False)
    recovered = np.corrcoef(run.estimates["delta"], chamber.truth["delta"])[0, 1] ** 2
    assert check_identification(chamber.data)["reliability"].mean() == pytest.approx(recovered, abs=0.1)
