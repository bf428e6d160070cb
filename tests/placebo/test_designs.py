import numpy as np
import pandas as pd
import pytest

from party_loyalty.analysis.placebo.designs import default_design, make_lottery
from party_loyalty.data_prep import long_votes, with_positions


@pytest.fixture(scope="module")
def data(small_chamber):
    questions = np.resize(
        ["On Passage", "On Agreeing to the Amendment"], small_chamber.data.sizes["rollcall"]
    )
    return small_chamber.data.assign(question=("rollcall", questions))


def draw(data, design, seed=0):
    return make_lottery(data, design).draw(np.random.default_rng(seed))


@pytest.mark.parametrize("design", ["uniform", "matched"])
def test_each_party_and_congress_keeps_its_number_of_positions(data, design):
    real, placebo = (
        pd.DataFrame(signal != 0).groupby(data["rollcall_congress"].values).sum()
        for signal in (data["signal"].values, draw(data, design))
    )
    assert real.equals(placebo)
    assert (draw(data, design) != draw(data, design, seed=1)).mean() > 0.2


def test_matched_keeps_who_spoke_by_type_and_margin_and_uniform_does_not(data):
    vote = data["vote"].values
    winners = np.maximum((vote > 0).sum(axis=1), (vote < 0).sum(axis=1)) / (vote != 0).sum(axis=1)
    strata = {
        "congress": data["rollcall_congress"].values,
        "question": data["question"].values,
        "margin": pd.cut(winners, [0, 0.55, 0.65, 0.9, 2], right=False),
    }

    def counts(signal):
        return pd.DataFrame(signal != 0).assign(**strata).value_counts().to_dict()

    assert counts(draw(data, "matched")) == counts(data["signal"].values)
    assert counts(draw(data, "uniform")) != counts(data["signal"].values)


def test_uniform_gives_every_roll_call_the_same_chance(data):
    lottery, rng = make_lottery(data, "uniform"), np.random.default_rng(0)
    first = data["rollcall_congress"].values == 1
    chance = np.mean([lottery.draw(rng)[first, 0] != 0 for _ in range(1000)], axis=0)
    assert chance == pytest.approx((data["signal"].values[first, 0] != 0).mean(), abs=0.06)


def test_the_direction_is_the_leaders_vote_or_else_the_majoritys(data):
    margins = long_votes(data).pivot_table("vote", ["congress", "rollnumber"], "party", "sum").to_numpy()
    leader = np.zeros_like(data["signal"].values)
    leader[::2] = -1
    signal = draw(data.assign(leader_vote=(("rollcall", "party"), leader)), "uniform")
    assert set(signal[::2].ravel()) == {0, -1}
    decided = (signal != 0) & (leader == 0) & (margins != 0)
    assert decided.sum() > 50
    assert (signal[decided] == np.sign(margins[decided])).all()


def test_a_design_with_nothing_to_shuffle_is_refused(data):
    with pytest.raises(ValueError, match="nothing else to draw"):
        make_lottery(data.assign(signal=data["signal"] * 0 + 1), "uniform")


def test_the_real_speeches_keep_their_roll_calls_and_take_the_placebos_directions(data):
    rng = np.random.default_rng(0)
    leader = rng.choice([-1, 1], data["signal"].shape).astype(np.int8)
    led = data.assign(leader_vote=(("rollcall", "party"), leader))
    real = make_lottery(led, "uniform").real(led, rng)["signal"].values
    assert np.array_equal(real, leader * (data["signal"].values != 0))


@pytest.mark.parametrize("design", ["uniform", "matched"])
def test_a_party_line_has_only_the_simulated_design(data, design):
    line = with_positions(data, "party-line")
    assert (default_design(data), default_design(line)) == ("uniform", "simulated")
    with pytest.raises(ValueError, match=r"party line.*--design simulated"):
        make_lottery(line, design)
