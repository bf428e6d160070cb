from pathlib import Path

import pytest

import party_loyalty

SHARED = Path(__file__).resolve().parents[2] / "shared" / "data"
NO_DATA = "the real data folder ../shared/data is absent"  # it cannot be committed, so no clone is sure of it


def pytest_addoption(parser):
    parser.addoption(
        "--fail-on-skip", action="store_true", help="fail if a test is skipped but for lack of data"
    )


def pytest_sessionfinish(session):
    terminal = session.config.pluginmanager.get_plugin("terminalreporter")
    skipped = [
        of for of in (terminal.stats.get("skipped", []) if terminal else []) if NO_DATA not in of.longrepr[2]
    ]
    if session.config.getoption("--fail-on-skip") and skipped:
        terminal.write_line("\nFAILED: no test may be skipped under --fail-on-skip", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def shared():
    """The folder of real data beside the checkout. Its publishers own it, so it is not in the repository."""
    if not SHARED.is_dir():
        pytest.skip(NO_DATA)
    return SHARED


@pytest.fixture(scope="session")
def small_chamber():
    return party_loyalty.simulate(legislators=60, rollcalls=200, congresses=2, signal_share=0.3, seed=1)


@pytest.fixture(scope="session")
def small_run(small_chamber):
    """Shared by many tests: do not change it or save it. ``dataclasses.replace`` makes a copy."""
    return party_loyalty.fit(small_chamber.data, cores=1, progress=False)


@pytest.fixture(scope="session")
def wide_run():
    """Every option at once: two dimensions, drift, the party line beside the speeches, and a covariate.

    Its chains are cut short, so it has not converged.
    """
    options = {"dimensions": 2, "drift": True}
    data = party_loyalty.simulate(50, 120, 2, signal_share=0.3, covariates=1, seed=1, **options).data
    return party_loyalty.fit(
        data, principals={"line": "party-line"}, max_draws=100, cores=1, progress=False, **options
    )
