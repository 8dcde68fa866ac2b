"""What a module's code may change through aliases, helpers and the parts of an object.

`stability` goes by names alone, which is quick. Tracing the rest is too slow for every check, and
is only done to confirm an error.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence

from shapecheck._engine.driver import stability
from shapecheck._engine.source import syntax, uses
from shapecheck._engine.state import forgetting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.footprint import Footprint
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.values import Arguments, Function, Instance, Scope


def forget(
    m: Machine, scope: Scope, functions: Sequence[Function], instance: Instance | None
) -> bool:
    """`functions` are all those of the module `scope`. `instance` stands for any of its class.

    Tells whether a tensor has lost its elements, which the heap does not show.
    """
    footprint, own = Footprint(m, instance), instance.cls.mro if instance else []
    for method in stability.later_methods(instance)[0] if instance else ():
        footprint.add(method, Arguments((instance,)))
    for function in (*functions, Function(_as_function(scope.source.tree), scope, "")):
        marks = map(syntax.last_name, getattr(function.node, "decorator_list", ()))
        if "classmethod" in marks:
            footprint.add(function, Arguments((function.owner,)))
        elif function.owner not in own:
            names = _taken_for(function, instance) if instance else []
            footprint.add(function, Arguments((), dict.fromkeys(names, instance)))
    for key, owner in list(footprint.changes.items()):
        if owner is instance and key[1].attribute and not key[1].method:
            # `stability` has weighed these.
            del footprint.changes[key]
    cause = m.unknown(Cause.MAY_HAVE_CHANGED, "other code of its module changes it")
    if scope.source.file.may_use("globals") and syntax.sets_globals(scope.source.tree):
        forgetting.forget_data(m, scope, cause)
    had_elements = any(tensor.data is not None for tensor in footprint.tensors)
    forgetting.forget(m, forgetting.forget_footprint(m, footprint, cause), cause, objects=False)
    return had_elements


@syntax.remembered
def _as_function(module: ast.Module) -> ast.FunctionDef:
    """The top level without its definitions, as the body of a function."""
    return syntax.as_function([s for s in module.body if not isinstance(s, syntax.DEFINITIONS)])


def _taken_for(function: Function, instance: Instance) -> list[str]:
    """The parameters in which a function changes something under an attribute of `instance`."""
    used = uses.uses_of(function.node).by_variable
    names = [p.arg for p in syntax.parameters_of(function.node)[function.owner is not None :]]
    return [
        name
        for name in names
        for use in used.get(name, ())
        if isinstance(use, uses.Change) and (*use.owner, use.attribute)[1] in instance.slots
    ]
