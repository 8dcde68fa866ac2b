"""JAX. This file is all that code without JAX pays for: the others are imported when needed."""

from __future__ import annotations

import ast

from shapecheck._algebra.dtypes import DType
from shapecheck._engine.source import idioms, syntax
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.path import Modes
from shapecheck._engine.state.registry import LEAVES_ARGUMENTS, Library, Operator, register
from shapecheck._engine.state.values import MISSING, Arguments, External, Function, Module, Value
from shapecheck._rules.libraries import JAX
from shapecheck._rules.op import Op

_UNTRACED: dict[str, Modes] = {
    "jax.ensure_compile_time_eval": {"traced": False},
    "jax.disable_jit": {"traced": False, "eager": True},
}


class Jax(Library):
    arrays = JAX

    def run_operator(self, m: Machine, operator: Operator) -> tuple[Op, object]:
        from shapecheck._engine.libraries.jax import operators

        return operators.run(m, operator)

    def call(self, m: Machine, callee: Value, arguments: Arguments) -> Value:
        """`jnp.float32(x)` makes a JAX array, though the dtype is the same as NumPy's."""
        if not isinstance(callee, DType) or len(arguments.positional) != 1:
            return MISSING
        match m.frame.node:
            case ast.Call(func=ast.Attribute(value=ast.Name(id=name))):
                rest = ""
            case ast.Call(func=ast.Attribute(value=ast.Attribute(ast.Name(id=name), attribute))):
                rest = f".{attribute}"
            case _:
                return MISSING
        module = m.look_up(name, m.frame.scope)
        if type(module) is not Module or module.name + rest != JAX.functions:
            return MISSING
        convert = m.stub_member(JAX.functions, JAX.converter)
        return m.call(convert, Arguments((*arguments.positional, callee)))

    def modes_under(self, m: Machine, manager: Value) -> Modes:
        return _UNTRACED.get(manager.name, {}) if type(manager) is External else {}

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
