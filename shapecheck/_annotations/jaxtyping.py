"""Reads jaxtyping's dtype names, shape strings and aliases.

A string is an error just where jaxtyping refuses it. Any other axis that says too much is unknown.
"""

from __future__ import annotations

import ast
from typing import NoReturn

from shapecheck._algebra import dtypes
from shapecheck._algebra.library import ArrayLibrary
from shapecheck._algebra.sizes import Kind, Size
from shapecheck._annotations.arithmetic import (
    OPERATORS,
    check_length,
    parse,
    power,
    read_size,
    shortened,
)
from shapecheck._annotations.specs import (
    ANYTHING,
    AnnotationError,
    DimSpec,
    DTypeSpec,
    PlainSpec,
    RunSpec,
    SizeOrOne,
    Spec,
    TensorSpec,
    TreeSpec,
    UnionSpec,
    named_size,
    options_of,
)
from shapecheck._rules.libraries import JAX, NUMPY

# By lower-case name. Those missing here, such as `Shaped`, admit any dtype.
_DTYPES = {name: dtype.members for name, dtype in dtypes.BY_NAME.items()} | {
    "float": dtypes.FLOATING,
    "int": dtypes.SIGNED,
    "uint": dtypes.UNSIGNED,
    "integer": dtypes.INTEGER,
    "complex": dtypes.COMPLEX,
    "inexact": dtypes.INEXACT,
    "real": dtypes.FLOATING | dtypes.INTEGER,
    "num": dtypes.NUMBER,
    "key": dtypes.OTHER.members,
}
_OPERATORS = {**OPERATORS, ast.Pow: power}


_ARRAY_LIKE = TensorSpec(JAX, likes=(NUMPY,))
_KEYS = (("key", ()), ("uint32", (2,)), ("uint32", (4,)))
# What each of jaxtyping's aliases means, when it is not subscripted.
ALIASES: dict[str, Spec] = {
    "jaxtyping.Array": TensorSpec(JAX),
    "jaxtyping.Scalar": TensorSpec(JAX, dims=()),
    "jaxtyping.ScalarLike": TensorSpec(JAX, dims=(), likes=(NUMPY,)),
    "jaxtyping.PRNGKeyArray": UnionSpec(
        tuple([TensorSpec(JAX, DTypeSpec(_DTYPES[name]), dims) for name, dims in _KEYS]),
        cover=TensorSpec(JAX),
    ),
}
# These say too little to be worth a spec, unless they are given a shape.
ARRAY_LIKES = dict.fromkeys(("jaxtyping.ArrayLike", "jax.typing.ArrayLike"), _ARRAY_LIKE)


def as_one_array(spec: Spec) -> Spec:
    """A plain union of JAX's array with others is JAX's, whose operators take those too."""
    libraries = _libraries(spec)
    is_like = isinstance(spec, UnionSpec) and JAX in libraries and not spec.shaped
    return TensorSpec(JAX, likes=libraries) if is_like else spec


def _libraries(spec: Spec) -> tuple[ArrayLibrary, ...]:
    return tuple([o.library for o in options_of(spec) if isinstance(o, TensorSpec) and o.library])


def read(dtype_name: str, array: Spec, shape: object) -> Spec:
    """`Float[array, shape]`, where `array` may be a union of shapes, as `PRNGKeyArray` is."""
    if not isinstance(shape, str):
        return TensorSpec(array.library) if isinstance(array, TensorSpec) else ANYTHING
    if isinstance(array, TensorSpec):
        return _shaped(dtype_name, array, shape)
    if JAX not in _libraries(array):
        return ANYTHING
    members = _DTYPES.get(dtype_name.lower(), dtypes.EVERY)
    options = [
        _shaped(dtype_name, option, shape) if isinstance(option, TensorSpec) else option
        for option in options_of(array)
        if not (isinstance(option, TensorSpec) and members.isdisjoint(option.dtype.members))
    ]
    return UnionSpec(tuple(options), TensorSpec(JAX)) if options else ANYTHING


def read_tree(leaf: Spec) -> Spec:
    """`PyTree[leaf]`. It is checked if each leaf is one of JAX's arrays, or a plain value."""
    arrays = [option for option in options_of(leaf) if not isinstance(option, PlainSpec)]
    is_flat = all(isinstance(option, TensorSpec) and option.admits(JAX) for option in arrays)
    return TreeSpec(leaf) if leaf.shaped and is_flat else ANYTHING


def _shaped(dtype_name: str, array: TensorSpec, shape: str) -> TensorSpec:
    """`Float[array, shape]`. If `array` has a shape of its own, those axes come last."""
    members = _DTYPES.get(dtype_name.lower(), dtypes.EVERY) & array.dtype.members
    if not members:
        raise AnnotationError(f"{dtype_name} has no dtype in common with {array}")
    check_length(shape)
    dims = tuple(map(_read_axis, shape.split()))
    dims += array.dims if array.shaped else ()
    return TensorSpec(array.library, DTypeSpec(members), dims, array.likes)


def _read_axis(axis: str) -> DimSpec:
    if axis == "...":
        return RunSpec()
    if "," in axis and "(" not in axis:
        _refuse(axis, "axes are separated by spaces, not by commas")
    if "..." in axis:
        _refuse(axis, "... must stand alone")
    if axis.endswith("#"):
        _refuse(axis, "# goes before the size")
    marks, text = _split_marks(axis)
    is_name = not text or text.isidentifier()
    if len(set(marks)) < len(marks):
        _refuse(axis, "a modifier is repeated")
    if not is_name and marks.strip("#"):
        _refuse(axis, "only a name can follow *, _ or ?")
    if "#" in marks and "_" in marks:
        _refuse(axis, "# and _ do not go together")
    # A `?` size belongs to one leaf of a tree, and does not bind.
    anonymous = "_" in marks or "?" in marks or not text
    if anonymous:
        return RunSpec() if "*" in marks else None
    if "*" in marks:
        return RunSpec(broadcasts_to=text) if "#" in marks else RunSpec(text, Kind.DESCRIBED)
    size = _name(text) if is_name else _arithmetic(text)
    if isinstance(size, int) and size < 0:
        return None
    return SizeOrOne(size) if "#" in marks and size is not None else size


def _split_marks(text: str) -> tuple[str, str]:
    """The modifiers of an axis and what follows them, without a label such as `rows=`."""
    marks = ""
    while True:
        if text[:1] in ("#", "*", "_", "?"):
            marks, text = marks + text[0], text[1:]
        elif text.count("=") == 1:
            text = text.partition("=")[2]
        else:
            return marks, text


def _arithmetic(text: str) -> Size | None:
    try:
        return read_size(parse(text), _leaf, _OPERATORS)
    except AnnotationError:
        # jaxtyping takes any Python expression here, such as `2**n`.
        return None


def _refuse(axis: str, reason: str) -> NoReturn:
    raise AnnotationError(f"Cannot read the axis {shortened(axis)!r}: {reason}")


def _leaf(node: ast.expr) -> Size | None:
    return _name(node.id) if isinstance(node, ast.Name) else None


def _name(name: str) -> Size:
    return named_size(name, Kind.DESCRIBED)
