"""Calls, whatever is called: functions are followed, stubs consulted, and the rest left unknown."""

from __future__ import annotations

import ast

from shapecheck._algebra.dtypes import DType, DTypeVar
from shapecheck._algebra.tensors import NUMPY, TORCH, TensorValue
from shapecheck._interpreter import (
    attributes,
    binding,
    branches,
    contracts,
    effort,
    expressions,
    forgetting,
    imports,
    joins,
    natives,
    passing,
    records,
    sequences,
    statements,
    stub_calls,
    syntax,
)
from shapecheck._interpreter.heap import MISSING, REST
from shapecheck._interpreter.machine import Abandoned, Frame, Machine, PathEnds
from shapecheck._interpreter.values import (
    Arguments,
    Bound,
    Choice,
    Class,
    External,
    Function,
    Instance,
    List,
    Scope,
    Unknown,
    Value,
)

DO_NOT_FIT = "the arguments do not fit"
# Methods by these names only read what they are given.
_LOGGING = frozenset(("debug", "info", "warning", "error", "exception", "critical", "log"))


def call(m: Machine, callee: Value, arguments: Arguments) -> Value:
    m.step()
    while isinstance(callee := m.present(callee), Bound):
        given = callee.arguments
        keywords = given.keywords | arguments.keywords
        positional = given.positional + arguments.positional
        callee, arguments = (
            callee.function,
            Arguments(positional, keywords, given.open or arguments.open),
        )
    if isinstance(callee, Function):
        if callee.source.is_stub and syntax.is_placeholder(callee.node):
            return stub_calls.call(m, callee, arguments)
        return _follow(m, callee, arguments)
    if isinstance(callee, External):
        return natives.call(m, callee.name, arguments)
    if isinstance(callee, Class):
        return _instantiate(m, callee, arguments)
    if isinstance(callee, Choice):
        return branches.for_each_option(m, callee, lambda option: call(m, option, arguments))
    if isinstance(callee, Instance):
        found = attributes.special_method(m, callee, "__call__")
        if found is MISSING and callee.cls.has_foreign_base:
            # A class with `forward` is a module, though the framework between is not installed.
            found = attributes.special_method(m, callee, "forward")
        if found is not MISSING:
            return call(m, found, arguments)
    if isinstance(callee, (DType, DTypeVar)) and len(arguments.positional) == 1:
        convert = imports.library_member(m, "numpy", "asarray")
        return call(m, convert, Arguments((*arguments.positional, callee)))
    if isinstance(callee, Unknown):
        return _call_unknown(m, callee, arguments)
    return not_followed(m, arguments, m.unknown("what is called is not known"))


def not_followed(
    m: Machine, arguments: Arguments, result: Unknown, objects: bool = True
) -> Unknown:
    """Give up on a call, which may have changed whatever it was given."""
    forgetting.forget(m, arguments.values(), result, objects)
    return result


def run_body(m: Machine, function: Function) -> Value:
    """Run `function` in the present frame, and continue from all its returns."""
    if m.observer is None:
        return _run_body(m, function)
    m.observer.entered(m)
    result = _run_body(m, function)
    m.observer.left(m, result)
    return result


def _run_body(m: Machine, function: Function) -> Value:
    frame, node = m.frame, function.node
    if isinstance(node, ast.Lambda):
        return expressions.evaluate(m, node.body)
    gathered = None
    if function.source.mentions("yield") and syntax.is_generator(node):
        gathered = frame.scope.slots[expressions.YIELDED] = List((), "iterator")
    try:
        statements.run_block(m, node.body)
        if not frame.returns:
            return gathered
        frame.returns.append(m.snapshot())
    except PathEnds:
        pass
    value = joins.merge(m, frame.returns)
    return value if gathered is None else gathered


def new_frame(function: Function, values: dict[str, Value]) -> Frame:
    frame = Frame(Scope(function.source, function.scope), function)
    frame.scope.slots.update(values)
    frame.node = function.node
    by_position = syntax.layout_of(function.node).by_position
    frame.receiver = values[by_position[0]] if by_position else MISSING
    return frame


def _follow(m: Machine, function: Function, arguments: Arguments) -> Value:
    values = binding.bind(m, function, arguments)
    if values is None:
        return not_followed(m, arguments, m.unknown(f"{DO_NOT_FIT} {function.title}"))
    frame, reported = new_frame(function, values), m.reported
    if m.quiet and effort.only_documents(function, frame.receiver):
        return frame.receiver
    if not contracts.check_arguments(m, frame):
        return m.unknown("of an earlier error")
    frame.is_vague = effort.is_vague(m, function, arguments)
    frame.deadline = effort.deadline(m, function)
    if reason := effort.reason_to_stop(m, function, frame, arguments):
        return _given_up(m, function, frame, arguments, reason)
    start, allowed = m.snapshot(), frame.deadline - m.vague_steps
    if m.frame.function is None and function.scope is m.frames[0].scope:
        m.first_calls.setdefault(function, start)
    try:
        result = _run_in(m, frame, function)
    except Abandoned:
        m.abandoned[function.node] = max(allowed, m.abandoned.get(function.node, 0))
        if m.frame.is_vague and m.vague_steps > m.frame.deadline:
            raise
        m.restore(start)
        return _given_up(m, function, frame, arguments, effort.NOT_WORTH_IT)
    except PathEnds:
        # Where the caller has a way on without this path, it is the one taken.
        has_other_way = m.handlers or any(outer.forks for outer in m.frames)
        is_lazy = syntax.is_generator(function.node)
        if has_other_way and m.raised != "NotImplementedError" and not is_lazy:
            raise
        m.restore(start)
        result = not_followed(m, arguments, m.unknown(f"{function.title} does not return"))
        return contracts.declared_result(m, frame, result)
    if m.reported > reported:
        return contracts.declared_result(m, frame, m.unknown("of an earlier error"))
    return result


