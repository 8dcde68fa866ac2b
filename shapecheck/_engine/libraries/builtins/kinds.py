"""`isinstance`. Each helper answers None where it cannot tell."""

from __future__ import annotations

import ast
import builtins
from collections import abc
from enum import EnumMeta
from typing import Any, TypeGuard

from shapecheck._algebra.conditions import Condition, Flag, all_of, any_of, negate, unread_test
from shapecheck._algebra.dtypes import DType, DTypeVar
from shapecheck._algebra.sizes import tick
from shapecheck._algebra.tensors import TensorValue
from shapecheck._engine.evaluation import expressions
from shapecheck._engine.objects import attributes, comparisons, tensors
from shapecheck._engine.source import idioms, syntax
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import DTYPE_CLASSES, LIBRARIES, SHAPE_CLASSES, native
from shapecheck._engine.state.stretches import is_exact
from shapecheck._engine.state.unknowns import Unknown
from shapecheck._engine.state.values import (
    MISSING,
    Alias,
    Bound,
    Choice,
    Class,
    ClassStyle,
    Dict,
    External,
    Function,
    Instance,
    List,
    ListKind,
    Record,
    Sizes,
    Value,
    builtin_type,
    unknown_truth,
)

_NUMBER_TYPES = {"Number": (int, float, complex), "Real": (int, float), "Integral": (int,)}
_PROTOCOLS = {"Callable": "__call__", "Iterable": "__iter__", "Sized": "__len__"}


@native("_helpers.certainly")
def _certainly(m: Machine, value: Value, cls: Value) -> bool:
    return is_instance(m, value, cls) is True


@native("builtins.isinstance")
def is_instance(m: Machine, value: Value, cls: Value) -> Condition:
    value, cls = m.settle(value), m.settle(cls)
    if isinstance(cls, Alias) and isinstance(cls.node, ast.BinOp):
        with m.aside(cls.scope):
            cls = expressions.items_in(m, (cls.node.left, cls.node.right))
    if isinstance(cls, tuple) and is_exact(cls):
        return any_of([is_instance(m, value, option) for option in cls])
    if isinstance(value, Choice):
        return comparisons.by_option(value, lambda option: is_instance(m, option, cls))
    if cls is None:
        return comparisons.is_none(m, value)
    if may_be_scalar(value) and _derives(m, value.dtype, cls) is False:
        return False
    if not isinstance(cls, (Class, External)):
        return unread_test(tick()) if has_fixed_type(value) else unknown_truth()
    verdict = (
        _is_of_class(m, value, cls)
        if isinstance(cls, Class)
        else _is_of_foreign(m, value, cls.name)
    )
    if verdict is not None:
        return verdict
    if has_fixed_type(value) or (type(value) is List and value.kind is ListKind.SET):
        return unread_test((value, cls))
    if isinstance(value, Unknown):
        return all_of([negate(comparisons.is_none(m, value)), Flag(("isinstance", value, cls))])
    return (
        Flag(("isinstance", value, cls)) if isinstance(value, (Instance, List)) else unknown_truth()
    )


@native("builtins.issubclass")
def _is_subclass(m: Machine, cls: Value, base: Value) -> Value:
    if isinstance(cls, (DType, DTypeVar)):
        return _derives(m, cls, base)
    return is_instance(m, Instance(cls), base) if isinstance(cls, Class) else unknown_truth()


def _derives(m: Machine, dtype: DType | DTypeVar, base: Value) -> Condition:
    answers = (library.dtype_derives(m, dtype, base) for library in LIBRARIES)
    return next((answer for answer in answers if answer is not None), unknown_truth())


def _is_of_class(m: Machine, value: Value, cls: Class) -> bool | None:
    if cls.metaclass and any("__instancecheck__" in base.slots for base in cls.metaclass.mro):
        return None
    if "__subclasshook__" in cls.slots:
        return None
    verdict = _inherits(m, value, cls)
    return None if verdict is False and _has_virtual_subclasses(m, cls) else verdict


def _inherits(m: Machine, value: Value, cls: Class) -> bool | None:
    if isinstance(value, TensorValue):
        return _is_array_of(m, value, cls)
    if isinstance(value, (Instance, Record)):
        if any(base.node is cls.node and base.name == cls.name for base in value.cls.mro):
            return True
        is_vague = getattr(value, "is_sample", False) or cls.is_protocol
        is_vague |= cls.is_stub and value.cls.has_foreign_base
        # The stubs do not mirror a library's private base classes.
        is_vague |= cls.is_stub and value.cls.is_stub and cls.name.startswith("_")
        return None if is_vague or (cls.is_stub and _may_become(m, value.cls, cls)) else False
    if isinstance(value, (Unknown, External)):
        return False if getattr(value, "kind", None) else None
    # A member of an `IntEnum` or a `StrEnum` is held as its value.
    is_vague = cls.is_protocol or (isinstance(value, (Dict, int, str)) and cls.has_foreign_base)
    return None if is_vague else False


