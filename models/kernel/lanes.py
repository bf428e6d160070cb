"""Sixteen float32 numbers as one value, with arithmetic, for compiled code alone.

The compiler vectorises a plain loop well, but not a look-up in a table, nor sums that should stay in
registers. On a processor with narrower vectors it splits each value into several.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

LANES = 16
MOST_REGISTERS = 96

type Lanes = Any  # compiled code only
type Registers = Any

intrinsic: Any = extending.intrinsic  # its functions are called without their first argument

FLOATS, INTEGERS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(ir.IntType(32), LANES)


class _Vector(types.Type):
    def __init__(self, name: str, element: ir.Type) -> None:
        super().__init__(name)
        self.element = element


@register_model(_Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Vector) -> None:
        super().__init__(manager, kind, ir.VectorType(kind.element, LANES))


_lanes, _mask = _Vector("lanes", ir.FloatType()), _Vector("mask", ir.IntType(1))


def _as_vectors(context: Any, builder: Any, signature: Any, arguments: Any) -> list[Any]:
    """A number stands for itself in every lane."""

    def widen(value: Any) -> Any:
        first = builder.insert_element(FLOATS(ir.Undefined), value, ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, INTEGERS(None))

    return [
        value if isinstance(kind, _Vector) else widen(context.cast(builder, value, kind, types.float32))
        for kind, value in zip(signature.args, arguments, strict=True)
    ]


def _by_lane(result: Any, build: Callable) -> Callable:
    return lambda *kinds: (result(*kinds), lambda c, b, s, values: build(b, *_as_vectors(c, b, s, values)))


def call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _define(symbols: list[Callable], result: Any, build: Callable) -> None:
    apply = intrinsic(lambda typing, a, b: _by_lane(result, build)(a, b))
    for symbol in symbols:
        overload(symbol, jit_options={"forceinline": True})(
            lambda a, b: (lambda a, b: apply(a, b)) if _lanes in (a, b) else None
        )


_define([operator.add, operator.iadd], _lanes, ir.IRBuilder.fadd)
_define([operator.sub, operator.isub], _lanes, ir.IRBuilder.fsub)
_define([operator.mul, operator.imul], _lanes, ir.IRBuilder.fmul)
_define([operator.truediv, operator.itruediv], _lanes, ir.IRBuilder.fdiv)
_define([operator.gt], _mask, lambda builder, a, b: builder.fcmp_ordered(">", a, b))
_define([operator.eq], _mask, lambda builder, a, b: builder.fcmp_ordered("==", a, b))


@intrinsic
def filled(typing: Any, number: Any) -> Any:
    return _by_lane(_lanes, lambda builder, value: value)(number)


@intrinsic
def where(typing: Any, mask: Any, yes: Any, no: Any) -> Any:
    return _by_lane(_lanes, ir.IRBuilder.select)(mask, yes, no)


@intrinsic
def anywhere(typing: Any, mask: Any) -> Any:
    name = f"llvm.vector.reduce.or.v{LANES}i1"
    return _by_lane(types.boolean, lambda builder, of: call(builder, name, ir.IntType(1), of))(mask)


@intrinsic
def seldom(typing: Any, condition: Any) -> Any:
    """The condition, with the hint that registers are better spent on the other branch."""
    false = ir.IntType(1)(0)
    return condition(condition), lambda _, builder, kind, of: call(
        builder, "llvm.expect.i1", false.type, *of, false
    )


@intrinsic
def total(typing: Any, lanes: Any) -> Any:
    name, zero = f"llvm.vector.reduce.fadd.v{LANES}f32", ir.FloatType()(0)
    return _by_lane(types.float32, lambda builder, of: call(builder, name, zero.type, zero, of))(lanes)


@intrinsic
def at_least(typing: Any, lanes: Any, floor: Any) -> Any:
    """For a positive ``floor``. Comparing the bits as integers is the quickest way."""

    def build(builder: Any, *pair: Any) -> Any:
        bits = (builder.bitcast(of, INTEGERS) for of in pair)
        return builder.bitcast(call(builder, f"llvm.smax.v{LANES}i32", INTEGERS, *bits), FLOATS)

    return _by_lane(_lanes, build)(lanes, floor)


@intrinsic
def sqrt(typing: Any, lanes: Any) -> Any:
    return _by_lane(_lanes, lambda builder, of: call(builder, f"llvm.sqrt.v{LANES}f32", FLOATS, of))(lanes)


@intrinsic
def log(typing: Any, lanes: Any) -> Any:
    return _by_lane(_lanes, lambda builder, of: call(builder, f"llvm.log.v{LANES}f32", FLOATS, of))(lanes)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (kind, index, *_), (array, places, *_) = signature.args, arguments
    pairs = zip(cgutils.unpack_tuple(builder, places), index, strict=True)
    at = [*(context.cast(builder, *pair, types.intp) for pair in pairs), context.get_constant(types.intp, 0)]
    first = cgutils.get_item_pointer(
        context, builder, kind, context.make_array(kind)(context, builder, array), at
    )
    return builder.bitcast(first, ir.VectorType(context.get_data_type(kind.dtype), LANES).as_pointer())


@intrinsic
def load(typing: Any, array: Any, index: Any) -> Any:
    """``array[*index]``, of a C-ordered float32 or int8 array whose last axis is the lanes."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = builder.load(_address(context, builder, signature, arguments), align=1)
        return value if array.dtype == types.float32 else builder.sitofp(value, FLOATS)

    return (_lanes(array, index), build) if array.layout == "C" else None


@intrinsic
def store(typing: Any, array: Any, index: Any, lanes: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=1)

    return (
        (types.void(array, index, lanes), build)
        if (array.layout, array.dtype) == ("C", types.float32)
        else None
    )


@intrinsic
def registers(typing: Any) -> Any:
    """Room for values until the function returns. Loops of known length keep them in registers."""
    return types.CPointer(_lanes)(), lambda _, builder, *rest: cgutils.alloca_once(
        builder, FLOATS, MOST_REGISTERS
    )
