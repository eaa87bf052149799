"""Vectors of floats for Numba kernels.

Numba vectorises loops, but cannot hold a block of sums in registers across one. With this type
it can. The compiler splits a vector into whatever registers the processor has.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import config, extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

# Those that Numba compiles for, and files its cache under.
_FEATURES = getattr(config, "CPU_FEATURES", None)
_FEATURES = binding.get_host_cpu_features().flatten() if _FEATURES is None else _FEATURES
# Two registers of AVX-512 or of AVX2. Six sums then fill twelve, which keeps both of a core's
# multiply-add units busy through their latency, and each weight that is loaded serves twice.
VECTOR_BYTES = 128 if "+avx512f" in _FEATURES.split(",") else 64
# Numba supplies an intrinsic's first argument, which its own annotations do not show.
intrinsic: Any = extending.intrinsic


@extending.register_jitable
def aligned_zeros(count: int, dtype: Any) -> np.ndarray:
    """Return zeros that start on a cache line."""
    space = np.zeros(count + VECTOR_BYTES, dtype)
    skip = -np.intp(space.ctypes.data) % VECTOR_BYTES // space.itemsize
    return space[skip : skip + count]


class Vector(types.Type):
    """`count` floats of one `dtype`."""

    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Vector({dtype}, {count})")


@register_model(Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        element = manager.lookup(kind.dtype).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.count))


def _vector_of(array: Any) -> Vector:
    return Vector(array.dtype, 8 * VECTOR_BYTES // array.dtype.bitwidth)


def _address(context: Any, builder: Any, kind: Any, array: Any, index: Any, count: int) -> Any:
    pointer = builder.gep(context.make_array(kind)(context, builder, array).data, [index])
    return builder.bitcast(pointer, ir.VectorType(pointer.type.pointee, count).as_pointer())


def _joined(builder: Any, values: list[Any]) -> Any:
    vector = ir.VectorType(values[0].type, len(values))(ir.Undefined)
    for lane, value in enumerate(values):
        vector = builder.insert_element(vector, value, ir.IntType(32)(lane))
    return vector


def _converted(context: Any, builder: Any, vector: Any, source: Any, target: Vector) -> Any:
    if source == target.dtype:
        return vector
    if hasattr(source, "signed"):
        convert = builder.sitofp if source.signed else builder.uitofp
    else:
        convert = builder.fpext if source.bitwidth < target.dtype.bitwidth else builder.fptrunc
    return convert(vector, context.get_value_type(target))


def _elementwise(emit: Callable[..., Any], *kinds: Any) -> Any:
    """Type an operation whose operands are vectors, or numbers that fill every lane."""
    result = next(kind for kind in kinds if isinstance(kind, Vector))

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        operands = [
            value
            if isinstance(kind, Vector)
            else _joined(builder, [context.cast(builder, value, kind, result.dtype)] * result.count)
            for value, kind in zip(values, kinds, strict=True)
        ]
        return emit(builder, *operands)

    return result(*kinds), generate


def _builtin(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *operands: Any) -> Any:
        kind = operands[0].type
        signature = ir.FunctionType(kind, [kind] * len(operands))
        full_name = f"llvm.{name}.v{kind.count}{kind.element.intrinsic_name}"
        function = cgutils.get_or_insert_function(builder.module, signature, full_name)
        return builder.call(function, operands)

    return emit


@intrinsic
def lanes_of(_: Any, array: Any) -> Any:
    """Return how many of an array's floats a vector holds, as a constant."""
    count = _vector_of(array).count
    return types.intp(array), lambda context, *_: context.get_constant(types.intp, count)


@intrinsic
def element(_: Any, array: Any, index: Any) -> Any:
    """Return the number at a flat index of a contiguous array."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        return builder.load(builder.gep(data, [values[1]]))

    return array.dtype(array, types.intp), generate


@intrinsic
def prefetch(_: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Start to bring an element into the cache. One past the matrix's end does no harm."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        array = context.make_array(matrix)(context, builder, values[0])
        place = cgutils.get_item_pointer(context, builder, matrix, array, values[1:])
        pointer, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        signature = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        # For reading, into the second level, as data.
        builder.call(function, [builder.bitcast(place, pointer), word(0), word(2), word(1)])

    return types.void(matrix, types.intp, types.intp), generate


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """Return the vector that starts at a flat index of a contiguous array."""
    result = _vector_of(array)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        return builder.load(
            _address(context, builder, array, values[0], values[1], result.count), align=1
        )

    return result(array, types.intp), generate


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write a vector at a flat index of a contiguous array of floats."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        target = Vector(array.dtype, vector.count)
        address = _address(context, builder, array, values[0], values[1], vector.count)
        builder.store(_converted(context, builder, values[2], vector.dtype, target), address, 1)

    return types.void(array, types.intp, vector), generate


@intrinsic
def load_column(_: Any, matrix: Any, row: Any, column: Any, like: Any) -> Any:
    """Return, as float64, as many values from `row` down as a vector of the array `like` holds."""
    result = Vector(types.float64, _vector_of(like).count)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        array = context.make_array(matrix)(context, builder, values[0])
        first = cgutils.get_item_pointer(context, builder, matrix, array, values[1:3])
        step = builder.extract_value(array.strides, 0)
        whole = ir.VectorType(first.type.pointee, result.count)
        slot = cgutils.alloca_once(builder, whole)
        with builder.if_else(builder.icmp_signed("==", step, array.itemsize)) as (near, apart):
            with near:
                builder.store(builder.load(builder.bitcast(first, slot.type), align=1), slot)
            with apart:
                offsets = (builder.mul(step, step.type(lane)) for lane in range(result.count))
                places = (cgutils.pointer_add(builder, first, offset) for offset in offsets)
                builder.store(_joined(builder, [builder.load(p, align=1) for p in places]), slot)
        return _converted(context, builder, builder.load(slot), matrix.dtype, result)

    return result(matrix, types.intp, types.intp, like), generate


@intrinsic
def filled(_: Any, like: Any, value: Any) -> Any:
    """Return a vector of the array `like`, with `value` in every lane."""
    result = _vector_of(like)

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        lane = context.cast(builder, values[1], value, result.dtype)
        return _joined(builder, [lane] * result.count)

    return result(like, value), generate


@intrinsic
def multiply_add(_: Any, a: Any, b: Any, c: Any) -> Any:
    """Return a·b + c."""
    return _elementwise(_builtin("fmuladd"), a, b, c)


@intrinsic
def square_root(_: Any, a: Any) -> Any:
    return _elementwise(_builtin("sqrt"), a)


@intrinsic
def if_less(_: Any, a: Any, b: Any, yes: Any, no: Any) -> Any:
    """Return `yes` in the lanes where a < b, and `no` in the others, NaN included."""

    def emit(builder: Any, a: Any, b: Any, yes: Any, no: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", a, b), yes, no)

    return _elementwise(emit, a, b, yes, no)


def _define(operation: Any, instruction: str) -> None:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _elementwise(getattr(ir.IRBuilder, instruction), a, b)

    @overload(operation)
    def implementation(a, b):  # type: ignore[no-untyped-def]  # Numba compares the signatures.
        return (lambda a, b: apply(a, b)) if isinstance(a, Vector) else None


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
