"""Element types, their families, and variables that stand for one member of a set."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeAlias, final

from shapecheck._algebra.sizes import tick


@final
class DType:
    """One element type. `kind` is NumPy's letter: b, u, i, f or c, and ? for the rest."""

    __slots__ = ("bits", "kind", "members", "name")

    def __init__(self, name: str, kind: str, bits: int) -> None:
        self.name, self.kind, self.bits = name, kind, bits
        self.members: frozenset[DType] = frozenset((self,))

    def __repr__(self) -> str:
        return self.name


@final
class DTypeVar:
    """Some one of `members`; `name` is set when an annotation declared it."""

    __slots__ = ("born", "element", "members", "name")

    def __init__(self, members: frozenset[DType], name: str = "") -> None:
        self.members, self.name, self.born = members, name, tick()
        # For an array of objects that are all of one class, that class. The interpreter sets it.
        self.element: object = None


AnyDType: TypeAlias = DType | DTypeVar

BOOL = DType("bool", "b", 8)
UINT8, UINT16, UINT32, UINT64 = (DType(f"uint{bits}", "u", bits) for bits in (8, 16, 32, 64))
INT8, INT16, INT32, INT64 = (DType(f"int{bits}", "i", bits) for bits in (8, 16, 32, 64))
FLOAT16, FLOAT32, FLOAT64 = (DType(f"float{bits}", "f", bits) for bits in (16, 32, 64))
BFLOAT16 = DType("bfloat16", "f", 16)
COMPLEX32, COMPLEX64, COMPLEX128 = (DType(f"complex{bits}", "c", bits) for bits in (32, 64, 128))
# Strings, objects, dates, quantised and 8-bit floats: never known exactly, so never blamed.
OTHER = DType("other", "?", 0)
# Marks an unknown dtype that was seen to be of objects or records, whose elements may be arrays.
OBJECT = DType("object", "?", 0)

UNSIGNED = frozenset((UINT8, UINT16, UINT32, UINT64))
SIGNED = frozenset((INT8, INT16, INT32, INT64))
INTEGER = SIGNED | UNSIGNED
FLOATING = frozenset((FLOAT16, BFLOAT16, FLOAT32, FLOAT64))
COMPLEX = frozenset((COMPLEX32, COMPLEX64, COMPLEX128))
INEXACT = FLOATING | COMPLEX
NUMBER = INTEGER | INEXACT
EVERY = NUMBER | {BOOL, OTHER}

BY_NAME = {dtype.name: dtype for dtype in sorted(NUMBER | {BOOL}, key=lambda d: (d.kind, d.name))}
FAMILIES = {
    "Floating": FLOATING,
    "Integer": INTEGER,
    "SignedInteger": SIGNED,
    "UnsignedInteger": UNSIGNED,
    "Complex": COMPLEX,
    "Inexact": INEXACT,
    "Number": NUMBER,
}


def unknown_dtype() -> DTypeVar:
    return DTypeVar(EVERY)


def object_dtype() -> DTypeVar:
    return DTypeVar(EVERY | {OBJECT})


def one_of(members: Iterable[DType]) -> AnyDType:
    """The only member, or a fresh variable over them."""
    found = frozenset(members)
    if found <= OTHER.members:
        return unknown_dtype()
    return next(iter(found)) if len(found) == 1 else DTypeVar(found)


def map_dtype(dtype: AnyDType, change: Callable[[DType], DType]) -> AnyDType:
    """Apply `change` to whatever `dtype` may be, and keep a variable that it leaves alone."""
    if OBJECT in dtype.members:
        return dtype
    results = {member: member if member is OTHER else change(member) for member in dtype.members}
    if all(member is result for member, result in results.items()):
        return dtype
    changed = {result for member, result in results.items() if member is not OTHER}
    return one_of(changed if len(changed) == 1 else results.values())


def real_part(dtype: DType) -> DType:
    return BY_NAME[f"float{dtype.bits // 2}"] if dtype.kind == "c" else dtype


def complex_over(dtype: DType) -> DType:
    """The complex type whose parts hold the floating type `dtype`."""
    if dtype.kind != "f":
        return dtype
    return COMPLEX64 if dtype is BFLOAT16 else BY_NAME[f"complex{dtype.bits * 2}"]
