"""Forgets whatever code that is not followed may have changed.

Every call that is skipped, abandoned or unknown ends here, so this alone decides what stays known.
"""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

from shapecheck._algebra.sizes import Expr, tick
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.source import changes, idioms, syntax
from shapecheck._engine.source.uses import Change
from shapecheck._engine.state import iterators
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.heap import blurred
from shapecheck._engine.state.holdings import instances_in, member_of, objects_in
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import LIBRARIES
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    CONSTANT_TYPES,
    REST,
    Arguments,
    Bound,
    Choice,
    Class,
    Deferred,
    Descriptor,
    Dict,
    Function,
    Imported,
    Instance,
    List,
    Many,
    Module,
    Notation,
    Scope,
    Store,
    Value,
    method,
    parts_of,
)
from shapecheck._rules.libraries import OUT

if TYPE_CHECKING:
    from shapecheck._engine.state.footprint import Footprint

_UNCHANGING = frozenset((*CONSTANT_TYPES, Unknown, Expr))


def forget(
    m: Machine,
    values: Iterable[Value],
    cause: Unknown,
    objects: bool = True,
    kept_by: Sequence[Hashable] = (),
) -> None:
    """Forget the contents of `values`, and of all that can be reached from them.

    Instances and modules are spared unless `objects`. `kept_by` may keep them, as `keeping`
    describes.
    """
    given = list(values)
    for unknown in [value for value in given if type(value) is Unknown]:
        given += unknown.may_be
        unknown.forget_state()
    changing = [value for value in given if type(value) not in _UNCHANGING]
    # Functions are traced first, while the objects that they may be given are still known.
    pending, seen = sorted(changing, key=lambda value: type(value) in (Function, Bound)), set()
    while pending:
        value = pending.pop()
        if type(value) is Unknown and value.may_be:
            pending += value.may_be
        if type(value) in _UNCHANGING or id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, tuple):
            pending += value
        elif type(value) is TensorValue:
            forget_values(value)
        elif type(value) is Many:
            pending.append(value.item)
        elif type(value) is Choice:
            pending += [option for _, option in value.options]
        elif type(value) is Bound:
            pending += value.arguments.values()
            if type(value.function) is Function:
                _forget_run(m, value.function, value.arguments, cause, pending, given, objects)
            else:
                pending.append(value.function)
        elif type(value) is Function:
            _forget_run(m, value, Arguments(), cause, pending, given, objects)
        elif isinstance(value, Module) and objects:
            _forget_globals(m, value, cause)
        elif isinstance(value, List):
            # `slots` and not `items`, which would count as a read: nothing depends on what it held.
            pending.append(value.slots["items"])
            iterators.abandon(m, value, cause)
            m.heap.keep(value, kept_by)
        elif isinstance(value, Dict) or (
            isinstance(value, Instance) and (objects or _is_container(value))
        ):
            pending += _contents(value)
            forget_slots(m, value, cause)
            m.heap.keep(value, kept_by)


def _contents(store: Dict | Instance) -> Iterable[Value]:
    """What `store` holds, without the link to its owner if its stub names one."""
    for cls in store.cls.mro if isinstance(store, Instance) else ():
        if link := cls.slots.get("_owner_link"):
            return [value for name, value in store.slots.items() if name != link]
    return store.slots.values()


def _is_container(instance: Instance) -> bool:
    """Whether its stub says that its methods change it, as those of a list do."""
    return any("_is_container" in cls.slots for cls in instance.cls.mro)


def _forget_named(m: Machine, values: Sequence[Value], names: set[str], cause: Unknown) -> None:
    """Forget the attributes called `names` on `values` and on the objects inside them."""
    pending, seen = list(values) if names else [], set()
    while pending:
        value = pending.pop()
        if isinstance(value, (tuple, Many)):
            pending += value if isinstance(value, tuple) else [value.item]
        elif isinstance(value, (List, Dict, Instance)) and value not in seen:
            seen.add(value)
            pending += value.slots.values()
            if isinstance(value, Instance):
                is_given = any(value is given for given in values)
                for name in sorted(names if is_given else names.intersection(value.slots)):
                    m.heap.write(value, name, cause.derived())


def _forget_collected(m: Machine, owner: Instance, cause: Unknown) -> None:
    """A method that is not followed may call others, which fill the object's empty lists."""
    lists = [value for value in owner.slots.values() if type(value) is List and not value.items]
    forget(m, lists, cause)


