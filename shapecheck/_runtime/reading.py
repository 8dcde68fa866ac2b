"""Reads the annotations of live functions and classes into specs.

A string is parsed, and an annotation that Python has evaluated is turned back into syntax, so the
static pass's `Reader` decides what either means.
"""

from __future__ import annotations

import ast
import builtins
import dataclasses
import sys
import typing
from collections import ChainMap
from collections.abc import Mapping
from functools import reduce
from inspect import get_annotations
from math import inf
from numbers import Integral
from types import NoneType, UnionType
from typing import Any, ForwardRef, NewType, TypeVar, TypeVarTuple, get_args, get_origin

from shapecheck import _notation
from shapecheck._algebra import dtypes
from shapecheck._algebra.sizes import Expr
from shapecheck._annotations.arithmetic import try_parse
from shapecheck._annotations.reader import (
    UNDEFINED,
    AliasOf,
    Meaning,
    Reader,
    TypeName,
    dtype_members,
)
from shapecheck._annotations.specs import (
    ANYTHING,
    ClassSpec,
    RunSpec,
    SequenceSpec,
    Spec,
    TensorSpec,
    TupleSpec,
    named_size,
    options_of,
)
from shapecheck._rules.libraries import ARRAY_LIBRARIES
from shapecheck._runtime.specs import RecordSpec, is_lazy, joined
from shapecheck._runtime.unchecked import warn_unchecked

MISSING: Any = object()

_OPERATORS = {"+": ast.Add, "-": ast.Sub, "*": ast.Mult, "//": ast.FloorDiv, "%": ast.Mod}
_LIBRARIES = {"builtins", "collections", "dataclasses", "jaxtyping", "numpy", "typing"}
# Where dtypes are instances, their class; and where they are classes, their module.
_DTYPE_CLASSES = (("torch", "dtype"), ("numpy", "dtype"), ("mlx.core", "Dtype"))
_DTYPE_MODULES = (_notation.__name__, "numpy", "jax.numpy")
_LAZY = "what a callable or an iterator gives is seen only by running it"


