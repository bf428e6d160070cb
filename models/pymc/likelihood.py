"""The vote likelihood as one fused PyTensor Op, which gives its value and gradient in a single pass."""

import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numba
import numpy as np
import pytensor.tensor as pt
from pytensor.gradient import DisconnectedType, grad_not_implemented
from pytensor.graph import Apply, Op, Variable
from pytensor.link.numba.dispatch.basic import register_funcify_default_op_cache_key

from party_loyalty.models.kernel.jit import SOURCE_HASH
from party_loyalty.models.kernel.tiles import Layout
from party_loyalty.models.kernel.votes import value_and_gradient


class VoteLogLikelihood(Op):
    """Maps ``members, rollcalls`` and a layout's arrays to the log-likelihood and its two gradients."""

    __props__ = ("sizes",)

    def __init__(self, sizes: tuple) -> None:
        self.sizes = sizes  # the layout's two tuples

    def make_node(self, *inputs: Any) -> Apply:
        parameters = [pt.cast(pt.as_tensor(value), "float64") for value in inputs[:2]]
        outputs = [pt.dscalar(), *(parameter.type() for parameter in parameters)]
        return Apply(self, [*parameters, *map(pt.as_tensor, inputs[2:])], outputs)

    def perform(self, node: Apply, inputs: Sequence[Any], output_storage: list[Any]) -> None:
        for cell, value in zip(output_storage, value_and_gradient(*self.sizes, *inputs), strict=True):
            cell[0] = value

    def infer_shape(self, *arguments: Any) -> list[Any]:
        return [(), *arguments[-1][:2]]

    def connection_pattern(self, node: Apply) -> list[list[bool]]:
        return [[place < 2] * 3 for place in range(len(node.inputs))]

    def pullback(self, inputs: Sequence[Any], outputs: Sequence[Any], cotangents: Sequence[Any]) -> list[Any]:
        if all(isinstance(cotangent.type, DisconnectedType) for cotangent in cotangents[1:]):
            gradients = [cotangents[0] * gradient for gradient in outputs[1:]]
        else:
            gradients = [grad_not_implemented(self, k, inputs[k], "no second derivatives") for k in range(2)]
        return [*gradients, *(DisconnectedType()() for _ in inputs[2:])]


def log_likelihood(layout: Layout, members: Any, rollcalls: Any) -> Variable:
    """``sum log Phi(vote * predictor)`` as a differentiable scalar. The arguments are those of the kernel."""
    return VoteLogLikelihood(layout[-2:]).make_node(members, rollcalls, *layout[:-2]).outputs[0]


@register_funcify_default_op_cache_key(VoteLogLikelihood)
def _numba_form(op: VoteLogLikelihood, node: Apply, **kwargs: Any) -> tuple[Callable, int]:
    dimensions, effects = op.sizes

    @numba.njit
    def votes(*inputs: np.ndarray) -> tuple[np.ndarray, ...]:
        return value_and_gradient(dimensions, effects, *inputs)

    # PyTensor caches compiled graphs with the kernel inside, so the key must change when the kernel does.
    return votes, zlib.crc32(SOURCE_HASH.encode() + Path(__file__).read_bytes())
