"""What holds of every JAX operator, whichever rule it shares with NumPy."""

from __future__ import annotations

from shapecheck._algebra.dtypes import BOOL, INEXACT, DType, DTypeVar
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.libraries.jax import INTERRUPTED, precision, selects, tracing
from shapecheck._engine.libraries.transforms.pytrees import is_number
from shapecheck._engine.state import reporting
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import Operator
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.values import Instance, List, ListKind, Value
from shapecheck._rules.libraries import JAX
from shapecheck._rules.op import Op, ShapeError
from shapecheck._rules.values import Series

# The families of rules that say whether their results are weak, or hand that on with the dtype.
_TRACK_WEAKNESS = frozenset(
    ("elementwise", "creation", "reshaping", "reordering", "attributes", "jax.nn")
)
# Those that give a weak result just if all their operands are weak.
_JOIN_WEAKNESS = frozenset(("joining", "jax.indexing", "jax.products"))
_NEVER_WEAK = frozenset(("ranges", "jax.random", "fourier"))
# Those whose operands NumPy converts from lists, and JAX does not.
_NEED_ARRAYS = frozenset(
    ("elementwise", "reductions", "scans", "products", "reshaping", "reordering", "repeating")
) | {"diagonals", "jax.products"}
_TAKE_LISTS = frozenset(("multi_dot", "select", "result_type", "promote_types"))
_SIZES = ("shape", "slice_sizes", "slice_size", "num_classes", "num_segments")
# By function, the other arguments that its size is computed from.
_EXTENTS = {"arange": ("start", "stop", "step"), "linspace": ("num",), "eye": ("N", "M")}
# By function, the argument that decides a size and is not staged if it has values.
_READ_AT_ONCE = {"repeat": "repeats", "delete": "obj"}
_EITHER_WIDTH = ("logspace", "unwrap", "trapezoid", "vector_norm")
_OPERANDS = ("other", "x2", "b")


def run(m: Machine, operator: Operator) -> tuple[Op, object]:
    is_wide = precision.is_wide(m, operator)
    if is_wide is not False:
        operator.default_float = precision.default_float(is_wide)
    recast = precision.narrowed_operand if is_wide is False else None
    if operator.family == "jax.lax" and operator.function.name == "select":
        operator.values["is_mapped"] = m.mode(JAX, "mapped")
    try:
        op, result = operator.solve(recast)
    except ShapeError:
        if operator.function.name == "__setitem__" and _may_define_kernels(m):
            return m.op(JAX), None
        if operator.family != "jax.indexing" or not selects.may_drop_subscript(m):
            raise
        operator.values["mode"] = "clip"
        op, result = operator.solve(recast)
    _require_arrays(operator)
    if type(began := _unbroken_trace(m)) is int:
        _require_static_sizes(m, operator, began)
        _require_static_slices(m, operator, began)
    if op.data_dependent and began and _has_traced_operand(m, op, operator, began):
        text = "has a size that depends on values, which is not possible under jit"
        error = ShapeError("shape-mismatch", text)
        error.advice = reporting.fixed_size_advice(m, JAX)
        raise error
    for array in _new_arrays(op, result):
        if is_wide is not False and _is_of_either_width(op, operator):
            array.dtype = precision.either_float(array.dtype)
        if not any(
            array.dtype is given.dtype for given in op.shown.values() if given.library is JAX
        ):
            array.dtype = precision.settled(array.dtype, is_wide)
        array.is_weak = _is_weak(op, operator, array)
    if isinstance(result, (DType, DTypeVar)) and operator.function.name == "result_type":
        return op, precision.settled(result, is_wide)
    return op, result


def _unbroken_trace(m: Machine) -> object:
    """The mode "traced", unless some arrays were computed at once since it began."""
    began = m.mode(JAX, "traced")
    if began and any((INTERRUPTED, name) in m.world.slots for name in (str(began), "all")):
        return False
    return began


def _may_define_kernels(m: Machine) -> bool:
    """A Pallas kernel writes to references, which are often annotated as arrays."""
    return any(
        name == "jax.experimental" or "pallas" in name.split(".")
        for name in m.site.source.imported_modules
    )


