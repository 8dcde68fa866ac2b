"""NumPy's dtypes: making one, and the questions by which code branches on one."""

from __future__ import annotations

from shapecheck._algebra import dtypes
from shapecheck._algebra.conditions import Condition, all_of, among, any_of, unread_test
from shapecheck._algebra.dtypes import AnyDType, DType, DTypeVar
from shapecheck._algebra.sizes import tick
from shapecheck._engine.arrays import conversion
from shapecheck._engine.state.causes import Cause
from shapecheck._engine.state.machine import Machine
from shapecheck._engine.state.registry import DTYPE_ATTRIBUTES, DTYPE_PREFIXES, native
from shapecheck._engine.state.values import MISSING, External, Value, one_of_unread, unknown_truth
from shapecheck._rules.elements import adds_axes, as_dtype, holds_objects
from shapecheck._rules.libraries import ARRAY_LIBRARIES, NUMPY
from shapecheck._rules.values import may_be_anything

_CLASSES = {
    "numpy.number": dtypes.NUMBER,
    "numpy.integer": dtypes.INTEGER,
    "numpy.signedinteger": dtypes.SIGNED,
    "numpy.unsignedinteger": dtypes.UNSIGNED,
    "numpy.inexact": dtypes.INEXACT,
    "numpy.floating": dtypes.FLOATING,
    "numpy.complexfloating": dtypes.COMPLEX,
}
# The names of the array API.
_KINDS = {
    "bool": dtypes.BOOL.members,
    "numeric": dtypes.NUMBER,
    "integral": dtypes.INTEGER,
    "signed integer": dtypes.SIGNED,
    "unsigned integer": dtypes.UNSIGNED,
    "real floating": dtypes.FLOATING,
    "complex floating": dtypes.COMPLEX,
}
# The character codes. A C long has 32 or 64 bits by the platform, so some dtypes have two.
_CHARACTERS = {
    **{"bool": "?", "int8": "b", "int16": "h", "int32": "il", "int64": "lq"},
    **{"uint8": "B", "uint16": "H", "uint32": "IL", "uint64": "LQ"},
    **{"float16": "e", "float32": "f", "float64": "d", "complex64": "F", "complex128": "D"},
}


@native("numpy.dtype")
def _dtype(m: Machine, value: Value, align: Value = False) -> Value:
    value = conversion.Exporter(m, m.facts).export(value)
    if adds_axes(value) and not may_be_anything(value):
        compound = m.unknown(Cause.NOT_MODELLED, "its elements are arrays")
        compound.is_inert = True
        return compound
    dtype = as_dtype(value, dtypes.unknown_dtype())
    if isinstance(dtype, DType) or dtype is value or holds_objects(dtype):
        return dtype
    # It may be of objects, whose elements swallow axes, so it stays apart from other dtypes.
    return m.unknown(Cause.NOT_MODELLED, "it is not a number type")


def equals(m: Machine, dtype: AnyDType, spelling: Value) -> Condition:
    """A dtype is equal to its name and to Python's type for it."""
    other = _dtype(m, spelling)
    if not isinstance(other, (DType, DTypeVar)):
        return unknown_truth()
    claim = _among(m, dtype, other.members if isinstance(other, DType) else frozenset())
    # Dtypes are shared between libraries, and another's are equal to neither.
    is_ours = m.frame.source.imported_packages & ARRAY_LIBRARIES.keys() == {NUMPY.name}
    return claim if is_ours else all_of([claim, unread_test(tick())])


def is_subclass(m: Machine, dtype: Value, cls: Value) -> Condition:
    """Whether the class of the scalars of `dtype` derives from `cls`."""
    if isinstance(cls, External):
        return _among(m, dtype, _CLASSES.get(cls.name))
    return _among(m, dtype, cls.members if isinstance(cls, DType) else None)


@native("numpy.issubdtype")
def _is_subtype(m: Machine, dtype: Value, other: Value) -> Value:
    is_family = isinstance(other, External) and other.name in _CLASSES
    return is_subclass(m, _dtype(m, dtype), other if is_family else _dtype(m, other))


@native("numpy.isdtype")
def _is_of_kind(m: Machine, dtype: Value, kind: Value) -> Value:
    return any_of(
        [
            _among(m, dtype, _KINDS.get(k)) if isinstance(k, str) else is_subclass(m, dtype, k)
            for k in (kind if isinstance(kind, tuple) else (kind,))
        ]
    )


@native("numpy.can_cast")
def _can_cast(m: Machine, source: Value, target: Value) -> Value:
    source, target = _dtype(m, source), _dtype(m, target)
    if isinstance(source, DType) and isinstance(target, DType):
        return NUMPY.promote(source, target) is target
    return unknown_truth()


def _among(m: Machine, dtype: Value, members: frozenset[DType] | None) -> Condition:
    dtype = m.settle(dtype)
    # Time spans and long doubles, which count as "other", belong to families too.
    if members is None or not isinstance(dtype, (DType, DTypeVar)) or dtypes.OTHER in dtype.members:
        return unknown_truth()
    return among(dtype, members)


def _kind(dtype: AnyDType) -> Value:
    kinds = {member.kind for member in dtype.members}
    return kinds.pop() if len(kinds) == 1 else MISSING


def _character(dtype: AnyDType) -> Value:
    codes = _CHARACTERS.get(dtype.name) if isinstance(dtype, DType) else None
    return one_of_unread(tuple(codes)) if codes else MISSING


def _item_size(dtype: AnyDType) -> Value:
    if isinstance(dtype, DType) and dtype.name in _CHARACTERS:
        return max(dtype.bits // 8, 1)
    return MISSING


DTYPE_PREFIXES.append("")
DTYPE_ATTRIBUTES["char"] = _character
DTYPE_ATTRIBUTES["itemsize"] = _item_size
DTYPE_ATTRIBUTES["kind"] = _kind
DTYPE_ATTRIBUTES["name"] = lambda dtype: dtype.name if isinstance(dtype, DType) else MISSING
DTYPE_ATTRIBUTES["type"] = lambda dtype: dtype
