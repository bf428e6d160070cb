import numpy as np
import pytest

from party_loyalty import Prior, simulate
from party_loyalty.data_prep import with_positions
from party_loyalty.models.design import make_design
from party_loyalty.models.priors.settings import PRIOR_KINDS
from party_loyalty.models.pymc.builder import model_of


@pytest.fixture(scope="session")
def tiny():
    return simulate(legislators=24, rollcalls=40, congresses=3, signal_share=0.15, seed=2).data


@pytest.fixture(scope="session", params=PRIOR_KINDS)
def kind(request):
    return request.param


@pytest.fixture(scope="session", params=[*PRIOR_KINDS, "party-line", "wide"])
def design(request, tiny):
    """Each prior, levels both pinned and free, and all options, with a principal for every third seat."""
    if request.param == "party-line":
        return make_design(with_positions(tiny, "party-line"), Prior(free_line=[2]))
    if request.param != "wide":
        return make_design(tiny, request.param)
    signal = np.random.default_rng(0).integers(-1, 2, (tiny.sizes["rollcall"], 2), np.int8) * np.int8([0, 1])
    audience = (np.arange(tiny.sizes["seat"]) % 3 == 0).astype(int)
    data = tiny.assign(faction_signal=(("rollcall", "audience"), signal), faction_audience=("seat", audience))
    covariates = np.random.default_rng(1).normal(5, [1, 30], (tiny.sizes["seat"], 2))
    data = data.assign(seat_covariates=(("seat", "covariate"), covariates)).assign_coords(
        covariate=["a", "b"]
    )
    return make_design(data, Prior(dimensions=2, drift=True))


@pytest.fixture(scope="session")
def model(design):
    return model_of(design)
