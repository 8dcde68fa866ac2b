"""Tracing: JAX runs a function once on stand-ins for arrays, which have shapes and no values."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

from shapecheck._algebra.conditions import equal
from shapecheck._algebra.shapes import rank_of
from shapecheck._algebra.sizes import tick
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.libraries.transforms import pytrees
from shapecheck._engine.libraries.transforms.transform import Transform, call_in_modes
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import Arguments, Instance, Origin, Value
from shapecheck._rules.axes import aligned
from shapecheck._rules.libraries import JAX

# The labels of the transforms whose functions get no values.
_TRACERS = frozenset(
    ("jit", "checkpoint", "scan", "fori_loop", "while_loop", "cond", "switch", "lax.map")
)


def call(m: Machine, function: Value, arguments: Arguments, since: int = 0) -> Value:
    """Call `function` where no size may depend on an array made after `since`, or from now on."""
    is_settled = m.modes.get("eager") or m.modes.get("traced")
    return call_in_modes(m, {} if is_settled else {"traced": since or tick()}, function, arguments)


def traced(transform: Transform, function: Value, arguments: Arguments) -> Value:
    """As `call`, where the arrays that `transform` has made count too."""
    return call(transform.m, function, arguments, transform.born)


def operator(name: str, label: str = "") -> Callable[[Callable[..., Value]], Callable[..., Value]]:
    """Register a native that takes a `Transform` in place of the machine, and may fail."""

    def add(function: Callable[..., Value]) -> Callable[..., Value]:
        # Calls are matched against the signature of `function`.
        @wraps(function)
        def run(m: Machine, /, *positional: Any, **keywords: Any) -> Value:
            transform = Transform(m, JAX, label or name.rpartition(".")[2])
            return transform.run(lambda: function(transform, *positional, **keywords))

        return native(name)(run)

    return add


def abstract(transform: Transform, tree: Value) -> Value:
    """`tree` as a traced function gets it or gives it: new containers, with arrays for numbers."""

    def one(_: str, leaf: Value) -> Value:
        array = transform.array(leaf)
        # An array has values, which can fix a size, only if it is older than the trace.
        return leaf if array is None else transform.like(array)

    return transform.walk(one, tree)


def is_new(m: Machine, array: TensorValue, began: int) -> bool:
    """Whether it was made after `began`. Where paths meet, it may stand for an older one."""
    return all(one.born > began for one in (array, *m.tensor_aliases.others(array)))


def is_traced(m: Machine, array: TensorValue, began: int) -> bool:
    """Whether it certainly comes from an argument of the trace that started at `began`."""
    pending, seen = [array], set()
    while pending:
        array = pending.pop()
        if array in seen or array.library is not JAX or not is_new(m, array, began):
            continue
        seen.add(array)
        if array.data is None and isinstance(origin := array.source, Origin):
            if origin.label in _TRACERS:
                return True
            pending += origin.inputs
    return False


def require_alike(transform: Transform, first: Value, second: Value, rule: str) -> Value:
    """Require one structure, and the same shapes and dtypes. Gives a tree that is like both.

    `rule` is the requirement as a message states it.
    """

    def one(path: str, left: Value, right: Value) -> Value:
        node = transform.node(right)
        if pytrees.is_leaf(left) and node and node.kind is not Instance:
            raise pytrees.unlike(None, node, path)
        if type(left) is Unknown and not left.kind:
            return transform.map_arrays(transform.like, right)
        mine, theirs = transform.array(left), transform.array(right)
        if mine is None:
            return left if pytrees.is_leaf(left) else transform.unknown(left)
        if theirs is not None:
            _require_same_type(transform, mine, theirs, f"{rule}, got {{0}} and {{1}}", path)
        return transform.like(theirs if theirs and mine.has_run else mine)

    return transform.walk(one, first, second)


def _require_same_type(
    transform: Transform, left: TensorValue, right: TensorValue, template: str, path: str
) -> None:
    with transform.requiring(left, right) as op:
        text = op.text(template, left, right) + (path and f" at {path}")
        op.require(equal(rank_of(left.dims), rank_of(right.dims)), "{0}", text)
        for sizes in aligned(op.facts.resolve_dims(left.dims), op.facts.resolve_dims(right.dims)):
            op.require_equal(*sizes, "{2}", text)
        mine, theirs = (op.facts.resolve_dtype(array.dtype).members for array in (left, right))
        if mine.isdisjoint(theirs):
            op.fail("{0}", text, code="shape-dtype")
