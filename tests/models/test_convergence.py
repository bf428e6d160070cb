import json

import numpy as np
import pandas as pd
import pytest
from arviz_stats.base import array_stats
from scipy.signal import lfilter
from threadpoolctl import threadpool_info, threadpool_limits

from party_loyalty.models.kernel.chain_statistics import ess_and_rhat
from party_loyalty.models.posterior.convergence import judge
from party_loyalty.models.posterior.trace import Thinned
from party_loyalty.models.sampling import sample_posterior
from party_loyalty.models.threads import one_blas_thread


@pytest.mark.parametrize("memory", [-0.6, 0.0, 0.5, 0.99])
@pytest.mark.parametrize("length", [20, 400])
def test_ess_and_rhat_equal_arviz(memory, length):
    rng = np.random.default_rng(0)
    draws = lfilter([1], [1, -memory], rng.standard_t(3, (4, length, 150)), axis=1)
    draws[0, :, :30] += 1
    draws[..., 20:60] = draws[..., 20:60].round(1)  # ties, as rejected proposals leave
    draws = draws.astype(np.float32).astype(float)
    axes = {"chain_axis": 0, "draw_axis": 1}
    expected = [
        array_stats.ess(draws, method="bulk", **axes),
        array_stats.ess(draws, method="tail", prob=(0.05, 0.95), **axes),
        array_stats.rhat(draws, **axes),
    ]
    np.testing.assert_allclose(ess_and_rhat(draws), expected, rtol=1e-4)


@pytest.mark.parametrize(
    ("column", "rows", "value", "failed"),
    [
        ("ess_bulk", 1, 400, 0),
        ("ess_bulk", 1, 399, 1),
        ("ess_bulk", 1, np.nan, 1),
        ("ess_tail", 1, 10, 0),
        ("rhat", 2, 1.05, 0),
        ("rhat", 3, 1.011, 3),
        ("rhat", 1, 1.051, 1),
        ("rhat", 1, np.nan, 1),
    ],
)
def test_the_rule(column, rows, value, failed):
    table = pd.DataFrame({"ess_bulk": 900.0, "ess_tail": 900.0, "rhat": 1.0, "rollcall": False}, range(200))
    table.loc[: rows - 1, column] = value
    verdict = judge(table)
    assert (verdict["converged"], verdict["failed"]) == (failed == 0, list(range(failed)))


def test_many_roll_calls_do_not_cover_for_the_members():
    table = pd.DataFrame(
        {"ess_bulk": 900.0, "ess_tail": 900.0, "rhat": 1.0, "rollcall": np.arange(2000) >= 100}
    )
    table.loc[:2, "rhat"] = 1.02
    assert judge(table)["failed"] == [0, 1, 2]


def test_the_rule_covers_all_that_a_run_reports(tiny):
    tree = sample_posterior(tiny, max_draws=20)
    found = json.loads(tree.attrs["diagnostics"])
    assert found["quantities"] == sum(values.count() for values in tree["estimates"].data_vars.values())
    assert {name.partition("[")[0] for name in found["failed"]} == set(tree["estimates"].data_vars)
    assert "alpha[3, 40]" in found["failed"]


def test_overlapping_fits_give_blas_its_threads_back():
    with threadpool_limits(2):
        first, second = one_blas_thread(), one_blas_thread()
        first.__enter__(), second.__enter__(), first.__exit__(None, None, None)
        assert {pool["num_threads"] for pool in threadpool_info()} == {1}
        second.__exit__(None, None, None)
        assert {pool["num_threads"] for pool in threadpool_info()} == {2}


def test_thinning_keeps_evenly_spaced_draws():
    kept = Thinned(10)
    for number in range(1, 100):
        kept.offer(number)
        assert kept == list(range(kept.every, number + 1, kept.every))
        assert min(number, 5) <= len(kept) <= 10
