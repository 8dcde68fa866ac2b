"""Gives `Independence` what it judges by: the tensors in reach, and the stated configurations."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from shapecheck._algebra.conditions import Condition
from shapecheck._algebra.independence import Independence
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.driver.configurations import Given, Stated, settings
from shapecheck._engine.source import syntax
from shapecheck._engine.state.frames import Frame
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.values import CONSTANT_TYPES, Choice, Instance, Many, Value, parts_of

_MAX_OBJECTS = 3000


def independence_in(m: Machine, frame: Frame, built_with: Given, stated: Stated) -> Independence:
    """For the function that is about to run in `frame`, on an object built with `built_with`."""
    parameters, start = {**frame.scope.slots}, len(m.reporter.operators)
    assert frame.function is not None
    defaults = {
        name: node.value
        for name, node in syntax.defaults_of(frame.function.node).items()
        if isinstance(node, ast.Constant) and type(node.value) is int
    }

    def tensors() -> Iterator[TensorValue]:
        # Weights and parameters come first, as their axes have the names that users wrote.
        results = [call.result for call in m.reporter.operators[start:]]
        variables = [value for outer in m.frames for value in outer.scope.slots.values()]
        return _tensors_in(m, [*parameters.values(), *results, *variables])

    def configurations() -> Iterator[list[Condition]]:
        own = (
            []
            if frame.function and frame.function.name == "__init__"
            else _settings_of(parameters, defaults)
        )
        yield own
        for configuration in stated():
            yield own + _settings_of(built_with, configuration.given)

    return Independence(tensors, configurations)


def _settings_of(samples: Given, given: Given) -> list[Condition]:
    shared = [name for name in samples if name in given]
    return [setting for name in shared for setting in settings(samples[name], given[name])]


def _tensors_in(m: Machine, values: list[Value]) -> Iterator[TensorValue]:
    pending, seen = values[::-1], set[int]()
    while pending and len(seen) < _MAX_OBJECTS:
        value = pending.pop()
        if type(value) in CONSTANT_TYPES or id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, TensorValue):
            yield value
        elif isinstance(value, Instance):
            pending += reversed(value.slots.values())
        elif isinstance(value, Many):
            pending.append(value.item)
        elif isinstance(value, Choice):
            # What another path built says nothing of this one.
            pending += [option for when, option in value.options if m.facts.decide(when)]
        else:
            pending += parts_of(value) or ()