def forget_values(tensor: TensorValue) -> None:
    """The elements of `tensor` have changed, and so have those of its views. No shape has."""
    for view in tensor.views or (tensor,):
        if view.data is not None or view.count is not None or view.within:
            view.data = view.count = view.within = None
            view.overwritten = TensorValue.last_overwritten = tick()


def forget_shape(m: Machine, tensor: TensorValue, cause: Unknown) -> None:
    for one in (tensor, *(tensor.twins or ()), *m.tensor_aliases.others(tensor)):
        m.heap.write(m.world, one, cause)


def forget_data(m: Machine, store: Class | Scope, cause: Unknown) -> None:
    """Forget the variables of a class or a module, but not what it defines or imports."""
    for name, value in list(store.slots.items()):
        if not isinstance(value, (Function, Class, Descriptor, Deferred, Imported, Notation)):
            m.heap.write(store, name, cause.derived(name=str(name)))


def _forget_globals(m: Machine, module: Module, cause: Unknown) -> None:
    """Forget what a module assigns at its top level, such as its switches."""
    source = module.source
    if source is None or source.is_stub or not source.is_readable:
        return
    m.memos.clear()
    if m.default_run and module in m.default_run.scopes:
        forget_data(m, m.default_run.scopes[module], cause)
        return
    m.reads.add(source.file)
    for top in source.tree.body:
        for statement in syntax.statements_in(top):
            if isinstance(statement, (ast.Assign, ast.AnnAssign)):
                for name in syntax.bound_names(statement):
                    m.heap.write(m.world, (module, name), cause.derived(name=name))


def note_patch(m: Machine, function: Function) -> None:
    """From here on `function` may not do what its source says, so its calls are not followed."""
    m.memos.clear()
    m.heap.write(m.world, function, True)


def forget_slots(m: Machine, store: Dict | Instance, cause: Unknown) -> None:
    open_store: Store[Any] = store
    # The instances in a dict may stay known, and so a change to any entry must still reach them.
    instances = instances_in((store,)) if type(store) is Dict else ()
    for key in [*store.slots, REST]:
        entry = cause.derived()
        entry.may_be = instances
        m.heap.write(open_store, key, entry)


def _forget_closure(m: Machine, function: Function, cause: Unknown, pending: list[Value]) -> None:
    """A callback that is handed over may run at any time, and change the variables around it."""
    if module := function.scope.top.module:
        if function.source.rebound_globals:
            for name in sorted(changes.variables_changed(function.node)[0]):
                if (module, name) in m.world.slots:
                    m.heap.write(m.world, (module, name), cause.derived())
        if function.scope.parent is None:
            return
    rebound, changed = changes.variables_changed(function.node)
    for name in sorted(rebound | changed):
        scope = function.scope
        while scope.parent is not None and name not in scope.slots:
            scope = scope.parent
        if name in scope.slots:
            pending.append(scope.slots[name])
            if isinstance(held := scope.slots[name], List):
                held.is_shared = True
            elif isinstance(held, Class):
                m.memos.clear()
                for cls in held.mro:
                    for key in sorted(changes.attributes_set(function.node) & cls.slots.keys()):
                        m.heap.write(cls, key, cause.derived())
            if name in rebound:
                m.heap.write(scope, name, cause.derived())


def give_up(
    m: Machine,
    arguments: Arguments,
    result: Unknown,
    objects: bool = True,
    kept_by: Sequence[Hashable] = (),
) -> Unknown:
    """Give up on a call, which may have changed whatever it was given."""
    m.unfollowed += 1
    note_answer(m, arguments, result)
    forget(m, arguments.values(), result, objects, kept_by)
    return result


def hand_over(m: Machine, values: Sequence[Value], cause: Unknown) -> list[Value]:
    """Unknown code may keep the functions among `values` and run them at any time. Gives them."""
    callbacks: list[Value] = [v for v in values if type(v) is Function or type(v) is Bound]
    if callbacks:
        with m.heap.at_any_time():
            forget(m, callbacks, cause, objects=False)
    return callbacks


def forget_other_tasks(m: Machine) -> None:
    """While a coroutine waits, others of its object or its module may run."""
    tasks: list[Value] = []
    for frame in m.frames:
        tasks += [one for one in frame.scope.top.slots.values() if _is_coroutine(one)]
        if type(owner := frame.receiver) is Instance:
            members = [one for cls in owner.cls.mro for one in cls.methods]
            tasks += [method(one, owner) for one in members if _is_coroutine(one)]
    cause = m.unknown(Cause.MAY_HAVE_CHANGED, "another task may run")
    for task in tasks:
        forget(m, (task,), cause, objects=False)