def _may_become(m: Machine, cls: Class, other: Class) -> bool:
    names = attributes.in_classes(m, cls.mro, "_at_times")
    return isinstance(names, tuple) and other.name in names


def _has_virtual_subclasses(m: Machine, cls: Class) -> bool:
    """Whether its own module or the running one names the `register` of an abstract class."""
    # A method of that name which the class defines is for a table of its own.
    if cls.is_stub or any("register" in base.slots for base in cls.mro):
        return False
    sources = {cls.scope.source, m.frame.source}
    return any(
        type(node) is ast.Attribute
        and (syntax.last_name(node.value), node.attr) == (cls.name, "register")
        for source in sources
        if f"{cls.name}.register" in source.file.text
        for node in syntax.walk_near("register", source.tree, source.file.text)
    )


def _is_array_of(m: Machine, value: TensorValue, cls: Class) -> bool | None:
    if cls.is_array_class:
        is_same = cls.library is value.library
        return None if is_same and may_be_scalar(value) else is_same
    if cls.library and value.role and cls.name.lower() == value.role.value:
        return True
    return None if any(base.library for base in cls.mro) else False


def _is_of_foreign(m: Machine, value: Value, name: str) -> bool | None:
    """`name` is the dotted name of a class that is not followed."""
    module, _, last = name.rpartition(".")
    real = _real_class(module, last)
    if real is object:
        return True
    if isinstance(value, (DType, DTypeVar)):
        # Some are classes, as `np.float32` is.
        is_vague = real in (None, type) or _is_structural(real)
        return True if name in DTYPE_CLASSES else None if is_vague else False
    if isinstance(value, (Function, Bound, Class)):
        return _is_callable_of(value, name, real)
    if isinstance(value, (Instance, TensorValue)):
        return _is_object_of(m, value, name, real)
    kind = builtin_type(value)
    if kind is None:
        return True if isinstance(value, List) and last == "Iterable" else None
    if real is not None:
        # A frozen set is held as a set.
        is_vague = kind is set and issubclass(set, real) != issubclass(frozenset, real)
        return None if is_vague else issubclass(kind, real)
    if name in SHAPE_CLASSES and isinstance(value, Sizes):
        return not value.is_plain
    is_vague = kind in (tuple, dict) or (value is not None and module == "typing")
    return None if is_vague else False


def _real_class(module: str, name: str) -> Any:
    if module == "enum" and name in ("EnumMeta", "EnumType"):
        return EnumMeta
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


def _is_structural(real: Any) -> bool:
    """Whether a class has for instances all objects with certain methods, as `Hashable` does."""
    return isinstance(real, type) and "__subclasshook__" in vars(real)


def _is_callable_of(value: Function | Bound | Class, name: str, real: Any) -> bool | None:
    if real in (abc.Callable, abc.Hashable):
        return True
    if real is type:
        return isinstance(value, Class)
    if name == "functools.partial":
        return isinstance(value, Bound) and value.is_partial
    return None if real in (None, EnumMeta) else False


def _is_object_of(m: Machine, value: Instance | TensorValue, name: str, real: Any) -> bool | None:
    cls = value.cls if isinstance(value, Instance) else tensors.class_of(m, value)
    if any(name in base.foreign_bases for base in cls.mro):
        return True
    if cls.style is ClassStyle.ENUM and name.startswith("enum.") and real is None:
        return name == "enum.Enum" or None
    if isinstance(stands_for := attributes.in_classes(m, cls.mro, "_is_a"), tuple):
        plain = _real_class(*str(stands_for[0]).rsplit(".", 1))
        if plain and real:
            return issubclass(plain, real)
        is_abstract = real is not None and not name.startswith("builtins.")
        return None if is_abstract or name == "collections.OrderedDict" else name in stands_for
    if may_be_scalar(value):
        return None
    if (special := _PROTOCOLS.get(name.rpartition(".")[2])) is not None:
        if isinstance(value, TensorValue):
            return special != "__call__"
        if attributes.in_classes(m, cls.mro, special) is not MISSING:
            return True
        is_whole = not (value.is_sample or any(c.is_stub or c.foreign_bases for c in cls.mro))
        return False if is_whole else None
    is_vague = cls.has_foreign_base or getattr(value, "is_sample", False) or _is_structural(real)
    may_inherit = real is None and (cls.is_stub or name.partition(".")[0] in idioms.LAYER_PACKAGES)
    return None if is_vague or (may_inherit and name != "functools.partial") else False


def has_fixed_type(value: Value) -> TypeGuard[TensorValue | Instance]:
    """Whether a test of its type has one answer in every run, though the stubs may not tell it."""
    if type(value) is Instance:
        return value.cls.is_stub and not value.is_sample
    return type(value) is TensorValue


def may_be_scalar(value: Value) -> TypeGuard[TensorValue]:
    """A scalar is held as a 0-d array."""
    return type(value) is TensorValue and value.library.has_scalars and not value.dims
