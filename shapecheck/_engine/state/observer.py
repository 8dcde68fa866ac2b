"""Lets a tool watch the interpreter. Watching changes nothing that it does."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING, Any

from shapecheck._engine.state.values import Instance, Origin, Value

if TYPE_CHECKING:
    from shapecheck._engine.state.machine import Machine


class Observer:
    """Each event may come several times for one place: in a loop, or from several callers.

    `m.frame` is where it happens, and `len(m.frames) == 1` means a function's own check.
    """

    # If it keeps what it sees in this list, a trial run takes its part back, as from the record.
    log: list[Any] | None = None
    # Whether it also watches annotated classes run with their stated configurations.
    sees_configurations = False

    def configured(self, m: Machine, note: str | None) -> None:
        """A run with a stated configuration starts, or with None ends. `note` says which it is."""

    def evaluated(self, m: Machine, node: ast.expr, value: Value) -> None:
        """An expression gave `value`. A literal among arguments or items is not reported."""

    def entered(self, m: Machine) -> None:
        """A function starts, with its parameters in `m.frame.scope`."""

    def left(self, m: Machine, result: Value) -> None:
        """A function ends, with all its returns joined."""

    def assigned(self, m: Machine, target: ast.expr, value: Value) -> None:
        """A name or an attribute is set."""

    def layer_entered(self, m: Machine, layer: Instance) -> None:
        """A module is called."""

    def layer_left(self, m: Machine, layer: Instance, result: Value) -> None:
        """A module's call ends. The result is None if it was cut short."""

    def computed(self, m: Machine, origin: Origin, result: Value) -> None:
        """An operator gave `result`."""
