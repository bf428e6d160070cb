import numpy as np
import pandas as pd
import pytest
from arviz_stats.base import array_stats
from scipy.signal import lfilter

from party_loyalty.models.posterior.chain_statistics import mixing
from party_loyalty.models.posterior.convergence import judge
from party_loyalty.models.posterior.trace import Thinned


@pytest.mark.parametrize("memory", [-0.6, 0.0, 0.5, 0.99])
@pytest.mark.parametrize("length", [20, 400])
def test_ess_and_rhat_equal_arviz(memory, length):
    rng = np.random.default_rng(0)
    draws = lfilter([1], [1, -memory], rng.standard_t(3, (4, length, 150)), axis=1)
    draws[0, :, :30] += 1
    draws[..., 20:60] = draws[..., 20:60].round(1)  # ties, as rejected proposals leave
    axes = {"chain_axis": 0, "draw_axis": 1}
    expected = [
        array_stats.ess(draws, method="bulk", **axes),
        array_stats.ess(draws, method="tail", prob=(0.05, 0.95), **axes),
        array_stats.rhat(draws, **axes),
    ]
    np.testing.assert_allclose(mixing(draws), expected, rtol=1e-6)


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
    table = pd.DataFrame({"ess_bulk": 900.0, "ess_tail": 900.0, "rhat": 1.0}, range(200))
    table.loc[: rows - 1, column] = value
    verdict = judge(table)
    assert (verdict["converged"], verdict["failed"]) == (failed == 0, list(range(failed)))


def test_thinning_keeps_evenly_spaced_draws():
    kept = Thinned(10)
    for number in range(1, 100):
        kept.offer({"number": np.array(number)})
        assert [draw["number"] for draw in kept] == list(range(kept.every, number + 1, kept.every))
        assert min(number, 5) <= len(kept) <= 10
