"""Checks a class: each method on an instance that `__init__` built from undeclared arguments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from shapecheck._algebra.dtypes import FLOATING, DTypeVar
from shapecheck._annotations.matching import Matcher
from shapecheck._engine.contracts import checks, samples
from shapecheck._engine.driver import stability
from shapecheck._engine.driver.containment import contained
from shapecheck._engine.objects import attributes
from shapecheck._engine.source import syntax
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.frames import Frame
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.path import State
from shapecheck._engine.state.values import (
    MISSING,
    REST,
    Class,
    Function,
    Instance,
    Site,
    Unknown,
    Value,
)
from shapecheck._rules.libraries import DEFAULT_LIBRARY

_TAKE_THE_CLASS = ("__new__", "__init_subclass__")


class FunctionCheck(Protocol):
    def __call__(
        self,
        function: Function,
        receiver: Value,
        names: Matcher | None = None,
        inherited: bool = False,
    ) -> tuple[Frame, State | None]: ...


def check_class(m: Machine, cls: Class, neighbours: Sequence[Class], check: FunctionCheck) -> None:
    """`neighbours` are the module's classes, which may derive from it."""
    with contained(m, Frame(cls.scope), cls.node):
        for annotation, scope in cls.fields.values():
            if annotation is not None:
                checks.read_reporting(m, annotation, scope)
    if not cls.methods:
        return
    start = m.snapshot()
    instance, matcher, constructor = _sample_instance(m, cls, check)
    if isinstance(instance, Instance):
        with contained(m, Frame(cls.scope), cls.node):
            stability.forget_attributes(m, instance, neighbours)
    built = m.snapshot()
    for function in cls.methods:
        if function is not constructor:
            m.restore(built)
            check(function, _receiver_of(function, instance), matcher)
    m.restore(start)


def _receiver_of(function: Function, instance: Value) -> Value:
    marks = {syntax.last_name(mark) for mark in getattr(function.node, "decorator_list", ())}
    if "classmethod" in marks or function.name in _TAKE_THE_CLASS:
        return Unknown(Cause.INPUT, "it may be a subclass")
    return MISSING if "staticmethod" in marks else instance


def _sample_instance(
    m: Machine, cls: Class, check: FunctionCheck
) -> tuple[Value, Matcher | None, Function | None]:
    """Any instance of `cls`, the size names of its constructor, and that constructor."""
    if cls.is_array_subclass:
        return Unknown(Cause.NOT_MODELLED, f"{cls.name} may redefine any operator"), None, None
    instance = Instance(cls)
    instance.name, instance.is_sample = "self", True
    init: Value = MISSING
    with contained(m, Frame(cls.scope), cls.node):
        own = next((f for f in reversed(cls.methods) if f.name == "__init__"), None)
        init = own or attributes.in_classes(m, cls.mro, "__init__")
        if not isinstance(init, Function) or init.source.is_stub:
            matcher, site = samples.plain_matcher(), Site(cls.scope.source, cls.node)
            cause = Unknown(Cause.INPUT, "it is an attribute of any instance", site)
            return (
                samples.Sampler(m, matcher, cause, declare=True).instance(cls, "self"),
                matcher,
                None,
            )
    if not isinstance(init, Function) or init.source.is_stub:
        return instance, None, None
    # The instance may have been cast to another precision since it was built.
    usual = m.world.slots.get(DEFAULT_LIBRARY, MISSING)
    m.heap.write(m.world, DEFAULT_LIBRARY, DTypeVar(FLOATING))
    start = m.snapshot()
    frame, end = check(init, instance, inherited=init not in cls.methods)
    m.restore(end or start)
    m.heap.write(m.world, DEFAULT_LIBRARY, usual)
    if end is None:
        m.heap.write(
            instance, REST, Unknown(Cause.NOT_FOLLOWED, "its constructor was not followed")
        )
    return instance, frame.matcher, init
