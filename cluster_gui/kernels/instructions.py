"""The operations of `lanes.py` in LLVM's portable vector instructions. Importing this tells numba of them."""

import operator
from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from cluster_gui.kernels import lanes
from cluster_gui.kernels.lanes import WIDTH

_INT32, _INT64 = ir.IntType(32), ir.IntType(64)
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_ALIGNMENT = _INT32(8)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _define(operation: Any, signature: Any, write: Callable[..., Any]) -> None:
    """`write` is given the instruction builder and the operation's arguments."""
    type_callable(operation)(lambda _: wraps(operation)(lambda *_: signature))
    lower_builtin(operation, *signature.args)(lambda _context, builder, _, values: write(builder, *values))


def _define_operator(symbol: Any, write: Callable[..., Any]) -> None:
    type_callable(symbol)(lambda _: lambda one, other: _LANES if one == other == _LANES else None)
    lower_builtin(symbol, _LANES, _LANES)(lambda _context, builder, _, values: write(builder, *values))


def _define_access(operation: Any, answer: Any, further: tuple[Any, ...], write: Callable[..., Any]) -> None:
    """For an operation on an array and an index, of which `write` is given the address."""

    @wraps(operation)
    def signature(array: Any, *_: Any) -> Any:
        is_usable = array.layout == "C" and array.dtype.bitwidth == 64
        return answer(array, types.UniTuple(types.int64, array.ndim), *further) if is_usable else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind, index = signature.args[0], cgutils.unpack_tuple(builder, values[1])
        array = context.make_array(kind)(context, builder, values[0])
        return write(builder, cgutils.get_item_pointer(context, builder, kind, array, index), *values[2:])

    type_callable(operation)(lambda _: signature)
    lower_builtin(operation, types.Array, types.UniTuple, *further)(lower)


def _call(builder: Any, name: str, answer: Any, *values: Any) -> Any:
    kind = ir.FunctionType(answer, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _run(builder: Any, first: Any, count: Any) -> tuple[Any, Any, Any]:
    """The lanes' address, whether all are in use, and which are."""
    used = builder.icmp_signed("<", ir.VectorType(_INT64, WIDTH)(list(range(WIDTH))), _spread(builder, count))
    return builder.bitcast(first, _VECTOR.as_pointer()), builder.icmp_signed(">=", count, _INT64(WIDTH)), used


def _load(builder: Any, first: Any, count: Any, padding: Any) -> Any:
    address, is_full, used = _run(builder, first, count)
    loaded = cgutils.alloca_once(builder, _VECTOR)
    with builder.if_else(is_full) as (full, partly):  # Some processors have no quick partial load.
        with full:
            builder.store(builder.load(address, align=_ALIGNMENT.constant), loaded)
        with partly:
            given = address, _ALIGNMENT, used, _spread(builder, padding)
            builder.store(_call(builder, "llvm.masked.load.v8f64.p0", _VECTOR, *given), loaded)
    return builder.load(loaded)


def _store(builder: Any, first: Any, count: Any, vector: Any) -> None:
    address, is_full, used = _run(builder, first, count)
    with builder.if_else(is_full) as (full, partly):
        with full:
            builder.store(vector, address, align=_ALIGNMENT.constant)
        with partly:
            _call(builder, "llvm.masked.store.v8f64.p0", ir.VoidType(), vector, address, _ALIGNMENT, used)


def _shuffled(builder: Any, vector: Any, places: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT32, WIDTH)(places))


def _spread(builder: Any, value: Any) -> Any:
    vector = builder.insert_element(ir.VectorType(value.type, WIDTH)(None), value, _INT32(0))
    return _shuffled(builder, vector, [0] * WIDTH)


def _extreme(sign: str, builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.fcmp_ordered(sign, one, other), one, other)


def _extreme_lane(sign: str, builder: Any, vector: Any) -> Any:
    for step in (4, 2, 1):
        swapped = _shuffled(builder, vector, [lane ^ step for lane in range(WIDTH)])
        vector = _extreme(sign, builder, vector, swapped)
    return builder.extract_element(vector, _INT32(0))


def _as_mask(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(WIDTH)), _INT64)


def _at_most(builder: Any, vector: Any, limits: Any) -> Any:
    return _as_mask(builder, builder.fcmp_ordered("<=", vector, limits))


def _equal_to(builder: Any, vector: Any, integer: Any) -> Any:
    integers = builder.bitcast(vector, ir.VectorType(_INT64, WIDTH))
    return _as_mask(builder, builder.icmp_signed("==", integers, _spread(builder, integer)))


def _where(builder: Any, mask: Any, chosen: Any, other: Any) -> Any:
    flags = builder.bitcast(builder.trunc(mask, ir.IntType(WIDTH)), ir.VectorType(ir.IntType(1), WIDTH))
    return builder.select(flags, chosen, other)


def _lowest_bit(builder: Any, mask: Any) -> Any:
    return builder.cttz(mask, cgutils.false_bit)


_define_operator(operator.add, ir.IRBuilder.fadd)
_define_operator(operator.sub, ir.IRBuilder.fsub)
_define_operator(operator.mul, ir.IRBuilder.fmul)
_define_operator(operator.truediv, ir.IRBuilder.fdiv)
_define_access(lanes.load, _LANES, (types.int64, types.float64), _load)
_define_access(lanes.store, types.void, (types.int64, _LANES), _store)
_define(lanes.spread, _LANES(types.float64), _spread)
_define(lanes.lane_of, types.float64(_LANES, types.int64), ir.IRBuilder.extract_element)
_define(lanes.lesser, _LANES(_LANES, _LANES), partial(_extreme, "<"))
_define(lanes.greater, _LANES(_LANES, _LANES), partial(_extreme, ">"))
_define(lanes.least_lane, types.float64(_LANES), partial(_extreme_lane, "<"))
_define(lanes.greatest_lane, types.float64(_LANES), partial(_extreme_lane, ">"))
_define(lanes.at_most, types.int64(_LANES, _LANES), _at_most)
_define(lanes.equal_to, types.int64(_LANES, types.int64), _equal_to)
_define(lanes.where, _LANES(types.int64, _LANES, _LANES), _where)
_define(lanes.lowest_bit, types.int64(types.int64), _lowest_bit)
_define(lanes.count_bits, types.int64(types.int64), ir.IRBuilder.ctpop)
