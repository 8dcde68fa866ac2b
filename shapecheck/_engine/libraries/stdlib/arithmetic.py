"""`math` and `operator`."""

from __future__ import annotations

import ast
import math
from functools import partial

from shapecheck._algebra.sizes import unknown_int
from shapecheck._engine.libraries.builtins import numbers
from shapecheck._engine.objects import attributes, subscripts
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import CONSTANTS, native
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.values import MISSING, Arguments, Bound, External, Value

_FLOAT_FUNCTIONS = (
    *("sqrt", "log", "log2", "log10", "log1p", "exp", "pow", "erf", "fabs"),
    *("sin", "cos", "tan", "tanh", "atan", "atan2", "radians"),
)
_INT_FUNCTIONS = ("gcd", "lcm", "isqrt")


def _math(name: str, m: Machine, *values: Value) -> Value:
    for value in values:
        attributes.call_special(m, value, "__float__")
    known = numbers.concretely(
        getattr(math, name), *[numbers.plain_number(m, value) for value in values]
    )
    if known is not MISSING:
        return known
    return (
        unknown_int() if name in _INT_FUNCTIONS else m.unknown(Cause.DATA, "it is a float", float)
    )


_OPERATORS = {
    "add": ast.Add,
    "sub": ast.Sub,
    "mul": ast.Mult,
    "truediv": ast.Div,
    "floordiv": ast.FloorDiv,
    "matmul": ast.MatMult,
}


@native("operator.itemgetter")
def _item_getter(m: Machine, key: Value) -> Value:
    return Bound(External("operator.item_of"), Arguments((key,)))


@native("operator.item_of")
def _item_of(m: Machine, key: Value, owner: Value) -> Value:
    return subscripts.get(m, owner, key)


@native("operator.methodcaller", raw=True)
def _method_caller(m: Machine, arguments: Arguments) -> Value:
    return Bound(External("operator.call_method_of"), arguments)


@native("operator.call_method_of", raw=True)
def _call_method_of(m: Machine, arguments: Arguments) -> Value:
    if len(arguments.positional) < 2 or not is_exact(arguments.positional):
        return MISSING
    name, *given, owner = arguments.positional
    found = m.call(External("builtins.getattr"), Arguments((owner, name)))
    return m.call(found, Arguments(tuple(given), arguments.keywords, arguments.open))


CONSTANTS.update({f"math.{name}": getattr(math, name) for name in ("pi", "e", "tau", "inf", "nan")})
native("math.floor")(partial(numbers.rounded, math.floor))
native("math.ceil")(partial(numbers.rounded, math.ceil))
native("math.trunc", "operator.index")(partial(numbers.rounded, int))
native("math.prod")(numbers.prod)
for _name in (*_FLOAT_FUNCTIONS, *_INT_FUNCTIONS):
    native(f"math.{_name}")(partial(_math, _name))
for _name, _operator in _OPERATORS.items():
    native(f"operator.{_name}")(partial(numbers.apply_operator, _operator()))
