"""The loops and branches of `jax.lax`.

JAX traces each body and each branch, whatever the values, so each is called once and for certain.
"""

from __future__ import annotations

from collections.abc import Callable

from shapecheck._algebra.conditions import equal
from shapecheck._algebra.dtypes import unknown_dtype
from shapecheck._algebra.shapes import rank_of
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.libraries.jax import tracing
from shapecheck._engine.libraries.transforms import gradients
from shapecheck._engine.libraries.transforms.mapping import MappedAxis
from shapecheck._engine.libraries.transforms.transform import Transform
from shapecheck._engine.state.values import MISSING, Arguments, Bound, Function, LibraryTuple, Value
from shapecheck._rules.elements import is_weak, promote
from shapecheck._rules.operands import require_accepted

_KEEPS_CARRY = "needs a body that keeps the shape and dtype of its carry"


@tracing.operator("_jax_control.scan")
def _scan(
    transform: Transform,
    f: Value,
    init: Value,
    xs: Value = None,
    length: Value = None,
    reverse: Value = False,
    unroll: Value = 1,
) -> Value:
    axis = MappedAxis(transform, transform.m.settle(length))
    item = axis.take(xs, 0, "xs")

    def step(carry: Value) -> tuple[Value, Value]:
        result = tracing.traced(transform, f, Arguments((carry, item)))
        return gradients.pair(transform, result, "needs a body that returns a pair (carry, y)")

    carry, output = _iterate(transform, step, init)
    return LibraryTuple((carry, axis.put(output)))


@tracing.operator("_jax_control.while_loop")
def _while_loop(transform: Transform, cond_fun: Value, body_fun: Value, init_val: Value) -> Value:
    def step(carry: Value) -> tuple[Value, Value]:
        test = tracing.traced(transform, cond_fun, Arguments((carry,)))
        _require_scalar(transform, test, "condition", "mask")
        return tracing.traced(transform, body_fun, Arguments((carry,))), None

    return _iterate(transform, step, init_val)[0]


@tracing.operator("_jax_control.fori_loop")
def _fori_loop(
    transform: Transform,
    lower: Value,
    upper: Value,
    body_fun: Value,
    init_val: Value,
    *,
    unroll: Value = None,
) -> Value:
    bounds = [bound for bound in (lower, upper) if type(bound) is TensorValue]
    index = tracing.abstract(transform, bounds[0] if bounds else 0)
    if isinstance(index, TensorValue):
        index = transform.like(index, ())

    def step(carry: Value) -> tuple[Value, Value]:
        return tracing.traced(transform, body_fun, Arguments((index, carry))), None

    return _iterate(transform, step, init_val)[0]


@tracing.operator("_jax_control.map", "lax.map")
def _map(transform: Transform, f: Value, xs: Value, *, batch_size: Value = None) -> Value:
    axis = MappedAxis(transform)
    return axis.put(tracing.traced(transform, f, Arguments((axis.take(xs, 0, "xs"),))))


@tracing.operator("_jax_control.cond")
def _cond(
    transform: Transform,
    pred: Value,
    true_fun: Value,
    false_fun: Value,
    *operands: Value,
    operand: Value = MISSING,
) -> Value:
    if len(operands) == 2 and isinstance(operands[1], (Function, Bound)):
        # Before JAX 0.8, each branch could follow an operand of its own.
        return transform.give_up(false_fun, Arguments(operands))
    _require_scalar(transform, pred, "predicate")
    return _either(transform, [true_fun, false_fun], operands if operand is MISSING else (operand,))


@tracing.operator("_jax_control.switch")
def _switch(
    transform: Transform, index: Value, branches: Value, *operands: Value, operand: Value = MISSING
) -> Value:
    _require_scalar(transform, index, "index", "bits")
    node = transform.node(branches)
    if not (node and node.children):
        return transform.give_up(branches, Arguments(operands))
    given = operands if operand is MISSING else (operand,)
    return _either(transform, list(node.children.values()), given)


def _either(transform: Transform, branches: list[Value], operands: tuple[Value, ...]) -> Value:
    results = []
    for branch in branches:
        given = tuple([tracing.abstract(transform, operand) for operand in operands])
        result = tracing.traced(transform, branch, Arguments(given))
        results.append(tracing.abstract(transform, result))
    common, rule = results[0], "needs branches that give the same shapes and dtypes"
    for result in results[1:]:
        common = tracing.require_alike(transform, common, result, rule)
    return common


def _iterate(
    transform: Transform, step: Callable[[Value], tuple[Value, Value]], initial: Value
) -> tuple[Value, Value]:
    """The last carry of a loop, and what else one `step` gives."""
    m, carry, has_changed = transform.m, tracing.abstract(transform, initial), False

    def promoted(_: str, before: Value, after: Value) -> Value:
        """A weakly typed carry, such as a Python number, takes on the dtype of the next one."""
        nonlocal has_changed
        if not (type(before) is TensorValue and before.is_weak is not False):
            return before
        array = transform.array(after)
        if array is None:
            return transform.like(before, dtype=unknown_dtype())
        op = m.op(transform.library)
        dtype = promote(op, before, array)
        has_changed |= dtype.members != before.dtype.members
        made = transform.like(before, dtype=dtype)
        made.is_weak = is_weak(op, before, array)
        return made

    # The body may change the containers that it is given.
    following, output = step(tracing.abstract(transform, carry))
    carry = transform.walk(promoted, carry, following)
    if has_changed:
        following, output = step(tracing.abstract(transform, carry))
    return tracing.require_alike(transform, carry, following, _KEEPS_CARRY), output


def _require_scalar(transform: Transform, value: Value, name: str, accepts: str = "any") -> None:
    if type(value) is TensorValue:
        array = transform.m.current(value)
        with transform.requiring(array) as op:
            op.require(equal(rank_of(array.dims), 0), "needs a scalar {0}, got {1}", name, array)
            require_accepted(op, accepts, array.dtype, array)
