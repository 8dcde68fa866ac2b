"""Decides whether an error of an own check has to be confirmed by a second, more cautious run.

An own check starts from what `stability` takes to be fixed. That goes by names alone, which is
quick but misses aliases, helpers and other files. Tracing those is too slow for every check, so it
is done only after an error.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence

from shapecheck._algebra.sizes import tick
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.driver import outside_changes, policies, stability
from shapecheck._engine.driver.containment import contained
from shapecheck._engine.driver.importers import Importers
from shapecheck._engine.source import syntax, uses
from shapecheck._engine.state import forgetting
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.footprint import Footprint
from shapecheck._engine.state.frames import Frame
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.path import State
from shapecheck._engine.state.values import (
    Arguments,
    Class,
    Function,
    Instance,
    Scope,
    Value,
)


def start_again(
    m: Machine,
    start: State,
    function: Function,
    receiver: Value,
    classes: Sequence[Class],
    functions: Sequence[Function],
    importers: Importers | None,
) -> bool:
    """Go back to `start`, where the check of `function` began, and forget what other code changes.

    If that is nothing, the error stands: this stays in the present state and gives False. `classes`
    and `functions` are all those of the module.
    """
    after, scope = m.snapshot(), function.scope.top
    cut, began = m.budget.first_cut, tick()
    m.restore(start)
    with contained(m, Frame(scope), function.node):
        m.policy = policies.EXHAUSTIVE
        instance = receiver if isinstance(receiver, Instance) else None
        if instance and function.name == "__init__":
            stability.forget_overridden(m, instance, classes)
            instance = None
        if instance:
            _forget_remodelled(m, instance, function)
        if importers:
            outside_changes.forget_globals(m, scope, importers)
        if instance and importers:
            outside_changes.forget_attributes(m, instance, importers)
        _forget_own_changes(m, scope, functions, instance)
    # The heap does not show that a tensor has lost its elements.
    has_changed = m.heap.has_changed(start.version) or TensorValue.last_overwritten > began
    if not has_changed:
        m.restore(after)
        m.budget.first_cut = cut
    return has_changed


def _forget_remodelled(m: Machine, instance: Instance, method: Function) -> None:
    """Forget the layers and weights that other methods may have replaced before `method` runs."""
    for other in stability.remodellers_before(instance, method):
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, f"{other.title} may have changed it")
        forgetting.forget_traced(m, other, Arguments((instance,)), cause)


def _forget_own_changes(
    m: Machine, scope: Scope, functions: Sequence[Function], instance: Instance | None
) -> None:
    """Forget what the module `scope` changes. `instance` stands for any of its class."""
    footprint, own = Footprint(m, instance), instance.cls.mro if instance else []
    methods = stability.later_methods(instance)[0] if instance else []
    for method in [one for one in methods if one.source.is_installed]:
        footprint.add(method, Arguments((instance,)))
    # A library's base class hands the model to code that is not read, but only to save or log it.
    footprint.untraced.clear()
    for method in [one for one in methods if not one.source.is_installed]:
        footprint.add(method, Arguments((instance,)))
    for function in (*functions, Function(_as_function(scope.source.tree), scope, "")):
        if "classmethod" in syntax.decorator_names(function.node):
            footprint.add(function, Arguments((function.owner,)))
        elif function.owner not in own:
            names = _taken_for(function, instance) if instance else []
            footprint.add(function, Arguments((), dict.fromkeys(names, instance)))
    for key, owner in list(footprint.changes.items()):
        if owner is instance and key[1].attribute and not key[1].method:
            # `stability` has already decided which of the instance's own attributes stay known.
            del footprint.changes[key]
    cause = m.unknown(Cause.MAY_HAVE_CHANGED, "other code of its module changes it")
    if scope.source.file.may_use("globals") and syntax.sets_globals(scope.source.tree):
        forgetting.forget_data(m, scope, cause)
    forgetting.forget_footprint(m, footprint, cause)


@syntax.remembered
def _as_function(module: ast.Module) -> ast.FunctionDef:
    """The top level without its definitions, as the body of a function."""
    return syntax.as_function([s for s in module.body if not isinstance(s, syntax.DEFINITIONS)])


def _taken_for(function: Function, instance: Instance) -> list[str]:
    """The parameters in which a function changes something under an attribute of `instance`."""
    used = uses.uses_of(function.node).by_variable
    names = syntax.parameter_names(function.node)[function.owner is not None :]
    return [
        name
        for name in names
        for use in used.get(name, ())
        if isinstance(use, uses.Change) and (*use.owner, use.attribute)[1] in instance.slots
    ]
