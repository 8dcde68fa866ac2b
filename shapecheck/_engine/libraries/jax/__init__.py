"""JAX. This file is all that code without JAX pays for: the others are imported when needed."""

from __future__ import annotations

import ast

from shapecheck._algebra.dtypes import DType, DTypeVar
from shapecheck._engine.source import idioms, syntax
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.path import Modes
from shapecheck._engine.state.registry import LEAVES_ARGUMENTS, Library, Operator, register
from shapecheck._engine.state.values import MISSING, Arguments, External, Function, Module, Value
from shapecheck._rules.libraries import JAX, NUMPY, library_of_module
from shapecheck._rules.op import Op

# `m.world` has a slot for this and each trace that was left for a while to compute values.
# The name "all" stands for every trace.
INTERRUPTED = External("interrupted traces")
_UNTRACED: dict[str, Modes] = {
    "jax.ensure_compile_time_eval": {"traced": False},
    "jax.disable_jit": {"traced": False, "eager": True},
}


def _owner_of_callee(m: Machine) -> str | None:
    """The module whose scalar type the present call names, if its spelling shows that."""
    match m.frame.node:
        case ast.Call(func=ast.Attribute(attr="type")):
            return NUMPY.name
        case ast.Call(func=ast.Attribute(value=ast.Name(id=name))):
            rest = ""
        case ast.Call(func=ast.Attribute(value=ast.Attribute(ast.Name(id=name), attribute))):
            rest = f".{attribute}"
        case _:
            return None
    module = m.look_up(name, m.frame.scope)
    return module.name + rest if type(module) is Module else None


class Jax(Library):
    arrays = JAX

    def run_operator(self, m: Machine, operator: Operator) -> tuple[Op, object]:
        from shapecheck._engine.libraries.jax import operators

        return operators.run(m, operator)

    def call(self, m: Machine, callee: Value, arguments: Arguments) -> Value:
        """`jnp.float32(x)` makes a JAX array, though the dtype is the same as NumPy's."""
        if not isinstance(callee, (DType, DTypeVar)) or len(arguments.positional) != 1:
            return MISSING
        owner = _owner_of_callee(m)
        if owner == JAX.functions:
            convert = m.stub_member(JAX.functions, JAX.converter)
            return m.call(convert, Arguments((*arguments.positional, callee)))
        if owner == NUMPY.name:
            return MISSING
        used = {library_of_module(name) for f in m.frames for name in f.source.imported_packages}
        if NUMPY in used and JAX not in used:
            return MISSING
        return m.unknown(Cause.UNDECIDED, "the scalar type may be JAX's or NumPy's")

    def modes_under(self, m: Machine, manager: Value) -> Modes:
        modes = _UNTRACED.get(manager.name, {}) if type(manager) is External else {}
        if modes and (began := m.mode(JAX, "traced")):
            m.heap.write(m.world, (INTERRUPTED, str(began)), True)
        return modes

    def modes_of_callers(self, function: Function, receiver: Value) -> Modes:
        """A function under `@jit` or `@partial(jit, ...)` is only ever traced."""
        for mark in getattr(function.node, "decorator_list", []):
            if isinstance(mark, ast.Call) and syntax.last_name(mark) == "partial" and mark.args:
                mark = mark.args[0]
            if syntax.last_name(mark) in ("jit", "filter_jit", "pjit"):
                return {"traced": True}
        return {}


register(Jax())
# Optax is named here so that its own folder is imported only when needed.
LEAVES_ARGUMENTS.update({"jax": True, "optax": True})
idioms.MODELLED_PACKAGES.update(("jax", "optax"))
idioms.STUB_COPIES["jax._numpy"] = "numpy"
