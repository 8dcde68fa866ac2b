"""JAX. This file is all that code without JAX pays for: the others are imported when needed."""

from __future__ import annotations

from shapecheck._engine.source import idioms
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import LEAVES_ARGUMENTS, Library, Operator, register
from shapecheck._rules.libraries import JAX
from shapecheck._rules.op import Op


class Jax(Library):
    arrays = JAX

    def run_operator(self, m: Machine, operator: Operator) -> tuple[Op, object]:
        from shapecheck._engine.libraries.jax import operators

        return operators.run(m, operator)


register(Jax())
LEAVES_ARGUMENTS["jax"] = True
idioms.MODELLED_PACKAGES.add("jax")
idioms.STUB_COPIES["jax._numpy"] = "numpy"
