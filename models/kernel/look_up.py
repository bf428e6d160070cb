"""Look up a column of a small table for each lane.

With AVX-512 the table sits in registers. Elsewhere each column is loaded from memory, which is quick only if
its place was stored some time before. So places are noted for a batch of lanes, and looked up afterwards.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from party_loyalty.models.kernel.lanes import FLOATS, INTEGERS, LANES, MOST_REGISTERS, call, intrinsic

_INTEGER, _COLUMN = ir.IntType(32), ir.VectorType(ir.FloatType(), 4)
_BATCH = MOST_REGISTERS // 3  # each place is kept with two more values


def _in_registers(context: Any) -> bool:
    return "+avx512f" in context.codegen().magic_tuple()[2]


@intrinsic
def batch_size(typing: Any) -> Any:
    """The answer is compiled in, so that batches of one cost nothing."""
    return types.intp(), lambda context, *_: cgutils.intp_t(1 if _in_registers(context) else _BATCH)


@intrinsic
def place_of(typing: Any, lanes: Any) -> Any:
    """The place of the column that each lane's lowest five bits number."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        if _in_registers(context):
            return arguments[0]
        number = builder.and_(builder.bitcast(arguments[0], INTEGERS), INTEGERS(31))
        return builder.bitcast(builder.shl(number, INTEGERS(4)), FLOATS)  # in bytes

    return lanes(lanes), build


def table(rows: np.ndarray) -> Any:
    """For four ``rows`` of 32, a function of ``(registers, i)`` that gives the four at ``registers[i]``."""

    def look_up(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        read = _from_registers if _in_registers(context) else _from_memory
        found = read(builder, rows.astype(np.float32), builder.gep(arguments[0], [arguments[1]]))
        return context.make_tuple(builder, signature.return_type, found)

    return intrinsic(lambda typing, places, i: (types.UniTuple(places.dtype, 4)(places, types.intp), look_up))


def _from_registers(builder: Any, rows: np.ndarray, places: Any) -> list[Any]:
    name, at = "llvm.x86.avx512.vpermi2var.ps.512", builder.bitcast(builder.load(places), INTEGERS)
    halves = rows.reshape(4, 2, LANES).tolist()
    return [call(builder, name, FLOATS, FLOATS(low), at, FLOATS(high)) for low, high in halves]


def _from_memory(builder: Any, rows: np.ndarray, places: Any) -> list[Any]:
    """Load the columns whole and transpose them, which is quicker than four gathers."""
    columns = ir.Constant.literal_array([_COLUMN(of) for of in rows.T.tolist()])
    stored, places = (
        cgutils.global_constant(builder, "table", columns),
        builder.bitcast(places, _INTEGER.as_pointer()),
    )

    def column_of(lane: int) -> Any:
        place = builder.zext(builder.load(builder.gep(places, [_INTEGER(lane)])), cgutils.intp_t)
        return builder.load(cgutils.pointer_add(builder, stored, place, _COLUMN.as_pointer()))

    def shuffle(a: Any, b: Any, order: Any) -> Any:
        return builder.shuffle_vector(a, b, ir.VectorType(_INTEGER, len(order))(list(order)))

    def join(parts: list[Any]) -> Any:
        half = len(parts) // 2
        return shuffle(join(parts[:half]), join(parts[half:]), range(4 * len(parts))) if half else parts[0]

    def mix(a: Any, b: Any, *order: int) -> Any:
        """The same in each four lanes, of which ``a`` has 0 to 3 and ``b`` 4 to 7."""
        return shuffle(a, b, [first + i % 4 + i // 4 * LANES for first in range(0, LANES, 4) for i in order])

    a, b, c, d = (join([column_of(lane) for lane in range(first, LANES, 4)]) for first in range(4))
    pairs = [(mix(a, b, *order), mix(c, d, *order)) for order in ((0, 4, 1, 5), (2, 6, 3, 7))]
    return [mix(*pair, *order) for pair in pairs for order in ((0, 1, 4, 5), (2, 3, 6, 7))]
