"""`jit`, `vmap` and the derivatives. Each gives a wrapper, whose call does the work."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.libraries.jax import INTERRUPTED, tracing
from shapecheck._engine.libraries.stdlib.functions import wrapper
from shapecheck._engine.libraries.transforms import captures, gradients, mapping
from shapecheck._engine.libraries.transforms.pytrees import unlisted
from shapecheck._engine.libraries.transforms.transform import Transform, call_wrapper
from shapecheck._engine.source import syntax
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import native
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.values import (
    MISSING,
    Arguments,
    Bound,
    Dict,
    External,
    Function,
    Value,
    is_constant,
)
from shapecheck._rules.libraries import JAX


def _wrap(label: str, function: Value, *options: Value) -> Bound:
    return wrapper("_jax_transforms.call", label, function, options)


@native("_jax_transforms.call", raw=True)
def _call(m: Machine, arguments: Arguments) -> Value:
    return call_wrapper(m, JAX, _CALLS, arguments)


@native("_jax_transforms.jit")
def _jit(m: Machine, fun: Value = MISSING, **options: Value) -> Value:
    if fun is MISSING:
        return Bound(External("_jax_transforms.jit"), Arguments((), options))
    return _wrap("jit", fun, Dict(), options.get("static_argnums"), options.get("static_argnames"))


@native("_jax_transforms.checkpoint")
def _checkpoint(m: Machine, fun: Value = MISSING, **options: Value) -> Value:
    if fun is MISSING:
        return Bound(External("_jax_transforms.checkpoint"), Arguments((), options))
    return _wrap("checkpoint", fun, options.get("static_argnums"), None)


def _call_compiled(
    transform: Transform, function: Value, arguments: Arguments, record: Value, *static: Value
) -> Value:
    if captures.have_changed(transform.m, function, record):
        return captures.give_up(transform.m, function, arguments)
    return _call_traced(transform, function, arguments, *static)


def _call_traced(
    transform: Transform, function: Value, arguments: Arguments, numbers: Value, names: Value
) -> Value:
    static = _static_parameters(function, len(arguments.positional), numbers, names)
    if not is_exact(arguments.positional):
        static = None

    def given(key: int | str, value: Value) -> Value:
        # An array cannot be static, since it has no hash.
        is_traced = type(value) is TensorValue or (static is not None and key not in static)
        return tracing.abstract(transform, value) if is_traced else value

    positional = tuple([given(*pair) for pair in enumerate(arguments.positional)])
    keywords = {name: given(name, value) for name, value in arguments.keywords.items()}
    result = tracing.traced(transform, function, Arguments(positional, keywords, arguments.open))
    return tracing.abstract(transform, result)


def _static_parameters(function: Value, count: int, *options: Value) -> set[Value] | None:
    """The positions and names of the static arguments, or None if they are not known."""
    found: set[Value] = set()
    for option in options:
        listed = unlisted(option)
        if not is_constant(listed):
            return None
        found.update(listed if isinstance(listed, tuple) else () if listed is None else (listed,))
    if not found:
        return found
    if type(function) is not Function or function.node.args.vararg:
        return None
    found |= {key + count for key in found if type(key) is int and key < 0}
    # JAX works out the names from the positions, and the other way round.
    for pair in enumerate(syntax.layout_of(function.node).by_position):
        if not found.isdisjoint(pair):
            found.update(pair)
    return found


@native("_jax_transforms.vmap")
def _vmap(
    m: Machine,
    fun: Value,
    in_axes: Value = 0,
    out_axes: Value = 0,
    axis_name: Value = None,
    axis_size: Value = None,
    spmd_axis_name: Value = None,
) -> Value:
    return _wrap("vmap", fun, in_axes, out_axes, axis_size)


def _derivative(
    label: str,
    m: Machine,
    fun: Value,
    argnums: Value = 0,
    has_aux: Value = False,
    holomorphic: Value = False,
    allow_int: Value = False,
    reduce_axes: Value = (),
) -> Value:
    return _wrap(label, fun, argnums, has_aux, allow_int is False)


def _call_jacobian(
    transform: Transform,
    function: Value,
    arguments: Arguments,
    argnums: Value,
    has_aux: Value,
    needs_floats: bool,
) -> Value:
    """Each leaf of the result becomes a tree like the arguments, with the axes of both."""
    arguments, chosen = gradients.differentiated(transform, arguments, argnums, needs_floats)
    result = transform.m.call(function, arguments)
    if type(has_aux) is not bool:
        return transform.unknown(has_aux)
    value, aux = gradients.split_aux(transform, result) if has_aux else (result, None)
    slopes = gradients.gradient_of(transform, chosen)

    def block(output: TensorValue, input: TensorValue) -> TensorValue:
        model = output if transform.label == "jacfwd" else input
        return transform.like(model, (*output.dims, *input.dims))

    jacobian = transform.map_arrays(
        lambda output: transform.map_arrays(partial(block, output), slopes), value
    )
    return (jacobian, aux) if has_aux else jacobian


@tracing.operator("_jax_transforms.jvp")
def _jvp(
    transform: Transform, fun: Value, primals: Value, tangents: Value, has_aux: Value = False
) -> Value:
    node = transform.node(primals)
    if node is None or type(has_aux) is not bool:
        return transform.give_up(fun, Arguments((primals,)))
    given = tuple([tracing.abstract(transform, primal) for primal in node.children.values()])
    slopes = gradients.gradient_of(transform, given)
    tracing.require_alike(transform, slopes, tangents, "expects each tangent to be like its primal")
    value, *aux = _evaluated(transform, fun, given, has_aux)
    return value, gradients.gradient_of(transform, value), *aux


def _linearized(transform: Transform, fun: Value, *primals: Value, has_aux: Value = False) -> Value:
    """The result, and a linear function: of its cotangent for `vjp`, or else of the tangents."""
    if type(has_aux) is not bool:
        return transform.give_up(fun, Arguments(primals))
    given = tuple([tracing.abstract(transform, primal) for primal in primals])
    value, *aux = _evaluated(transform, fun, given, has_aux)
    inputs, output = (gradients.gradient_of(transform, tree) for tree in (given, value))
    ends = ((output,), inputs) if transform.label == "vjp" else (inputs, output)
    return value, Bound(External("_jax_transforms.linear"), Arguments(ends)), *aux


@tracing.operator("_jax_transforms.linear", "The linear function")
def _linear(transform: Transform, domain: Value, image: Value, *given: Value) -> Value:
    tracing.require_alike(transform, domain, given, "expects the shapes that it was derived for")
    return transform.map_arrays(transform.like, image)


def _evaluated(
    transform: Transform, function: Value, given: tuple[Value, ...], has_aux: bool
) -> tuple[Value, ...]:
    """The function's value, and after it any auxiliary data."""
    result = transform.m.call(function, Arguments(given))
    value, *aux = gradients.split_aux(transform, result) if has_aux else (result,)
    return tracing.abstract(transform, value), *aux


@native("_jax_transforms.stop_tracing")
def _stop_tracing(m: Machine) -> None:
    m.heap.write(m.world, (INTERRUPTED, "all"), True)


@native("_jax_transforms.manager")
def _manager(m: Machine, name: str) -> Value:
    return External(f"jax.{name}")


tracing.operator("_jax_transforms.vjp")(_linearized)
tracing.operator("_jax_transforms.linearize")(_linearized)
for _label in ("grad", "value_and_grad", "jacfwd", "jacrev"):
    native(f"_jax_transforms.{_label}")(partial(_derivative, _label))

_CALLS: dict[str, Callable[..., Value]] = {
    "jit": _call_compiled,
    "checkpoint": _call_traced,
    "vmap": mapping.vmap,
    "grad": gradients.grad,
    "value_and_grad": gradients.value_and_grad,
    "jacfwd": _call_jacobian,
    "jacrev": _call_jacobian,
}
