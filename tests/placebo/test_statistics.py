import numpy as np
import pandas as pd
import pytest

from party_loyalty.analysis import Placebo, group_logit
from party_loyalty.analysis.placebo.experiment import Replicate
from party_loyalty.analysis.placebo.results import tabulate
from party_loyalty.analysis.placebo.statistics import NamedGroup, mean_correlations, measure, p_value
from party_loyalty.analysis.scores.members import scored_seats


@pytest.mark.parametrize(("tail", "k"), [("high", 2), ("low", 4), ("both", 4)])
def test_p_values_count_the_real_fit_ties_and_failures(tail, k):
    placebos = np.array([-6.0, -4.0, 0.0, 3.0, 4.0])
    assert p_value(3.0, placebos, tail) == (1 + k) / 6
    assert p_value(3.0, placebos, tail, failed=2) == (1 + k + 2) / 8


def test_mean_correlations_are_those_of_all_pairs():
    rows = np.random.default_rng(0).normal(size=(6, 40)) + np.arange(40) / 20
    expected = (np.corrcoef(rows).sum(axis=1) - 1) / 5
    assert mean_correlations(rows - rows.mean(axis=1, keepdims=True)) == pytest.approx(expected)


def batch(statistics, failed=()):
    fits = pd.DataFrame(statistics, columns=["mean_correlation", "spread", "gain"]).reset_index(
        names="replicate"
    )
    return Placebo("uniform", False, 0, None, fits, None, None, dict.fromkeys(failed, "a cause"))


def test_the_joint_test_rejects_one_in_twenty_exchangeable_fits():
    statistics = np.random.default_rng(0).exponential(size=(40, 3))
    assert sum(batch(np.roll(statistics, turn, axis=0)).distinct for turn in range(40)) == 2


@pytest.mark.parametrize(
    ("real", "distinct"), [([-9, 0, 0], True), ([0, 9, 0], True), ([0, 0, 9], True), ([9, -9, -9], False)]
)
def test_the_joint_test_looks_only_in_the_stated_tails(real, distinct):
    statistics = np.vstack([real, np.random.default_rng(0).normal(size=(19, 3))])
    assert batch(statistics).distinct is distinct
    assert batch(statistics[:-1]).distinct is None
    assert batch(statistics, failed=[20]).distinct is None


def shifted(run, shift):
    scores = run.scores
    columns = scores["ideal_point"], scores["delta"] + shift, scores["loyalty"], scores["loyalty"] + shift
    return Replicate(run.data["signal"].values, *(column.to_numpy() for column in columns), 0.0)


def test_a_seat_is_placed_among_the_placebos_in_which_it_has_a_delta(tiny_run):
    seats, signal = scored_seats(tiny_run), tiny_run.data["signal"].values
    silent_first = np.append(np.nan, np.full(len(seats) - 1, -7.0))
    fits = [shifted(tiny_run, shift) for shift in (0, -3, -1, 1, silent_first)]
    tables = tabulate({n: measure(fit, seats, signal, None) for n, fit in enumerate(fits)}, seats, "uniform")
    placed = tables["seats"][["z", "percentile", "placebos"]].to_numpy()
    assert placed[0] == pytest.approx([0.5, 200 / 3, 3])
    assert placed[1] == pytest.approx([2.5 / np.std([-3, -1, 1, -7], ddof=1), 75, 4])
    # A shift of whole parties shows in their averages, and in neither the spread nor the correlations.
    assert tables["fits"]["spread"][:4].std() == pytest.approx(0, abs=1e-9)
    assert tables["fits"]["mean_correlation"].min() > 0.95
    averages = tables["averages"].groupby("replicate")["loyalty"].mean()
    assert averages[1] - averages[0] == pytest.approx(-3)


def test_the_groups_aic_is_that_of_table_2(tiny_run):
    seats = scored_seats(tiny_run)
    members = seats.query("congress == 2 and party == 'R'")["legislator"].astype(str).tolist()
    group = NamedGroup("some", members[::3], members[:-2])
    measured = measure(shifted(tiny_run, 0), seats, tiny_run.data["signal"].values, group)
    assert (
        measured.statistics["group_aic"] == group_logit(tiny_run.scores, members[::3], among=members[:-2]).aic
    )