class Scope:
    """The names that are visible where an annotation was written."""

    def __init__(
        self, module: dict[str, Any], local: Mapping[str, Any], outer: Scope | None = None
    ) -> None:
        self._module, self._local = module, local
        self._names = ChainMap(dict(local), module, vars(builtins))
        self._reader = Reader(self._resolve)
        # The objects behind the names in syntax that was made from objects.
        self._objects: dict[ast.expr, object] = {}
        # The classes and aliases being read, so that one that refers to itself ends.
        self._open: tuple[object, ...] = outer._open if outer else ()
        # Those of them that do refer to themselves.
        self._recursive: list[object] = outer._recursive if outer else []
        # The sizes that were given `min=1`, which a spec does not tell from no bound.
        self.nonzero: set[str] = outer.nonzero if outer else set()

    def find(self, name: str) -> Any:
        return self._names.get(name, MISSING)

    def read(self, annotation: object) -> Spec:
        """Raises `AnnotationError` for a malformed shape."""
        node = self._whole(annotation)
        spec = self._reader.read(node)
        if is_lazy(spec):
            warn_unchecked(ast.unparse(node), _LAZY)
        return spec

    def read_yielded(self, annotation: object) -> Spec:
        """The `X` of a generator's `Iterator[X]` or `Generator[X, ...]`."""
        node = self._whole(annotation)
        whole = self._reader.read(node)
        streams = [spec for spec in options_of(whole) if isinstance(spec, SequenceSpec)]
        item = streams[0].item if len(streams) == 1 else ANYTHING
        if is_lazy(item) or item.shaped != whole.shaped:
            warn_unchecked(ast.unparse(node), _LAZY)
        return item

    def read_fields(self, cls: type) -> dict[str, Spec]:
        """Each field is read in the module of the class that declares it."""
        fields: dict[str, Spec] = {}
        for owner in reversed(cls.__mro__):
            annotations = get_annotations(owner)
            local = {**self._local} if "<locals>" in owner.__qualname__ else {}
            local |= {key: value for key, value in vars(owner).items() if key not in annotations}
            local |= type_parameters(owner)
            scope = Scope(getattr(sys.modules.get(owner.__module__), "__dict__", {}), local, self)
            scope._open += (cls,)
            fields |= {name: scope.read(annotation) for name, annotation in annotations.items()}
        return fields

    def _whole(self, annotation: object) -> ast.expr:
        node = self._syntax(annotation)
        while isinstance(node, ast.Constant) and isinstance(node.value, str):
            node = try_parse(node.value) or ast.Constant(...)
        subscripts = [part for part in ast.walk(node) if isinstance(part, ast.Subscript)]
        for part in subscripts:
            self._admit_any_array(part)
        node = self._with_open_tuples(node)
        for part in subscripts:
            if reason := self._why_unread(part):
                warn_unchecked(ast.unparse(part), reason)
        return node

    def _shape_string(self, node: ast.Subscript) -> str | None:
        """The "b n" of jaxtyping's `Float[array, "b n"]`."""
        match node.slice:
            case ast.Tuple([_, ast.Constant(str(text))]):
                name = _library_name(self._value_of(node.value)) or ""
                return text if name.startswith("jaxtyping.") and "PyTree" not in name else None
        return None

    def _admit_any_array(self, node: ast.Subscript) -> None:
        """The static pass must know an array's library. Here the value says which it is."""
        if self._shape_string(node) is not None and isinstance(node.slice, ast.Tuple):
            array = self._value_of(node.slice.elts[0])
            if array is Any or (isinstance(array, TypeVar) and not array.__bound__):
                node.slice.elts[0] = self._name(TensorSpec(None), "Any")

    def _why_unread(self, node: ast.Subscript) -> str:
        """Why a shape that is written in `node` would go unchecked, or ""."""
        base, name = self._value_of(node.value), ast.unparse(node.value)
        parts = _arguments_of(node)
        if base is MISSING:
            is_jaxtyping = len(parts) == 2 and isinstance(getattr(parts[1], "value", None), str)
            is_shape = is_jaxtyping or name.endswith(("Tensor", "Array", "Annotated"))
            return f"{name} is not defined at run time; import it outside TYPE_CHECKING" * is_shape
        if (get_origin(base) or base) is type or base is typing.Unpack or self._is_open_tuple(node):
            return ""
        if (text := self._shape_string(node)) is not None:
            return _why_axes_unread(text, self._reader.read(node))
        inner = [self._reader.read(part) for part in parts if not isinstance(part, ast.Constant)]
        is_lost = any(spec.shaped for spec in inner) and not self._reader.read(node).shaped
        return "a shape in that place is not read" if is_lost else ""

    def _with_open_tuples(self, node: ast.expr) -> ast.expr:
        """`node`, with a spec of our own for each tuple that has a starred part."""
        for field, child in ast.iter_fields(node):
            if isinstance(child, ast.expr):
                setattr(node, field, self._with_open_tuples(child))
            elif field == "elts":
                child[:] = map(self._with_open_tuples, child)
        if not (isinstance(node, ast.Subscript) and self._is_open_tuple(node)):
            return node
        whole: Spec = TupleSpec(())
        for part in _arguments_of(node):
            spec = self._reader.read(self._unpacked(part) or part)
            whole = joined(whole, spec if self._unpacked(part) else TupleSpec((spec,)))
        return self._name(whole, ast.unparse(node))

    def _is_open_tuple(self, node: ast.Subscript) -> bool:
        base = self._value_of(node.value)
        return (get_origin(base) or base) is tuple and any(map(self._unpacked, _arguments_of(node)))

    def _unpacked(self, node: ast.expr) -> ast.expr | None:
        if isinstance(node, ast.Subscript) and self._value_of(node.value) is typing.Unpack:
            return node.slice
        return node.value if isinstance(node, ast.Starred) else None

    def _syntax(self, thing: Any) -> ast.expr:
        if isinstance(thing, ForwardRef):
            return ast.Constant(thing.__forward_arg__)
        if thing is None or thing is ... or isinstance(thing, (str, int, float)):
            return ast.Constant(thing)
        if thing is _notation.Guess:
            warn_unchecked("a size", 'write min and max in quotes here, as in "min(T, 8)"')
            return self._name(Any)
        if thing is NoneType:
            return ast.Constant(None)
        if isinstance(thing, dataclasses.InitVar):
            return self._syntax(thing.type)
        if isinstance(thing, _notation.Arithmetic):
            operator = _OPERATORS[thing.operator]()
            return ast.BinOp(self._syntax(thing.left), operator, self._syntax(thing.right))
        if isinstance(thing, _notation.Shape):
            dtype = ast.keyword("dtype", self._syntax(thing.dtype))
            return ast.Call(self._name(_notation.Shape), [*map(self._syntax, thing.dims)], [dtype])
        if shape := _shape_of(thing):
            return self._subscript(typing.Annotated, (_member("torch", "Tensor"), shape))
        if _is_jaxtyping(thing):
            return self._subscript(thing.dtype, (thing.array_type, thing.dim_str))
        if _is_tree(thing):
            return self._subscript("jaxtyping.PyTree", (thing.leaftype,))
        origin, arguments = get_origin(thing), get_args(thing)
        if origin in (typing.Union, UnionType):
            options = map(self._syntax, arguments)
            return reduce(lambda left, right: ast.BinOp(left, ast.BitOr(), right), options)
        if origin is None or not arguments:
            return self._name(origin or thing)
        if origin is _member("numpy", "ndarray") and get_args(arguments[-1]):
            scalar = self._name(get_args(arguments[-1])[0])
            return ast.Subscript(self._name("numpy.typing.NDArray"), scalar)
        if getattr(thing, "__unpacked__", False):
            return ast.Starred(self._subscript(origin, arguments))
        return self._subscript(origin, arguments)

    def _subscript(self, base: object, arguments: tuple[object, ...]) -> ast.expr:
        parts = [self._syntax(argument) for argument in arguments]
        return ast.Subscript(self._name(base), parts[0] if len(parts) == 1 else ast.Tuple(parts))

    def _name(self, thing: object, text: str = "") -> ast.expr:
        own = thing if isinstance(thing, str) else getattr(thing, "__name__", None)
        node = ast.Name(text or (own if isinstance(own, str) else type(thing).__name__))
        self._objects[node] = thing
        return node

    def _value_of(self, node: ast.expr) -> Any:
        if isinstance(node, ast.Attribute):
            owner = self._value_of(node.value)
            return owner if owner is MISSING else getattr(owner, node.attr, None)
        if node in self._objects:
            return self._objects[node]
        return self.find(node.id) if isinstance(node, ast.Name) else None

    def _resolve(self, node: ast.expr) -> Meaning:
        thing = self._value_of(node)
        if isinstance(thing, str):
            return thing if node in self._objects else self._alias(thing, thing)
        return UNDEFINED if thing is MISSING else self._meaning(thing)

    def _meaning(self, thing: Any) -> Meaning:
        if isinstance(thing, Spec):
            return thing
        if isinstance(thing, _notation.Dim):
            low, high = thing.min, thing.max
            self.nonzero.update([thing.name] if low == 1 else [])
            return named_size(
                thing.name, low=1 if low is None else low, high=inf if high is None else high
            )
        if isinstance(thing, _notation.Arithmetic):
            (size,) = self._reader.dims([self._syntax(thing)])
            return size if isinstance(size, (int, Expr)) else None
        if isinstance(thing, Integral):
            return None if isinstance(thing, bool) else int(thing)
        if isinstance(thing, TypeVarTuple):
            return RunSpec(thing.__name__)
        if isinstance(thing, TypeVar | NewType):
            base = getattr(thing, "__supertype__", None) or getattr(thing, "__bound__", None)
            if isinstance(alias := self._alias(thing, base), AliasOf) and alias.spec.shaped:
                return alias
        if isinstance(thing, TypeVar):
            limits = thing.__constraints__ or get_args(thing.__bound__) or (thing.__bound__,)
            members = [dtype_members(self._meaning(limit)) or dtypes.EVERY for limit in limits]
            return TypeName(thing.__name__, frozenset().union(*members))
        if thing is _member("numpy.typing", "NDArray"):
            return "numpy.typing.NDArray"
        if type(thing).__name__ == "TypeAliasType":
            own = type_parameters(thing)
            scope = Scope(self._module, {**self._local, **own}, self)
            names = [f"*{name}" if type(own[name]) is TypeVarTuple else name for name in own]
            return scope._alias(thing, thing.__value__, tuple(names))
        is_shaped = isinstance(thing, _notation.Shape) or _shape_of(thing) or _is_jaxtyping(thing)
        if is_shaped or _is_tree(thing) or get_args(thing):
            return self._alias(thing, thing)
        if isinstance(thing, tuple([_member(*place) for place in _DTYPE_CLASSES])):
            return dtypes.BY_NAME.get(dtype_name(thing))
        return self._class(thing) if isinstance(thing, type) else _library_name(thing)

    def _class(self, cls: type) -> Meaning:
        if cls.__module__ in _DTYPE_MODULES and cls.__name__ in dtypes.BY_NAME:
            return dtypes.BY_NAME[cls.__name__]
        if cls.__module__ == _notation.__name__:
            return f"shapecheck.{cls.__name__}"
        if issubclass(cls, _member("torch", "Tensor")):
            return "torch.Tensor"
        for library in ARRAY_LIBRARIES.values():
            if cls is _member(library.module, library.array_class):
                return f"{library.module}.{library.array_class}"
        if name := _library_name(cls):
            return name
        is_record = dataclasses.is_dataclass(cls) or issubclass(cls, (tuple, dict))
        if is_record and not self._is_open(cls):
            record = RecordSpec(cls, self.read_fields(cls))
            self._warn_if_recursive(cls, record)
            return record
        return ClassSpec(cls)

    def _is_open(self, thing: object) -> bool:
        is_open = any(thing is other for other in self._open)
        self._recursive += [thing] * is_open
        return is_open

    def _warn_if_recursive(self, thing: object, spec: Spec) -> None:
        if spec.shaped and any(thing is other for other in self._recursive):
            name = getattr(thing, "__name__", "an alias")
            warn_unchecked(f"{name} inside itself", "only its outermost level is read")

    def _alias(
        self, alias: object, value: object, parameters: tuple[str, ...] | None = None
    ) -> Spec | AliasOf:
        if self._is_open(alias):
            return ANYTHING
        outer, self._open = self._open, (*self._open, alias)
        try:
            node = self._whole(value)
            self._warn_if_recursive(alias, spec := self._reader.read(node))
            return AliasOf(spec, node, self._resolve, parameters)
        finally:
            self._open = outer


