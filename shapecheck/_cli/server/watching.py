"""An observer that gives up its check when the result is no longer wanted."""

from __future__ import annotations

import ast
from collections.abc import Collection
from typing import TYPE_CHECKING, Protocol

from shapecheck._engine.state.values import Value
from shapecheck._tools.sightings import Sightings

if TYPE_CHECKING:
    from shapecheck._engine.state.machine import Machine


class Interrupted(BaseException):
    """It is no `Exception`, which the engine would take for a bug of its own and contain."""


class Signal(Protocol):
    def is_set(self) -> bool: ...


class Interruptible(Sightings):
    """It raises only where running out of steps could, which leaves a session as it should be.

    The top level of an imported module, whose results are shared, is never watched.
    """

    def __init__(self, paths: Collection[str], stop: Signal) -> None:
        super().__init__(paths)
        self._watched, self._stop = frozenset(paths), stop

    def watches(self, path: str) -> bool:
        return path in self._watched

    def entered(self, m: Machine) -> None:
        if self._stop.is_set():
            raise Interrupted
        super().entered(m)

    def assigned(self, m: Machine, target: ast.expr, value: Value) -> None:
        if self._stop.is_set():
            raise Interrupted
        super().assigned(m, target, value)