def _is_coroutine(value: Value) -> bool:
    return type(value) is Function and type(value.node) is ast.AsyncFunctionDef


def note_answer(m: Machine, arguments: Arguments, result: Unknown) -> None:
    """Mark `result` if the call, which is not followed, may be a test of the sizes that it is
    given.
    """
    result.is_unread_answer = result.cause is Cause.BUDGET
    for value in arguments.values():
        # A number that is written out, as in `options.get("debug", 0)`, is not one under test.
        if value not in _literals(m.frame.node) if type(value) is int else _holds_sizes(value):
            result.is_unread_answer = True
            return


def _literals(node: ast.AST | None) -> list[object]:
    written = [*node.args, *[k.value for k in node.keywords]] if type(node) is ast.Call else []
    return [part.value for part in written if type(part) is ast.Constant]


def _holds_sizes(value: Value, depth: int = 2) -> bool:
    if type(value) in _UNCHANGING:
        return type(value) in (int, Expr)
    if type(value) is TensorValue:
        return bool(value.dims)
    parts = parts_of(value) if depth else None
    return any(_holds_sizes(part, depth - 1) for part in islice(parts or (), 8))


def forget_receiver(m: Machine, owner: Value) -> None:
    """A method that is not followed was called on `owner`."""
    if isinstance(owner, Unknown):
        owner.forget_items()
        owner.forget_state()
        if owner.last_name in idioms.ATTRIBUTE_TABLES and type(owner.owner) is Unknown:
            forget(m, (owner.owner,), owner)
        if owner.callbacks or owner.may_be:
            held = [one for one in owner.may_be if isinstance(one, Store)]
            forget(m, (*owner.callbacks, *held), owner, objects=False)
            forget(m, [one for one in owner.may_be if isinstance(one, Module)], owner)
    elif isinstance(owner, TensorValue):
        forget_values(owner)
    elif isinstance(owner, Bound) and owner.is_wrapper:
        # As `cache_clear` does.
        forget(m, (owner,), m.unknown(Cause.MAY_HAVE_CHANGED, "a wrapper's state was changed"))
    elif isinstance(owner, Dict):
        forget_slots(m, owner, m.unknown(Cause.MAY_HAVE_CHANGED, "a dict was changed"))
    elif isinstance(owner, List):
        iterators.advance(m, owner)
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, "a list was changed")
        m.heap.write(owner, "items", blurred(owner, cause))
    elif isinstance(owner, Instance):
        cause = m.unknown(Cause.MAY_HAVE_CHANGED, "a method that is not followed may have set it")
        _forget_collected(m, owner, cause)
        if any("_any_method_may_change" in cls.slots for cls in owner.cls.mro):
            forget(m, (owner,), cause)
        if REST not in owner.slots and owner.cls.has_foreign_base:
            m.heap.write(owner, REST, cause)
        if owner.cls.has_foreign_base and not owner.cls.layer_method:
            _forget_overrides(m, owner, cause)


def _forget_overrides(m: Machine, owner: Instance, cause: Unknown) -> None:
    """A base that is not followed may call the methods of its subclass, as a thread does `run`."""
    for cls in owner.cls.mro:
        for member in cls.methods if not cls.is_stub else ():
            if member.name != "__init__":
                for name in sorted(changes.attributes_set(member.node) & owner.slots.keys()):
                    m.heap.write(owner, name, cause.derived())
                _forget_closure(m, member, cause, [])


def _attributes_at_stake(function: Function) -> set[str]:
    """The attributes that a function sets on any object. "" stands for a computed name."""
    found = set(changes.attributes_set(function.node))
    # A decorator's wrapper holds the function that does the work.
    for inner in function.scope.slots.values() if function.scope.parent else ():
        if type(inner) is Function and not function.scope.is_class:
            found |= changes.attributes_set(inner.node)
    return found


def forget_effects(m: Machine, function: Function, arguments: Arguments, cause: Unknown) -> None:
    """A call of `function` is not followed. Forget what its syntax shows that it may change."""
    outer: list[Value] = []
    if function.source.is_stub and function.name in idioms.SWITCHING_METHODS:
        for owner in objects_in(arguments.first):
            allow_for_switch(m, function.name, owner, cause)
    forgets_all = function.name == "__init__" or "" in _attributes_at_stake(function)
    _forget_run(m, function, Arguments() if forgets_all else arguments, cause, outer)
    give_up(m, arguments, cause, objects=forgets_all)
    forget(m, outer, cause, objects=False)
    if type(first := arguments.first) is Instance:
        _forget_collected(m, first, cause)


