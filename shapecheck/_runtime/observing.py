"""Reduces a value to the little that its spec asks about.

An observation is hashable and holds no tensor, so it is both what the matcher reads and the key
under which a success is remembered. It mirrors the spec:

    tensor           (library, shape, dtype)
    tuple, sequence  one observation an item
    tree             one observation a leaf
    mapping          (key, observation) pairs
    record           the fields' observations, and the values of their `{...}` sizes
    union            one observation an option

Anywhere, None means that there is nothing to check, and a string names a value of the wrong kind.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence, Set, ValuesView
from functools import lru_cache, partial
from numbers import Integral, Number
from operator import attrgetter
from typing import Any, TypeAlias

from shapecheck._algebra.library import ArrayLibrary
from shapecheck._annotations.arithmetic import parse, read_size
from shapecheck._annotations.specs import (
    ANYTHING,
    AnnotationError,
    CallableSpec,
    MappingSpec,
    PlainSpec,
    SequenceSpec,
    Spec,
    StreamSpec,
    TensorSpec,
    TreeSpec,
    TupleSpec,
    UnionSpec,
    expressions_in,
)
from shapecheck._rules.libraries import ARRAY_LIBRARIES, DEFAULT_LIBRARY
from shapecheck._runtime.reading import MISSING
from shapecheck._runtime.specs import OpenTupleSpec, RecordSpec
from shapecheck._runtime.unchecked import warn_unchecked

Observation: TypeAlias = Any
# What each `{...}` size stands for: a number, None if unknown, or why it cannot be read.
Values: TypeAlias = tuple[tuple[str, int | str | None], ...]
# The dtype of a Python number where an array is expected.
_NUMBERS = {bool: "bool", int: "int32", float: "float32", complex: "complex64"}


def observe(spec: Spec, value: Any) -> Observation:
    if value is MISSING or not spec.shaped:
        return None
    if isinstance(spec, TensorSpec):
        return _tensor(spec, value)
    if isinstance(spec, (CallableSpec, StreamSpec)):
        # Reading the annotation has given a warning.
        return None
    if isinstance(spec, UnionSpec):
        return tuple([_option(option, value) for option in spec.options])
    if isinstance(spec, RecordSpec):
        return _record(spec, value)
    if isinstance(spec, TreeSpec):
        trees = sys.modules.get("jax.tree_util")
        return trees and tuple([observe(spec.leaf, leaf) for leaf in trees.tree_leaves(value)])
    if isinstance(spec, MappingSpec) and isinstance(value, Mapping):
        # Other keys may be large or be tensors, so they are not kept.
        keys = [key if isinstance(key, (str, int)) else ... for key in value]
        return tuple(zip(keys, map(partial(observe, spec.value), value.values()), strict=True))
    if isinstance(spec, OpenTupleSpec) and isinstance(value, (tuple, list)):
        spec = spec.of_length(len(value))
    if isinstance(spec, TupleSpec) and isinstance(value, (tuple, list)):
        if len(value) != len(spec.items):
            return f"a {type(value).__name__} of length {len(value)}"
        return tuple(map(observe, spec.items, value))
    if isinstance(spec, SequenceSpec):
        if isinstance(value, (Sequence, Set, ValuesView) if spec.kind is None else (tuple, list)):
            return tuple([observe(spec.item, item) for item in value])
        if spec.kind is None and library_of(value.__class__) and value.ndim:
            # The rows of an array are alike.
            return tuple([observe(spec.item, row) for row in value[:1]])
        if spec.kind is None and isinstance(value, Iterable):
            warn_unchecked(f"the items of a {type(value).__name__}", "that might use it up")
            return None
    return _wrong_kind(value)


@lru_cache(maxsize=256)
def library_of(kind: type) -> ArrayLibrary | None:
    for library in ARRAY_LIBRARIES.values():
        package = sys.modules.get(library.module)
        if package and issubclass(kind, attrgetter(*library.runtime_classes)(package)):
            return library
    return None


def _tensor(spec: TensorSpec, value: Any) -> Observation:
    library = library_of(value.__class__)
    if not library and spec.likes and isinstance(value, Number):
        return spec.library, (), _NUMBERS.get(type(value), "")
    if not (library or spec.library) and _is_like_an_array(value):
        # An array of some other library, where any is admitted.
        return DEFAULT_LIBRARY, tuple(value.shape), value.dtype
    if not (library and spec.admits(library)):
        return _wrong_kind(value)
    try:
        shape = value.shape
    except RuntimeError:
        # A lazy layer's parameter or a nested tensor has no shape.
        return library, None, value.dtype
    for size in shape:
        if type(size) is not int:
            # To hash or compare a symbolic size would fix it to its example's value.
            return library, tuple([n if type(n) is int else None for n in shape]), value.dtype
    return library, shape, value.dtype


def _is_like_an_array(value: object) -> bool:
    return isinstance(getattr(value, "shape", None), tuple) and hasattr(value, "dtype")


def _option(spec: Spec, value: Any) -> Observation:
    if isinstance(spec, (CallableSpec, StreamSpec)) and library_of(value.__class__):
        return "another type"
    if spec.shaped:
        return observe(spec, value)
    if isinstance(spec, PlainSpec):
        is_number = spec.kind in (int, float, complex) and hasattr(value, "__float__")
        fits = isinstance(value, spec.kind) or (is_number and not getattr(value, "ndim", 0))
    elif isinstance(spec, TensorSpec):
        fits = library_of(value.__class__) in (spec.library, *spec.likes)
    else:
        fits = spec is ANYTHING or not library_of(value.__class__)
    return None if fits else "another type"


def _record(spec: RecordSpec, value: Any) -> Observation:
    fields = field_reader(spec, value)
    if fields is None:
        return _wrong_kind(value)
    seen = tuple([observe(inner, fields(name)) for name, inner in spec.fields.items()])
    texts = _field_expressions(spec)
    return seen, evaluate(texts, lambda name: value if name == "self" else fields(name))


def field_reader(spec: RecordSpec, value: Any) -> Callable[[str], Any] | None:
    """Gives a field of `value` by name, if `value` is such a record."""
    if spec.cls in type(value).__mro__:
        return lambda name: getattr(value, name, MISSING)
    if issubclass(spec.cls, dict) and isinstance(value, Mapping):
        return lambda name: value.get(name, MISSING)
    return None


def _wrong_kind(value: object) -> str | None:
    fx = sys.modules.get("torch.fx")
    if value is NotImplemented or (fx and isinstance(value, fx.Proxy)):
        return None
    kind = type(value)
    name = f"{kind.__module__}.{kind.__qualname__}".removeprefix("builtins.")
    return "None" if value is None else name


@lru_cache(maxsize=256)
def _field_expressions(spec: RecordSpec) -> tuple[str, ...]:
    return expressions_in(spec.fields.values())


def evaluate(texts: tuple[str, ...], find: Callable[[str], Any]) -> Values:
    """`find` gives the value of a variable, or `MISSING`."""
    return tuple([(text, _size(text, find)) for text in texts])


_parsed = lru_cache(maxsize=1024)(parse)


def _size(text: str, find: Callable[[str], Any]) -> int | str | None:
    def leaf(node: ast.expr) -> int | None:
        value = _look_up(node, find)
        return value if type(value) is int else int(value) if isinstance(value, Integral) else None

    try:
        size = read_size(_parsed(text), leaf)
    except AnnotationError:
        return None
    except (NameError, AttributeError, LookupError, TypeError) as error:
        return str(error)
    return size if isinstance(size, int) else None


def _look_up(node: ast.expr, find: Callable[[str], Any]) -> Any:
    """Variables, attributes, items and `len`. No other call is made, so the rest is None."""
    if isinstance(node, ast.Name):
        if (value := find(node.id)) is MISSING:
            raise NameError(f"{node.id} is not defined")
        return value
    if isinstance(node, ast.Attribute):
        owner = _look_up(node.value, find)
        return None if owner is None else getattr(owner, node.attr)
    if isinstance(node, ast.Subscript):
        owner, key = _look_up(node.value, find), _look_up(node.slice, find)
        return None if owner is None or key is None else owner[key]
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        return None if (value := _look_up(node.operand, find)) is None else -value
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "len" and node.args:
        return None if (value := _look_up(node.args[0], find)) is None else len(value)
    return node.value if isinstance(node, ast.Constant) else None
