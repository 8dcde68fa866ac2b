"""What the lower layers ask of evaluation.

Reading an attribute may call a property, and reading an annotation may import a module. They do so
through this interface, which keeps their imports pointing down.
"""

from __future__ import annotations

import ast
from abc import abstractmethod
from typing import Protocol

from shapecheck._engine.state.values import (
    Arguments,
    Dict,
    External,
    Instance,
    Module,
    Scope,
    Value,
)


class Evaluator(Protocol):
    @abstractmethod
    def call(self, callee: Value, arguments: Arguments) -> Value: ...

    @abstractmethod
    def evaluate(self, node: ast.expr) -> Value: ...

    @abstractmethod
    def execute(self, node: ast.stmt) -> None:
        """Raises `PathEnds` if control does not reach the next statement."""

    @abstractmethod
    def look_up(self, name: str, start: Scope) -> Value:
        """The value of a variable, or MISSING."""

    @abstractmethod
    def resolved(self, value: Value) -> Value:
        """`value`, with what an import or a deferred definition stands for in its place."""

    @abstractmethod
    def member(self, module: Module | External, name: str) -> Value:
        """`module.name`."""

    @abstractmethod
    def stub_member(self, module: str, name: str) -> Value:
        """A name in one of the bundled stubs, or MISSING."""

    @abstractmethod
    def evaluate_apart(self, node: ast.expr, scope: Scope) -> Value:
        """An expression of an imported module, whose value all checks may share."""

    @abstractmethod
    def declared_attribute(self, owner: Instance, name: str) -> Value:
        """An attribute that only its annotation describes, or MISSING."""

    @abstractmethod
    def checked_member(self, owner: Instance | Dict, name: str, value: Value) -> Value:
        """`value`, checked against the annotation of the attribute or entry that it becomes."""
