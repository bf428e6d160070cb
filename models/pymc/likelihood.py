"""The vote likelihood as one fused PyTensor Op, which gives its value and gradient in a single pass."""

import inspect
import sys
import zlib
from collections.abc import Callable, Sequence
from typing import Any

import numba
import numpy as np
import pytensor.tensor as pt
from pytensor.gradient import DisconnectedType, grad_not_implemented
from pytensor.graph import Apply, Op, Variable
from pytensor.link.numba.dispatch.basic import register_funcify_default_op_cache_key

from party_loyalty.models.kernel import link
from party_loyalty.models.kernel import votes as kernel
from party_loyalty.models.kernel.jit import compiled
from party_loyalty.models.kernel.votes import ALPHA_SLOPE, BETA_SLOPE, SLOPE, VALUE, Layout, evaluate


class VoteLogLikelihood(Op):
    """Maps ``x, alpha, beta, delta, *layout`` to the log-likelihood and its gradient in the first four."""

    __props__ = ()

    def make_node(self, *inputs: Any) -> Apply:
        parameters = [pt.cast(pt.as_tensor(value), "float64") for value in inputs[:4]]
        if any(parameter.ndim != 1 for parameter in parameters):
            raise ValueError("x, alpha, beta and delta must be vectors")
        outputs = [pt.dscalar(), *(parameter.type() for parameter in parameters)]
        return Apply(self, [*parameters, *map(pt.as_tensor, inputs[4:])], outputs)

    def perform(self, node: Apply, inputs: Sequence[Any], output_storage: list[Any]) -> None:
        for cell, value in zip(output_storage, value_and_gradient(*inputs), strict=True):
            cell[0] = value

    def infer_shape(self, *arguments: Any) -> list[Any]:
        return [(), *arguments[-1][:4]]

    def connection_pattern(self, node: Apply) -> list[list[bool]]:
        return [[place < 4] * 5 for place in range(len(node.inputs))]

    def pullback(self, inputs: Sequence[Any], outputs: Sequence[Any], cotangents: Sequence[Any]) -> list[Any]:
        if all(isinstance(cotangent.type, DisconnectedType) for cotangent in cotangents[1:]):
            gradients = [cotangents[0] * gradient for gradient in outputs[1:]]
        else:
            gradients = [grad_not_implemented(self, k, inputs[k], "no second derivatives") for k in range(4)]
        return [*gradients, *(DisconnectedType()() for _ in inputs[4:])]


def log_likelihood(layout: Layout, x: Any, alpha: Any, beta: Any, delta: Any) -> Variable:
    """``sum log Phi(vote * (beta * x - alpha + delta * signal))`` as a differentiable scalar."""
    return VoteLogLikelihood().make_node(x, alpha, beta, delta, *layout).outputs[0]


@compiled
def value_and_gradient(
    x: np.ndarray,
    alpha: np.ndarray,
    beta: np.ndarray,
    delta: np.ndarray,
    vote: np.ndarray,
    signal: np.ndarray,
    signal_row: np.ndarray,
    blocks: np.ndarray,
    column_legislator: np.ndarray,
    column_delta: np.ndarray,
) -> tuple[np.ndarray, ...]:
    # The kernel checks no bounds, so parameters of the wrong length must stop here.
    if not len(alpha) == len(beta) == len(vote):
        raise ValueError("alpha and beta need one value for each roll call")
    if len(x) <= column_legislator.max() or len(delta) != column_delta.max() + 1:
        raise ValueError("ideal_point needs one value for each legislator, and delta one for each seat")
    dense = np.ascontiguousarray
    layout = Layout(dense(vote), dense(signal), signal_row, blocks, column_legislator, column_delta)
    terms = evaluate(layout, x, alpha, beta, delta)
    return (
        np.array(terms.rollcall[:, VALUE].sum()),
        terms.legislator[SLOPE].copy(),
        terms.rollcall[:, ALPHA_SLOPE].copy(),
        terms.rollcall[:, BETA_SLOPE].copy(),
        terms.seat[SLOPE].copy(),
    )


@register_funcify_default_op_cache_key(VoteLogLikelihood)
def _numba_form(op: VoteLogLikelihood, node: Apply, **kwargs: Any) -> tuple[Callable, int]:
    @numba.njit
    def votes(*inputs: np.ndarray) -> tuple[np.ndarray, ...]:
        return value_and_gradient(*inputs)

    # PyTensor caches compiled graphs with the kernel inside, so the key must change when the kernel does.
    source = "".join(inspect.getsource(module) for module in (kernel, link, sys.modules[__name__]))
    return votes, zlib.crc32(source.encode())
