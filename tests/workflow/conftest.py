import shutil
from dataclasses import replace

import pytest


@pytest.fixture(scope="session")
def first_saved(small_run, tmp_path_factory):
    return replace(small_run).save(tmp_path_factory.mktemp("saved") / "run").folder


@pytest.fixture
def saved(first_saved, tmp_path):
    """A run folder that the test may change."""
    return shutil.copytree(first_saved, tmp_path / "run")


@pytest.fixture(scope="session")
def contents():
    """Every file under a folder, with its bytes."""
    return lambda folder: {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }
