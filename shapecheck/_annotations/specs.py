"""What an annotation promises, whichever notation it was written in."""

from __future__ import annotations

from functools import cache
from math import inf
from typing import Any, NamedTuple, TypeAlias

from shapecheck._algebra.dtypes import EVERY, DType, DTypeVar
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.printing import format_dtype, format_size
from shapecheck._algebra.sizes import Expr, Kind, Size, Symbol
from shapecheck._rules.libraries import DEFAULT_LIBRARY


class AnnotationError(Exception):
    """A malformed shape annotation. The argument says what is wrong."""


class Spec:
    """The base of all specs; by itself it admits anything."""

    # Whether this states a shape or dtype somewhere, and so is a promise to check.
    shaped = False
    # How many specs this is made of. Aliases can double it at each step.
    weight = 1


ANYTHING = Spec()
SELF = Spec()


class DTypeSpec(NamedTuple):
    """Any of `members`; the same one wherever `name` appears."""

    members: frozenset[DType] = EVERY
    name: str = ""


class RunSpec(NamedTuple):
    """Any number of axes; the same ones wherever `name` appears."""

    name: str = ""


class SizeOrOne(NamedTuple):
    """jaxtyping's `#name`: that size, or 1."""

    size: Size


# A size is written over the symbols of `named_size`. None is `Any`.
DimSpec: TypeAlias = Size | RunSpec | SizeOrOne | None


class TensorSpec(Spec):
    def __init__(
        self,
        library: ArrayLibrary | None,
        dtype: DTypeSpec | None = None,
        dims: tuple[DimSpec, ...] | None = None,
    ) -> None:
        self.library, self.dtype = library, dtype or DTypeSpec()
        self.dims = (RunSpec(),) if dims is None else dims
        self.shaped = dims is not None
        runs = [index for index, dim in enumerate(self.dims) if isinstance(dim, RunSpec)]
        self.run_at = runs[0] if runs else None
        if len(runs) > 1:
            raise AnnotationError("A shape may have only one run of axes (`...` or `*Name`)")

    def __str__(self) -> str:
        members, name = self.dtype
        dtype = next(iter(members)) if len(members) == 1 else DTypeVar(members, name)
        parts = [format_dtype(dtype), *map(_format_dim, self.dims)]
        if parts[0] == "Any" and members != EVERY:
            parts[0] = " | ".join(sorted(member.name for member in members))
        return f"{(self.library or DEFAULT_LIBRARY).notation}[{', '.join(parts)}]"


class PlainSpec(Spec):
    """One of Python's own types, such as `int` or `NoneType`."""

    def __init__(self, kind: type) -> None:
        self.kind = kind


class ClassSpec(Spec):
    """An instance of a class, given as whatever the reader's resolver knows it by."""

    def __init__(self, cls: Any) -> None:
        self.cls = cls


class TupleSpec(Spec):
    def __init__(self, items: tuple[Spec, ...]) -> None:
        self.items = items
        self.shaped = any(item.shaped for item in items)
        self.weight += sum(item.weight for item in items)


class SequenceSpec(Spec):
    """Any number of like items. `kind` is `list`, `tuple`, or None where it is left open."""

    def __init__(self, item: Spec, kind: type | None) -> None:
        self.item, self.kind, self.shaped = item, kind, item.shaped
        self.weight += item.weight


class MappingSpec(Spec):
    def __init__(self, value: Spec) -> None:
        self.value, self.shaped = value, value.shaped
        self.weight += value.weight


class UnionSpec(Spec):
    def __init__(self, options: tuple[Spec, ...]) -> None:
        self.options = tuple([inner for option in options for inner in options_of(option)])
        self.shaped = any(option.shaped for option in options)
        self.weight += sum(option.weight for option in options)


NONE = PlainSpec(type(None))


def options_of(spec: Spec) -> tuple[Spec, ...]:
    return spec.options if isinstance(spec, UnionSpec) else (spec,)


@cache
def named_size(name: str, kind: Kind = Kind.DECLARED, low: float = 1, high: float = inf) -> Expr:
    """The placeholder for a name in specs. A name in braces is the value of that expression."""
    return Symbol(name, kind, low, high).size


def _format_dim(dim: DimSpec) -> str:
    if isinstance(dim, RunSpec):
        return f"*{dim.name}" if dim.name else "..."
    if isinstance(dim, SizeOrOne):
        return f"#{format_size(dim.size)}"
    return "Any" if dim is None else format_size(dim)
