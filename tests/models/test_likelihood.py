"""The Op against float64 SciPy on the long table of votes, which shares no indexing with the kernel."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytensor
import pytensor.tensor as pt
import pytest
from scipy.special import log_ndtr
from scipy.stats import norm

from party_loyalty.data_prep import long_votes
from party_loyalty.models.design import make_design
from party_loyalty.models.pymc.likelihood import log_likelihood


@pytest.fixture(scope="module", params=["NUMBA", "FAST_COMPILE"])
def value_and_gradient(request, tiny):
    inputs = pt.dvectors(4)
    x, alpha, beta, delta = inputs
    layout = make_design(tiny, "independent").layout
    value = log_likelihood(layout, pt.concatenate([x, delta]), pt.stack([alpha, beta], axis=1))
    return pytensor.function(inputs, [value, *pytensor.grad(value, inputs)], mode=request.param)


def reference(data, x, alpha, beta, delta):
    votes = long_votes(data)
    keys = data[["seat_congress", "seat_legislator"]].to_dataframe().iloc[make_design(data).loyalty[0].labels]
    seat = pd.MultiIndex.from_frame(keys).get_indexer(
        pd.MultiIndex.from_frame(votes[["congress", "legislator"]])
    )
    i = data.indexes["legislator"].get_indexer(votes["legislator"])
    j = votes.groupby(["congress", "rollnumber"]).ngroup().to_numpy()
    y, signal = votes["vote"].to_numpy(), votes["signal"].to_numpy()
    z = y * (beta[j] * x[i] - alpha[j] + delta[seat] * signal)
    slope = y * np.exp(norm.logpdf(z) - log_ndtr(z))
    parts = [(i, slope * beta[j]), (j, -slope), (j, slope * x[i]), (seat % len(delta), slope * signal)]
    return z, [log_ndtr(z).sum(), *(np.bincount(index, weights) for index, weights in parts)]


def parameters(data, spread):
    rng = np.random.default_rng(0)
    alpha, beta = rng.normal(0, spread, (2, data.sizes["rollcall"]))
    return (
        rng.normal(size=data.sizes["legislator"]),
        alpha,
        beta,
        rng.normal(size=len(make_design(data).loyalty[0].labels)),
    )


@pytest.mark.parametrize(("spread", "reach"), [(0.5, 3), (2, 8), (6, 25)])
def test_value_and_gradient_match_scipy_in_both_tails(value_and_gradient, tiny, spread, reach):
    point = parameters(tiny, spread)
    z, expected = reference(tiny, *point)
    assert z.min() < -reach and z.max() > reach
    for ours, theirs in zip(value_and_gradient(*point), expected, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=3e-5 * np.abs(theirs).max())


def test_each_vote_is_accurate_from_minus_30_to_10(tiny):
    layout = make_design(tiny, "none").layout
    vote = np.zeros_like(layout.vote)
    vote[:, 0] = layout.row >= 0
    rows = tiny.sizes["rollcall"]
    alpha = pt.dvector()
    x = np.zeros(tiny.sizes["legislator"])
    value = log_likelihood(layout._replace(vote=vote), x, pt.stack([alpha, 0 * alpha], axis=1))
    evaluate = pytensor.function([alpha], [value, pytensor.grad(value, alpha)], mode="FAST_COMPILE")
    for z in [*np.linspace(-30, 10, 601), -4.21875]:  # where the table ends
        total, gradient = evaluate(np.full(rows, -z))
        assert total / rows == pytest.approx(log_ndtr(z), rel=5e-6, abs=5e-6)
        assert -gradient[0] == pytest.approx(np.exp(norm.logpdf(z) - log_ndtr(z)), rel=1e-5, abs=5e-5)


@pytest.mark.parametrize("short", [[0], [1, 2], [3]])
def test_parameters_of_the_wrong_length_are_refused(value_and_gradient, tiny, short):
    point = [values[:-1] if k in short else values for k, values in enumerate(parameters(tiny, 1))]
    with pytest.raises(ValueError, match="one value for each"):
        value_and_gradient(*point)


def test_a_processor_without_wide_vectors_gets_the_same_likelihood(tmp_path):
    script = """
import numpy as np, party_loyalty
from party_loyalty.models.design import make_design
from party_loyalty.models.passes import seat_terms
design, rng = make_design(party_loyalty.simulate(10, 40, 1).data), np.random.default_rng(0)
print(*seat_terms(design.layout, rng.normal(size=len(design.mean)), rng.normal(size=(40, 2)))[:3].ravel())
"""
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(tmp_path)}
    own, plain = (
        np.array(
            subprocess.check_output([sys.executable, "-c", script], env=os.environ | variables).split(), float
        )
        for variables in ({}, generic)
    )
    np.testing.assert_allclose(own, plain, atol=1e-3)
    assert np.abs(own).max() > 10
