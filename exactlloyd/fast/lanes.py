"""Sixteen float32 values as one numba value, which LLVM maps to the processor's vector registers.

LLVM does not vectorise an outer loop by itself, and that is the one that the sweep needs.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDTH = 16
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


class _Lanes(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_LANES = _Lanes()
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _llvm(builder: Any, name: str, *values: Any) -> Any:
    signature = ir.FunctionType(_VECTOR, [_VECTOR] * len(values))
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{WIDTH}f32")
    return builder.call(function, values)


def _vector_at(builder: Any, array: Any, offset: Any) -> Any:
    return builder.bitcast(builder.gep(array.data, [offset]), _VECTOR.as_pointer())


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return _vector_at(builder, array, arguments[1])


def _lanewise(count: int, emit: Callable[..., Any]) -> tuple[Any, Any]:
    return _LANES(*[_LANES] * count), lambda context, builder, _, values: emit(builder, *values)


@intrinsic
def load(typing: Any, array: Any, start: Any) -> Any:
    """array[start : start + WIDTH], unchecked."""
    return _LANES(array, types.intp), lambda *call: call[1].load(_address(*call), align=4)


@intrinsic
def store(typing: Any, array: Any, start: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.void(array, types.intp, _LANES), emit


@intrinsic
def splat(typing: Any, value: Any) -> Any:
    """One value in every lane."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))

    return _LANES(types.float32), emit


@intrinsic
def add_product(typing: Any, total: Any, a: Any, b: Any) -> Any:
    """total + a·b, rounded once or twice."""
    return _lanewise(3, lambda builder, total, a, b: _llvm(builder, "fmuladd", a, b, total))


@intrinsic
def add_gap(typing: Any, total: Any, a: Any, b: Any) -> Any:
    """total + |a − b|."""
    return _lanewise(
        3, lambda builder, t, a, b: builder.fadd(t, _llvm(builder, "fabs", builder.fsub(a, b)))
    )


@intrinsic
def if_less(typing: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return _lanewise(
        4, lambda builder, a, b, x, y: builder.select(builder.fcmp_ordered("<", a, b), x, y)
    )


@intrinsic
def root(typing: Any, a: Any) -> Any:
    return _lanewise(1, lambda builder, a: _llvm(builder, "sqrt", a))


@intrinsic
def transpose(
    typing: Any, table: Any, rows: Any, first: Any, column: Any, out: Any, start: Any, step: Any
) -> Any:
    """out[start + a·step + i] = table[rows[first + i], column + a], for a and i below WIDTH."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        table, rows, out = (
            context.make_array(signature.args[at])(context, builder, arguments[at])
            for at in (0, 1, 4)
        )
        first, column, start, step = (arguments[at] for at in (2, 3, 5, 6))
        d, index, lines = builder.extract_value(table.shape, 1), first.type, []
        for i in range(WIDTH):
            row = builder.load(builder.gep(rows.data, [builder.add(first, index(i))]))
            offset = builder.add(builder.mul(builder.zext(row, index), d), column)
            lines.append(builder.load(_vector_at(builder, table, offset), align=4))
        # Four perfect shuffles of sixteen lines transpose them.
        half, order = WIDTH // 2, ir.VectorType(ir.IntType(32), WIDTH)
        zips = [order([h + i // 2 + WIDTH * (i % 2) for i in range(WIDTH)]) for h in (0, half)]
        for _ in range(4):
            pairs = zip(lines[:half], lines[half:], strict=True)
            lines = [builder.shuffle_vector(p, q, mask) for p, q in pairs for mask in zips]
        for a, line in enumerate(lines):
            offset = builder.add(start, builder.mul(step, index(a)))
            builder.store(line, _vector_at(builder, out, offset), align=4)

    return types.void(table, rows, types.intp, types.intp, out, types.intp, types.intp), emit
