"""What an annotation promises, whichever notation it was written in."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from math import inf
from typing import Any, NamedTuple, TypeAlias

from shapecheck._algebra.dtypes import EVERY, FAMILIES, OTHER, DType, DTypeVar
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
    # The specs directly inside a union or a container.
    parts: tuple[Spec, ...] = ()

    def _made_of(self, parts: Iterable[Spec]) -> tuple[Spec, ...]:
        """Take on whether `parts` are shaped, and their weight. Gives them back."""
        parts = tuple(parts)
        for part in parts:
            self.shaped |= part.shaped
            self.weight += part.weight
        return parts


ANYTHING = Spec()
SELF = Spec()


class DTypeSpec(NamedTuple):
    """Any of `members`; the same one wherever `name` appears."""

    members: frozenset[DType] = EVERY
    name: str = ""


class RunSpec(NamedTuple):
    """Any number of axes; the same ones wherever `name` appears. `kind` is that of each."""

    name: str = ""
    kind: Kind = Kind.DECLARED
    # jaxtyping's `*#name`: it has no name of its own, and broadcasts to the run of that name.
    broadcasts_to: str = ""


class SizeOrOne(NamedTuple):
    """jaxtyping's `#name`: that size, or 1."""

    size: Size


# A size is written over the symbols of `named_size`. None is `Any`.
DimSpec: TypeAlias = Size | RunSpec | SizeOrOne | None


class TensorSpec(Spec):
    """With `likes`, it also admits the arrays of those libraries, and numbers."""

    def __init__(
        self,
        library: ArrayLibrary | None,
        dtype: DTypeSpec | None = None,
        dims: tuple[DimSpec, ...] | None = None,
        likes: tuple[ArrayLibrary, ...] = (),
    ) -> None:
        self.library, self.dtype, self.likes = library, dtype or DTypeSpec(), likes
        self.dims = (RunSpec(),) if dims is None else dims
        self.shaped = dims is not None
        runs = [index for index, dim in enumerate(self.dims) if isinstance(dim, RunSpec)]
        self.run_at = runs[0] if runs else None
        if len(runs) > 1:
            raise AnnotationError("A shape may have only one run of axes (`...` or `*Name`)")

    def admits(self, library: ArrayLibrary | None) -> bool:
        return self.library in (None, library) or library in self.likes

    def __str__(self) -> str:
        members, name = self.dtype
        dtype = next(iter(members)) if len(members) == 1 else DTypeVar(members, name)
        parts = [format_dtype(dtype), *map(_format_dim, self.dims)]
        if dtype is OTHER or (parts[0] == "Any" and members != EVERY):
            parts[0] = _format_members(members)
        return f"{(self.library or DEFAULT_LIBRARY).notation}[{', '.join(parts)}]"


class PlainSpec(Spec):
    """One of Python's own types, such as `int` or `NoneType`. `literal` may be its value."""

    def __init__(self, kind: type, literal: int | str | None = None) -> None:
        self.kind, self.literal = kind, literal


class ClassSpec(Spec):
    """An instance of a class, given as whatever the reader's resolver knows it by.

    With `holds_items`, a type argument of the class describes what iterating over it gives.
    """

    def __init__(self, cls: Any, holds_items: bool = False) -> None:
        self.cls, self.holds_items = cls, holds_items


class TypedDictSpec(ClassSpec):
    """A typed dict, with those of its fields that have shapes."""

    def __init__(self, cls: Any, fields: dict[str, Spec]) -> None:
        super().__init__(cls)
        self.fields = {name: spec for name, spec in fields.items() if spec.shaped}
        self._made_of(self.fields.values())


class CallableSpec(Spec):
    """`parameters` is None where they are left open."""

    def __init__(self, parameters: tuple[Spec, ...] | None, result: Spec) -> None:
        self.parameters, self.result = parameters, result
        self._made_of((*(parameters or ()), result))


class TupleSpec(Spec):
    def __init__(self, items: tuple[Spec, ...]) -> None:
        self.items = self.parts = self._made_of(items)


class SequenceSpec(Spec):
    """Any number of like items. `kind` is `list`, `tuple`, or None where it is left open."""

    def __init__(self, item: Spec, kind: type | None) -> None:
        self.item, self.kind, self.parts = item, kind, self._made_of((item,))


class StreamSpec(SequenceSpec):
    """Items that come one at a time, so that each binds for itself the names not yet bound."""

    def __init__(self, item: Spec, is_iterator: bool) -> None:
        super().__init__(item, None)
        self.is_iterator = is_iterator


class MappingSpec(Spec):
    def __init__(self, value: Spec) -> None:
        self.value, self.parts = value, self._made_of((value,))


class TreeSpec(Spec):
    """A pytree whose leaves are all like `leaf`."""

    def __init__(self, leaf: Spec) -> None:
        self.leaf, self.parts = leaf, self._made_of((leaf,))


class UnionSpec(Spec):
    """`cover` admits all the options, and stands for them where they need not be told apart."""

    def __init__(self, options: tuple[Spec, ...], cover: Spec | None = None) -> None:
        self.cover = cover
        flat = [inner for option in options for inner in options_of(option)]
        self.options = self.parts = self._made_of(flat)


NONE = PlainSpec(type(None))


def options_of(spec: Spec) -> tuple[Spec, ...]:
    return spec.options if isinstance(spec, UnionSpec) else (spec,)


def tensor_specs(spec: Spec) -> Iterator[TensorSpec]:
    """Those in `spec`, but for those in the fields of classes and in callables."""
    if isinstance(spec, TensorSpec):
        yield spec
    for part in spec.parts:
        yield from tensor_specs(part)


def size_names(specs: Iterable[Spec]) -> dict[str, Kind]:
    """The names that the sizes in `specs` are written over."""
    dims = [dim for spec in specs for tensor in tensor_specs(spec) for dim in tensor.dims]
    sizes = [dim.size if isinstance(dim, SizeOrOne) else dim for dim in dims]
    return {s.name: s.kind for size in sizes if isinstance(size, Expr) for s in size.symbols}


def expressions_in(specs: Iterable[Spec]) -> tuple[str, ...]:
    """The text of each `{...}` size."""
    return tuple(sorted(name[1:-1] for name in size_names(specs) if name.startswith("{")))


def named_size(name: str, kind: Kind = Kind.DECLARED, low: float = 1, high: float = inf) -> Expr:
    """The placeholder for a name in specs. A name in braces is the value of that expression."""
    return _placeholder(name, kind, low, high)


# Apart from `named_size`, since a cache tells an argument that is left out from its default.
@cache
def _placeholder(name: str, kind: Kind, low: float, high: float) -> Expr:
    return Symbol(name, kind, low, high).size


def _format_members(members: frozenset[DType]) -> str:
    names = []
    for name, family in FAMILIES.items():
        if family <= members:
            names.append(name)
            members -= family
    names += ["key" if member is OTHER else member.name for member in members]
    return " | ".join(sorted(names))


def _format_dim(dim: DimSpec) -> str:
    if isinstance(dim, RunSpec) and dim.broadcasts_to:
        return f"*#{dim.broadcasts_to}"
    if isinstance(dim, RunSpec):
        return f"*{dim.name}" if dim.name else "..."
    if isinstance(dim, SizeOrOne):
        return f"#{format_size(dim.size)}"
    return "Any" if dim is None else format_size(dim)
