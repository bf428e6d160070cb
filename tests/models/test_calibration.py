"""A short, seeded run of benchmarks/calibration.py. Finer faults are for test_moves.py."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

CHAMBERS, DRAWS, THIN = 12, 9, 6


@pytest.fixture(scope="module")
def script():
    folder = Path(__file__).parents[2] / "benchmarks"
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        return SimpleNamespace(**runpy.run_path(folder / "calibration.py"))


def test_the_truths_rank_is_uniform_with_every_option(script):
    assert script.p_values(script.ranks("all", CHAMBERS, DRAWS, THIN), DRAWS).min() > 0.001


def test_a_wrong_acceptance_ratio_is_caught(script):
    with script.wrong_ratio():
        ranks = script.ranks("all", CHAMBERS, DRAWS, THIN)
    assert script.p_values(ranks, DRAWS).min() < 0.001
