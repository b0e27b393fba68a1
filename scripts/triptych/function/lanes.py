"""Vectors of alignment scores, as a numba type.

A vector is 32 lanes of the integer type of the array that it was loaded from. LLVM maps it onto
whatever registers the processor has. Sums saturate; differences stop at zero.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from triptych.core.jit import element_pointer, instruction

LANES = 32


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"Vector({element})")


class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(ir.IntType(vector.element.bitwidth), LANES))


register_model(Vector)(_VectorModel)


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    pointer = element_pointer(context, builder, signature.args[0], *arguments[:2])
    return builder.bitcast(pointer, ir.VectorType(pointer.type.pointee, LANES).as_pointer())


def _call(builder: Any, operation: str, returns: Any, *vectors: Any) -> Any:
    name = f"llvm.{operation}.v{LANES}{vectors[0].type.element}"
    declaration = ir.FunctionType(returns, [vector.type for vector in vectors])
    return builder.call(cgutils.get_or_insert_function(builder.module, declaration, name), vectors)


def _lane_by_lane(operation: str) -> Callable[..., Any]:
    def define(_: Any, one: Any, other: Any) -> Any:
        def emit(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
            return _call(builder, operation, arguments[0].type, *arguments)

        return one(one, other), emit

    return instruction(define)


add = _lane_by_lane("sadd.sat")
subtract = _lane_by_lane("usub.sat")
larger = _lane_by_lane("smax")


@instruction
def load(_: Any, array: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, arguments), align=1)

    return Vector(array.dtype)(array, types.int64), emit


@instruction
def store(_: Any, array: Any, at: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _pointer(context, builder, signature, arguments), align=1)
        return context.get_dummy_value()

    return types.void(array, types.int64, vector), emit


@instruction
def repeat(_: Any, like: Any, value: Any) -> Any:
    """Fill a vector of the array's element type, capping the value at the type's largest."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, value = context.get_value_type(signature.return_type), arguments[1]
        cap = value.type(like.dtype.maxval)
        value = builder.select(builder.icmp_signed("<", value, cap), value, cap)
        first = builder.insert_element(
            vector(ir.Undefined), builder.trunc(value, vector.element), cgutils.int32_t(0)
        )
        return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, LANES)(None))

    return Vector(like.dtype)(like, types.int64), emit


def shifter(distance: int) -> Callable[..., Any]:
    """Make an instruction that moves each value to a higher lane, filling in zeros."""

    def define(_: Any, vector: Any) -> Any:
        def emit(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
            sources = [lane - distance if lane >= distance else LANES for lane in range(LANES)]
            order = ir.VectorType(cgutils.int32_t, LANES)(sources)
            return builder.shuffle_vector(arguments[0], arguments[0].type(None), order)

        return vector(vector), emit

    return instruction(define)


@instruction
def largest(_: Any, vector: Any) -> Any:
    def emit(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        value = _call(builder, "vector.reduce.smax", arguments[0].type.element, arguments[0])
        return builder.sext(value, ir.IntType(64))

    return types.int64(vector), emit
