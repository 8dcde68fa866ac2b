"""Python's builtins, its standard library, and the parts of torch that a stub cannot express."""

from __future__ import annotations

import math
import sys

from shapecheck import __all__ as NOTATION_NAMES
from shapecheck._algebra import dtypes
from shapecheck._algebra.conditions import Claim
from shapecheck._algebra.sizes import Expr
from shapecheck._interpreter import calls, forgetting, sequences
from shapecheck._interpreter.heap import MISSING
from shapecheck._interpreter.machine import Machine
from shapecheck._interpreter.natives import (
    batches,
    classes,
    containers,
    functions,
    iteration,
    kinds,
    layers,
    notation,
    numbers,
    reflection,
    tensors,
    text,
)
from shapecheck._interpreter.natives.registry import FUNCTIONS, RAW
from shapecheck._interpreter.values import (
    CONSTANT_TYPES,
    Arguments,
    Bound,
    Dict,
    External,
    Function,
    List,
    Range,
    Ratio,
    Unknown,
    Value,
)

__all__ = [
    "FUNCTIONS",
    "batches",
    "classes",
    "containers",
    "functions",
    "iteration",
    "kinds",
    "layers",
    "notation",
    "numbers",
    "reflection",
    "tensors",
    "text",
]

OBJECT_METHODS = frozenset(
    ("__init__", "__new__", "__setattr__", "__getattribute__", "__init_subclass__")
)
_CONSTANTS: dict[str, Value] = {
    **{f"math.{name}": getattr(math, name) for name in ("pi", "e", "tau", "inf", "nan")},
    **{f"shapecheck.{name}": dtype for name, dtype in dtypes.BY_NAME.items()},
    "typing.TYPE_CHECKING": True,
    "sys.maxsize": 2**63 - 1,
}
_TYPES: dict[type, type] = {Expr: int, Ratio: float, Dict: dict, Range: range, slice: slice}
_LIST_TYPES = {"list": list, "set": set}
# The rest of these libraries does not change the lists and objects that it is given.
_HARMLESS = (*sys.stdlib_module_names, "torch", "numpy", "einops")
_CHANGE_ARGUMENTS = (
    "torch.distributed.",
    "builtins.",
    "random.shuffle",
    "heapq.",
    "bisect.",
    "operator.",
    "argparse.",
)
_READ_ONLY = frozenset(
    f"builtins.{name}"
    for name in ["repr", "format", "id", "hash", "dir", "min", "max", "sum", "sorted"]
)


def external(name: str) -> Value:
    """What a dotted name outside the followed code means."""
    return _CONSTANTS[name] if name in _CONSTANTS else External(name)


def exported(module: str, name: str) -> Value:
    """`name` as `from module import *` gives it, or MISSING."""
    dotted = f"{module}.{name}"
    is_there = dotted in FUNCTIONS or dotted in _CONSTANTS
    is_there |= module == "shapecheck" and name in NOTATION_NAMES
    is_there |= module in ("typing", "jaxtyping") and name[0].isupper()
    return external(dotted) if is_there else MISSING


def builtin_type(value: Value) -> type | None:
    kind = type(value)
    if kind in CONSTANT_TYPES:
        return kind
    if isinstance(value, (tuple, Claim)):
        return tuple if isinstance(value, tuple) else bool
    if isinstance(value, (List, Unknown)):
        return _LIST_TYPES.get(value.kind) if isinstance(value, List) else value.kind
    return _TYPES.get(kind)


def call(m: Machine, name: str, arguments: Arguments) -> Value:
    function, result = FUNCTIONS.get(name), NotImplemented
    if function is None and name.startswith("builtins.str."):
        return text.call_method(m, name.rpartition(".")[2], arguments)
    if function is not None and name in RAW:
        result = function(m, arguments)
    elif function is not None and sequences.is_exact(arguments.positional) and not arguments.open:
        try:
            result = function(m, *map(m.settle, arguments.positional), **arguments.keywords)
        except TypeError as error:
            # Raised by the call itself, and not inside it: the arguments do not fit.
            if error.__traceback__ and error.__traceback__.tb_next:
                raise
    if result is not NotImplemented:
        return result
    cause = m.unknown(f"{name.removeprefix('builtins.')} is not modelled")
    is_harmless = name.partition(".")[0] in _HARMLESS and not name.startswith(_CHANGE_ARGUMENTS)
    if not (is_harmless or name in _READ_ONLY or name.endswith(("Error", "Warning"))):
        return calls.not_followed(m, arguments, cause)
    callbacks = [value for value in arguments.values() if isinstance(value, (Function, Bound))]
    forgetting.forget(m, callbacks, cause, objects=False)
    return cause
