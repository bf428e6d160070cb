"""Refuse to predict votes from draws that lack some of the parameters.

``pm.sample_posterior_predictive`` draws any variable that it does not find from its prior, and only logs
that. Which are given and which are drawn shows only in the graph that it compiles, so that is where this
looks.
"""

from collections.abc import Sequence
from typing import Any

from pytensor.compile import SharedVariable
from pytensor.graph import Apply, Constant, Op, ancestors, node_rewriter
from pytensor.raise_op import CheckAndRaise
from pytensor.tensor.random.type import RandomType
from pytensor.tensor.rewriting.basic import register_useless

_REFUSAL = (
    "these draws lack some variables of the model, which PyMC would draw from the "
    "prior. Pass a run's group 'joint', which has them all: run.posterior['joint'].to_dataset(). With any "
    "other parameters, use models.simulate_votes"
)


class WholeDraws(Op):
    """Passes on its first input, the ideal points. The others are the rest of the votes' parameters."""

    __props__ = ()

    def make_node(self, *inputs: Any) -> Apply:
        return Apply(self, list(inputs), [inputs[0].type()])

    def perform(self, node: Apply, inputs: Sequence[Any], output_storage: list[Any]) -> None:
        output_storage[0][0] = inputs[0].copy()

    def infer_shape(self, *arguments: Any) -> list[Any]:
        return arguments[-1][:1]


@register_useless
@node_rewriter([WholeDraws])
def _check_whole_draws(fgraph: Any, node: Apply) -> list[Any]:
    x = node.inputs[0]
    given = any(not (v.owner or isinstance(v, Constant | SharedVariable)) for v in ancestors(node.inputs))
    if given and _is_drawn(node.inputs):
        return [CheckAndRaise(ValueError, _REFUSAL)(x, False)]
    return [x]


def _is_drawn(variables: Sequence[Any]) -> bool:
    return any(isinstance(variable.type, RandomType) for variable in ancestors(variables))
