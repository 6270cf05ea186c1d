"""Sixty-four float32 values that compiled code treats as one.

They are LLVM vectors, so each machine gets its own SIMD instructions and a running sum stays in
registers. A loop that is left to the vectoriser stores and reloads that sum for every feature.
An array argument is C-contiguous, and `at` counts its elements as if it were flat.
"""

import functools
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from biasengine.retrieval.layout import LANES

_FLOAT, _INT, _MASK = ir.FloatType(), ir.IntType(32), ir.IntType(LANES)
_VECTOR = ir.VectorType(_FLOAT, LANES)
_ZERO = ir.Constant(_VECTOR, None)


class _Lanes(types.Type):  # type: ignore[misc]
    pass


@register_model(_Lanes)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_lanes, _array = _Lanes("Lanes"), object()
_at, _number, _bits = types.int64, types.float32, types.uint64


def _operation(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make `emit(builder, *arguments)` callable from compiled code. An array arrives as its address."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(signature.args, arguments, strict=True)
            ]
            return emit(builder, *values) or context.get_dummy_value()

        @functools.wraps(emit)  # Numba reads the name and the number of parameters from it
        def typed(typing_context: Any, *given: Any) -> Any:
            wanted = (g if p is _array else p for p, g in zip(parameters, given, strict=True))
            return result(*wanted), generate

        return intrinsic(typed)

    return define


def _address(b: Any, array: Any, at: Any) -> Any:
    return b.bitcast(b.gep(array, [at]), ir.VectorType(array.type.pointee, LANES).as_pointer())


def _load(b: Any, array: Any, at: Any) -> Any:
    return b.load(_address(b, array, at), align=1)


def _splat(b: Any, value: Any) -> Any:
    empty = ir.Constant(ir.VectorType(value.type, LANES), ir.Undefined)
    first = ir.Constant(ir.VectorType(_INT, LANES), None)
    return b.shuffle_vector(b.insert_element(empty, value, _INT(0)), empty, first)


def _lesser(b: Any, left: Any, right: Any) -> Any:
    return b.select(b.fcmp_ordered("<", left, right), left, right)


def _greater(b: Any, left: Any, right: Any) -> Any:
    return b.select(b.fcmp_ordered(">", left, right), left, right)


@_operation(_lanes, _number)
def filled(b: Any, value: Any) -> Any:
    """`value` in every lane."""
    return _splat(b, value)


@_operation(_bits, _array, _at)
def load_bits(b: Any, array: Any, at: Any) -> Any:
    """`array[at]`, as a bit for each lane."""
    return b.load(b.gep(array, [at]))


@_operation(_lanes, _array, _at)
def load(b: Any, array: Any, at: Any) -> Any:
    """The 64 values from `array[at]` on."""
    return _load(b, array, at)


@_operation(types.none, _array, _at, _lanes)
def store(b: Any, array: Any, at: Any, lanes: Any) -> None:
    """Write `lanes` from `array[at]` on."""
    b.store(lanes, _address(b, array, at), align=1)


@_operation(_lanes, _array, _at)
def load_halves(b: Any, array: Any, at: Any) -> Any:
    """Floats of which `array` holds the upper sixteen bits."""
    wide = b.zext(_load(b, array, at), ir.VectorType(_INT, LANES))
    return b.bitcast(b.shl(wide, _splat(b, _INT(16))), _VECTOR)


@_operation(types.float64, _array, _at)
def load_half(b: Any, array: Any, at: Any) -> Any:
    """One such float."""
    wide = b.zext(b.load(b.gep(array, [at])), _INT)
    return b.fpext(b.bitcast(b.shl(wide, _INT(16)), _FLOAT), ir.DoubleType())


@_operation(_lanes, _array, _at, _array, _at)
def gather(b: Any, table: Any, start: Any, places: Any, at: Any) -> Any:
    """`table[start + places[at + lane]]`, from float64."""
    row, indices = b.gep(table, [start]), b.gep(places, [at])
    lanes = ir.Constant(ir.VectorType(ir.DoubleType(), LANES), ir.Undefined)
    for lane in map(_INT, range(LANES)):
        lanes = b.insert_element(lanes, b.load(b.gep(row, [b.load(b.gep(indices, [lane]))])), lane)
    return b.fptrunc(lanes, _VECTOR)


@_operation(_lanes, _lanes, _number, _bits)
def add_unless(b: Any, total: Any, amount: Any, bits: Any) -> Any:
    """Add `amount` in the lanes whose bit is clear."""
    chosen = b.bitcast(bits, ir.VectorType(ir.IntType(1), LANES))
    return b.fadd(total, b.select(chosen, _ZERO, _splat(b, amount)))


@_operation(_bits, _array, _at, types.uint8)
def equal(b: Any, array: Any, at: Any, byte: Any) -> Any:
    """A bit for each lane of `array` that holds `byte`."""
    return b.bitcast(b.icmp_unsigned("==", _load(b, array, at), _splat(b, byte)), _MASK)


@_operation(_lanes, _lanes, _number, _lanes, _number)
def add_scaled(b: Any, total: Any, factor: Any, lanes: Any, most: Any) -> Any:
    """Add `factor * lanes`, or `most` where that is less or the product is NaN."""
    return b.fadd(total, _lesser(b, b.fmul(_splat(b, factor), lanes), _splat(b, most)))


@_operation(_lanes, _number, _lanes, _lanes)
def outside(b: Any, point: Any, low: Any, high: Any) -> Any:
    """How far `point` lies outside each interval; NaN for an interval of NaNs."""
    points = _splat(b, point)
    return _greater(b, _ZERO, _greater(b, b.fsub(low, points), b.fsub(points, high)))


@_operation(_lanes, _number, _lanes)
def apart(b: Any, point: Any, lanes: Any) -> Any:
    """How far each lane is from `point`."""
    absolute = cgutils.get_or_insert_function(
        b.module, ir.FunctionType(_VECTOR, [_VECTOR]), f"llvm.fabs.v{LANES}f32"
    )
    return b.call(absolute, [b.fsub(lanes, _splat(b, point))])


@_operation(_bits, _lanes, _number)
def within(b: Any, lanes: Any, limit: Any) -> Any:
    """A bit for each lane that is at most `limit`."""
    return b.bitcast(b.fcmp_ordered("<=", lanes, _splat(b, limit)), _MASK)


@_operation(_number, _lanes)
def least(b: Any, lanes: Any) -> Any:
    """The least value in any lane."""
    width = LANES
    while width := width // 2:
        pick = ir.VectorType(_INT, width)
        low, high = (b.shuffle_vector(lanes, lanes, pick(list(range(s, s + width)))) for s in (0, width))
        lanes = _lesser(b, low, high)
    return b.extract_element(lanes, _INT(0))


@_operation(_at, _bits)
def first_bit(b: Any, bits: Any) -> Any:
    """The first lane whose bit is set."""
    return b.cttz(bits, ir.IntType(1)(0))


@_operation(_at, _bits)
def count_bits(b: Any, bits: Any) -> Any:
    """How many bits are set."""
    return b.ctpop(bits)


@_operation(types.void, _array, _at)
def prefetch(b: Any, array: Any, at: Any) -> None:
    """Have the processor fetch an element that will soon be read, without waiting for it."""
    address = b.bitcast(b.gep(array, [at]), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
    function = cgutils.get_or_insert_function(b.module, kind, "llvm.prefetch.p0")
    b.call(function, [address, _INT(0), _INT(3), _INT(1)])  # to read, into every cache, as data
