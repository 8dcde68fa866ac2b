"""The standard library."""

from __future__ import annotations

import sys
import typing

from shapecheck._engine.libraries.builtins import classes
from shapecheck._engine.libraries.stdlib import collections, functions, records
from shapecheck._engine.source import idioms
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import (
    BASES,
    CONSTANTS,
    EXPORTS,
    GENERIC_TYPES,
    LEAVES_ARGUMENTS,
    SYNONYMS,
    Library,
    native,
    register,
)
from shapecheck._engine.state.values import MISSING, Arguments, Class, Instance, Value

__all__ = ["collections", "functions", "records"]

# The attribute that tells whether a manager, as a decorator, passes on what entering it gives.
PASSES_ON = "<passes on>"
_CHANGE_ARGUMENTS = (
    "builtins",
    "random.shuffle",
    "heapq",
    "bisect",
    "operator",
    "argparse",
    "threading",
    "concurrent",
    "multiprocessing",
)


class _Managers(Library):
    """Uses what `managers` makes as a decorator. That module loads on demand, and this cannot."""

    def call(self, m: Machine, callee: Value, arguments: Arguments) -> Value:
        if not (isinstance(callee, Instance) and PASSES_ON in callee.slots):
            return MISSING
        if isinstance(arguments.first, Class):
            return arguments.first
        return functions.wrapper("contextlib.decorated", callee, arguments.first)


register(_Managers())
LEAVES_ARGUMENTS.update(dict.fromkeys(sys.stdlib_module_names, True))
LEAVES_ARGUMENTS.update(dict.fromkeys(_CHANGE_ARGUMENTS, False))
BASES.update(dict.fromkeys(("abc.ABC", "typing.Generic", "typing.Protocol")))
CONSTANTS["builtins.Ellipsis"] = ...
CONSTANTS.update({"typing.TYPE_CHECKING": False, "sys.maxsize": 2**63 - 1})
EXPORTS["typing"] = lambda name: name in typing.__all__
GENERIC_TYPES.extend(("typing.", "collections."))
SYNONYMS["typing_extensions"] = "typing"
idioms.MODELLED_PACKAGES.add("typing_extensions")
idioms.CHANGING_METHODS.update(("add_argument", "set_defaults", "add_argument_group"))
idioms.CHANGING_METHODS.add("move_to_end")
idioms.KEEP_CONTRACTS.update(("beartype", "typechecked", "jaxtyped", "deprecated", "profile"))
idioms.EXPECT_FAILURE.add("suppress")
idioms.CATCH_ARGUMENTS.add("suppress")
idioms.LOGGING_METHODS.update(("debug", "info", "warning", "error", "exception", "critical", "log"))
native("sys.exit", "typing.assert_never", raw=True)(classes.leave)
