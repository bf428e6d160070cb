import numpy as np
import pytest

from party_loyalty import simulate
from party_loyalty.models import build_model
from party_loyalty.models.design import make_design
from party_loyalty.models.priors import PRIOR_KINDS
from party_loyalty.models.sampler.chain import Chain, rough_mode, spread_start


@pytest.fixture(scope="session")
def tiny():
    return simulate(legislators=24, rollcalls=40, congresses=3, signal_share=0.35, seed=2).data


@pytest.fixture(scope="session", params=PRIOR_KINDS)
def kind(request):
    return request.param


@pytest.fixture(scope="session")
def model(tiny, kind):
    return build_model(tiny, kind)


@pytest.fixture(scope="session")
def warm_chain(tiny, kind):
    design, rng = make_design(tiny, kind), np.random.default_rng(0)
    chain = Chain(design, spread_start(design, rough_mode(design), rng), rng)
    for _ in range(chain.tune):
        chain.sweep()
    return chain
