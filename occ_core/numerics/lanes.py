"""Arithmetic on many numbers at once, for use inside compiled functions.

`load` gives a `Lanes` value: `WIDTH` numbers of an array, on which the operators below act side by
side. The compiler keeps them in the processor's vector registers, whatever their width. An ordinary
loop over an array writes every step back to memory, and was about twice as slow.

Nothing here checks bounds. The arrays are flat, and the caller keeps a whole load inside them.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.extending import models, overload, register_model

from occ_core.numerics.jit import compiled

WIDTH = 128  # several registers' worth, so that the processor always has independent work
_CACHE_LINE = 64  # bytes

# Numba passes an intrinsic's first argument itself, which its type hints do not know.
intrinsic: Any = extending.intrinsic


class Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, WIDTH))


@compiled
def aligned_zeros(count: int, dtype: Any) -> Any:
    """An array that starts on a cache line, so that no load straddles two."""
    room = np.zeros(count + _CACHE_LINE, dtype)
    start = -np.int64(room.ctypes.data) % _CACHE_LINE // room.itemsize
    return room[start : start + count]


def _address(context: Any, builder: Any, kind: Any, array: Any, start: Any) -> Any:
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [start])
    return builder.bitcast(first, context.get_value_type(Lanes(kind.dtype)).as_pointer())


@intrinsic
def load(_: Any, array: Any, start: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, array, *values)
        return builder.load(address, typ=context.get_value_type(signature.return_type), align=1)

    return Lanes(array.dtype)(array, types.intp), build


@intrinsic
def store(_: Any, array: Any, start: Any, value: Any) -> Any:
    """`value` may also be one number, which fills all lanes."""

    def build(context: Any, builder: Any, signature: Any, values: Any) -> None:
        lanes = _spread(context, builder, values[2], value, Lanes(array.dtype))
        builder.store(lanes, _address(context, builder, array, *values[:2]), align=1)

    return types.void(array, types.intp, value), build


def _spread(context: Any, builder: Any, value: Any, kind: Any, lanes: Lanes) -> Any:
    """Lanes as they are, or one number copied to every lane."""
    if isinstance(kind, Lanes):
        return value
    empty = ir.Constant(context.get_value_type(lanes), None)
    number = context.cast(builder, value, kind, lanes.dtype)
    first = builder.insert_element(empty, number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(ir.IntType(32), WIDTH)(None))


def _define(function: Any, instruction: Callable[..., Any]) -> None:
    """Let `function` take lanes on its left, and lanes or one number on its right."""

    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return instruction(
                builder, values[0], _spread(context, builder, values[1], right, left)
            )

        return left(left, right), build

    def call(left: Any, right: Any) -> Any:
        return apply(left, right)

    @overload(function)
    def choose(left: Any, right: Any) -> Any:
        return call if isinstance(left, Lanes) else None


def at_least(values: Any, lowest: Any) -> Any:
    """The larger of the two, lane by lane."""
    return np.maximum(values, lowest)


def times_two_to(values: Any, whole: Any) -> Any:
    """values * 2**whole, lane by lane."""
    return values * 2**whole


def _add_to_exponent(builder: Any, value: Any, whole: Any) -> Any:
    """The result must be a normal single-precision number."""
    integers = ir.VectorType(ir.IntType(32), WIDTH)
    shift = builder.shl(builder.fptosi(whole, integers), integers(23))
    return builder.bitcast(builder.add(builder.bitcast(value, integers), shift), value.type)


# For single precision. "contract" lets a product and a sum become one instruction.
_define(operator.add, lambda builder, a, b: builder.fadd(a, b, flags=["contract"]))
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=["contract"]))
_define(at_least, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
_define(times_two_to, _add_to_exponent)
# For unsigned integers.
_define(operator.and_, ir.IRBuilder.and_)
_define(operator.or_, ir.IRBuilder.or_)
_define(operator.xor, ir.IRBuilder.xor)
_define(operator.lshift, ir.IRBuilder.shl)
_define(operator.rshift, ir.IRBuilder.lshr)