def _run_in(m: Machine, frame: Frame, function: Function) -> Value:
    m.enter(frame)
    try:
        return run_body(m, function)
    finally:
        m.leave()


def _given_up(
    m: Machine, function: Function, frame: Frame, arguments: Arguments, reason: str
) -> Value:
    if effort.hands_back(function, frame.receiver):
        return frame.receiver
    cause = m.unknown(f"{function.title} {reason}")
    if not syntax.is_placeholder(function.node):
        first = arguments.first
        names = effort.attributes_at_stake(function, first)
        not_followed(m, arguments, cause, objects=function.name == "__init__" or "" in names)
        forgetting.forget_named(m, arguments.values(), names, cause)
        if type(first) is Instance:
            forgetting.forget_collected(m, first, cause)
    return contracts.declared_result(m, frame, cause)


def _instantiate(m: Machine, cls: Class, arguments: Arguments) -> Value:
    if cls.style and cls.style != "dataclass":
        return records.build(m, cls, arguments)
    if cls.is_array_subclass:
        return not_followed(m, arguments, m.unknown(f"{cls.name} may redefine any operator"))
    if arguments.positional and not cls.is_stub and passing.passes_items_on(cls):
        cls = imports.library_member(m, "_python", "Passing")
        arguments = Arguments(arguments.positional[:1])
    new = attributes.in_classes(m, cls.mro, "__new__")
    instance = Instance(cls, m.site)
    if new is not MISSING:
        made = call(m, getattr(new, "function", new), arguments.after(cls))
        if not (isinstance(made, Instance) and cls in made.cls.mro):
            return made
        instance = made
    reported, instance.is_definite = m.reported, effort.are_definite(arguments)
    instance.has_numbers = effort.has_numbers(arguments)
    initialise(m, instance, arguments)
    return m.unknown("of an earlier error") if m.reported > reported else instance


def initialise(m: Machine, instance: Instance, arguments: Arguments) -> None:
    found = attributes.special_method(m, instance, "__init__")
    if found is not MISSING:
        call(m, found, arguments)
    if found is MISSING and (arguments.values() or arguments.open):
        cause = m.unknown(f"the constructor of {instance.cls.name} is not followed")
        m.heap.write(instance, REST, not_followed(m, arguments, cause, objects=False))


def _call_unknown(m: Machine, callee: Unknown, arguments: Arguments) -> Value:
    owner, name = callee.owner, callee.name.rpartition(".")[2]
    if isinstance(owner, Unknown) and owner.kind is None:
        if name in _LOGGING:
            return callee.derived()
        if library := _library_of(m, name, arguments):
            return call(m, attributes.get(m, owner.as_tensor(library), name), arguments)
    _disturb(m, owner)
    return not_followed(m, arguments, callee.derived())


def _library_of(m: Machine, method: str, arguments: Arguments) -> str:
    """The library of an unknown object whose `method` sets a shape of known sizes, or ""."""
    given = arguments.positional
    sizes = given[0] if len(given) == 1 and isinstance(given[0], tuple) else given
    if method not in ("view", "reshape") or not any(type(s) is int and s > 1 for s in sizes):
        return ""
    source = m.frame.source
    imported = [name for name in (TORCH, NUMPY) if source.mentions(name)]
    if method == "view":
        return TORCH if TORCH in imported else ""
    return imported[0] if len(imported) == 1 else ""


def _disturb(m: Machine, owner: Value) -> None:
    """A method that is not followed was called on `owner`."""
    if isinstance(owner, Unknown):
        # An array keeps its shape through nearly all of its methods, while a list may not.
        for key in list(owner.parts):
            if key is len or (isinstance(key, tuple) and key[0] != "tensor"):
                del owner.parts[key]
    elif isinstance(owner, TensorValue):
        forgetting.forget_values(owner)
    elif isinstance(owner, List):
        m.heap.write(owner, "items", sequences.unknown_items(m.unknown("a list was changed")))
    elif isinstance(owner, Instance):
        cause = m.unknown("a method that is not followed may have set it")
        forgetting.forget_collected(m, owner, cause)
        if REST not in owner.slots and owner.cls.has_foreign_base:
            m.heap.write(owner, REST, cause)
