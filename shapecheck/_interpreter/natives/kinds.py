"""`isinstance`. Each helper answers None where it cannot tell."""

from __future__ import annotations

import ast
import builtins
from collections import abc

from shapecheck._algebra.conditions import Condition, Flag, all_of, any_of, negate
from shapecheck._algebra.dtypes import DType, DTypeVar
from shapecheck._algebra.tensors import NUMPY, TensorValue
from shapecheck._interpreter import attributes, comparisons, expressions, natives, sequences
from shapecheck._interpreter.heap import MISSING
from shapecheck._interpreter.machine import Machine
from shapecheck._interpreter.natives import tensors
from shapecheck._interpreter.natives.registry import native
from shapecheck._interpreter.values import (
    Alias,
    Bound,
    Choice,
    Class,
    Dict,
    External,
    Function,
    Instance,
    List,
    Record,
    Sizes,
    Unknown,
    Value,
    unknown_truth,
)

_NUMBER_TYPES = {"Number": (int, float, complex), "Real": (int, float), "Integral": (int,)}
_PROTOCOLS = {"Callable": "__call__", "Iterable": "__iter__", "Sized": "__len__"}


@native("builtins.isinstance")
def is_instance(m: Machine, value: Value, cls: Value) -> Condition:
    value, cls = m.settle(value), m.settle(cls)
    if isinstance(cls, Alias) and isinstance(cls.node, ast.BinOp):
        with m.aside(cls.scope):
            cls = expressions.items_in(m, (cls.node.left, cls.node.right))
    if isinstance(cls, tuple) and sequences.is_exact(cls):
        return any_of([is_instance(m, value, option) for option in cls])
    if isinstance(value, Choice):
        return comparisons.by_option(value, lambda option: is_instance(m, option, cls))
    if cls is None:
        return comparisons.is_none(m, value)
    if not isinstance(cls, (Class, External)):
        return unknown_truth()
    verdict = (
        _is_of_class(m, value, cls)
        if isinstance(cls, Class)
        else _is_of_foreign(m, value, cls.name)
    )
    if verdict is not None:
        return verdict
    if isinstance(value, Unknown):
        return all_of([negate(comparisons.is_none(m, value)), Flag(("isinstance", value, cls))])
    return (
        Flag(("isinstance", value, cls))
        if isinstance(value, (Instance, TensorValue, List))
        else unknown_truth()
    )


@native("builtins.issubclass")
def _is_subclass(m: Machine, cls: Value, base: Value) -> Value:
    return is_instance(m, Instance(cls), base) if isinstance(cls, Class) else unknown_truth()


def _is_of_class(m: Machine, value: Value, cls: Class) -> bool | None:
    if isinstance(value, TensorValue):
        return _is_array_of(m, value, cls)
    if isinstance(value, (Instance, Record)):
        if any(base.node is cls.node and base.name == cls.name for base in value.cls.mro):
            return True
        is_vague = getattr(value, "is_sample", False) or _is_protocol(cls)
        is_vague |= cls.is_stub and value.cls.has_foreign_base
        # The stubs do not mirror torch's private base classes.
        is_vague |= cls.is_stub and value.cls.is_stub and cls.name.startswith("_")
        return None if is_vague else False
    if isinstance(value, (Unknown, External)):
        return False if getattr(value, "kind", None) else None
    is_vague = _is_protocol(cls) or (isinstance(value, Dict) and cls.has_foreign_base)
    return None if is_vague else False


def _is_array_of(m: Machine, value: TensorValue, cls: Class) -> bool | None:
    if cls.is_stub and cls.name in ("Tensor", "ndarray"):
        is_same = cls is tensors.class_of(m, value)
        return None if is_same and _may_be_scalar(value) else is_same
    if cls.is_stub and cls.name == "Parameter" and value.role == "parameter":
        return True
    is_array = any("Tensor" in c.name or c.name in ("Parameter", "ndarray") for c in cls.mro)
    return None if is_array else False


def _is_of_foreign(m: Machine, value: Value, name: str) -> bool | None:
    """`name` is the dotted name of a class that is not followed."""
    module, _, last = name.rpartition(".")
    real = _real_class(module, last)
    if real is object:
        return True
    if isinstance(value, (DType, DTypeVar)):
        return True if name == "torch.dtype" else None if real in (None, type) else False
    if isinstance(value, (Function, Bound, Class)):
        return _is_callable_of(value, name, real)
    if isinstance(value, (Instance, TensorValue)):
        return _is_object_of(m, value, name, real)
    kind = natives.builtin_type(value)
    if kind is None:
        return True if isinstance(value, List) and last == "Iterable" else None
    if real is not None:
        return issubclass(kind, real)
    if name == "torch.Size" and isinstance(value, Sizes):
        return True
    is_vague = kind in (tuple, dict) or (value is not None and module == "typing")
    return None if is_vague else False


def _real_class(module: str, name: str) -> Value:
    if name in ("NoneType", "ellipsis", "EllipsisType"):
        return type(None if name == "NoneType" else ...)
    if module == "numbers":
        return _NUMBER_TYPES.get(name)
    if module == "builtins" or (module == "typing" and name in ("List", "Tuple", "Dict")):
        found = getattr(builtins, name.lower() if module == "typing" else name, None)
    else:
        is_abstract = module in ("typing", "collections.abc", "collections")
        found = getattr(abc, name, None) if is_abstract else None
    return found if isinstance(found, type) else None


def _is_callable_of(value: Function | Bound | Class, name: str, real: Value) -> bool | None:
    if real in (abc.Callable, abc.Hashable):
        return True
    if real is type:
        return isinstance(value, Class)
    if name == "functools.partial":
        return isinstance(value, Bound) and value.is_partial
    return None if real is None else False


def _is_object_of(m: Machine, value: Instance | TensorValue, name: str, real: Value) -> bool | None:
    cls = value.cls if isinstance(value, Instance) else tensors.class_of(m, value)
    if any(name in base.foreign_bases for base in cls.mro):
        return True
    if (stands_for := attributes.in_classes(m, cls.mro, "_is_a")) is not MISSING:
        plain = _real_class(*stands_for[0].split("."))
        if plain and real:
            return issubclass(plain, real)
        is_abstract = real is not None and not name.startswith("builtins.")
        return None if is_abstract or name == "collections.OrderedDict" else name in stands_for
    if isinstance(value, TensorValue) and _may_be_scalar(value):
        return None
    if (special := _PROTOCOLS.get(name.rpartition(".")[2])) is not None:
        if isinstance(value, TensorValue):
            return special != "__call__"
        if attributes.in_classes(m, cls.mro, special) is not MISSING:
            return True
        is_whole = not (value.is_sample or any(c.is_stub or c.foreign_bases for c in cls.mro))
        return False if is_whole else None
    is_vague = cls.has_foreign_base or getattr(value, "is_sample", False) or real is abc.Hashable
    may_inherit = real is None and (cls.is_stub or name.startswith("torch."))
    return None if is_vague or (may_inherit and name != "functools.partial") else False


def _is_protocol(cls: Class) -> bool:
    return any("Protocol" in ast.dump(base) for base in getattr(cls.node, "bases", ()))


def _may_be_scalar(value: TensorValue) -> bool:
    """A NumPy scalar is held as a 0-d array."""
    return value.library == NUMPY and not value.dims
