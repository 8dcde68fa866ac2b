"""What every call of a stub needs to know of it, worked out once."""

from __future__ import annotations

import ast
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import Any, NamedTuple

from shapecheck._annotations.specs import ANYTHING, Spec, TensorSpec, options_of
from shapecheck._engine.arrays import fitting
from shapecheck._engine.contracts import checks, reading
from shapecheck._engine.source import syntax
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.values import Function
from shapecheck._rules.libraries import library_of_module

_CONSTANT_NAMES = {kind.__name__: kind for kind in (bool, int, float, complex)}


class Rule(NamedTuple):
    compute: Callable[..., Any]
    # Each parameter that a call supplies, the argument that it reads, and whether it has a default.
    parameters: list[tuple[str, str, bool]]
    constants: dict[str, Any]
    # Its module in the package of rules, as in `nn.linear`.
    module: str


class Signature:
    def __init__(self, function: Function, specs: dict[str, Spec]) -> None:
        spec = function.node.args
        self.result = specs.get(reading.RETURN, ANYTHING)
        self.order = [parameter.arg for parameter in syntax.parameters_of(function.node)]
        if spec.vararg:
            self.order.insert(len(spec.posonlyargs) + len(spec.args), spec.vararg.arg)
        whole = {
            name: checks.starred(function, name, specs[name])
            for name in self.order
            if specs.get(name, ANYTHING) is not ANYTHING
        }
        # The parameters that an argument may not fit.
        self.restricted = {name: s for name, s in whole.items() if fitting.is_restrictive(s)}
        # The parameters that promise one shape.
        self.shaped: dict[str, TensorSpec] = {}
        for name in self.order:
            options = [o for o in options_of(specs.get(name, ANYTHING)) if type(o) is TensorSpec]
            if len(options) == 1 and specs[name].shaped:
                self.shaped[name] = options[0]
        # None for another package's stub, which works in the library of its first argument.
        self.library = library_of_module(function.source.name)
        self._function = function

    @cached_property
    def rule(self) -> Rule | None:
        return rule_of(self._function)


def rule_of(function: Function) -> Rule | None:
    """Raises `LookupError` if the rule that the stub names does not exist."""
    mark = function.marks.get("rule")
    if not isinstance(mark, ast.Call):
        return None
    name, *renames = map(ast.literal_eval, mark.args)
    module, _, last = name.rpartition(".")
    try:
        compute = getattr(import_module(f"shapecheck._rules.{module}"), last)
    except (ImportError, AttributeError):
        raise LookupError(f"There is no rule {name!r}") from None
    code = compute.__code__
    names = code.co_varnames[1 : code.co_argcount]
    first_default = len(names) - len(compute.__defaults__ or ())
    parameters = [(name, index >= first_default) for index, name in enumerate(names)]
    parameters += [(name, True) for name in compute.__kwdefaults__ or ()]
    constants = {
        str(word.arg): _CONSTANT_NAMES.get(getattr(word.value, "id", ""))
        or ast.literal_eval(word.value)
        for word in mark.keywords
    }
    sources = dict(*renames)
    supplied = [(n, sources.get(n, n), spare) for n, spare in parameters if n not in constants]
    return Rule(compute, supplied, constants, module)


def of(m: Machine, function: Function) -> Signature:
    specs = reading.signature_of(m, function)
    if not isinstance(function.operator, Signature):
        function.operator = Signature(function, specs)
    return function.operator
