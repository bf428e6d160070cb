"""How the roll calls respond to the members, which warm-up learns."""

import numpy as np

from party_loyalty import simulate
from party_loyalty.models.design import State, make_design
from party_loyalty.models.sampler.regression import Regression
from party_loyalty.models.sampler.scope import Scope


def test_a_roll_call_whose_curvature_rounds_below_zero_can_be_learnt_from():
    """All of its votes are nearly certain, where the link's error exceeds the curvature."""
    data = simulate(20, 25, 1, seed=0).data
    design = make_design(data.assign(vote=abs(data["vote"])), "none")
    members = np.zeros(data.sizes["legislator"])
    states = [
        State(members, np.column_stack([-np.linspace(low, low + 0.7, 25), [beta] * 25]), design.scales([[]]))
        for low, beta in [(5.0, 0.0), (5.3, 1.0), (5.6, 0.0)]
    ]
    assert np.isfinite(Regression(Scope(design), states).absorbed_shares()).all()
