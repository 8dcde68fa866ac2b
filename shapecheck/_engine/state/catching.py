"""Whether a `try` around a failure would catch it.

The handlers are read only once something has failed, so a `try` costs nothing until then.
"""

from __future__ import annotations

import builtins
import sys
from typing import TypeAlias

from shapecheck._engine.state.frames import Catch
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.values import Class, External, Value

# The classes of which a failure raises one. `Exception` stands for a class that is not known.
Exceptions: TypeAlias = tuple[type[BaseException], ...]

# What a wrong shape or dtype raises, where it is not known which code will meet it.
USUAL: Exceptions = (
    *(RuntimeError, NotImplementedError, ValueError),
    *(IndexError, TypeError, AssertionError, AttributeError),
)


def named(name: str) -> Exceptions:
    found = getattr(builtins, name, None)
    return (
        (found,) if isinstance(found, type) and issubclass(found, BaseException) else (Exception,)
    )


def is_hidden(m: Machine, raises: Exceptions) -> bool:
    """Whether a failure that raises one of `raises` is silenced, or would be caught."""
    if m.reporter.quiet > len(m.catches):
        return True
    return bool(raises) and any(_catches(m, catch, raises) for catch in m.catches)


def _catches(m: Machine, catch: Catch, raises: Exceptions) -> bool:
    with m.aside(catch.scope):
        classes = tuple([m.evaluate(node) if node else None for node in catch.classes])
    # A `raise` under an undecided test may have left the block before this failure was reached.
    earlier = [cls for name in catch.raised for cls in named(name)]
    return _covers(classes, (*raises, *earlier))


def _covers(handled: Value, raises: Exceptions) -> bool:
    if isinstance(handled, tuple):
        return any(_covers(part, raises) for part in handled)
    if isinstance(handled, Class):
        return handled.is_stub or Exception in raises
    if not isinstance(handled, External) or Exception in raises:
        return True
    package, _, name = handled.name.partition(".")
    if package == "builtins":
        return any(issubclass(cls, named(name)) for cls in raises)
    # An array library has exceptions of its own, and any package may give a new name to one.
    return package not in sys.stdlib_module_names
