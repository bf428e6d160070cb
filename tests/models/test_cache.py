"""Compiled code follows its source, and needs no writable folder."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

MODELS = Path(__file__).parents[2] / "models"
CALL = """
import numpy as np
from party_loyalty.models.kernel.lines import LineVotes, log_density
one = np.ones(1, "f4")
print(round(log_density(np.zeros((1, 4)), LineVotes(np.array([0, 1]), one, 0 * one), 0, 0.0), 3))
print(sum(log_density.stats.cache_hits.values()))
"""


@pytest.fixture
def kernel(tmp_path):
    copy = tmp_path / "party_loyalty" / "models" / "kernel"
    shutil.copytree(MODELS / "kernel", copy, ignore=shutil.ignore_patterns("__pycache__"))
    for package in (copy.parent, copy.parents[1]):
        (package / "__init__.py").touch()
    return copy


def call(kernel, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"} | variables
    return subprocess.check_output(
        [sys.executable, "-Bc", CALL], cwd=kernel.parents[2], env=environment
    ).split()


def test_a_change_in_a_called_file_is_compiled(kernel):
    assert [call(kernel), call(kernel)] == [[b"-0.693", b"0"], [b"-0.693", b"1"]]
    link = kernel / "link.py"
    link.write_text(link.read_text().replace("return f32(-1) *", "return f32(-2) *"))
    assert call(kernel) == [b"-1.386", b"0"]


def test_no_folder_need_be_writable(kernel):
    (kernel / "__pycache__").touch()  # a file in a folder's place stops root too
    blocked = str(kernel / "__pycache__")
    assert call(kernel, HOME=blocked, XDG_CACHE_HOME=blocked) == [b"-0.693", b"0"]


def test_the_key_covers_all_that_is_compiled():
    for path in MODELS.parent.glob("[admw]*/**/*.py"):
        source = path.read_text(encoding="utf-8")
        if path.parent == MODELS / "kernel":
            assert source.count("from party_loyalty") == source.count("from party_loyalty.models.kernel")
        else:
            assert "@compiled" not in source and "@inner" not in source
