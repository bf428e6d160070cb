from dataclasses import replace

import pytest

import party_loyalty


@pytest.fixture(scope="session")
def tiny_run():
    chamber = party_loyalty.simulate(legislators=40, rollcalls=150, congresses=2, signal_share=0.25, seed=3)
    return party_loyalty.fit(chamber.data, cores=1, progress=False)


@pytest.fixture(scope="session")
def saved_run(tiny_run, tmp_path_factory):
    return replace(tiny_run).save(tmp_path_factory.mktemp("placebo") / "run")
