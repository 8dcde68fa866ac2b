"""The table of functions that the interpreter carries out itself."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

_Function = TypeVar("_Function", bound=Callable[..., Any])

# By dotted name. Each takes the machine and then the call's own arguments.
FUNCTIONS: dict[str, Callable[..., Any]] = {}
# Those that take the machine and one `Arguments`, and so accept `*args` of unknown length.
RAW: set[str] = set()


def native(*names: str, raw: bool = False) -> Callable[[_Function], _Function]:
    """Register a function. It returns `NotImplemented` to leave a call unknown."""

    def register(function: _Function) -> _Function:
        FUNCTIONS.update(dict.fromkeys(names, function))
        RAW.update(names if raw else ())
        return function

    return register