def _forget_run(
    m: Machine,
    function: Function,
    arguments: Arguments,
    cause: Unknown,
    pending: list[Value],
    perhaps: Sequence[Value] = (),
    are_forgotten: bool = False,
) -> None:
    """Forget what `function` may change, given `arguments` and any of `perhaps`.

    The containers that it fills are added to `pending`, for the caller to forget. `are_forgotten`
    says that it also forgets the whole of each of `perhaps`.
    """
    footprint = _trace(m, function, arguments, perhaps)
    # Each callback inside a large model would otherwise forget all of that model once more.
    for value in perhaps if are_forgotten and footprint.untraced else ():
        footprint.untraced.pop(id(value), None)
    for reached in {function: None, **footprint.functions}:
        _forget_closure(m, reached, cause, pending)
    if function not in footprint.functions:
        _forget_defaults(m, function, cause)
    _forget_named(m, arguments.values(), _attributes_at_stake(function), cause)
    pending += _forget_writes(m, footprint, cause)


def forget_traced(m: Machine, function: Function, arguments: Arguments, cause: Unknown) -> None:
    """Forget just what `function` is seen to change in its arguments, be they lists or dicts."""
    forget_footprint(m, _trace(m, function, arguments, traces_data=True), cause)


def _trace(
    m: Machine,
    function: Function,
    arguments: Arguments,
    perhaps: Sequence[Value] = (),
    traces_data: bool = False,
) -> Footprint:
    # A check that follows all its calls does not need it.
    from shapecheck._engine.state.footprint import Footprint

    footprint = Footprint(m)
    footprint.add(function, arguments, perhaps, traces_data)
    return footprint


def forget_footprint(m: Machine, footprint: Footprint, cause: Unknown) -> None:
    """Forget the attributes that it sets, and the contents of the containers that it fills."""
    forget(m, _forget_writes(m, footprint, cause), cause, objects=False)


def _forget_writes(m: Machine, footprint: Footprint, cause: Unknown) -> list[Value]:
    """Forget the attributes that it sets. Gives the containers that it fills, for `forget`."""
    filled: list[Value] = []
    for function in footprint.functions:
        _forget_defaults(m, function, cause)
    for tensor in footprint.tensors:
        forget_values(tensor)
    for (_, change), owner in footprint.changes.items():
        _forget_change(m, owner, change, cause, filled)
    forget(m, [v for v in footprint.untraced.values() if type(v) in (Instance, List, Dict)], cause)
    return filled


def _forget_defaults(m: Machine, function: Function, cause: Unknown) -> None:
    """Allow for calls in `function` that change a library's defaults, such as its float type."""
    for name in idioms.DEFAULT_SETTERS & syntax.methods_called(function.node):
        for library in LIBRARIES:
            library.allow_for(m, name, None, cause)


def allow_for_switch(m: Machine, name: str, owner: Value, cause: Unknown) -> None:
    """One of `idioms.SWITCHING_METHODS` may be called on `owner`."""
    if type(owner) is Instance:
        for library in LIBRARIES:
            library.allow_for(m, name, owner, cause)


def _forget_change(
    m: Machine, owner: Value, change: Change, cause: Unknown, pending: list[Value]
) -> None:
    name = change.attribute
    if change.method in idioms.SWITCHING_METHODS:
        allow_for_switch(m, change.method, owner, cause)
    elif type(owner) is TensorValue:
        forget_values(owner)
        is_replaced = name in idioms.SHAPING_ATTRIBUTES and not change.is_augmented
        is_resized = change.method == OUT and owner.library.resizes_out
        reshapers = idioms.RESHAPE_IN_PLACE, idioms.RESHAPE_ARGUMENTS
        if is_replaced or is_resized or any(change.method in names for names in reshapers):
            forget_shape(m, owner, cause)
    elif type(owner) is Function and name in idioms.PATCHABLE:
        note_patch(m, owner)
    elif name is None:
        pending += [owner] if isinstance(owner, (List, Dict, Instance)) else []
    elif type(owner) is Instance and not name:
        forget_slots(m, owner, cause)
    elif type(owner) is Instance:
        if name in owner.slots or not owner.cls.is_stub or member_of(owner.cls.mro, name):
            m.heap.write(owner, name, cause.derived())
    elif type(owner) is Class and not owner.is_stub:
        m.memos.clear()
        if name:
            m.heap.write(owner, name, cause.derived())
        else:
            forget_data(m, owner, cause)