def _arguments_of(node: ast.Subscript) -> list[ast.expr]:
    return getattr(node.slice, "elts", [node.slice])


def _why_axes_unread(text: str, spec: Spec) -> str:
    """For jaxtyping's shape string `text`, which was read as `spec`."""
    if not spec.shaped:
        return "its array class is not one that shapecheck knows"
    pairs = zip(text.split(), spec.dims, strict=False) if isinstance(spec, TensorSpec) else ()
    lost = [axis for axis, dim in pairs if dim is None and axis.rpartition("=")[2][:1] != "_"]
    return f'the axis "{lost[0]}" is read as Any' if lost else ""


def dtype_name(dtype: object) -> str:
    """The name of any library's dtype, whatever its byte order."""
    return str(getattr(dtype, "name", dtype)).rpartition(".")[2]


def type_parameters(owner: object) -> dict[str, object]:
    return {parameter.__name__: parameter for parameter in getattr(owner, "__type_params__", ())}


class _NotLoaded:
    """Stands for a class of a library that is not loaded, which can have no instances yet."""


def _member(module: str, name: str) -> Any:
    return getattr(sys.modules.get(module), name, _NotLoaded)


def _shape_of(thing: object) -> object:
    """The `Shape` of an evaluated `Tensor[...]`, or None."""
    return vars(thing).get("__shape__") if isinstance(thing, type) else None


def _is_jaxtyping(thing: object) -> bool:
    return isinstance(thing, type) and hasattr(thing, "dim_str") and hasattr(thing, "array_type")


def _is_tree(thing: object) -> bool:
    return (
        isinstance(thing, type) and thing.__module__ == "jaxtyping" and hasattr(thing, "leaftype")
    )


def _library_name(thing: object) -> str | None:
    library = str(getattr(thing, "__module__", "")).partition(".")[0].removesuffix("_extensions")
    name = getattr(thing, "__name__", None)
    return f"{library}.{name}" if library in _LIBRARIES and name else None
