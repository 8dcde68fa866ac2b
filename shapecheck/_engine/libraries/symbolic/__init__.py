"""SymPy and CVXPY, whose expressions take over NumPy's operators: `A * x` is a matrix product."""

from __future__ import annotations

import builtins

from shapecheck._engine.source import idioms
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import EXPORTS, native
from shapecheck._engine.state.values import Arguments, Value


@native(
    *[f"sympy.{name}" for name in ("Matrix", "ImmutableMatrix", "eye", "zeros", "ones", "diag")],
    *[f"cvxpy.{name}" for name in ("Variable", "Parameter", "Constant")],
    raw=True,
)
def _expression(m: Machine, arguments: Arguments) -> Value:
    made = m.unknown(Cause.NOT_MODELLED, "a symbolic expression has operators of its own")
    made.overrides = made.is_present = True
    return made


def _exports(name: str) -> bool:
    return not (hasattr(builtins, name) or name in ("reveal_type", "assert_type"))


for _package in ("sympy", "cvxpy"):
    # Following their source takes seconds for each file, and gives no shape.
    idioms.UNREAD_PACKAGES.add(_package)
    # They have a `diag` or a `sin` of their own, which hides one that was imported earlier.
    EXPORTS[_package] = _exports