def _require_arrays(operator: Operator) -> None:
    if operator.family not in _NEED_ARRAYS or operator.function.name in _TAKE_LISTS:
        return
    if (spec := operator.function.node.args).vararg and spec.vararg.arg == operator.first:
        return
    for name in (operator.first, *_OPERANDS):
        value = operator.values.get(name)
        items = value.items if type(value) is List and value.kind is ListKind.LIST else value
        # A sequence of unknown length may come from nothing but a careless annotation.
        if isinstance(items, tuple) and is_exact(items):
            kind = "tuple" if isinstance(value, tuple) else "list"
            error = ShapeError("shape-mismatch", f"expects an array, got a {kind}")
            error.advice = "jax.numpy converts no sequence by itself; wrap it in jnp.array(...)"
            raise error


def _require_static_sizes(m: Machine, operator: Operator, began: int) -> None:
    pending = [
        operator.values.get(name) for name in _SIZES + _EXTENTS.get(operator.function.name, ())
    ]
    while pending:
        size = pending.pop()
        if isinstance(size, tuple):
            pending += size
        elif _has_no_value(m, size, began):
            text = "got a size that is traced, and so has no value under jit"
            error = ShapeError("shape-mismatch", text)
            error.advice = "an argument that gives a size belongs in static_argnums"
            raise error


def _require_static_slices(m: Machine, operator: Operator, began: int) -> None:
    if operator.family != "jax.indexing":
        return
    # The methods of `x.at[index]` find it on their receiver.
    receiver = operator.values.get("self")
    index = (
        receiver.slots.get("index") if type(receiver) is Instance else operator.values.get("index")
    )
    for part in index if isinstance(index, tuple) else (index,):
        bounds = (part.start, part.stop, part.step) if isinstance(part, slice) else ()
        if any(_has_no_value(m, bound, began) for bound in bounds):
            text = "got a slice whose bound is traced, and so has no value under jit"
            error = ShapeError("shape-mismatch", text)
            error.advice = "lax.dynamic_slice takes a traced start and a fixed size"
            raise error


def _has_no_value(m: Machine, number: Value, began: int) -> bool:
    """A Python number that has passed into a trace is a weak array without a value."""
    if type(number) is not TensorValue or number.data is not None:
        return False
    return (tracing.is_new if number.is_weak else tracing.is_traced)(m, number, began)


def _has_traced_operand(m: Machine, op: Op, operator: Operator, began: object) -> bool:
    """A mask or a count that exists before the trace starts has values, which fix the size."""
    arrays = [array for array in op.shown.values() if array.library is JAX]
    since = began if type(began) is int else m.frame.scope.born
    if "segment_ids" in operator.values:
        ids = operator.values["segment_ids"]
        return type(ids) is TensorValue and tracing.is_traced(m, ids, since)
    if operator.family == "jax.indexing":
        return any(
            a.dtype is BOOL and a is not arrays[0] and tracing.is_new(m, a, since) for a in arrays
        )
    if name := _READ_AT_ONCE.get(operator.function.name):
        return any(a is operator.values[name] and tracing.is_new(m, a, since) for a in arrays)
    return bool(arrays)


def _is_of_either_width(op: Op, operator: Operator) -> bool:
    """Where 64 bits are enabled, these make floats of narrow integers in no one way."""
    return operator.function.name in _EITHER_WIDTH and any(
        given.dtype.members.isdisjoint(INEXACT) for given in list(op.shown)[:1]
    )


def _new_arrays(op: Op, result: object) -> list[TensorValue]:
    if isinstance(result, TensorValue):
        return [result] if result.library is JAX and result not in op.shown else []
    if isinstance(result, Series):
        result = [item for part in result.parts for item in (part.item, part.other)]
    parts = result if isinstance(result, (tuple, list)) else ()
    return [array for part in parts for array in _new_arrays(op, part)]


def _is_weak(op: Op, operator: Operator, result: TensorValue) -> bool | None:
    if result.dtype is BOOL or operator.values.get("dtype") is not None:
        return False
    if operator.family in _TRACK_WEAKNESS or operator.function.name == "__getitem__":
        return result.is_weak
    strong = [array for array in op.shown if array.is_weak is False]
    if operator.family == "reductions" or any(array.dtype is result.dtype for array in strong):
        return False
    if operator.family in _JOIN_WEAKNESS and op.shown and all(a.is_weak for a in op.shown):
        return True
    operands = [operator.values.get(name) for name in (operator.first, *_OPERANDS, "values")]
    has_numbers = operator.family not in _NEVER_WEAK and any(map(is_number, operands))
    return None if has_numbers or len(strong) < len(op.shown) else False
