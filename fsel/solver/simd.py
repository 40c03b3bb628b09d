"""A vector type for Numba, so that kernels are written in whole lanes of problems.

Each operation is one portable LLVM instruction, rounded alike in every lane and at every width.
Nothing is reassociated, so a lane's result cannot depend on its position or its neighbours.
A scalar operand is spread over the lanes. A width is given as a tuple of that length, which
makes it part of a kernel's type.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

Lanes = Any  # a vector, inside a kernel
Emit = Callable[..., ir.Value]

_ELEMENTS = {
    types.float32: ir.FloatType(),
    types.float64: ir.DoubleType(),
    types.boolean: ir.IntType(1),
}
_I32 = ir.IntType(32)

# Callers leave out an intrinsic's first parameter, which its own type hints do not say.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


class Vector(types.Type):
    def __init__(self, dtype: types.Type, width: int) -> None:
        self.dtype, self.width = dtype, width
        self.llvm = ir.VectorType(_ELEMENTS[dtype], width)
        super().__init__(f"Vector({dtype}, {width})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


def _spread(builder: ir.IRBuilder, value: ir.Value, width: int) -> ir.Value:
    empty = ir.Constant(ir.VectorType(value.type, width), ir.Undefined)
    first = builder.insert_element(empty, value, _I32(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_I32, width), None))


def _all(like: ir.Type, value: float) -> ir.Constant:
    return ir.Constant(like, [like.element(value)] * like.count)


def _call(builder: ir.IRBuilder, name: str, *args: ir.Value) -> ir.Value:
    kind = args[0].type
    signature = ir.FunctionType(kind, [kind] * len(args))
    name = f"llvm.{name}.v{kind.count}{kind.element.intrinsic_name}"
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), args)


def _typed(emit: Emit, *operands: types.Type, result: types.Type | None = None) -> Any:
    """The signature and code of a lane-wise operation, whose type is its last vector's."""
    vector = [operand for operand in operands if isinstance(operand, Vector)][-1]

    def code(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> ir.Value:
        lanes = [
            value
            if isinstance(kind, Vector)
            else _spread(builder, context.cast(builder, value, kind, vector.dtype), vector.width)
            for value, kind in zip(args, signature.args, strict=True)
        ]
        return emit(builder, *lanes)

    return (result or vector)(*operands), code


def _operator(function: Callable[..., Any], emit: Emit, compares: bool = False) -> None:
    def typer(a: types.Type, b: types.Type) -> Vector | None:
        vectors = {operand for operand in (a, b) if isinstance(operand, Vector)}
        if len(vectors) != 1:
            return None
        (vector,) = vectors
        return Vector(types.boolean, vector.width) if compares else vector

    def lower(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> ir.Value:
        return _typed(emit, *signature.args)[1](context, builder, signature, args)

    type_callable(function)(lambda context: typer)
    for operands in ((Vector, Vector), (Vector, types.Number), (types.Number, Vector)):
        lower_builtin(function, *operands)(lower)


def _larger(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _smaller(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


_operator(operator.add, ir.IRBuilder.fadd)
_operator(operator.sub, ir.IRBuilder.fsub)
_operator(operator.mul, ir.IRBuilder.fmul)
_operator(operator.truediv, ir.IRBuilder.fdiv)
_operator(operator.and_, ir.IRBuilder.and_)
_operator(operator.or_, ir.IRBuilder.or_)
_operator(operator.gt, lambda builder, a, b: builder.fcmp_ordered(">", a, b), compares=True)
_operator(operator.lt, lambda builder, a, b: builder.fcmp_ordered("<", a, b), compares=True)
_operator(operator.ne, lambda builder, a, b: builder.fcmp_unordered("!=", a, b), compares=True)


@intrinsic
def maximum(_: Any, a: Any, b: Any) -> Lanes:
    """The larger in each lane; `b` where `a` is NaN."""
    return _typed(_larger, a, b)


@intrinsic
def minimum(_: Any, a: Any, b: Any) -> Lanes:
    """The smaller in each lane; `b` where `a` is NaN."""
    return _typed(_smaller, a, b)


@intrinsic
def absolute(_: Any, a: Any) -> Lanes:
    return _typed(lambda builder, a: _call(builder, "fabs", a), a)


@intrinsic
def sqrt(_: Any, a: Any) -> Lanes:
    return _typed(lambda builder, a: _call(builder, "sqrt", a), a)


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Lanes:
    """a * b + c, fused where the processor can."""
    return _typed(lambda builder, *args: _call(builder, "fmuladd", *args), a, b, c)


@intrinsic
def where(_: Any, mask: Any, a: Any, b: Any) -> Lanes:
    return _typed(ir.IRBuilder.select, mask, a, b)


@intrinsic
def anywhere(_: Any, mask: Any) -> Lanes:
    """Whether the mask holds in any lane."""

    def emit(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
        packed = builder.bitcast(value, ir.IntType(mask.width))
        return builder.icmp_unsigned("!=", packed, packed.type(0))

    return _typed(emit, mask, result=types.boolean)


def _across(combine: Emit, vector: Vector) -> Any:
    def emit(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
        def part(start: int, count: int) -> ir.Value:
            picks = ir.Constant(ir.VectorType(_I32, count), list(range(start, start + count)))
            return builder.shuffle_vector(value, value, picks)

        while (count := value.type.count) > 1:
            size = count & -count if count & (count - 1) else count // 2
            parts = [part(start, size) for start in range(0, count, size)]
            value = parts[0]
            for other in parts[1:]:
                value = combine(builder, value, other)
        return builder.extract_element(value, _I32(0))

    return _typed(emit, vector, result=vector.dtype)


@intrinsic
def total(_: Any, a: Any) -> Lanes:
    """The sum across the lanes."""
    return _across(ir.IRBuilder.fadd, a)


@intrinsic
def largest(_: Any, a: Any) -> Lanes:
    """The maximum across the lanes."""
    return _across(_larger, a)


@intrinsic
def double(_: Any, a: Any) -> Lanes:
    wide = Vector(types.float64, a.width)
    return _typed(lambda builder, value: builder.fpext(value, wide.llvm), a, result=wide)


@intrinsic
def single(_: Any, a: Any) -> Lanes:
    narrow = Vector(types.float32, a.width)
    return _typed(lambda builder, value: builder.fptrunc(value, narrow.llvm), a, result=narrow)


@intrinsic
def zeros(_: Any, lanes: Any) -> Lanes:
    vector = Vector(types.float32, len(lanes))
    return vector(lanes), lambda *_: ir.Constant(vector.llvm, None)


def _address(context: Any, builder: ir.IRBuilder, signature: Any, args: Any, width: int) -> Any:
    array, index = signature.args[:2]
    start = context.make_array(array)(context, builder, args[0]).data
    position = context.cast(builder, args[1], index, types.intp)
    return builder.gep(start, [builder.mul(position, position.type(width))])


@intrinsic
def load(_: Any, array: Any, index: Any, lanes: Any) -> Lanes:
    """Vector number `index` of a contiguous array."""
    vector = Vector(array.dtype, len(lanes))

    def code(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> ir.Value:
        address = _address(context, builder, signature, args, vector.width)
        return builder.load(builder.bitcast(address, vector.llvm.as_pointer()), align=4)

    return vector(array, index, lanes), code


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Lanes:
    def code(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> None:
        address = _address(context, builder, signature, args, vector.width)
        builder.store(args[2], builder.bitcast(address, vector.llvm.as_pointer()), align=4)

    return (types.void(array, index, vector), code) if array.dtype == vector.dtype else None


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Lanes:
    """Start fetching element `index` of a contiguous array. It may lie out of bounds."""

    def code(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, args, 1), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _I32, _I32, _I32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _I32(0), _I32(3), _I32(1)])

    return types.void(array, index), code


def _polynomial(builder: ir.IRBuilder, x: ir.Value, coefficients: list[float]) -> ir.Value:
    """Estrin's scheme, lowest power first: its chain of dependent steps is short."""
    terms = [_all(x.type, coefficient) for coefficient in coefficients]
    while len(terms) > 1:
        pairs = zip(terms[::2], terms[1::2], strict=False)
        odd = terms[-1:] if len(terms) % 2 else []
        terms = [_call(builder, "fmuladd", high, x, low) for low, high in pairs] + odd
        x = builder.fmul(x, x)
    return terms[0]


@intrinsic
def exp(_: Any, a: Any) -> Lanes:
    """e**a to 1e-5 in float32 and 1e-13 in float64, with a clipped to +-30 and +-700."""
    size, fraction, limit, terms = (
        (32, 23, 30, 6) if a.dtype == types.float32 else (64, 52, 700, 12)
    )
    integers = ir.VectorType(ir.IntType(size), a.width)

    def emit(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
        x = _smaller(builder, _larger(builder, x, _all(a.llvm, -limit)), _all(a.llvm, limit))
        # Adding this rounds to an integer, and leaves that integer in the low bits.
        rounder = _all(a.llvm, 1.5 * 2.0**fraction)
        shifted = _call(builder, "fmuladd", x, _all(a.llvm, 1 / math.log(2)), rounder)
        power = builder.fsub(shifted, rounder)
        rest = _call(builder, "fmuladd", power, _all(a.llvm, -math.log(2)), x)
        series = _polynomial(builder, rest, [1 / math.factorial(k) for k in range(terms)])
        exponent = builder.shl(builder.bitcast(shifted, integers), _all(integers, fraction))
        return builder.bitcast(builder.add(builder.bitcast(series, integers), exponent), a.llvm)

    return _typed(emit, a)


@intrinsic
def log(_: Any, a: Any) -> Lanes:
    """The logarithm of positive float64 lanes, to 1e-15; about -709 at zero."""
    integers = ir.VectorType(ir.IntType(64), a.width)

    def emit(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
        # Split x into 2**power * m, with m between sqrt(1/2) and sqrt(2).
        raw = builder.bitcast(x, integers)
        offset = builder.sub(raw, builder.bitcast(_all(a.llvm, math.sqrt(0.5)), integers))
        power = builder.ashr(offset, _all(integers, 52))
        m = builder.bitcast(builder.sub(raw, builder.shl(power, _all(integers, 52))), a.llvm)
        z = builder.fdiv(builder.fsub(m, _all(a.llvm, 1)), builder.fadd(m, _all(a.llvm, 1)))
        series = _polynomial(builder, builder.fmul(z, z), [2 / k for k in range(1, 20, 2)])
        whole = builder.sitofp(builder.trunc(power, ir.VectorType(_I32, a.width)), a.llvm)
        return _call(builder, "fmuladd", whole, _all(a.llvm, math.log(2)), builder.fmul(z, series))

    return _typed(emit, a) if a.dtype == types.float64 else None


@intrinsic
def rough_log(_: Any, a: Any) -> Lanes:
    """The logarithm of float32 lanes to 0.03, read off their bits; about -88 at zero."""
    integers = ir.VectorType(_I32, a.width)

    def emit(builder: ir.IRBuilder, x: ir.Value) -> ir.Value:
        raw = builder.sitofp(builder.bitcast(x, integers), a.llvm)
        scale, offset = _all(a.llvm, math.log(2) / 2**23), _all(a.llvm, 0.03 - 127 * math.log(2))
        return _call(builder, "fmuladd", raw, scale, offset)

    return _typed(emit, a) if a.dtype == types.float32 else None
